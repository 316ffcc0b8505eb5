package analyze_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/internal/analysis/events"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

func TestWhatEndsWithLittleTrace(t *testing.T) {
	t.Parallel()
	e, day, ten := summer(), kit.Day, steady(10)
	m := told(t, kit.Store(t, e.bill(perHour("rg-base", "vm-base", 10), ten),
		e.bill(perHour("rg-late", "vm-late", 5), ten.until(day("2026-08-30"), 0.4)),
		e.bill(perHour("rg-job", "vm-job", 40), func(d bill.Day) float64 {
			return map[bool]float64{true: 10}[d.Number() == 25 && d < day("2026-08-01")]
		}),
		// Nothing but a group and a day connects these two, which cost the same.
		e.bill(perHour("rg-both", "vm-payroll", 3), ten.until(day("2026-08-12"), 1)),
		e.bill(meterOf("rg-both", "Microsoft.Web/serverfarms", "asp-shop", "App Service", "P1", "1 Hour", 3),
			ten.from(day("2026-08-12"), 1)),
	), analyze.Question{})
	wantEvents(t, m, "removed 2026-08-30 -70 -1521.88", "removed 2026-08-25 -400 -400", "replace 2026-08-12 0 0")
	wantText(t, m, "did not run as in the two months before", "vm-payroll in rg-both stopped, and asp-shop")
}

func TestGrowthAroundAPurgeNamesNoLevelThatTheBillLacks(t *testing.T) {
	t.Parallel()
	m := told(t, kit.Store(t, summer().bill(perHour("rg-lake", "vm-lake", 1), func(d bill.Day) float64 {
		return 40 + float64(d-kit.Day("2026-06-01"))/2 - map[bool]float64{true: 50}[d >= kit.Day("2026-08-15")]
	})), analyze.Question{})
	wantText(t, m, "grew little by little, which now adds about $", "On 15 Aug")
}

func TestInstalmentsGoWithTheirCover(t *testing.T) {
	t.Parallel()
	e, day, ten := summer(), kit.Day, steady(10)
	paid := func(name string, dates ...string) (lines []kit.Line) {
		for _, date := range dates {
			l := payment(name, "Purchase", day(date), 500)
			l.Frequency, l.Subscription = "Recurring", kit.None
			lines = append(lines, l)
		}
		return lines
	}
	vm := perHour("rg-erp", "vm-erp", 3)
	// The files have no manifest, and the payments no subscription. 22 days at 30, less one payment.
	m := told(t, withoutManifests(t, e.swap(covered(vm, "erp"), vm, ten, day("2026-08-10"), 1),
		paid("erp", "2026-06-10", "2026-07-10")), analyze.Question{})
	wantEvents(t, m, "commitment-ended 2026-08-10 160 413.13")

	// Cover that began with the earlier month is no news in a shorter one.
	e.days = bill.Period{First: day("2026-07-01"), Last: day("2026-09-30")}
	s := kit.Store(t, e.swap(vm, covered(vm, "erp"), ten, day("2026-08-01"), 1), paid("erp", "2026-08-01", "2026-09-01"))
	m, err := analyze.Top(t.Context(), s, analyze.Question{}, analyze.Ranking{})
	if err != nil {
		t.Fatal(err)
	}
	wantEvents(t, m)
}

func TestAMachineThatStopsBesideAReservedOneIsNoCommitment(t *testing.T) {
	t.Parallel()
	e, ten := summer(), steady(10)
	m := told(t, kit.Store(t, e.bill(covered(perHour("rg-a", "vm-held", 3), "held"), ten),
		e.bill(perHour("rg-a", "vm-paying", 3), ten.until(kit.Day("2026-08-12"), 1))), analyze.Question{})
	if effects := m.Total.Effects; !effects.Commitment.IsZero() || effects.Volume.Round(2).String() != "-600" {
		t.Errorf("20 days at 30 are less usage, but the effects are %+v", effects)
	}
}

func TestWhatIsNewKeepsItsRhythm(t *testing.T) {
	t.Parallel()
	e, day := summer(), kit.Day
	m := told(t, kit.Store(t, e.bill(perHour("rg-base", "vm-base", 10), steady(10)),
		e.bill(perHour("rg-mondays", "vm-mondays", 7), func(d bill.Day) float64 {
			return map[bool]float64{true: 10}[d >= day("2026-08-03") && (d-day("2026-08-03"))%7 == 0]
		}),
		e.bill(perHour("rg-office", "vm-office", 14), func(d bill.Day) float64 {
			return map[bool]float64{true: 10}[d >= day("2026-08-27") && !d.Weekend()]
		})), analyze.Question{})
	// 70 a week is 10 a day, and 140 a working day is 100.
	wantEvents(t, m, "added 2026-08-03 350 304.38", "added 2026-08-27 420 3043.75")
}

func TestASubscriptionThatLeftLastMonthNeedsNoExportNow(t *testing.T) {
	t.Parallel()
	e, gone := summer(), perHour("rg-old", "vm-old", 10)
	gone.Resource = strings.Replace(gone.Resource, kit.SubscriptionA, kit.SubscriptionB, 1)
	gone.Subscription = kit.SubscriptionB
	s := withoutManifests(t, e.bill(perHour("rg-base", "vm-base", 10), steady(10)),
		e.bill(gone, steady(10).until(kit.Day("2026-07-27"), 1)))
	m := told(t, s, analyze.Question{})
	wantEvents(t, m, "subscription-removed 2026-07-27 -2600 -3043.75")
	if len(m.Doubts) > 0 {
		t.Errorf("August is whole, but has the doubts %v", m.Doubts)
	}
}

