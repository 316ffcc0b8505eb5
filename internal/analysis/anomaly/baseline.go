package anomaly

import (
	"math"
	"slices"

	"spend/internal/analysis/daily"
)

const (
	week = daily.Week
	// levelDays and noiseDays are how many ordinary days give the level, and the growth and noise.
	levelDays = 4 * week
	noiseDays = 7 * week
	// Until a series has shown its noise, it is taken to have assumedNoise, which counts as assumedPairs observations.
	assumedNoise = 0.15
	assumedPairs = 2
	// believable is the number of standard errors at which a weekday's own level is believed.
	believable = 2.5
)

// baseline is what a series usually costs, as known on one day.
type baseline struct {
	day     int
	usual   [week]float64 // on that day's level, by index modulo a week
	growth  float64       // a share per day
	noise   [2]float64    // relative standard deviation on working days and at weekends
	support int           // how many days the level rests on
}

func (b *baseline) expect(t int) float64 {
	return b.usual[t%week] * max(0, 1+b.growth*float64(t-b.day))
}

// fit learns the baseline for day t from the ordinary days before it.
func (w *walk) fit(t int) baseline {
	b := baseline{day: t}
	b.growth, b.noise = w.movement(t)

	var own [week][levelDays / week]float64
	var count [week]int
	var room [2][levelDays]float64
	alike := [2][]float64{room[0][:0], room[1][:0]}
	grown := 1.0
	for u := t - 1; u >= w.since && b.support < levelDays; u-- {
		grown *= 1 + b.growth
		if d := u % week; daily.Known(w.ordinary[u]) && count[d] < len(own[d]) {
			own[d][count[d]] = w.ordinary[u] * grown
			alike[w.class[d]] = append(alike[w.class[d]], own[d][count[d]])
			count[d]++
			b.support++
		}
	}
	shared := [2]float64{daily.Median(alike[0]), daily.Median(alike[1])}
	for d, n := range count {
		if n == 0 {
			b.usual[d] = daily.Unknown()
			continue
		}
		// Working days share a level, which is far steadier than four Mondays, unless this weekday clearly has its own.
		// The upper median keeps a holiday or two from lowering it.
		slices.Sort(own[d][:n])
		level, common := own[d][n/2], shared[w.class[d]]
		doubt := believable * b.noise[w.class[d]] * common / math.Sqrt(float64(n))
		if math.Abs(level-common) <= doubt || n == 1 && level < common {
			level = common
		}
		b.usual[d] = level
	}
	w.carryOver(&b)
	return b
}

// carryOver fills in the weekdays not seen since a step. The step may have multiplied the old week or added to it,
// and only time will tell, so the higher is expected.
func (w *walk) carryOver(b *baseline) {
	if w.since == 0 {
		return
	}
	var now, before, seen [2]float64
	for d, usual := range b.usual {
		if old := w.before.usual[d]; daily.Known(usual + old) {
			now[w.class[d]] += usual
			before[w.class[d]] += old
			seen[w.class[d]]++
		}
	}
	for d, usual := range b.usual {
		if daily.Known(usual) {
			continue
		}
		old, c := w.before.usual[d], w.class[d]
		if seen[c] == 0 {
			c = 1 - c
		}
		b.usual[d] = old + (now[c]-before[c])/seen[c]
		if before[c] > 0 {
			b.usual[d] = max(b.usual[d], old*now[c]/before[c])
		}
	}
}

// movement measures growth and noise from each day's change on the week before, which no weekly pattern disturbs.
// With too few of those, it makes do with the changes between like days in a row.
func (w *walk) movement(t int) (growth float64, noise [2]float64) {
	var room [2][noiseDays]float64
	lag := week
	all, weekends := w.changes(t, lag, room[0][:0], room[1][:0])
	if len(all) < week-2 {
		lag = 1
		all, weekends = w.changes(t, lag, all[:0], weekends[:0])
	}
	if len(all) == 0 {
		return 0, [2]float64{assumedNoise, assumedNoise}
	}
	n, middle := float64(len(all)), daily.Median(all)
	spread := spreadOf(all, middle)
	growth = growthOf(all, middle, spread, lag)
	common := math.Sqrt((n*spread*spread + assumedPairs*assumedNoise*assumedNoise) / (n + assumedPairs))
	noise = [2]float64{common, common}
	if len(weekends) >= 4 {
		// A quiet weekend can be far more erratic, for its size, than the working week.
		slices.Sort(weekends)
		if own := spreadOf(weekends, middle); own > 1.5*common {
			noise[1] = own
		}
	}
	return growth, noise
}

// growthOf returns the growth a day that changes over lag days show. Growth that goes unseen ends in a false step,
// so it is believed sooner than a decline.
func growthOf(changes []float64, middle, spread float64, lag int) float64 {
	n, mean, reach := float64(len(changes)), 0.0, 3*math.Sqrt2*spread
	for _, change := range changes {
		mean += min(max(change, middle-reach), middle+reach) / n
	}
	// In a sum of changes, the noise of all but the first and last days cancels.
	doubt := spread * math.Sqrt(2*min(n, week)) / n
	if n >= 4 && mean > doubt && mean < 1 || n >= 2*week && mean < -2*believable*doubt && mean > -1 {
		return mean / float64(lag)
	}
	return 0
}

// changes lists the relative changes between ordinary days that are lag apart with no step between them.
func (w *walk) changes(t, lag int, all, weekends []float64) (_, _ []float64) {
	for u := t - 1; u >= lag && len(all) < noiseDays; u-- {
		now, then, class := w.ordinary[u], w.ordinary[u-lag], w.class[u%week]
		if now+then > 0 && w.level[u] == w.level[u-lag] && class == w.class[(u-lag)%week] {
			all = append(all, 2*(now-then)/(now+then))
			if class == weekend {
				weekends = append(weekends, all[len(all)-1])
			}
		}
	}
	return all, weekends
}

// spreadOf estimates one day's standard deviation from sorted changes between two days, ignoring their wildest quarter.
func spreadOf(sorted []float64, middle float64) float64 {
	const upperQuartile = 1.15 // of the size of a standard normal value
	low, high := 0, len(sorted)-1
	for range len(sorted) / 4 {
		if middle-sorted[low] > sorted[high]-middle {
			low++
		} else {
			high--
		}
	}
	return max(middle-sorted[low], sorted[high]-middle) / upperQuartile / math.Sqrt2
}
