package advice_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spend/analyze"
	"spend/internal/analysis/advice"
	"spend/internal/bill"
	"spend/internal/store"
	"spend/internal/testkit"
)

const (
	april = "2022-04" // 30 days, from a Friday
	daily = 24 * time.Hour
)

// job is a pipeline that runs its activities one after another. Unless told, it runs for all of April.
type job struct {
	name       string
	every      time.Duration
	from, to   string
	activities []activity
}

type activity struct {
	name, kind string
	seconds    int
	// times is how often it runs in one pipeline run, and failsEvery how many pipeline runs there are to a failure.
	times, failsEvery int
	// timeout is how many seconds a failure takes, if it is a hang.
	timeout int
	input   string
	// output is given the number of the pipeline's run.
	output func(n int) string
}

func pipeline(every time.Duration, activities ...activity) []job {
	return []job{{name: "Load", every: every, activities: activities}}
}

// changed is a pipeline that is one thing up to 20 April and another after it.
func changed(before, after []job) []job {
	before[0].to, after[0].from = "2022-04-20", "2022-04-21"
	return slices.Concat(before, after)
}

// copying describes a copy. It defaults to 400 rows on 4 DIUs of the Azure runtime, between stores that are not named.
type copying struct {
	seconds, queued, dius, times, failsEvery int
	rows                                     func(n int) int
	bytes                                    float64
	from, to, meter                          string
}

func rows(count int) func(int) int { return func(int) int { return count } }

func (c copying) as(name string) activity {
	a := activity{name: name, kind: "Copy", seconds: c.seconds, times: c.times, failsEvery: c.failsEvery}
	if c.from != "" {
		a.input = fmt.Sprintf(`{"source":{"type":"%sSource"},"sink":{"type":"%sSink"}}`, c.from, c.to)
	}
	if c.rows == nil {
		c.rows = rows(400)
	}
	dius := cmp.Or(c.dius, 4)
	a.output = func(n int) string {
		return fmt.Sprintf(`{"rowsCopied":%d,"dataRead":%.0f,"copyDuration":%d,"usedDataIntegrationUnits":%d,`+
			`"executionDetails":[{"detailedDurations":{"queuingDuration":%d}}],%s}`,
			c.rows(n), c.bytes, c.seconds, dius, c.queued,
			billed("DataMovement", cmp.Or(c.meter, "AzureIR"), float64(dius*((c.seconds+59)/60))/60))
	}
	return a
}

func billed(class, meter string, hours float64) string {
	return fmt.Sprintf(`"billingReference":{"activityType":%q,"billableDuration":[{"meterType":%q,"duration":%v}]}`,
		class, meter, hours)
}

// flow describes a data flow. It defaults to a million rows on 8 general-purpose vCores, written in 8 partitions.
type flow struct {
	seconds, startup, sink, partitions, cores, rows, times int
	tier                                                   string
}

func (f flow) activity() activity {
	cores := cmp.Or(f.cores, 8)
	return activity{
		name: "Shape", kind: "ExecuteDataFlow", seconds: f.seconds, times: f.times,
		input: fmt.Sprintf(`{"compute":{"coreCount":%d,"computeType":%q}}`, cores, cmp.Or(f.tier, "General")),
		output: func(int) string {
			return fmt.Sprintf(
				`{"runStatus":{"computeAcquisitionDuration":%d,"metrics":{"out":{"rowsWritten":%d,"sinkProcessingTime":%d,`+
					`"stages":[{"streams":{"out":{"totalPartitions":%d}}}]}}},%s}`,
				1000*f.startup, cmp.Or(f.rows, 1_000_000), 1000*f.sink, cmp.Or(f.partitions, 8),
				billed("executedataflow", "Data Flow", float64(cores*f.seconds)/3600))
		},
	}
}

func notebook(name string, minutes int) activity {
	return activity{name: name, kind: "SynapseNotebook", seconds: 60 * minutes}
}

// history writes the jobs' runs as rows of a Log Analytics download.
func history(owner string, jobs []job) (table [][]string) {
	for _, j := range jobs {
		end := (testkit.Day(cmp.Or(j.to, "2022-04-30")) + 1).Time()
		for n, fired := 0, testkit.Day(cmp.Or(j.from, "2022-04-01")).Time(); fired.Before(end); n, fired = n+1,
			fired.Add(j.every) {
			at, run := fired, fmt.Sprint(bill.ResourceName(owner), j.name, fired.Unix())
			for _, a := range j.activities {
				status, output := "Succeeded", ""
				if a.failsEvery > 0 && n%a.failsEvery == 0 {
					status = "Failed"
				}
				if a.output != nil {
					output = a.output(n)
				}
				seconds := a.seconds
				if status == "Failed" && a.timeout > 0 {
					status, seconds = "TimedOut", a.timeout
				}
				for i := range max(1, a.times) {
					ended := at.Add(time.Duration(seconds) * time.Second)
					table = append(table, []string{owner, j.name, run, a.name, fmt.Sprint(run, a.name, i),
						a.kind, status,
						at.Format(time.RFC3339), ended.Format(time.RFC3339), a.input, output})
					at = ended
				}
			}
		}
	}
	return table
}

