// Package onset finds the day on which a daily cost changed.
package onset

import (
	"math"
	"slices"

	"spend/internal/bill"
)

const (
	// enough is the share of the variation that a story must explain.
	enough = 0.5
	// burstMargin is how much more a burst must explain than a step, which is the simpler story.
	burstMargin = 1.1
)

// Point is one day's cost.
type Point struct {
	Day  bill.Day
	Cost float64
}

// Largest returns the day with the largest charge or refund.
func Largest(series []Point) *bill.Day {
	var best *Point
	for i, p := range series {
		if p.Cost != 0 && (best == nil || math.Abs(p.Cost) > math.Abs(best.Cost)) {
			best = &series[i]
		}
	}
	if best == nil {
		return nil
	}
	return &best.Day
}

// Find fits a step, a burst and a straight line by least squares, and tells the story that fits best.
// Weekdays and weekends have levels of their own. A step has since; a burst has until too.
func Find(series []Point) (since, until *bill.Day, gradual bool) {
	charged := func(p Point) bool { return p.Cost != 0 }
	first, n := slices.IndexFunc(series, charged), len(series)
	sums := accumulate(series)
	step, burst := fit{}, fit{}
	for from := 1; from < n; from++ {
		// Of equal fits the latest start wins, so that an idle weekend is not named.
		if gain := sums.gain(from, n); gain >= step.gain {
			step = fit{from, n, gain}
		}
		for to := n - 1; to > from; to-- {
			if gain := sums.gain(from, to); gain >= burst.gain {
				burst = fit{from, to, gain}
			}
		}
	}
	variation, line := variationAndLine(series)
	switch {
	case first < 0:
	case burst.gain > burstMargin*max(step.gain, line) && burst.gain >= enough*variation:
		return &series[burst.from].Day, &series[burst.to-1].Day, false
	case first > n/3: // new spend began with its first charge, however it went on
		return dayOf(series, first), nil, false
	case line > step.gain && line >= enough*variation:
		return nil, nil, true
	case step.gain > 0 && step.gain >= enough*variation:
		return dayOf(series, step.from), nil, false
	}
	return nil, nil, false
}

// dayOf names no day that follows a gap: the change may have come at any time in it.
func dayOf(series []Point, at int) *bill.Day {
	if series[at-1].Day != series[at].Day-1 {
		return nil
	}
	return &series[at].Day
}

// fit is a stretch of days at a level of its own, and the sum of squares which that explains.
type fit struct {
	from, to int
	gain     float64
}

func kind(p Point) int {
	if p.Day.Weekend() {
		return 1
	}
	return 0
}

// running holds, for weekdays and weekends, the count and the cost of the days before each point.
type running [][2]struct{ days, cost float64 }

func accumulate(series []Point) running {
	sums := make(running, len(series)+1)
	for i, p := range series {
		sums[i+1] = sums[i]
		sums[i+1][kind(p)].days++
		sums[i+1][kind(p)].cost += p.Cost
	}
	return sums
}

func (r running) gain(from, to int) (gain float64) {
	for k, all := range r[len(r)-1] {
		days, cost := r[to][k].days-r[from][k].days, r[to][k].cost-r[from][k].cost
		if others := all.days - days; days > 0 && others > 0 {
			gap := cost/days - (all.cost-cost)/others
			gain += gap * gap * days * others / all.days
		}
	}
	return gain
}

// variationAndLine returns the sum of squares about the two levels, and how much of it straight lines explain.
func variationAndLine(series []Point) (variation, line float64) {
	for k := range 2 {
		var n, x, y, xx, xy, yy float64
		for _, p := range series {
			if day := float64(p.Day - series[0].Day); kind(p) == k {
				n, x, y, xx, xy, yy = n+1, x+day, y+p.Cost, xx+day*day, xy+day*p.Cost, yy+p.Cost*p.Cost
			}
		}
		if n > 1 {
			variation += yy - y*y/n
			line += (xy - x*y/n) * (xy - x*y/n) / (xx - x*x/n)
		}
	}
	return variation, line
}
