package budget

import (
	"testing"

	"spend/internal/bill"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		billed, forecast, high float64
		ended, short           bool
		want                   Verdict
	}{
		{100, 100, 100, true, false, Within},
		{101, 101, 101, true, true, Over},
		{80, 120, 130, true, true, Incomplete},
		{50, 60, 70, true, true, Incomplete},
		{50, 60, 70, false, true, Incomplete},
		{50, 90, 110, false, false, AtRisk},
		{50, 110, 120, false, true, HeadingOver},
		{50, 90, 100, false, false, Within},
	} {
		m := Month{bill.Estimated(c.billed), bill.Estimated(c.forecast), bill.Estimated(c.high), c.ended, c.short}
		if got := Judge(m, bill.Estimated(100)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
