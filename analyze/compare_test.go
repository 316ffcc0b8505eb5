package analyze_test

import (
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

func TestAnOpenMonthIsComparedWithTheSameDays(t *testing.T) {
	t.Parallel()
	s := kit.StoreOf(t, kit.Run{Lines: kit.Daily("2022-03")},
		kit.MonthToDate("2022-04-10", kit.Between("2022-04-01", "2022-04-08"),
			kit.Between("2022-04-09", "2022-04-10", kit.Line{Quantity: "1"})))
	m := rank(t, s, analyze.Question{}, analyze.Ranking{})
	if m.Complete || m.Rows[0].Flagged {
		t.Errorf("complete %v, flagged %v", m.Complete, m.Rows[0].Flagged)
	}
	wantAmount(t, "1-8 April", m.Total.Cost, "8")
	wantAmount(t, "1-8 March", m.Total.Previous, "8")

	backwards := rank(t, s, analyze.Question{Month: kit.Month("2022-03")},
		analyze.Ranking{Against: analyze.Against{Vs: kit.Month("2022-04")}})
	wantAmount(t, "March against the open April", backwards.Total.Change, "0")
}

func TestAMonthWithNoSettledDayIsNotTheDefault(t *testing.T) {
	t.Parallel()
	s := kit.StoreOf(t, kit.Run{Lines: kit.Daily("2022-03")}, kit.MonthToDate("2022-04-02", kit.On("2022-04-01")))
	if m := rank(t, s, analyze.Question{}, analyze.Ranking{}); m.Month != kit.Month("2022-03") || !m.Complete {
		t.Errorf("got %s, complete %v", m.Month, m.Complete)
	}
}

func TestWhatIsMissingIsAWarningAndNoSaving(t *testing.T) {
	t.Parallel()
	t.Run("days", func(t *testing.T) {
		t.Parallel()
		m := rank(t, kit.Store(t, kit.Between("2022-03-01", "2022-04-10"), kit.Between("2022-04-21", "2022-04-30")),
			analyze.Question{}, analyze.Ranking{})
		wantWarning(t, m.Warnings, "missing 10 days (11-20)")
		if m.Rows[0].Flagged || !m.Total.Effects.Volume.IsZero() {
			t.Errorf("missing days pass for less usage: %+v", m.Total.Effects)
		}
	})
	t.Run("a subscription", func(t *testing.T) {
		t.Parallel()
		m := rank(t, kit.Store(t, kit.Between("2022-03-01", "2022-04-30"),
			kit.Daily("2022-03", kit.Line{Subscription: kit.SubscriptionB})), analyze.Question{}, analyze.Ranking{})
		wantWarning(t, m.Warnings, "Sub B")
		wantAmount(t, "the absent part", m.Total.Absent, "-31")
	})
}

func TestAnyPeriodCanBeCompared(t *testing.T) {
	t.Parallel()
	s := kit.Store(t, kit.Between("2022-01-01", "2022-03-15", kit.Line{Quantity: "40"}),
		kit.Between("2022-03-16", "2022-04-30", kit.Line{Quantity: "8"}))
	for name, c := range map[string]struct {
		against        analyze.Against
		cost, previous string
	}{
		"another month":       {analyze.Against{Vs: kit.Month("2022-02")}, "60", "280"},
		"days":                {analyze.Against{From: kit.Day("2022-03-16"), To: kit.Day("2022-03-25")}, "20", "100"},
		"whole months":        {analyze.Against{From: kit.Day("2022-03-01"), To: kit.Day("2022-04-30")}, "242", "590"},
		"four weeks each way": {analyze.Against{Around: kit.Day("2022-03-16")}, "56", "280"},
		"as many as loaded":   {analyze.Against{Around: kit.Day("2022-04-15")}, "28", "28"},
	} {
		m := rank(t, s, analyze.Question{}, analyze.Ranking{Against: c.against})
		wantAmount(t, name+": cost", m.Total.Cost, c.cost)
		wantAmount(t, name+": previous", m.Total.Previous, c.previous)
	}
	around := rank(t, s, analyze.Question{}, analyze.Ranking{Against: analyze.Against{Around: kit.Day("2022-03-16")}})
	wantAmount(t, "8 a day for a mean month", *around.MonthlySaving, "243.5")
}

func TestAQuestionThatCannotBeAnsweredSaysWhy(t *testing.T) {
	t.Parallel()
	s := kit.Store(t, kit.Between("2022-03-01", "2022-04-30", kit.Line{},
		kit.Line{Currency: "EUR", Subscription: kit.SubscriptionB}))
	for want, q := range map[string]analyze.Question{
		"EUR and USD, which are never added": {},
		"only in EUR and USD":                {Currency: "GBP"},
		"choose from 2022-03 to 2022-04":     {Month: kit.Month("2021-01")},
		"no amortized cost is loaded":        {Basis: bill.Amortized},
		`did you mean "adf-main"`:            {Where: []bill.Filter{{Dimension: bill.Resource, Value: "adf-mian"}}},
	} {
		if _, err := analyze.Top(t.Context(), s, q, analyze.Ranking{}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTagAliasesMergeKeys(t *testing.T) {
	t.Parallel()
	s := kit.Store(t, kit.Daily("2022-04", kit.Line{Tags: map[string]string{"CostCentre": "A"}},
		kit.Line{Tags: map[string]string{"cost-center": "A"}}, kit.Line{}))
	m := rank(t, s, analyze.Question{TagAliases: map[string][]string{"cost-center": {"costcentre"}}},
		analyze.Ranking{By: []bill.Dimension{bill.Tag("cost-center")}})
	if len(m.Rows) != 2 || m.Rows[1].Label != "(untagged)" {
		t.Fatalf("got %+v", m.Rows)
	}
	wantAmount(t, "both spellings", m.Rows[0].Cost, "60")
}

func TestATrendMarksWhatIsMissingOrOpen(t *testing.T) {
	t.Parallel()
	s := kit.StoreOf(t, append(kit.Closed(kit.Daily("2022-01"), kit.Daily("2022-03")),
		kit.MonthToDate("2022-04-10", kit.Between("2022-04-01", "2022-04-10")))...)
	timeline, err := analyze.Trend(t.Context(), s, analyze.Question{}, analyze.Spread{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range timeline.Columns {
		state := map[[2]bool]string{
			{true, true}: "whole", {true, false}: "part", {false, false}: "absent",
		}[[2]bool{c.Loaded, c.Complete}]
		got = append(got, c.Name+" "+state+" "+c.Cost.String())
	}
	want := []string{"2022-01 whole 31", "2022-02 absent 0", "2022-03 whole 31", "2022-04 part 8"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	wantWarning(t, timeline.Warnings, "February 2022 is not loaded")
}
