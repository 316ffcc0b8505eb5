package tariff

import (
	"testing"
	"time"
)

func TestTimeRoundsUpToWholeMinutes(t *testing.T) {
	for seconds, want := range map[int]int64{0: 1, 40: 1, 60: 1, 61: 2, 580: 10} {
		if got := BilledMinutes(time.Duration(seconds) * time.Second); got != want {
			t.Errorf("%d s bills %d minutes, want %d", seconds, got, want)
		}
	}
}

func TestActivityTypesFindTheirFamily(t *testing.T) {
	for activity, want := range map[string]Family{
		"COPY": CloudMovement, "Lookup": PipelineActivity, "DatabricksJob": ExternalActivity,
		"NeverSeen": ExternalActivity, "ExecuteDataFlow": DataFlowVCore, "ForEach": "",
	} {
		if class, _ := ClassOf(activity); class.Family(Azure) != want {
			t.Errorf("%s bills to %q, want %q", activity, class.Family(Azure), want)
		}
	}
}
