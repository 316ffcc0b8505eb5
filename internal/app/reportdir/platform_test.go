package reportdir

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spend/internal/bill"
	"spend/internal/testkit"
)

func pipeline(name, quantity string) line {
	return line{Resource: testkit.Factory("adf-main/pipelines/" + name), Quantity: quantity}
}

// ssis is a node that is up for so many hours a day, at a dollar an hour.
func ssis(factory, hours string) line {
	return line{
		Resource: testkit.Factory(factory), Subcategory: "SSIS Standard D-series v3 VM", Meter: "D4 v3 AHB",
		Unit: "1 Hour", Quantity: hours, Price: "1",
	}
}

// A line's quantity costs a quarter of a dollar.
func TestThePlatformIsToldByFamilyAndPipeline(t *testing.T) {
	storage := line{Service: "Storage", Meter: "Hot", Quantity: "28"}
	trigger := line{Resource: testkit.Factory("adf-main/triggers/hourly")}
	steady := []line{storage, trigger, ssis("adf-main", "2")}
	var many []line
	for i := range 12 {
		many = append(many, pipeline(fmt.Sprintf("big%02d", i), "40"))
	}
	for name, c := range map[string]struct {
		march, april []line
		where        []bill.Filter
		want         []string
	}{
		"billed by pipeline": {march: append(steady[:3:3], pipeline("load", "8")),
			april: append(steady[:3:3], pipeline("load", "40")), want: []string{
				"The data platform cost $390.00, which is 65.0% of the total.",
				"| Copying data | $93.00 | $330.00 | +$237.00 |", "| Running SSIS packages | $62.00 | $60.00 |",
				"$90.00 (23.1%) cannot be traced to a pipeline", "| load | $62.00 | $300.00 | +$238.00 |",
				"| Not traced | $93.00 | $90.00 |",
				"$60.00 is for things that no run causes", "$30.00 is billed to triggers", "Pipelines: load (+$238.00)",
				"!Other pipelines"}},
		"no pipeline known": {march: []line{{}}, april: []line{{}}, want: []string{
			"None of it can be traced to a pipeline", "It arose on days for which we have no run history (adf-main).",
			"!| Pipeline",
			"!spend ingest"}},
		"pipelines first named this month": {march: []line{{Quantity: "40"}}, april: []line{pipeline("load", "40")},
			want: []string{
				"| load | $300.00 | 100% |", "no change is shown", "!| new |"}},
		"a small pipeline that rose": {march: many, april: append(many[:12:12], pipeline("small", "20")),
			want: []string{
				"| small | $0.00 | $150.00 | +$150.00 | new |", "| Other pipelines (5) | $1,550.00 | $1,500.00 |"}},
		"one pipeline's report": {march: many, april: many,
			where: []bill.Filter{{Dimension: bill.Pipeline, Value: "big03"}}, want: []string{
				"The data platform cost $300.00.", "!big04", "!$3,600"}},
		"no platform": {
			march: []line{storage}, april: []line{storage}, want: []string{"!## Data platform", "!## What to do"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := april
			q.Where = c.where
			says(t, text(t, testkit.Store(t, daily("2022-03", c.march...), daily("2022-04", c.april...)), q, Options{}),
				c.want...)
		})
	}
}

func TestAReportHasTheFiveBestActions(t *testing.T) {
	var nodes []line
	for i := range 7 {
		nodes = append(nodes, ssis(fmt.Sprint("adf", i+1), fmt.Sprint(24*(i+1))))
	}
	report := text(t, testkit.Store(t, daily("2022-04", nodes...)), april, Options{})
	_, actions, _ := strings.Cut(report, "## What to do next")
	actions, _, _ = strings.Cut(actions, "\n## ")
	// Seven nodes for 720 hours, stopped for half of them.
	says(t, actions,
		"**Action 1: Stop the SSIS runtime between jobs**\n - Saving: about $2,520 a month. It concerns about $5,040 in adf7, for the whole of April 2022.\n - Evidence: ",
		"Action 5", "in adf3", "Assumption: ", "Risk: ", "!Action 6", "!adf2", "!do not add them up")
}

func TestTheNextReportSaysWhatCameOfTheActions(t *testing.T) {
	elsewhere := ssis("adf-far", "24")
	elsewhere.Subscription = testkit.SubscriptionB
	elsewhere.Resource = strings.Replace(elsewhere.Resource, testkit.SubscriptionA, testkit.SubscriptionB, 1)
	s := testkit.Store(t,
		daily("2022-04", ssis("adf-cut", "24"), ssis("adf-same", "24"), ssis("adf-gone", "24"), ssis("adf-more", "24"),
			elsewhere),
		daily("2022-05", ssis("adf-cut", "6"), ssis("adf-same", "24"), ssis("adf-more", "48")))
	o, may := Options{Out: t.TempDir()}, month("2022-05")
	write(t, s, april, o)
	says(t, text(t, s, may, o), "!What came of")
	write(t, s, april, Options{Out: o.Out, Final: true})
	says(t, text(t, s, may, o), "(adf-cut) | $24.00 | $6.00 | Down 75.0% |",
		"(adf-same) | $24.00 | $24.00 | Unchanged |",
		"(adf-gone) | $24.00 | $0.00 | Stopped |", "(adf-more) | $24.00 | $48.00 | Up 100% |",
		"(adf-far) | $24.00 | no data | Cannot tell |")

	node := ssis("adf-same", "24")
	gappy := testkit.Store(t, daily("2022-04", node),
		slices.Concat(between("2022-05-01", "2022-05-09", node), between("2022-05-20", "2022-05-31", node)))
	says(t, text(t, gappy, may, o), "(adf-same) | $24.00 | $24.00 | Unchanged |")
}

func TestAnActionWithNoSavingIsGivenOnce(t *testing.T) {
	t.Parallel()
	small := line{Resource: testkit.Factory("adf-small")}
	large := line{Resource: testkit.Factory("adf-large"), Quantity: "8"}
	e := testkit.Store(t, daily("2022-04", small, large))
	says(t, text(t, e, april, Options{}), "Action 1: Turn on billing by pipeline", " in adf-large, for the whole of April", "!Action 2")
}
