package forecast_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/forecast"
	"spend/internal/bill"
)

// The constants of the method were chosen on seeds 1 to 9. The figures in the manual are those of the default.
var seed = flag.Uint64("seed", 2022, "the seed of the made-up series")

var backtestSeries = flag.Int("series", 400, "how many series of each main kind to forecast")

func between(r *rand.Rand, low, high float64) float64 { return low + (high-low)*r.Float64() }

// course returns a series' level on each day, counted from the month's 1st, given how many of the month's days are
// known.
type course func(r *rand.Rand, known int) func(day int) float64

func steady(*rand.Rand, int) func(int) float64 { return func(int) float64 { return 1 } }

// growing gains 0.3 to 1.5% a day, compounded or in a straight line.
func growing(r *rand.Rand, _ int) func(int) float64 {
	rate := between(r, 0.003, 0.015)
	if r.IntN(2) == 0 {
		return func(day int) float64 { return 1 + rate*float64(day+62) }
	}
	return func(day int) float64 { return math.Pow(1+rate, float64(day)) }
}

// stepOn rises or falls by a factor of 1.2 to 2.
func stepOn(r *rand.Rand, from int) func(int) float64 {
	factor := math.Pow(between(r, 1.2, 2), float64(1-2*r.IntN(2)))
	return func(day int) float64 {
		if day >= from {
			return factor
		}
		return 1
	}
}

func stepped(r *rand.Rand, known int) func(int) float64 { return stepOn(r, r.IntN(known)) }

func stepToCome(r *rand.Rand, known int) func(int) float64 { return stepOn(r, known+r.IntN(28-known)) }

// wandering moves by 2% a day at random, and stays where it gets to.
func wandering(r *rand.Rand, _ int) func(int) float64 {
	level := 1.0
	return func(int) float64 {
		level *= 1 + 0.02*r.NormFloat64()
		return level
	}
}

// backtest forecasts made-up months from their first 5 to 25 days. It returns the mean error of the forecast and of
// the plain run rate, and the share of outcomes within the range, all in percent.
func backtest(t *testing.T, kind course, earlierMonths bill.Month, series int) (ours, runRate, held float64) {
	t.Helper()
	r := rand.New(rand.NewPCG(*seed, 0))
	for range series {
		month, known := bill.Date(2022, 1, 1).Month()+bill.Month(r.IntN(12)), 5+r.IntN(21)
		level, noise, weekends := kind(r, known), between(r, 0.01, 0.12), between(r, 0.1, 1)
		s := daily.Blank(bill.Period{First: (month - earlierMonths).First(), Last: month.Last()})
		var spent, outcome float64
		for i := range s.Cost {
			day := int(s.Day(i) - month.First())
			cost := 500 * level(day) * (1 + noise*r.NormFloat64())
			if s.Day(i).Weekend() {
				cost *= weekends
			}
			if day < known {
				s.Cost[i] = cost
			}
			if day >= 0 {
				outcome += cost
			}
			if day == known-1 {
				spent = outcome
			}
		}
		outlook := forecast.Month(s, month)
		total := spent + sum(outlook)
		ours += math.Abs(total/outcome - 1)
		runRate += math.Abs(spent/float64(known)*float64(month.Period().Len())/outcome - 1)
		if total-outlook.Below <= outcome && outcome <= total+outlook.Above {
			held++
		}
	}
	percent := 100 / float64(series)
	ours, runRate, held = ours*percent, runRate*percent, held*percent
	t.Logf("%s: error %.2f%%, run rate %.2f%%, ratio %.2f, range held %.1f%%", t.Name(), ours, runRate,
		ours/runRate, held)
	return ours, runRate, held
}

func sum(outlook forecast.Outlook) (total float64) {
	for _, cost := range outlook.Days {
		total += cost
	}
	return total
}

func TestBacktestHalvesTheErrorOfTheRunRate(t *testing.T) {
	for name, kind := range map[string]course{"weekly": steady, "growing": growing, "stepped": stepped} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ours, runRate, held := backtest(t, kind, 2, *backtestSeries)
			if ours > runRate/2 || held < 74 || held > 86 {
				t.Error("want at most half the error, and 74 to 86% held")
			}
		})
	}
}

// These series hold less to learn from, or nothing. The forecast must still beat the run rate,
// except before a step, where both are blind and it need only keep up.
func TestBacktestWhereTheFutureIsHidden(t *testing.T) {
	for name, c := range map[string]struct {
		kind          course
		earlierMonths bill.Month
		mostRatio     float64
	}{"first month": {steady, 0, 1}, "wandering": {wandering, 2, 1}, "step to come": {stepToCome, 2, 1.05}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if ours, runRate, _ := backtest(t, c.kind, c.earlierMonths, *backtestSeries/4); ours > c.mostRatio*runRate {
				t.Error("the run rate does better")
			}
		})
	}
}
