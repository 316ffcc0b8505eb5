package forecast_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/forecast"
	"spend/internal/bill"
)

// estate says how a made-up bill moves: growth and stepsEach are for a month, and wander for a day.
type estate struct{ mostGrowth, stepsEach, wander float64 }

// usage gives its daily cost, with weekends, noise, and a spike every three months or so.
func (e estate) usage(r *rand.Rand, days bill.Period) daily.Series {
	s := daily.Blank(days)
	level, noise, weekends := 500.0, between(r, 0.01, 0.12), between(r, 0.3, 1)
	growth := between(r, -0.25, 1) * e.mostGrowth
	for i := range s.Cost {
		level *= 1 + growth/30 + e.wander*r.NormFloat64()
		if r.Float64() < e.stepsEach/30 {
			level *= math.Exp(between(r, -0.15, 0.2))
		}
		s.Cost[i] = level * (1 + noise*r.NormFloat64())
		if s.Day(i).Weekend() {
			s.Cost[i] *= weekends
		}
		if r.IntN(90) == 0 {
			s.Cost[i] *= between(r, 2, 5)
		}
	}
	return s
}

func during(s daily.Series, p bill.Period) (total float64) {
	for day := p.First; day <= p.Last; day++ {
		total += s.At(s.Index(day))
	}
	return total
}

// The next six months' total is forecast from 1 to 12 whole months. The run rate is the last week's daily cost.
func TestBacktestOfTheMonthsAhead(t *testing.T) {
	for name, c := range map[string]struct {
		estate
		// mostRatio is to the error of the better plain method, which cannot be beaten where nothing trends.
		mostRatio, leastHeld float64
	}{
		"steady": {estate{}, 1, 80}, "growing": {estate{mostGrowth: 0.05}, 0.8, 75},
		"growing, with steps": {estate{0.04, 0.5, 0.003}, 1.15, 60}, "wandering": {estate{wander: 0.01}, 1.35, 60},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, n := rand.New(rand.NewPCG(*seed, 1)), *backtestSeries/4
			var ours, runRate, lastMonth, held float64
			for range n {
				first, known := bill.Date(2022, 1, 1).Month()+bill.Month(r.IntN(12)), bill.Month(1+r.IntN(12))
				ahead := bill.Period{First: first.First(), Last: (first + 5).Last()}
				all := c.usage(r, bill.Period{First: (first - known).First(), Last: ahead.Last})
				seen := daily.Blank(bill.Period{First: (first - min(known, 2)).First(), Last: first.Last()})
				copy(seen.Cost, all.Cost[all.Index(seen.First):all.Index(ahead.First)])
				var past []float64
				for month := first - known; month < first; month++ {
					past = append(past, during(all, month.Period()))
				}
				course, total := forecast.Ahead(first, forecast.Month(seen, first), past), 0.0
				for _, month := range ahead.Months() {
					total += course.Cost(month)
				}
				outcome, each := during(all, ahead), 100/float64(n)
				lastWeek := during(all, bill.Period{First: ahead.First - 7, Last: ahead.First - 1})
				ours += each * math.Abs(total/outcome-1)
				runRate += each * math.Abs(lastWeek/7*float64(ahead.Len())/outcome-1)
				lastMonth += each * math.Abs(6*past[known-1]/outcome-1)
				if math.Abs(total-outcome) <= course.Reach(first, first+5) {
					held += each
				}
			}
			t.Logf("%s: error %.1f%%, run rate %.1f%%, last month %.1f%%, range held %.0f%%", name, ours, runRate,
				lastMonth, held)
			if ours > c.mostRatio*min(runRate, lastMonth) || held < c.leastHeld {
				t.Errorf("want at most %g of the better plain method's error, and %g%% held", c.mostRatio, c.leastHeld)
			}
		})
	}
}
