package shape

import (
	"math"
	"slices"

	"spend/internal/analysis/daily"
)

// leastNoise keeps a perfect fit from being infinitely sure.
const leastNoise = 0.004

// fitting is a series as it is fitted: in logarithms, since noise grows with the level, and less its weekly pattern.
type fitting struct {
	daily.Series
	// offset is added before the logarithm is taken, so that idle days have one.
	offset float64
	value  []float64
	odd    []bool
	// class sorts the days of the week into two that have levels of their own, and lean is a day's place within its
	// own.
	class [week]int
	lean  [week]float64
	// noise is a day's standard deviation in each class. wander is how much more than that days a week apart differ,
	// and scatter the two together.
	noise           [2]float64
	wander, scatter float64
}

func newFitting(series daily.Series) *fitting {
	n := len(series.Cost)
	f := &fitting{Series: series, value: make([]float64, n), odd: make([]bool, n), wander: 1}
	var charged []float64
	for _, cost := range series.Cost {
		if cost > 0 {
			charged = append(charged, cost)
		}
	}
	if len(charged) == 0 {
		return f
	}
	f.offset = daily.Median(charged) / 20
	for t, cost := range series.Cost {
		f.value[t] = math.Log(max(cost, 0) + f.offset)
	}
	f.learnWeek()
	f.learnNoise()
	return f
}

// learnWeek takes the weekend for a class of its own, unless other days stand further apart, as a weekly job's do.
func (f *fitting) learnWeek() {
	var apart [week][]float64
	for t := week / 2; t < len(f.value)-week/2; t++ {
		around := Week(f.value[t-week/2 : t+week/2+1])
		if daily.Known(around.Mean()) {
			apart[t%week] = append(apart[t%week], f.value[t]-daily.Median(around[:]))
		}
	}
	var usual Week
	var doubts []float64
	for d := range usual {
		if f.Day(d).Weekend() {
			f.class[d] = 1
		}
		if len(apart[d]) >= 4 {
			usual[d] = daily.Median(apart[d])
			for _, value := range apart[d] {
				doubts = append(doubts, math.Abs(value-usual[d]))
			}
		}
	}
	if len(doubts) == 0 {
		return
	}
	doubt := quantile(doubts, 0.75)
	sorted, gap, below := slices.Sorted(slices.Values(usual[:])), 0.0, 0.0
	for i := 1; i < week; i++ {
		if sorted[i]-sorted[i-1] > gap {
			gap, below = sorted[i]-sorted[i-1], sorted[i-1]
		}
	}
	var members [2][]float64
	for d, value := range usual {
		if gap > max(0.3, 3*doubt) {
			f.class[d] = map[bool]int{true: 1}[value <= below]
		}
		members[f.class[d]] = append(members[f.class[d]], value)
	}
	for d, value := range usual {
		if lean := value - daily.Median(members[f.class[d]]); math.Abs(lean) > 1.2*doubt {
			f.lean[d] = lean
		}
	}
	for t := range f.value {
		f.value[t] -= f.lean[t%week]
	}
}

// learnNoise measures changes between like days in a row, which few steps disturb, and between days a week apart.
func (f *fitting) learnNoise() {
	var near [2][]float64
	var all, far []float64
	last := [2]float64{daily.Unknown(), daily.Unknown()}
	for t, value := range f.value {
		class := f.class[t%week]
		if change := math.Abs(value - last[class]); daily.Known(change) {
			near[class], all = append(near[class], change), append(all, change)
		}
		if daily.Known(value) {
			last[class] = value
		}
		if t >= week && daily.Known(value-f.value[t-week]) {
			far = append(far, value-f.value[t-week])
		}
	}
	// These are the sizes under which a half, and four fifths, of the changes between two standard normal days fall.
	const half, fourFifths = 0.954, 1.812
	if len(all) < 4 {
		f.noise, f.scatter = [2]float64{0.15, 0.15}, 0.15
		return
	}
	// What was steady may have become noisy.
	const fortnight = 2 * week
	lately := quantile(slices.Clone(all[max(0, len(all)-fortnight):]), 0.5) / half
	common := quantile(all, 0.5) / half
	if len(all) >= 3*week {
		common = quantile(all, 0.8) / fourFifths
	}
	common = max(common, 0.6*lately, leastNoise)
	for class, changes := range near {
		f.noise[class] = common
		if len(changes) >= week {
			f.noise[class] = max(0.8*common, quantile(changes, 0.5)/half)
		}
	}
	if len(far) >= 4*week {
		growth := daily.Median(far)
		for i, change := range far {
			far[i] = math.Abs(change - growth)
		}
		// Steps and chance raise the ratio a little in any series, and growth that begins raises it in a smooth one.
		if common > 2*leastNoise {
			f.wander = max(1, quantile(far, 0.5)/half/common-0.3)
		}
	}
	f.scatter = common * f.wander
}

// quantile sorts the values.
func quantile(values []float64, share float64) float64 {
	slices.Sort(values)
	return values[int(share*float64(len(values)-1))]
}
