package estimate_test

import (
	"strings"
	"testing"

	"spend/internal/factory"
	kit "spend/internal/testkit"
)

func TestTheGateDoubtsWhatTheMonthLeavesOut(t *testing.T) {
	t.Parallel()
	// A minute on 6 DIUs is 0.025, and on 60 it is 0.25: a run a day in April costs 6.75 more.
	manual := func(dius string) string {
		return object("pipeline", "manual", `"activities": [`+activity("copy", "Copy", `"dataIntegrationUnits": `+dius)+`]`)
	}
	// A run is 0.018667. April has 720 hours and 30 days, so hourly costs 12.88 more.
	stopped := func(frequency string) string {
		return object("trigger", "spare", `"type": "ScheduleTrigger", "runtimeState": "Stopped",
			"pipelines": [{"pipelineReference": {"referenceName": "load"}}],
			"typeProperties": {"recurrence": {"frequency": "`+frequency+`"}}`)
	}
	runs := withRuns(t, "pipeline,pipeline_run_id,activity,type,start,end\n"+
		"load,1,copy,Copy,2022-04-01T00:00:00Z,2022-04-01T00:01:00Z\n")
	unknown := loop(`"@activity('list').output.value"`)
	for name, c := range map[string]struct{ after, before, limit, doubt string }{
		"a dearer run":          {export(aCopy, manual("60")), export(aCopy, manual("6")), "6.70", "some runs cost more"},
		"within the limit":      {export(aCopy, manual("60")), export(aCopy, manual("6")), "6.80", ""},
		"a stopped trigger":     {export(aCopy, stopped("Hour")), export(aCopy, stopped("Day")), "12.80", "state=started"},
		"also within the limit": {export(aCopy, stopped("Hour")), export(aCopy, stopped("Day")), "12.90", ""},
		"a new loop":            {export(unknown), export(aCopy), "100", "the new loop load/each"},
		"the same loop":         {export(unknown), export(unknown), "100", ""},
	} {
		e := compared(t, runs, read(t, "a.json", c.after), read(t, "b.json", c.before))
		got := strings.Join(e.Doubts(kit.Money(c.limit)), "; ")
		if (got == "") != (c.doubt == "") || !strings.Contains(got, c.doubt) {
			t.Errorf("%s: the doubts are %q, want %q", name, got, c.doubt)
		}
	}
}

func TestParametersSetSizes(t *testing.T) {
	t.Parallel()
	const size = `{"value": "@pipeline().parameters.size", "type": "Expression"}`
	design := func(step, byDefault, passed string, assumed ...string) *factory.Design {
		call := activity("run", "ExecutePipeline", `"pipeline": {"referenceName": "child"}, "parameters": {`+passed+`}`)
		return read(t, "export.json", export(call, object("pipeline", "child",
			`"parameters": {"size": {"defaultValue": `+byDefault+`}}, "activities": [`+step+`]`)), assumed...)
	}
	copying := activity("work", "Copy", `"dataIntegrationUnits": `+size)
	flowing := activity("work", "ExecuteDataFlow", `"compute": {"coreCount": `+size+`}`)
	// Three activity runs are 0.003. An hour is 0.25 a DIU, and 0.27325 a core.
	wantCost(t, price(t, nil, design(copying, "60", "")).Cost, "0.253")
	wantCost(t, price(t, nil, design(copying, "60", `"size": 6`)).Cost, "0.028")
	wantCost(t, price(t, nil, design(flowing, "272", "", "work.duration=1h")).Cost, "74.327")
	wantCost(t, price(t, nil, design(flowing, "272", "", "work.duration=1h", "cores=16")).Cost, "4.375")
	wantAssumed(t, price(t, nil, design(flowing, "272", `"size": "@variables('n')"`)), "Only a run would show these")
	wantCost(t, *compared(t, nil, design(copying, "6", ""), design(copying, "60", "")).Change, "0")
}