func TestAResizeAtNoonOnASundayGoesByWholeDays(t *testing.T) {
	t.Parallel()
	for _, day := range []string{"2026-08-23", "2026-08-27"} {
		vm := perHour("rg-erp", "vm-erp", 1)
		m := told(t, kit.Store(t, summer().swap(sized(vm, "D2 v5", 1), sized(vm, "D4 v5", 2), steady(24), kit.Day(day), 0.5)),
			analyze.Question{})
		wantEvents(t, m, fmt.Sprint("resize ", day, " ", 12+24*int(kit.Day("2026-08-31")-kit.Day(day)), " 730.5"))
	}
}

func TestNoiseMakesNoEventOfItsOwn(t *testing.T) {
	t.Parallel()
	day := kit.Day
	for seed := range uint64(4) {
		e := summer()
		e.random = rand.New(rand.NewPCG(seed, 31))
		moved := e.rough(10, 0.12, 1)
		lines := slices.Concat(
			// It is high on Saturday too, so Sunday and Monday are no long weekend.
			e.bill(perHour("rg-burst", "vm-burst", 3),
				e.rough(10, 0.2, 0.6).times(8, day("2026-08-26"), 1).times(1.0/8, day("2026-08-30"), 1)),
			e.bill(sized(perHour("rg-from", "vm-moved", 1), "D2", 9), moved.until(day("2026-08-18"), 1)),
			e.bill(sized(perHour("rg-to", "vm-moved", 1), "D2", 9), moved.from(day("2026-08-18"), 1)))
		var got []string
		for _, event := range told(t, kit.Store(t, lines), analyze.Question{}).Events {
			got = append(got, fmt.Sprint(event.Kind, " ", event.Date, " ", event.Monthly))
		}
		if want := []string{"spike 2026-08-26 0", "move 2026-08-18 0"}; !slices.Equal(got, want) {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestAWorkspaceStartsWithItsMachines(t *testing.T) {
	t.Parallel()
	e, from := summer(), kit.Day("2026-08-12")
	units := meterOf("rg-lake", "Microsoft.Databricks/workspaces", "dbw", "Azure Databricks", "Premium Jobs Compute DBU",
		"1 Hour", 1)
	m := told(t, kit.Store(t, e.bill(perHour("rg-base", "vm-base", 10), steady(10)), e.bill(units, steady(30).from(from, 1)),
		e.workers("databricks-rg-dbw-x7", func(d bill.Day) int { return map[bool]int{true: 20}[d >= from] })),
		analyze.Question{})
	if len(m.Events) != 1 || m.Events[0].Kind != events.Added {
		t.Errorf("want one start, got %+v", m.Events)
	}
}

func withoutManifests(t *testing.T, lines ...[]kit.Line) analyze.Engine {
	dir := t.TempDir()
	kit.Load(t, dir, kit.WriteFile(t, filepath.Join(t.TempDir(), "bill.csv"), kit.CSV(kit.EA, slices.Concat(lines...))))
	return kit.Open(t, dir)
}

func TestAChangeOfCurrencyInMidMonthIsNoEvent(t *testing.T) {
	t.Parallel()
	dollars, euros := kit.Line{Quantity: "400"}, kit.Line{Quantity: "400", Currency: "EUR"}
	s := kit.Store(t, kit.Between("2026-07-01", "2026-08-14", dollars), kit.Between("2026-08-15", "2026-09-30", euros))
	wantEvents(t, told(t, s, analyze.Question{Currency: "USD"}))
	m, err := analyze.Top(t.Context(), s, analyze.Question{Currency: "EUR"}, analyze.Ranking{})
	if err != nil || m.Compared {
		t.Errorf("September is compared with half of August: %v", err)
	}
}

func TestAStepOnTheDayOfANewPriceNamesNoLevel(t *testing.T) {
	t.Parallel()
	vm, day := perHour("rg-a", "vm-a", 1), kit.Day("2026-08-10")
	m := told(t, kit.Store(t, summer().swap(sized(vm, "D2", 1), sized(vm, "D2", 2), steady(10).times(2, day, 1), day, 1)),
		analyze.Question{})
	wantText(t, m, "rose by about $20 a day", "rose by 100%")
}

func TestMetersThatGrowTogetherAreOneCreep(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		e := summer()
		e.random = rand.New(rand.NewPCG(seed, 32))
		var lines [][]kit.Line
		for _, meter := range []string{"Input", "Output"} {
			rough := e.rough(30, 0.1, 0.5)
			lines = append(lines, e.bill(meterOf("rg-ai", "Microsoft.CognitiveServices/accounts", "ai", "AI", meter, "1K", 1),
				func(d bill.Day) float64 { return rough(d) * (1 + 0.05*float64(max(0, d-kit.Day("2026-07-28")))) }))
		}
		m := told(t, kit.Store(t, lines...), analyze.Question{})
		if len(m.Events) != 1 || m.Events[0].Kind != events.Creep {
			t.Errorf("seed %d: got %+v", seed, m.Events)
		}
	}
}
