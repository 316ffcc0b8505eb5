package advice_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"spend/internal/analysis/advice"
	"spend/internal/bill"
	"spend/internal/testkit"
)

func chained(every time.Duration) job {
	return job{
		name: "Load", every: every,
		activities: []activity{copying{seconds: 24}.as("Stage"), copying{seconds: 24}.as("Publish")},
	}
}

func savings(a advice.Advice) (all []string) {
	for _, action := range a.Actions {
		all = append(all, action.Rule+" "+cents(action.Saving))
	}
	return all
}

func expect[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestSavingsOnTheSameSpendAreNotAdded(t *testing.T) {
	t.Parallel()
	// Load is 2,880 copies and Sync 720, at $1 an hour; SSIS is 720 hours at $2.
	sync := job{name: "Sync", every: 2 * time.Hour, activities: chained(0).activities}
	s := load(t, testkit.Closed(inApril(diuHours("8"), thousandRuns("0.12"), ssisHours("D8 v3 AHB", "24"))),
		history(testkit.Factory("adf-main"), []job{chained(30 * time.Minute), sync}))
	a := advise(t, s, ask(april))

	expect(t, "actions", savings(a), "stop-ssis 720.00", "table-swap 29.99", "schedule 25.44",
		"billing-by-pipeline "+unpriced)
	expect(t, "overlaps of the swap", a.Actions[1].Overlaps)
	expect(t, "overlaps of the schedule", a.Actions[2].Overlaps, a.Actions[1].ID)
	// Load's schedule saves 25.44 where its swap saves 23.99; Sync has only its swap, of 6.00.
	expect(t, "combined", []string{cents(&a.Combined)}, "751.44")

	q := ask(april)
	q.Where = []bill.Filter{{Dimension: bill.Family, Value: "ssis"}}
	expect(t, "with a filter", savings(advise(t, s, q)), "stop-ssis 720.00")
	expect(t, "with one rule", savings(advise(t, s, ask(april), "schedule")), "schedule 25.44")
}

func TestPartOfAMonthIsCarriedToAllOfIt(t *testing.T) {
	t.Parallel()
	hourly := chained(time.Hour)
	hourly.to = "2022-04-10"
	runs := history(testkit.Factory("adf-main"), []job{hourly})
	whole := []string{"stop-ssis 720.00", "table-swap 12.00"}
	day := []testkit.Line{diuHours("3.2"), ssisHours("D8 v3 AHB", "24")}
	for name, c := range map[string]struct {
		exports []testkit.Run
		want    []string
		says    string
	}{
		"an open month": {
			[]testkit.Run{testkit.MonthToDate("2022-04-12", testkit.Between("2022-04-01", "2022-04-11", day...))},
			whole, "",
		},
		"ten days of runs": {testkit.Closed(inApril(day...)), whole, "covers only 1-10 Apr 2022"},
		"a hole in the bill": {
			testkit.Closed(testkit.Between("2022-04-01", "2022-04-14", day...),
				testkit.Between("2022-04-20", "2022-04-30", day...)), whole, "covers only",
		},
		"a burst on a day without runs": {
			testkit.Closed(inApril(day...), testkit.On("2022-04-25", diuHours("5000"))), whole, "covers only",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := advise(t, load(t, c.exports, runs), ask(april), "table-swap", "stop-ssis")
			expect(t, "actions", savings(a), c.want...)
			last := a.Actions[len(a.Actions)-1].Assumption
			if !strings.Contains(last, c.says) || c.says == "" && strings.Contains(last, "covers only") {
				t.Errorf("the assumption is %q, want %q in it", last, c.says)
			}
		})
	}
}

func TestTooFewDaysGiveAWarningAndNoPattern(t *testing.T) {
	t.Parallel()
	s := load(t, []testkit.Run{
		testkit.MonthToDate("2022-04-05", testkit.Between("2022-04-01", "2022-04-04", ssisHours("D8 v3 AHB", "24"))),
	}, nil)
	if a := advise(t, s, ask(april)); len(a.Actions) > 0 ||
		!strings.Contains(strings.Join(a.Warnings, "\n"), "only 3 days of data") {
		t.Errorf("got %v with warnings %q", savings(a), a.Warnings)
	}
	q := ask(april)
	q.Today = testkit.Day("2022-04-01")
	if a := advise(t, s, q); len(a.Actions) > 0 || a.Period.Len() > 0 {
		t.Errorf("with no settled day, got %v for %s", savings(a), a.Period)
	}
}

func TestSavingsAreInTheBillsCurrency(t *testing.T) {
	t.Parallel()
	// 720 copies at ¥120 an hour, less a procedure at a thousandth of a DIU's ¥30. The ¥360 of inactive pipelines is
	// too little to raise.
	yen := inApril(testkit.Line{Quantity: "3.2", Price: "30", Currency: "JPY"},
		testkit.Line{Meter: "Inactive Pipeline", Quantity: "0.1", Price: "120", Currency: "JPY"})
	a := advise(t, load(t, testkit.Closed(yen), history(testkit.Factory("adf-main"), []job{chained(time.Hour)})),
		ask(april), "table-swap", "inactive-pipelines")
	expect(t, "actions", savings(a), "table-swap 1439.64")
}

func TestLikeNamedResourcesStayApart(t *testing.T) {
	t.Parallel()
	one, other := ssisHours("D8 v3 AHB", "48"), ssisHours("D8 v3 AHB", "24")
	other.Group = "rg-other"
	a := advise(t, load(t, testkit.Closed(inApril(one, other)), nil), ask(april))
	if len(a.Actions) != 2 || a.Actions[0].ID == a.Actions[1].ID ||
		!strings.Contains(a.Actions[1].ResourceName, "rg-other") {
		t.Errorf("got %+v", a.Actions)
	}
}

func TestSpendIsMeasuredAgainInLaterMonths(t *testing.T) {
	t.Parallel()
	swapped := job{
		name: "Load", every: time.Hour, from: "2022-05-01", to: "2022-05-31", activities: chained(0).activities[:1],
	}
	s := load(t, testkit.Closed(inApril(diuHours("3.2"), ssisHours("D8 v3 AHB", "24")),
		testkit.Daily("2022-05", diuHours("1.6"), ssisHours("D8 v3 AHB", "6")),
		testkit.Daily("2022-06", diuHours("1.6"))),
		history(testkit.Factory("adf-main"), []job{chained(time.Hour), swapped}))

	// A report keeps its actions as JSON.
	var kept []advice.Action
	text, err := json.Marshal(advise(t, s, ask(april), "stop-ssis", "table-swap").Actions)
	if err != nil || json.Unmarshal(text, &kept) != nil || len(kept) != 2 {
		t.Fatalf("%s does not read back as two actions: %v", text, err)
	}
	expect(t, "the actions' own costs", []string{cents(&kept[0].Cost), cents(&kept[1].Cost)}, "1440.00", "24.00")
	// June has no run history, so it cannot tell what the pipeline cost; it can tell that SSIS is gone.
	for month, want := range map[string][]string{
		april: {"1440.00", "24.00"}, "2022-05": {"372.00", "12.40"}, "2022-06": {"0.00", unpriced},
	} {
		costs, err := advice.Measure(t.Context(), s, ask(month), []advice.Spend{kept[0].Spend, kept[1].Spend})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, month, []string{cents(costs[0]), cents(costs[1])}, want...)
	}
}
