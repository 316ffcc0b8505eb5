package forecast

import (
	"maps"
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

// mostUneven is by how many times two runs of one job may differ.
const mostUneven = 4

// jobs gives, for each day on which a job is due, what it added in two earlier runs.
type jobs map[bill.Day][2]float64

// findJobs finds the days that stood out on one schedule in both months before, and returns the series without them.
// A fit would take a job of several days at the series' end for a new level.
func findJobs(series daily.Series, month bill.Month) (jobs, daily.Series) {
	found, series := findFortnightly(series, month)
	rest, excess := daily.Series{First: series.First, Cost: slices.Clone(series.Cost)}, outstanding(series)
	matches := func(schedule daily.Schedule) map[bill.Day][2]bill.Day {
		runs, taken := map[bill.Day][2]bill.Day{}, map[bill.Day]bool{}
		for day := month.Last(); day >= month.First(); day-- {
			last, ok := schedule.In(month-1, day)
			earlier, _ := schedule.In(month-2, day)
			a, b := excess[last], excess[earlier]
			if _, has := found[day]; ok && !has && !taken[last] && a > 0 && max(a, b) <= mostUneven*min(a, b) {
				runs[day], taken[last] = [2]bill.Day{last, earlier}, true
			}
		}
		return runs
	}
	for {
		// A job of several days fits some schedules only in part, so the one that explains most goes first.
		var best map[bill.Day][2]bill.Day
		most := 0.0
		for schedule := range daily.Schedules {
			runs, explained := matches(schedule), 0.0
			for _, day := range slices.Sorted(maps.Keys(runs)) {
				explained += min(excess[runs[day][0]], excess[runs[day][1]])
			}
			if explained > 1.001*most {
				best, most = runs, explained
			}
		}
		if best == nil {
			return found, rest
		}
		for day, runs := range best {
			found[day] = [2]float64{excess[runs[0]], excess[runs[1]]}
			for _, ran := range []bill.Day{runs[0], runs[1], day} {
				if excess[ran] > 0 {
					rest.Cost[rest.Index(ran)] = series.Cost[series.Index(ran)] - excess[ran]
				}
			}
		}
		for _, runs := range best {
			delete(excess, runs[0])
		}
	}
}

// findFortnightly finds the days that stood out every other week, the last four times, and returns the series without
// them.
func findFortnightly(series daily.Series, month bill.Month) (jobs, daily.Series) {
	const fortnight, fewest = 2 * week, 4
	found, excess := jobs{}, outstanding(series)
	rest := daily.Series{First: series.First, Cost: slices.Clone(series.Cost)}
	for first := range fortnight {
		var runs []float64
		for t := first; t < len(series.Cost); t += fortnight {
			between := series.At(t - week)
			if !daily.Known(between) {
				between = series.At(t + week)
			}
			if daily.Known(series.Cost[t] + between) {
				runs = append(runs, when(excess[series.Day(t)] > 0, series.Cost[t]-between))
			}
		}
		latest := runs[max(0, len(runs)-fewest):]
		if len(latest) < fewest || slices.Min(latest) <= 0 || slices.Max(latest) > mostUneven*slices.Min(latest) {
			continue
		}
		for t := first; t <= series.Index(month.Last()); t += fortnight {
			found[series.Day(t)] = [2]float64(latest[fewest-2:])
			if excess[series.Day(t)] > 0 {
				rest.Cost[t] = max(0, series.Cost[t]-daily.Median(slices.Clone(latest)))
			}
		}
	}
	return found, rest
}

// outstanding returns by how much each day that is well above its weekday, before and after it, stands out.
func outstanding(series daily.Series) map[bill.Day]float64 {
	const deviations, ofMedian, leastShare = 2, 1.48, 0.02
	above, usual := slices.Repeat([]float64{daily.Unknown()}, len(series.Cost)), make([]float64, len(series.Cost))
	var sizes []float64
	for t, cost := range series.Cost {
		seen := false
		for _, way := range []int{-week, week} {
			side := slices.DeleteFunc([]float64{series.At(t + way), series.At(t + 2*way), series.At(t + 3*way)},
				func(cost float64) bool { return !daily.Known(cost) })
			if len(side) > 0 {
				usual[t], seen = max(usual[t], daily.Median(side)), true
			}
		}
		if seen && daily.Known(cost) {
			above[t], sizes = cost-usual[t], append(sizes, math.Abs(cost-usual[t]))
		}
	}
	excess, least := map[bill.Day]float64{}, deviations*ofMedian*daily.Median(sizes)
	for t, amount := range above {
		if amount > max(least, leastShare*usual[t]) {
			excess[series.Day(t)] = amount
		}
	}
	return excess
}

// expect adds the jobs that are still to run.
func (o *Outlook) expect(found jobs, month bill.Month) {
	for day := month.First(); day <= month.Last(); day++ {
		if _, wanted := o.Days[day]; wanted {
			a, b := found[day][0], found[day][1]
			o.Days[day] += (a + b) / 2
			o.Below, o.Above = math.Hypot(o.Below, a-b), math.Hypot(o.Above, a-b)
		}
	}
}
