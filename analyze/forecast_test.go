package analyze_test

import (
	"math"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

// wantForecast allows half a percent, and wants the parts and the days to add up as printed.
func wantForecast(t *testing.T, e analyze.Engine, q analyze.Question, want float64) analyze.Projection {
	t.Helper()
	p, err := analyze.Forecast(t.Context(), e, q)
	if err != nil {
		t.Fatal(err)
	}
	p = p.Rounded(2)
	if math.Abs(p.Forecast.Float()/want-1) > 0.005 || p.Low.Float() > want || p.High.Float() < want {
		t.Errorf("the forecast is %s (%s to %s), want %g", p.Forecast, p.Low, p.High, want)
	}
	var days bill.Money
	for _, day := range p.Days {
		days = days.Add(day.Cost)
	}
	wantAmount(t, "the sum of the days", days, p.Forecast.String())
	wantAmount(t, "the sum of the parts", bill.Sum(p.Spent, p.Pending, p.Remaining), p.Forecast.String())
	return p
}

// April 2022 has 21 working days and 9 others, so a whole workweek month is 2,190.
func TestForecastOfAnOpenMonth(t *testing.T) {
	earlier := kit.Closed(workweek("2022-02-01", "2022-03-31", kit.Line{}))
	open := func(lines ...[]kit.Line) analyze.Engine {
		// The 11th has half arrived, and the 12th not at all.
		lines = append(lines, workweek("2022-04-01", "2022-04-10", kit.Line{}),
			kit.On("2022-04-11", kit.Line{Quantity: "200"}))
		return kit.StoreOf(t, append(earlier, kit.MonthToDate("2022-04-12", lines...))...)
	}
	p := wantForecast(t, open(kit.On("2022-04-02", kit.Line{ChargeType: "Purchase", Cost: "1000"})),
		analyze.Question{}, 3190)
	wantAmount(t, "spent", p.Spent, "1640")
	wantAmount(t, "pending", p.Pending, "50")
	wantAmount(t, "March", *p.Previous, "2380")
	for budget, want := range map[string]analyze.Verdict{
		"1689": analyze.OverBudget, "1690": analyze.HeadingOver, p.Forecast.String(): analyze.AtRisk,
		p.High.String(): analyze.WithinBudget,
	} {
		if got := p.Against(kit.Money(budget)).Verdict; got != want {
			t.Errorf("against %s it is %s, want %s", budget, got, want)
		}
	}

	// 50 more on every day from the 4th, and a subscription at 20 a day whose export begins with the month.
	wantForecast(t, open(kit.Between("2022-04-04", "2022-04-10", kit.Line{Quantity: "200"})), analyze.Question{},
		2190+27*50)
	wantForecast(t, open(kit.Between("2022-04-01", "2022-04-10",
		kit.Line{Quantity: "80", Subscription: kit.SubscriptionB})), analyze.Question{}, 2190+30*20)
}

func TestForecastAsOfAnEarlierDayKnowsMonthlyJobsAndNotTheFuture(t *testing.T) {
	job, purchase := kit.Line{Quantity: "2000"}, kit.Line{ChargeType: "Purchase", Cost: "70"}
	s := kit.Store(t, workweek("2022-02-01", "2022-04-30", kit.Line{}),
		kit.On("2022-02-22", job, purchase), kit.On("2022-03-22", job, purchase),
		kit.On("2022-04-12", kit.Line{Quantity: "40000"}))
	p := wantForecast(t, s, analyze.Question{Month: kit.Month("2022-04"), Today: kit.Day("2022-04-12")}, 2190+500)
	wantCaveat(t, p.Heading, "both earlier months had purchases later in the month ($70.00 in March 2022)")

	p = wantForecast(t, s, analyze.Question{}, 2190+10000)
	if p.Estimated || p.Low.Cmp(p.High) != 0 {
		t.Errorf("a closed month is estimated at %s to %s", p.Low, p.High)
	}
}

func TestForecastSaysWhatItLacks(t *testing.T) {
	april := kit.MonthToDate("2022-04-06", kit.Between("2022-04-01", "2022-04-06"))
	p := wantForecast(t, kit.StoreOf(t, april), analyze.Question{}, 30)
	wantCaveat(t, p.Heading, "rests on only 4 days")
	if p.Previous != nil {
		t.Errorf("a March that is not loaded cost %s", p.Previous)
	}
	march := kit.Run{Lines: kit.Daily("2022-03", kit.Line{}, kit.Line{Subscription: kit.SubscriptionB})}
	wantCaveat(t, wantForecast(t, kit.StoreOf(t, march, april), analyze.Question{}, 30).Heading,
		"no lines for subscription Sub B")
}
