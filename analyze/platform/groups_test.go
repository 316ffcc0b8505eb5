package platform_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spend/analyze/platform"
	kit "spend/internal/testkit"
)

// restRun is an activity run on 1 April, from 01:00 to 02:00. Its pipeline's run bears the pipeline's name and a
// suffix.
func restRun(owner, run, name, kind, rest string) string {
	pipeline, _, _ := strings.Cut(run, "-")
	return fmt.Sprintf(
		`{"id": %q, "activityRunId": %q, "pipelineRunId": %q, "pipelineName": %q, "activityName": %q, "activityType": %q,
		"activityRunStart": "2022-04-01T01:00:00Z", "activityRunEnd": "2022-04-01T02:00:00Z", %s}`, owner, run+name,
		run, pipeline, name, kind, rest)
}

func TestCostByCallerTriggerAndTable(t *testing.T) {
	t.Parallel()
	adf, dir := kit.Factory("adf-main"), filepath.Join(t.TempDir(), "store")
	ingest := func(name string, records ...string) {
		kit.Load(t, dir, kit.WriteFile(t, filepath.Join(t.TempDir(), name), []byte("["+strings.Join(records, ",")+"]")))
	}
	fill := func(run, table string, hours float64) string {
		return restRun(adf, run, table, "Copy",
			`"input": {"sink": {"type": "SqlSink", "preCopyScript": "TRUNCATE TABLE [dbo].[`+table+`]"}}, "output": `+
				diuHours(hours))
	}
	// The pipeline runs come first and alone, and one of them began in March.
	ingest("pipelines.json",
		`{"runId": "finance-1", "pipelineName": "finance", "runStart": "2022-03-31T23:00:00Z", "runEnd": "2022-04-01T03:00:00Z",
		  "invokedBy": {"name": "Nightly", "invokedByType": "ScheduleTrigger"}}`,
		`{"runId": "worker-1", "pipelineName": "worker", "runStart": "2022-04-01T01:00:00Z", "runEnd": null,
		  "invokedBy": {"name": "x", "invokedByType": "PipelineActivity", "pipelineName": "middle", "pipelineRunId": "middle-1"}}`,
		`{"runId": "worker-2", "pipelineName": "worker", "runStart": "2022-04-01T01:00:00Z", "invokedBy": {"name": "Manual", "invokedByType": "Manual"}}`)
	ingest("activities.json", restRun(adf, "finance-1", "call", "ExecutePipeline",
		`"output": {"pipelineRunId": "middle-1"}`),
		fill("worker-1", "ledger", 12), fill("worker-1", "orders", 4), fill("worker-2", "orders", 8))

	// At list prices: 24 DIU-hours, and 4 activity runs and 2 starts at 0.001.
	listed := april(t, kit.Open(t, dir), platform.Listing{})
	expect(t, fmt.Sprint(listed.Listed, " ", costs(listed)), "true worker 6.004 estimate, finance 0.002 estimate")

	kit.Load(t, dir, kit.Exports(t, kit.Closed(kit.Between("2022-04-01", "2022-04-01", movement("28")))...))
	s := kit.Open(t, dir)
	for by, want := range map[platform.Grouping]string{
		platform.ByCaller:  "finance 4 runs, worker 2 runs, unexplained 1",
		platform.ByTrigger: "Nightly 4 runs, (manual) 2 runs, unexplained 1",
		platform.ByTable:   "dbo.ledger 3 runs, dbo.orders 3 runs, unexplained 1",
	} {
		expect(t, costs(april(t, s, platform.Listing{Group: by})), want)
	}
}

func TestSparkIsSharedByCoresAndKeptApartFromSessions(t *testing.T) {
	t.Parallel()
	source := kit.Exports(t, kit.Closed(kit.Between("2022-04-01", "2022-04-01", spark("etl", "400")))...)
	dir := filepath.Join(t.TempDir(), "store")
	notebook := func(run string, session int) string {
		return restRun(workspace, run, "merge", "SynapseNotebook",
			fmt.Sprintf(`"output": {"status": {"Output": {"result": {"sparkpool": "ETL", "sessionId": %d}}}}`, session))
	}
	session := func(id, executors int) string {
		return fmt.Sprintf(`{"id": %d, "appId": "application_1_%[1]d", "workspaceName": "syn", "sparkPoolName": "etl",
			"schedulerInfo": {"submittedAt": "2022-04-01T01:00:00+00:00", "endedAt": "2022-04-01T02:00:00+00:00"},
			"livyInfo": {"jobCreationRequest": {"driverCores": 4, "executorCores": 4, "numExecutors": %d}}}`,
			id, executors)
	}
	for name, text := range map[string]string{
		"runs.json": "[" + notebook("big-1", 0) + "," + notebook("small-1", 1) + "]",
		"livy.json": `{"from": 0, "total": 3, "sessions": [` + session(0, 14) + "," + session(1, 2) + "," +
			session(2, 39) + "]}",
		"monitor.json": `{"nJobs": 1, "sparkJobs": [{"livyId": "2", "compute": "etl", "sparkApplicationId": "application_1_2",
			"submitTime": "2022-04-01T01:00:00Z", "endTime": "2022-04-01T02:00:01Z"}]}`,
	} {
		kit.WriteFile(t, filepath.Join(source, name), []byte(text))
	}
	kit.Load(t, dir, source)
	// 60, 12 and 160 vCores, each for an hour and 15 idle minutes, at 0.15.
	expect(t, costs(april(t, kit.Open(t, dir), platform.Listing{})),
		"big 11.25 estimate, small 2.25 estimate, spark-sessions 30, unexplained 16.5")
}
