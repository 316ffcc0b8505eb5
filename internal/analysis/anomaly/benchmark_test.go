package anomaly_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"spend/internal/analysis/anomaly"
	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

// The constants of the method were chosen on seeds 1 to 9. The figures in the manual are those of the default.
var seed = flag.Uint64("seed", 2022, "the seed of the made-up series")

const benchmarkSeries = 5000

// trial is a made-up series whose last month is judged.
type trial struct {
	daily.Series
	month   bill.Month
	level   []float64 // each day's cost without noise
	planted []bill.Day
}

func between(r *rand.Rand, low, high float64) float64 { return low + (high-low)*r.Float64() }

// madeUp returns a series with noise of 1 to 12% and weekends at 10 to 100% of working days. One in three grows by up
// to 1.5% a day.
func madeUp(r *rand.Rand, earlierMonths int) trial {
	month := bill.Date(2022, 1, 1).Month() + bill.Month(r.IntN(12))
	s := trial{
		Series: daily.Blank(bill.Period{First: (month - bill.Month(earlierMonths)).First(), Last: month.Last()}),
		month:  month,
	}
	size, noise, weekends, growth := between(r, 60, 2000), between(r, 0.01, 0.12), between(r, 0.1, 1), 0.0
	if r.IntN(3) == 0 {
		growth = between(r, 0.002, 0.015)
	}
	for t := range s.Cost {
		level := size * math.Pow(1+growth, float64(t))
		if s.Day(t).Weekend() {
			level *= weekends
		}
		s.level = append(s.level, level)
		s.Cost[t] = level * (1 + noise*r.NormFloat64())
	}
	return s
}

func (s *trial) anyDay(r *rand.Rand, before int) int {
	return s.Index(s.month.First()) + r.IntN(s.month.Period().Len()-before)
}

// spike adds one to three times the day's own level, so that one on a quiet weekend stays below a working day.
func (s *trial) spike(r *rand.Rand) {
	t := s.anyDay(r, 0)
	s.Cost[t] += between(r, 1, 3) * s.level[t]
	s.planted = append(s.planted, s.Day(t))
}

// rule returns the days on which it raises an alarm.
type rule func(daily.Series) []bill.Day

func ours(s daily.Series) (days []bill.Day) {
	for _, f := range find(s) {
		days = append(days, f.Day)
	}
	return days
}

// overMean is the rule "more than this share over the mean of the days before".
func overMean(share float64, length int) rule {
	return func(s daily.Series) (days []bill.Day) {
		for t := length; t < len(s.Cost); t++ {
			sum := 0.0
			for _, cost := range s.Cost[t-length : t] {
				sum += cost
			}
			if s.Cost[t] > (1+share)*sum/float64(length) {
				days = append(days, s.Day(t))
			}
		}
		return days
	}
}

// score returns the percentage of planted days found, at most slack days off, and the false alarms per 50 series in the
// month.
func score(trials []trial, alarms rule, slack bill.Day) (found, falseAlarms float64) {
	planted := 0.0
	for _, s := range trials {
		left := slices.Clone(s.planted)
		planted += float64(len(left))
		for _, day := range alarms(s.Series) {
			if at := slices.IndexFunc(left, func(p bill.Day) bool { return max(day-p, p-day) <= slack }); at >= 0 {
				left = slices.Delete(left, at, at+1)
				found++
			} else if day.Month() == s.month {
				falseAlarms++
			}
		}
	}
	return 100 * found / planted, 50 * falseAlarms / float64(len(trials))
}

func TestBenchmarkAgainstSimpleRules(t *testing.T) {
	spike := func(s *trial, r *rand.Rand) { s.spike(r) }
	for _, c := range []struct {
		name          string
		earlierMonths int
		plant         func(*trial, *rand.Rand)
		slack         bill.Day
		leastFound    float64
	}{
		{"spikes", 2, spike, 0, 95},
		{"spikes, one earlier month", 1, spike, 0, 95},
		{"spikes, no earlier month", 0, spike, 0, 90},
		{"spikes beside a monthly job", 2, func(s *trial, r *rand.Rand) {
			number, size := 1+r.IntN(28), between(r, 1, 3)*slices.Max(s.level[:daily.Week])
			for t := range s.Cost {
				if s.Day(t).Number() == number {
					s.Cost[t] += size * between(r, 0.9, 1.1)
				}
			}
			s.spike(r)
		}, 0, 90},
		{"steps of 40 to 200%", 2, func(s *trial, r *rand.Rand) {
			from, factor := s.anyDay(r, daily.Week), between(r, 1.4, 3)
			for t := from; t < len(s.Cost); t++ {
				s.Cost[t] *= factor
			}
			s.planted = append(s.planted, s.Day(from))
		}, 2, 95},
	} {
		r := rand.New(rand.NewPCG(*seed, 0))
		trials := make([]trial, benchmarkSeries)
		for i := range trials {
			trials[i] = madeUp(r, c.earlierMonths)
			if i%2 == 0 {
				c.plant(&trials[i], r)
			}
		}
		found, falseAlarms := score(trials, ours, c.slack)
		dayFound, dayFalse := score(trials, overMean(0.75, 1), c.slack)
		weekFound, weekFalse := score(trials, overMean(0.30, daily.Week), c.slack)
		t.Logf(
			"%-28s spend %.1f%% found, %.2f false | 75%% over the day before %.1f%%, %.0f | 30%% over the 7-day mean %.1f%%, %.0f",
			c.name, found, falseAlarms, dayFound, dayFalse, weekFound, weekFalse)
		if found < c.leastFound || falseAlarms > 1 {
			t.Errorf("%s: want at least %.0f%% found and at most 1 false alarm per 50 series", c.name, c.leastFound)
		}
		// Given slack, a rule that fires every few days finds everything by chance.
		if c.slack == 0 && found < max(dayFound, weekFound) || falseAlarms > min(dayFalse, weekFalse) {
			t.Errorf("%s: a simple rule does better", c.name)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	r := rand.New(rand.NewPCG(*seed, 0))
	first := madeUp(r, 2)
	var all []daily.Series
	for len(all) < 100 {
		if s := madeUp(r, 2); s.month == first.month {
			all = append(all, s.Series)
		}
	}
	detector := anomaly.NewDetector(bill.Period{First: first.First, Last: first.month.Last()}, first.month, floor)
	for i := 0; b.Loop(); i++ {
		detector.Find(all[i%len(all)])
	}
}