// load makes a store of exports and run history.
func load(t *testing.T, exports []testkit.Run, runs [][]string) *store.Store {
	t.Helper()
	sources, dir := testkit.Exports(t, exports...), filepath.Join(t.TempDir(), "store")
	if len(runs) > 0 {
		var text bytes.Buffer
		header := strings.Fields(
			"_ResourceId PipelineName PipelineRunId ActivityName ActivityRunId ActivityType Status Start End Input Output")
		if err := csv.NewWriter(&text).WriteAll(append([][]string{header}, runs...)); err != nil {
			t.Fatal(err)
		}
		testkit.WriteFile(t, filepath.Join(sources, "runs.csv"), text.Bytes())
	}
	testkit.Load(t, dir, sources)
	return testkit.Open(t, dir)
}

func ask(month string) analyze.Question {
	return analyze.Question{Month: testkit.Month(month), Today: testkit.Day("2022-07-01")}
}

func advise(t *testing.T, s *store.Store, q analyze.Question, rules ...string) advice.Advice {
	t.Helper()
	a, err := advice.Advise(t.Context(), s, q, rules...)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// cents spells an amount as the tests expect it.
func cents(m *bill.Money) string {
	if m == nil {
		return unpriced
	}
	return m.Decimal().StringFixed(2)
}

// A day's lines, by the quantity of each meter.

func diuHours(quantity string) testkit.Line { return testkit.Line{Quantity: quantity} }

func thousandRuns(quantity string) testkit.Line {
	return testkit.Line{Meter: "Cloud Orchestration Activity Run", Unit: "1K", Quantity: quantity, Price: "1"}
}

func vnet(meter, quantity, price string) testkit.Line {
	return testkit.Line{Meter: "Azure Managed VNET " + meter, Quantity: quantity, Price: price}
}

func flowHours(quantity string) testkit.Line {
	return testkit.Line{Subcategory: "Data Flow - General Purpose", Meter: "vCore", Quantity: quantity, Price: "0.30"}
}

func sparkHours(quantity string) testkit.Line {
	return testkit.Line{
		Service: testkit.Synapse, Subcategory: "Spark Pool - Memory Optimized", Meter: "vCore", Quantity: quantity,
		Price: "0.15",
	}
}

func dwuHours(quantity string) testkit.Line {
	return testkit.Line{
		Service: testkit.Synapse, Subcategory: "Dedicated SQL Pool", Meter: "100 DWUs", Quantity: quantity,
		Price: "1.20",
	}
}

func ssisHours(meter, quantity string) testkit.Line {
	return testkit.Line{Subcategory: "SSIS Standard D-series v3 VM", Meter: meter, Quantity: quantity, Price: "2"}
}

func markup(quantity string) testkit.Line {
	return testkit.Line{
		Service: "Azure Data Explorer", Meter: "Standard Engine Cluster Markup", Quantity: quantity, Price: "0.11",
	}
}

func reserved(l testkit.Line) testkit.Line {
	l.PricingModel = "Reservation"
	return l
}

func inApril(lines ...testkit.Line) []testkit.Line { return testkit.Daily(april, lines...) }

// stepped is one line up to 20 April and another after it.
func stepped(before, after testkit.Line) []testkit.Line {
	return slices.Concat(testkit.Between("2022-04-01", "2022-04-20", before),
		testkit.Between("2022-04-21", "2022-04-30", after))
}

// byMonth charges the line every day, at one quantity for each of the months up to April.
func byMonth(l testkit.Line, quantities ...string) (lines []testkit.Line) {
	for i, quantity := range quantities {
		l.Quantity = quantity
		lines = append(lines, testkit.Daily((testkit.Month(april)+bill.Month(i+1-len(quantities))).String(), l)...)
	}
	return lines
}

// stored holds so many gigabytes in each of the months up to April.
func stored(subcategory string, gigabytes ...float64) []testkit.Line {
	var quantities []string
	for i, held := range gigabytes {
		month := testkit.Month(april) + bill.Month(i+1-len(gigabytes))
		quantities = append(quantities, fmt.Sprintf("%.10f", held/float64(month.Period().Len())))
	}
	return byMonth(testkit.Line{
		Service: "Storage", Subcategory: subcategory, Meter: "Hot LRS Data Stored", Unit: "1 GB/Month", Price: "0.02",
	}, quantities...)
}
