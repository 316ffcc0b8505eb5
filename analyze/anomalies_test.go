package analyze_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

// workweek costs 100 on working days and 10 at weekends.
func workweek(first, last string, line kit.Line) []kit.Line {
	return kit.Each(first, last, func(day bill.Day) kit.Line {
		line.Quantity = map[bool]string{false: "400", true: "40"}[day.Weekend()]
		return line
	})
}

func wantAnomalies(t *testing.T, e analyze.Engine, month string, want ...string) analyze.Findings {
	t.Helper()
	found, err := analyze.Anomalies(t.Context(), e, analyze.Question{Month: kit.Month(month)}, analyze.Watch{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, a := range found.Anomalies {
		got = append(got, fmt.Sprint(a.Date, " ", a.Kind, " ", bill.ResourceName(a.Resource), " ", a.Cost.Decimal(),
			" for ", a.Expected.Decimal(), ", +", a.Excess.Decimal()))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s has\n%s\nwant\n%s", month, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return found
}

func wantCaveat(t *testing.T, h analyze.Heading, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(h.Warnings, "\n"), want) {
		t.Errorf("no warning says %q: %q", want, h.Warnings)
	}
}

func TestAnomaliesAreFoundOnceInTheirOwnMonth(t *testing.T) {
	in := func(name, quantity string) kit.Line { return kit.Line{Resource: kit.Factory(name), Quantity: quantity} }
	s := kit.Store(t,
		workweek("2022-02-01", "2022-05-31", kit.Line{}),
		kit.On("2022-04-17", in("adf-main", "120")), // a Sunday that stays below a working day
		kit.Between("2022-02-01", "2022-05-31", in("stepped", "80")),
		kit.Between("2022-04-21", "2022-05-31", in("stepped", "80")),
		kit.Between("2022-04-26", "2022-05-31", in("fresh", "32")),
		kit.Between("2022-02-01", "2022-05-31", in("small", "4")), kit.On("2022-04-12", in("small", "16")))
	wantAnomalies(t, s, "2022-04",
		"2022-04-21 step stepped 40 for 20, +200", "2022-04-26 new fresh 8 for 0, +40",
		"2022-04-17 spike adf-main 40 for 10, +30")
	wantAnomalies(t, s, "2022-05")
}

func TestBookkeepingIsNoAnomaly(t *testing.T) {
	job, instalment := kit.Line{Quantity: "2000"}, kit.Line{ChargeType: "Purchase", Cost: "9000"}
	s := kit.Store(t,
		// Letter case drifts, and then billing by pipeline is switched on.
		workweek("2022-02-01", "2022-04-10", kit.Line{}),
		workweek("2022-04-11", "2022-04-17", kit.Line{Resource: strings.ToUpper(kit.Factory("adf-main"))}),
		workweek("2022-04-18", "2022-04-30", kit.Line{Resource: kit.Factory("adf-main/pipelines/load")}),
		workweek("2022-02-01", "2022-04-12", kit.Line{Service: "Storage", MeterID: "m1", Meter: "Old Name"}),
		workweek("2022-04-13", "2022-04-30", kit.Line{Service: "Storage", MeterID: "m1", Meter: "New Name"}),
		// An instalment comes every month.
		kit.On("2022-02-06", instalment), kit.On("2022-03-06", instalment), kit.On("2022-04-06", instalment),
		kit.On("2022-02-15", job), kit.On("2022-03-15", job), kit.On("2022-04-15", job))
	if found := wantAnomalies(t, s, "2022-04"); !found.Judged {
		t.Error("the month was not judged")
	}
}

func TestASpikeWaitsForItsDayToSettleAndKeepsItsID(t *testing.T) {
	asOf := func(day string) analyze.Engine {
		return kit.StoreOf(t, kit.Run{Lines: workweek("2022-03-01", "2022-03-31", kit.Line{})},
			kit.MonthToDate(day, workweek("2022-04-01", day, kit.Line{}),
				kit.Between("2022-04-19", day, kit.Line{Quantity: "800"})))
	}
	wantAnomalies(t, asOf("2022-04-20"), "2022-04")
	first := wantAnomalies(t, asOf("2022-04-21"), "2022-04", "2022-04-19 spike adf-main 300 for 100, +200")
	later := wantAnomalies(t, asOf("2022-04-24"), "2022-04", "2022-04-19 step adf-main 300 for 100, +800")
	if !t.Failed() && first.Anomalies[0].ID != later.Anomalies[0].ID {
		t.Errorf("the ID went from %s to %s", first.Anomalies[0].ID, later.Anomalies[0].ID)
	}
}

func TestAMissingPastIsAWarningAndNoNewSpend(t *testing.T) {
	// The other subscription has an export of its own, so nothing says that it cost nothing in March.
	s := kit.StoreOf(t, append(kit.Closed(workweek("2022-03-01", "2022-04-30", kit.Line{})), kit.Run{
		Lines: workweek("2022-04-01", "2022-04-30", kit.Line{Subscription: kit.SubscriptionB}),
		Scope: "/subscriptions/" + kit.SubscriptionB, Export: "other",
	})...)
	wantCaveat(t, wantAnomalies(t, s, "2022-04").Heading, "nothing before April 2022 is loaded for subscription Sub B")

	found := wantAnomalies(t,
		kit.StoreOf(t, kit.MonthToDate("2022-04-06", workweek("2022-04-01", "2022-04-06", kit.Line{}))), "2022-04")
	wantCaveat(t, found.Heading, "too few days")
	if found.Judged {
		t.Error("four days were judged")
	}
}
