package estimate_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spend/analyze/platform/estimate"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

func TestRatesComeFromTheBill(t *testing.T) {
	other := kit.Factory("adf-other")
	s := kit.Store(t,
		kit.Daily("2022-02", kit.Line{Price: "0.9"},
			kit.Line{Meter: "Cloud Orchestration Activity Run", Unit: "1K", Price: "0.8"}),
		kit.Daily("2022-03", kit.Line{Price: "0.2"}, kit.Line{Price: "0.1", Resource: other}))

	// An hour of 4 DIUs at the latest month's mean of 0.15, 3 runs at February's 0.80 a thousand, and a listed hour of
	// Lookup.
	d := read(t, "plan.toml", plan(once, "type = 'Copy', duration = '1h'", "type = 'Lookup', duration = '1h'"))
	e := price(t, s, d)
	wantCost(t, e.Cost, "0.6074")
	wantAssumed(t, e, "on the bill of March 2022 (actual cost): cloud-data-movement.")
	wantAssumed(t, e, "list prices of December 2026: pipeline-activity.")

	// A factory that is on the bill pays its own 0.20.
	wantCost(t, price(t, s, read(t, "export.json", export(aCopy), "duration=1h")).Cost, "0.8016")

	q := april()
	q.Where = []bill.Filter{{Dimension: bill.Resource, Value: "adf-other"}}
	e, err := estimate.Price(t.Context(), s, q, d, nil)
	if err != nil {
		t.Fatal(err)
	}
	wantCost(t, e.Cost, "0.408")
	wantAssumed(t, e, "these filters keep: resource=adf-other")
}

func TestCurrenciesAreNeverMixed(t *testing.T) {
	s := kit.Store(t, kit.Daily("2022-04", kit.Line{Price: "0.2", Currency: "EUR"}))
	copies := plan(once, "type = 'Copy', duration = '1h'")

	// The bill has 0.80 euros for each listed dollar, so two runs are 0.0016.
	e := price(t, s, read(t, "plan.toml", copies))
	wantCost(t, e.Cost, "0.8016")
	if e.Currency != "EUR" || e.Meters[1].Source != estimate.FromScaledList {
		t.Errorf("got %s and %+v", e.Currency, e.Meters)
	}

	// A plan's own prices are dollars unless it says otherwise, so the bill has no say.
	dollars := read(t, "dollars.toml", "prices = {orchestration = 1}\n"+copies)
	e = price(t, s, dollars)
	if e.Currency != "USD" {
		t.Errorf("got %s", e.Currency)
	}
	wantCost(t, e.Cost, "3")

	pounds := read(t, "pounds.toml", "currency = 'GBP'\n"+copies)
	if _, err := estimate.Price(t.Context(), s, april(), pounds, nil); !strings.Contains(fmt.Sprint(err),
		"nothing gives a rate in GBP") {
		t.Errorf("got %v", err)
	}
	if _, err := estimate.Price(t.Context(), s, april(), pounds, dollars); !strings.Contains(fmt.Sprint(err),
		"never converts") {
		t.Errorf("got %v", err)
	}
}

func TestDurationsComeFromRunHistory(t *testing.T) {
	// In one run of the pipeline, the copy took 50 s at 4 DIUs and then 130 s at 8: 28 DIU-minutes.
	var log []string
	for i, run := range []struct{ seconds, dius int }{{50, 4}, {130, 8}} {
		log = append(log,
			fmt.Sprintf(`{"activityRunId": "a%d", "pipelineRunId": "p", "pipelineName": "Load", "activityName": "COPY",
			"activityType": "Copy", "status": "Succeeded", "start": "2022-03-01T06:00:00Z", "end": "2022-03-01T06:%02d:%02dZ", "resourceId": %q,
			"output": {"copyDuration": %d, "usedDataIntegrationUnits": %d}}`, i, run.seconds/60, run.seconds%60,
				kit.Factory("adf-main"), run.seconds, run.dius))
	}
	dir := filepath.Join(t.TempDir(), "store")
	kit.Load(t, dir, kit.WriteFile(t, filepath.Join(t.TempDir(), "runs.json"), []byte("["+strings.Join(log, ",")+"]")))
	s := kit.Open(t, dir)

	e := price(t, s, read(t, "export.json", export(loop(`"@activity('x').output"`))))
	wantQuantity(t, e, "cloud-data-movement", "0.4667")
	wantAssumed(t, e, "the means of the runs of adf-main in March 2022: load/copy")
	wantAssumed(t, e, "As in the run history, these loops run 2 times")

	// What the design says goes first, and a copy's runs say nothing of a procedure that takes its name.
	wantQuantity(t, price(t, s, read(t, "export.json", export(aCopy), "duration=15m", "dius=4")),
		"cloud-data-movement", "1")
	wantQuantity(t, price(t, s, read(t, "export.json", export(activity("copy", "SqlServerStoredProcedure", "")))),
		"external-activity", "0.0167")
}
