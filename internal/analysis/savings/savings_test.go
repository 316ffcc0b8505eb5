package savings_test

import (
	"fmt"
	"slices"
	"testing"

	"spend/analyze"
	"spend/internal/analysis/savings"
	"spend/internal/bill"
	"spend/internal/testkit"
)

func TestFollow(t *testing.T) {
	t.Parallel()
	const first, eve, changed, last = "2022-02-01", "2022-02-28", "2022-03-01", "2022-04-30"
	costs := func(group, from, to, cost string) []testkit.Line {
		return testkit.Between(from, to, testkit.Line{Group: group, Quantity: cost, Price: "1"})
	}
	office := func(from, to, cost string) []testkit.Line {
		return slices.DeleteFunc(costs("office", from, to, cost), func(l testkit.Line) bool {
			return testkit.Day(l.Date).Weekend()
		})
	}
	prepaid := testkit.Line{Group: "reserved", Cost: "0", PricingModel: "Reservation", Commitment: "ri"}
	runs := testkit.Closed(costs("rest", first, last, "1"),
		costs("kept", first, eve, "24"), costs("kept", changed, last, "12"),
		costs("lost", first, eve, "24"), costs("lost", changed, "2022-04-04", "12"),
		costs("lost", "2022-04-05", last, "24"),
		costs("deleted", first, eve, "10"), costs("deleted", "2022-02-20", "2022-02-20", "500"),
		office(first, eve, "20"), office(changed, last, "15"),
		costs("replaced", first, eve, "10"),
		testkit.Between(changed, last, testkit.Line{Group: "replaced", Meter: "Other", Quantity: "7", Price: "1"}),
		testkit.Daily("2022-02", testkit.Line{Group: "disk", Unit: "1/Month", Cost: "31"}),
		testkit.Daily("2022-03", testkit.Line{Group: "disk", Unit: "1/Month", Cost: "28"}),
		testkit.Each(first, last, func(day bill.Day) testkit.Line {
			return testkit.Line{Group: "noisy", Quantity: fmt.Sprint(100 + 10*int(day%2)), Price: "1"}
		}),
		costs("reserved", first, eve, "10"), testkit.Between(changed, last, prepaid))
	for i := range runs {
		runs[i].Scope = "/subscriptions/" + testkit.SubscriptionA
	}
	other := testkit.Run{Scope: "/subscriptions/" + testkit.SubscriptionB, Export: "other",
		Lines: testkit.Daily("2022-02", testkit.Line{Subscription: testkit.SubscriptionB, Group: "unexported"})}
	s := testkit.StoreOf(t, append(runs, other)...)

	cases := []struct{ name, group, date, want string }{
		{"no level before it", "rest", "2022-02-03", "unknown: unknown a month, unknown so far"},
		{"kept", "kept", changed, "holding: 360 a month, 732 so far"},
		{"lost", "lost", changed, "slipped: 0 a month, 420 so far"},
		{"deleted after a spike", "deleted", changed, "holding: 300 a month, 610 so far"},
		{"44 weekdays", "office", changed, "holding: 107 a month, 220 so far"},
		{"net of its replacement", "replaced", changed, "holding: 90 a month, 183 so far"},
		{"a longer month saves nothing", "disk", changed, "holding: 868 a month, 868 so far"},
		{"cover in actual cost", "reserved", changed, "unknown: unknown a month, unknown so far"},
		{"an export that stopped", "unexported", changed, "unknown: unknown a month, unknown so far"},
		{"a misspelt filter", "kpet", changed, "unknown: unknown a month, unknown so far"},
		{"only noise", "noisy", changed, "too-early: 0 a month, 5 so far"},
		{"three days ago", "kept", "2022-04-28", "too-early: unknown a month, 0 so far"},
	}
	q := analyze.Question{Today: testkit.Day("2022-07-01")}
	for _, c := range cases {
		q.Changes = append(q.Changes, bill.Change{Name: c.name, Date: testkit.Day(c.date),
			Where: []bill.Filter{{Dimension: bill.ResourceGroup, Value: c.group}}})
	}
	record, err := savings.Follow(t.Context(), s, q)
	if err != nil {
		t.Fatal(err)
	}
	spelt := func(m *bill.Money) string {
		if m == nil {
			return "unknown"
		}
		return m.Round(0).String()
	}
	for i, c := range cases {
		one, state := record.Savings[i], savings.State("unknown")
		if one.State != nil {
			state = *one.State
		} else if one.Note == "" {
			t.Errorf("%s: no note says why it is unknown", c.name)
		}
		if got := fmt.Sprintf("%s: %s a month, %s so far", state, spelt(one.Monthly), spelt(one.Saved)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
	if got, within := spelt(record.Saved), record.Savings[len(cases)-1].Within; got != "3038" || within != "kept" {
		t.Errorf("got a total of %s, and the last change within %q", got, within)
	}
}

// Machines at 40 a day are reserved at 24. From 11 April a quarter of the reservation goes unused.
func TestAReservationThatGoesUnusedSavesNoMore(t *testing.T) {
	t.Parallel()
	covered := func(cost string) testkit.Line {
		return testkit.Line{Group: "shop", Cost: cost, PricingModel: "Reservation", Commitment: "ri"}
	}
	runs := testkit.Closed(testkit.Between("2022-02-01", "2022-02-28", testkit.Line{Group: "shop", Cost: "40"}),
		testkit.Between("2022-03-01", "2022-04-10", covered("24")), testkit.Between("2022-04-11", "2022-04-30", covered("18")))
	record, err := savings.Follow(t.Context(), testkit.StoreOf(t, runs...), analyze.Question{
		Today: testkit.Day("2022-07-01"), Changes: []bill.Change{{
			Date: testkit.Day("2022-03-01"), Where: []bill.Filter{{Dimension: bill.ResourceGroup, Value: "shop"}},
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(record.Savings[0].Monthly.Round(0), record.Saved.Round(0)); got != "480 976" {
		t.Errorf("got %s, want 16 a day for 30 days and for 61", got)
	}
}

func TestMonthlyJobsAndFeesAreComparedOnTheirOwnDates(t *testing.T) {
	t.Parallel()
	changed := testkit.Day("2022-03-10")
	costs := func(group string, daily, job [2]float64) []testkit.Line {
		return testkit.Each("2022-01-01", "2022-04-30", func(day bill.Day) testkit.Line {
			side := map[bool]int{true: 1}[day >= changed]
			cost := daily[side] + map[int]float64{25: job[side]}[day.Number()]
			return testkit.Line{Group: group, Cost: fmt.Sprint(cost)}
		})
	}
	fee := testkit.Line{Group: "fee", Cost: "900", ChargeType: "Purchase", Frequency: "Recurring"}
	s := testkit.Store(t, costs("beside", [2]float64{20, 10}, [2]float64{1000, 1000}),
		costs("smaller", [2]float64{10, 10}, [2]float64{1000, 100}),
		testkit.On("2022-02-03", fee), testkit.On("2022-03-03", fee))
	for group, want := range map[string]string{
		"beside":  "holding 300 520", // 10 on each of 52 days
		"smaller": "holding 900 1800",
		"fee":     "holding 900 900",
	} {
		where := []bill.Filter{{Dimension: bill.ResourceGroup, Value: group}}
		record, err := savings.Follow(t.Context(), s, analyze.Question{
			Today: testkit.Day("2022-07-01"), Changes: []bill.Change{{Date: changed, Where: where}},
		})
		if err != nil {
			t.Fatal(err)
		}
		one := record.Savings[0]
		if got := fmt.Sprint(*one.State, " ", one.Monthly.Round(0), one.Saved.Round(0)); got != want {
			t.Errorf("%s: got %s, want %s", group, got, want)
		}
	}
}
