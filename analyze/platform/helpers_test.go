package platform_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spend/analyze"
	"spend/analyze/platform"
	"spend/internal/bill"
	"spend/internal/store"
	kit "spend/internal/testkit"
)

// job is an activity that runs so many times a day, each time in a pipeline run of its own.
type job struct {
	pipeline, activity string // the activity defaults to copy
	kind, status       string // Copy, Succeeded
	resource           string // adf-main
	at                 string // the first start of the day: 06:00
	times, seconds     int    // 1, 30
	output             string
}

// metered is the output of a run that Azure billed so many hours on a kind of runtime.
func metered(hours float64, runtime string) string {
	return fmt.Sprintf(`{"billingReference":{"billableDuration":[{"meterType":%q,"duration":%v}]}}`, runtime, hours)
}

func diuHours(hours float64) string { return metered(hours, "AzureIR") }

// ran gives the rows of a Log Analytics download for the jobs, on every day from first to last.
func ran(first, last string, jobs ...job) (rows [][]string) {
	for day := kit.Day(first); day <= kit.Day(last); day++ {
		for _, j := range jobs {
			for n := range cmp.Or(j.times, 1) {
				start, err := time.Parse(time.DateTime, fmt.Sprint(day, " ", cmp.Or(j.at, "06:00"), ":00"))
				if err != nil {
					panic(err)
				}
				start = start.Add(time.Duration(n) * time.Minute)
				run, activity := fmt.Sprint(j.resource, j.pipeline, j.status, day, n), cmp.Or(j.activity, "copy")
				rows = append(rows, []string{
					strings.Trim(cmp.Or(j.resource, kit.Factory("adf-main")), kit.None), j.pipeline, run, activity,
					run + activity,
					cmp.Or(j.kind, "Copy"), cmp.Or(j.status, "Succeeded"), start.Format(time.RFC3339),
					start.Add(time.Duration(cmp.Or(j.seconds, 30)) * time.Second).Format(time.RFC3339), j.output,
				})
			}
		}
	}
	return rows
}

func ranOn(day string, jobs ...job) [][]string { return ran(day, day, jobs...) }

func load(t testing.TB, lines []kit.Line, runs ...[][]string) *store.Store {
	t.Helper()
	source, dir := kit.Exports(t, kit.Closed(lines)...), filepath.Join(t.TempDir(), "store")
	for i, rows := range runs {
		text := bytes.NewBufferString(
			"_ResourceId,PipelineName,PipelineRunId,ActivityName,ActivityRunId,ActivityType,Status,Start,End,Output\n")
		if err := csv.NewWriter(text).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		kit.WriteFile(t, filepath.Join(source, fmt.Sprint("runs", i, ".csv")), text.Bytes())
	}
	kit.Load(t, dir, source)
	return kit.Open(t, dir)
}

func inApril(t testing.TB, where ...string) analyze.Question {
	t.Helper()
	q := analyze.Question{Month: kit.Month("2022-04"), Today: kit.Day("2022-07-01")}
	for _, text := range where {
		filter, err := bill.ParseFilter(text)
		if err != nil {
			t.Fatal(err)
		}
		q.Where = append(q.Where, filter)
	}
	return q
}

// april answers for April 2022, and checks what must always hold.
func april(t testing.TB, e analyze.Engine, listing platform.Listing, where ...string) platform.Attribution {
	t.Helper()
	a, err := platform.Pipelines(t.Context(), e, inApril(t, where...), listing)
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range []platform.Attribution{a, a.Rounded(6), a.Rounded(2), a.Rounded(0)} {
		sum, previous := a.Rest.Add(a.Unattributed), a.PreviousUnattributed
		for _, row := range a.Rows {
			sum, previous = sum.Add(row.Cost), previous.Add(*cmp.Or(row.Previous, &bill.Money{}))
		}
		if sum.Cmp(a.Billed) != 0 {
			t.Errorf("the parts come to %s, and the bill to %s", sum, a.Billed)
		}
		if a.PreviousRest != nil && previous.Add(*a.PreviousRest).Cmp(a.PreviousBilled) != 0 {
			t.Errorf("the earlier parts come to %s, and the bill to %s", previous.Add(*a.PreviousRest),
				a.PreviousBilled)
		}
	}
	return a.Rounded(6)
}

// costs spells an answer as "LABEL COST METHOD, ..., REASON COST".
func costs(a platform.Attribution) string {
	var parts []string
	for _, row := range a.Rows {
		parts = append(parts, fmt.Sprint(row.Label, " ", row.Cost, " ", row.Method))
	}
	for _, r := range a.Remainder {
		parts = append(parts, fmt.Sprint(r.Reason, " ", r.Cost))
	}
	return strings.Join(parts, ", ")
}

// changes spells an answer as "LABEL CHANGE, ...", with ? for one that is not known.
func changes(a platform.Attribution) string {
	var parts []string
	for _, row := range a.Rows {
		change := "?"
		if row.Previous != nil {
			change = row.Change().String()
		}
		parts = append(parts, row.Label+" "+change)
	}
	return strings.Join(parts, ", ")
}

func expect(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

var (
	workspace  = kit.Resource("Microsoft.Synapse/workspaces", "syn")
	byActivity = platform.Listing{ByActivity: true}
)

func movement(diuHours string) kit.Line { return kit.Line{Quantity: diuHours} }

func itemized(pipeline, diuHours string) kit.Line {
	return kit.Line{Resource: kit.Factory("adf-main/pipelines/" + pipeline), Quantity: diuHours}
}

func orchestration(thousands string) kit.Line {
	return kit.Line{Meter: "Cloud Orchestration Activity Run", Unit: "1K", Quantity: thousands, Price: "1"}
}

func spark(pool, vCoreHours string) kit.Line {
	return kit.Line{Service: kit.Synapse, Subcategory: "Spark Pool - Memory Optimized", Meter: "vCore",
		Resource: workspace + "/bigDataPools/" + pool, Quantity: vCoreHours, Price: "0.15"}
}

func notebook(pipeline, name string, minutes int) job {
	return job{pipeline: pipeline, activity: name, kind: "SynapseNotebook", resource: workspace, seconds: minutes * 60}
}
