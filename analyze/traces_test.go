package analyze_test

import (
	"path/filepath"
	"slices"
	"testing"

	"spend/analyze"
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
	wantText(t, m, "rose little by little by about $", "On 15 Aug")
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
	dir, lines := t.TempDir(), slices.Concat(
		e.swap(covered(vm, "erp"), vm, ten, day("2026-08-10"), 1), paid("erp", "2026-06-10", "2026-07-10"))
	kit.Load(t, dir, kit.WriteFile(t, filepath.Join(t.TempDir(), "bill.csv"), kit.CSV(kit.EA, lines)))
	m := told(t, kit.Open(t, dir), analyze.Question{})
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
