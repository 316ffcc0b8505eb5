package analyze_test

import (
	"math"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

// allowance bills logs at 2 a GB, after the first 200 of each month.
func (e *estate) allowance(name string, quantity course) (lines []kit.Line) {
	l, used := meterOf("rg-"+name, "Microsoft.OperationalInsights/workspaces", name, "Logs", name, "1 GB", 2), 0.0
	for day := e.days.First; day <= e.days.Last; day++ {
		if day.Number() == 1 {
			used = 0
		}
		cost := 2 * (max(0, used+quantity(day)-200) - max(0, used-200))
		l.Date, l.Quantity, l.Cost, used = day.String(), number(quantity(day)), number(cost), used+quantity(day)
		lines = append(lines, l)
	}
	return lines
}

func wantNext(t *testing.T, e analyze.Engine, want float64) {
	t.Helper()
	p, err := analyze.ForecastNext(t.Context(), e, analyze.Question{})
	if err != nil || math.Abs(p.Forecast.Float()-want) > want/50 {
		t.Errorf("the next month's forecast is %s, want %v within 2%%: %v", p.Forecast, want, err)
	}
}

func TestUsageAboveAnAllowanceCountsAtTheFullPrice(t *testing.T) {
	t.Parallel()
	e, day := summer(), kit.Day
	m := told(t, kit.Store(t, e.allowance("doubled", steady(10).times(2, day("2026-08-01"), 1)),
		e.allowance("burst", func(d bill.Day) float64 { return map[bool]float64{false: 10, true: 200}[d == day("2026-08-03")] }),
	), analyze.Question{})
	// 310 GB more, and 304.375 in a mean month, which had cost 208.75. The burst is 190 GB.
	wantEvents(t, m, "step 2026-08-01 620 608.75", "spike 2026-08-03 380 0")
	wantText(t, m, "from about $6.86 to $27 a day", "about 20 times the usual")
}

func TestTheForecastKnowsAnAllowance(t *testing.T) {
	t.Parallel()
	e := summer()
	wantNext(t, kit.Store(t, e.allowance("flat", steady(10))), 2*(300-200))
	e.days.Last = kit.Day("2026-07-31")
	free := kit.Line{Quantity: "10", Cost: "0"}
	closed := e.allowance("flat", steady(10))
	free.Resource, free.Service, free.Meter, free.Unit = closed[0].Resource, "Logs", "flat", "1 GB"
	s := kit.StoreOf(t, append(kit.Closed(closed),
		kit.MonthToDate("2026-08-14", kit.Between("2026-08-01", "2026-08-12", free)))...)
	p, err := analyze.Forecast(t.Context(), s, analyze.Question{})
	if got := p.Forecast.Round(0).String(); err != nil || got != "220" {
		t.Errorf("while all is still free, August's forecast is %s, want 2 × (310 − 200): %v", got, err)
	}
}

func TestTheForecastKnowsJobsOfEveryWeekOrTwo(t *testing.T) {
	t.Parallel()
	e := summer()
	base := e.bill(perHour("rg-base", "vm-base", 10), steady(10))
	every := func(days bill.Day, first string) []kit.Line {
		return e.bill(perHour("rg-job", "vm-job", 40), func(d bill.Day) float64 {
			return map[bool]float64{true: 10}[d >= kit.Day(first) && (d-kit.Day(first))%days == 0]
		})
	}
	wantNext(t, kit.Store(t, base, every(14, "2026-06-04")), 3000+2*400)
	wantNext(t, kit.Store(t, base, every(7, "2026-08-04")), 3000+30*400/7.0)
}
