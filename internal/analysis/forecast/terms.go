package forecast

import (
	"math"
	"slices"

	"spend/internal/analysis/daily"
)

// The prior odds of each thing that may have happened. Those of a day are for one day.
const (
	trendOdds = 0.2
	bendOdds  = 0.002
	stepOdds  = 0.003
	blipOdds  = 0.01
	closeOdds = 0.02
)

// layout turns functions of a day's index into columns.
type layout struct {
	daily.Series
	known, wanted []int
	shape         [week]float64 // each weekday's share of a mean day, by index modulo a week
	scale         []float64     // the rough size of each known day, to which its noise is proportional
	// unit is the size of a typical day: columns are built in it, so that they are near 1 in any currency
	unit float64
}

func newLayout(series daily.Series, wanted []int) layout {
	l := layout{Series: series, wanted: wanted}
	for t, cost := range series.Cost {
		if daily.Known(cost) {
			l.known = append(l.known, t)
		}
	}
	l.measureShape()
	l.measureScale()
	l.unit = daily.Median(slices.Clone(l.scale))
	return l
}

// group says which days share a level. Each weekday has its own once there are two weeks to learn from.
func (l layout) group(t int) int {
	isWeekend := func(t int) bool { return l.Day(t).Weekend() }
	switch {
	case len(l.known) >= 2*week && l.hasEveryWeekday():
		return t % week
	case isWeekend(t) && slices.ContainsFunc(l.known, isWeekend),
		!slices.ContainsFunc(l.known, func(t int) bool { return !isWeekend(t) }):
		return 1
	}
	return 0
}

func (l layout) hasEveryWeekday() bool {
	seen := 0
	for _, t := range l.known {
		seen |= 1 << (t % week)
	}
	return seen == 1<<week-1
}

// measureShape compares each day with the week around it, which growth and steps hardly disturb.
func (l *layout) measureShape() {
	var shares [week][]float64
	for i, t := range l.known {
		around := l.known[max(0, min(i-week/2, len(l.known)-week)):]
		around = around[:min(week, len(around))]
		mean := 0.0
		for _, u := range around {
			mean += math.Abs(l.Cost[u]) / float64(len(around))
		}
		if mean > 0 {
			shares[l.group(t)] = append(shares[l.group(t)], l.Cost[t]/mean)
		}
	}
	for d := range l.shape {
		l.shape[d] = daily.Median(shares[l.group(d)])
		if !daily.Known(l.shape[d]) {
			l.shape[d] = 1
		}
	}
}

// leastShare keeps an idle day from counting as infinitely exact.
const leastShare = 0.1

func (l layout) size(t int) float64 { return max(l.shape[t%week], leastShare) }

func (l *layout) measureScale() {
	mean := 0.0
	for _, t := range l.known {
		mean += math.Abs(l.Cost[t]) / float64(len(l.known))
	}
	for i, t := range l.known {
		var levels []float64
		for _, u := range l.known[max(0, i-week):min(len(l.known), i+week+1)] {
			if l.shape[u%week] >= leastShare {
				levels = append(levels, l.Cost[u]/l.size(u))
			}
		}
		level := daily.Median(levels)
		if !(level > 0) {
			level = mean
		}
		l.scale = append(l.scale, l.size(t)*max(level, leastShare*mean))
	}
}

func (l layout) column(value func(t int) float64) column {
	c := make(column, 0, len(l.known)+len(l.wanted))
	for i, t := range l.known {
		c = append(c, value(t)/l.scale[i])
	}
	for _, t := range l.wanted {
		c = append(c, value(t))
	}
	return c
}

// base returns a column for each group of days.
func (l layout) base() []column {
	var groups [week]int
	for d := range groups {
		groups[d] = l.group(d)
	}
	columns := make([]column, week)
	for g := range columns {
		columns[g] = l.column(func(t int) float64 { return when(groups[t%week] == g, l.unit) })
	}
	return columns
}

func (l layout) term(odds float64, value func(t int) float64) term {
	return term{l.column(func(t int) float64 { return l.unit * value(t) }), math.Log(odds)}
}

// growths lists the ways a series may grow or shrink: in a line, compounded, or from some day on.
func (l layout) growths() (terms []term) {
	last := l.known[len(l.known)-1]
	ramp := func(from int) func(int) float64 {
		return func(t int) float64 { return l.shape[t%week] * float64(max(0, t-from)) / week }
	}
	if len(l.known) > week {
		// The slope of a few days is mostly noise, and would be carried a long way.
		odds := trendOdds * min(1, math.Pow(float64(len(l.known))/(4*week), 4))
		terms = append(terms, l.term(odds, ramp(0)), l.term(odds/4, func(t int) float64 {
			return float64(t) / week
		}))
		for _, rate := range []float64{0.005, 0.01, 0.02, 0.03} {
			terms = append(terms, l.term(odds/4, func(t int) float64 {
				return l.shape[t%week] * math.Exp(rate*float64(t-last))
			}))
		}
	}
	for i := 2; i < len(l.known) && last-l.known[i] >= 10; i += 2 {
		terms = append(terms, l.term(bendOdds, ramp(l.known[i])))
	}
	return terms
}

// events lists what may have happened on each day: it was odd, or began a step that multiplies the week or adds to
// every day.
func (l layout) events() (terms []term) {
	for i, from := range l.known {
		terms = append(terms, l.term(blipOdds, func(t int) float64 { return when(t == from, 1) }))
		if left := int(l.Day(from).Month().Last() - l.Day(from)); left == 1 || left == 2 {
			// Until the next month shows otherwise, a rise in a month's last days is more likely its close than a step.
			terms = append(terms,
				l.term(closeOdds, func(t int) float64 { return when(t >= from && t <= from+left, 1) }))
		}
		if i > 0 {
			terms = append(terms,
				l.term(stepOdds/2, func(t int) float64 { return when(t >= from, l.shape[t%week]) }),
				l.term(stepOdds/2, func(t int) float64 { return when(t >= from, 1) }))
		}
	}
	return terms
}

func when(condition bool, value float64) float64 {
	if condition {
		return value
	}
	return 0
}
