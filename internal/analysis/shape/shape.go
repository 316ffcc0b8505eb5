// Package shape finds, with hindsight, where a daily cost changed its level and where it drifted.
//
// It cuts a series into the stretches that fit it best, each flat or sloped and with a level for working days and
// one for the rest. Odd days are set aside. docs/methods.md describes the method.
package shape

import (
	"math"
	"slices"

	"spend/internal/analysis/daily"
)

const (
	week = daily.Week
	// leastDays is how many days must show a level before it counts as one.
	leastDays = 3
	// A step is leastJump of the level, or leastSlopedJump beside a slope, whose ends are less sure. It is also
	// leastApart standard deviations of a day, and leastClarity standard errors.
	leastJump, leastSlopedJump = 0.02, 0.08
	leastApart, leastClarity   = 2, 4.5
	// leastDrift is how far a slope must carry the level. sureDrift, about a doubling, is more than any wandering.
	leastDrift, sureDrift = 0.03, 0.65
	// rampDays is the longest pause between two steps the same way that are one.
	rampDays = 4
)

// Week is a cost for each day of the week, by index modulo a week.
type Week [week]float64

// Mean returns the cost of a mean day.
func (w Week) Mean() (mean float64) {
	for _, cost := range w {
		mean += cost / week
	}
	return mean
}

// Less returns the difference, day by day.
func (w Week) Less(other Week) Week {
	for d := range w {
		w[d] -= other[d]
	}
	return w
}

// Plus adds another week, day by day.
func (w Week) Plus(other Week) Week {
	for d := range w {
		w[d] += other[d]
	}
	return w
}

// Step is a change of level.
type Step struct {
	// At is the first day of the new level, be it only part of that day. Settled is the first that is surely whole.
	At, Settled   int
	Before, After Week
	// Apart is the size of the step in standard deviations of a day.
	Apart float64
}

// Shape is what became of a series.
type Shape struct {
	// Usual is the fitted cost of each day, and Odd marks the days that were set aside.
	Usual []float64
	Odd   []bool
	// First and Last are the levels at the two ends.
	First, Last Week
	Steps       []Step
	// Drifts is set when the level moved clearly with no step, from DriftFrom to DriftTo.
	Drifts             bool
	DriftFrom, DriftTo int
	// Noise is a day's relative standard deviation, and Exact is set when there is next to none.
	Noise float64
	Exact bool
	// Quiet marks the days of the week that cost less than the rest, as a weekend does; none in a flat week.
	Quiet [week]bool
}

// Of fits a series. Days outside the life of what it measures must be unknown.
func Of(series daily.Series) Shape {
	f := newFitting(series)
	s := Shape{Usual: make([]float64, len(series.Cost)), Odd: f.odd, Noise: f.scatter, Exact: f.scatter <= leastNoise}
	if f.offset == 0 {
		return s
	}
	stretches := f.settle()
	for i, st := range stretches {
		from, to := st.from, len(s.Usual)
		if i == 0 {
			from = 0
		}
		if i+1 < len(stretches) {
			to = stretches[i+1].from
		}
		for t := from; t < to; t++ {
			s.Usual[t] = f.cost(st, t, t%week)
		}
	}
	first, last := stretches[0], stretches[len(stretches)-1]
	s.First, s.Last = f.level(first, first.from), f.level(last, last.to)
	s.findSteps(f, stretches)
	s.findDrift(f, stretches)
	longest := slices.MaxFunc(stretches, func(a, b stretch) int { return a.days() - b.days() })
	level := f.level(longest, longest.to)
	for d, cost := range level {
		s.Quiet[d] = cost < 0.85*slices.Max(level[:])
	}
	return s
}

func (s *Shape) findSteps(f *fitting, stretches []stretch) {
	for i := 1; i < len(stretches); i++ {
		old, next := stretches[i-1], stretches[i]
		step := Step{Before: f.level(old, old.to), After: f.level(next, next.from)}
		step.Apart = f.apart(old, next)
		if step.Apart == 0 {
			continue
		}
		step.At, step.Settled = f.firstDay(step, next.from)
		for t := step.At; t < step.Settled; t++ {
			s.Usual[t], s.Odd[t] = f.Cost[t], false
		}
		n := len(s.Steps)
		if n > 0 && step.At-s.Steps[n-1].Settled <= rampDays && s.Steps[n-1].rises() == step.rises() {
			s.Steps[n-1].After, s.Steps[n-1].Settled = step.After, step.Settled
			continue
		}
		s.Steps = append(s.Steps, step)
	}
}

func (s Step) rises() bool { return s.After.Mean() > s.Before.Mean() }

// apart returns by how many standard deviations two stretches differ where they meet, or 0 if that is no clear step.
func (f *fitting) apart(old, next stretch) float64 {
	least, clarity, widest := leastJump, 0.0, 0.0
	if old.slope != 0 || next.slope != 0 {
		least = leastSlopedJump
	}
	jumps := [2]float64{}
	for class := range jumps {
		if old.count[class] == 0 || next.count[class] == 0 {
			continue
		}
		jumps[class] = next.at(next.from, class) - old.at(old.to, class)
		doubt := old.doubt(class) + next.doubt(class)
		clarity += jumps[class] * jumps[class] / doubt / (f.noise[class] * f.noise[class])
		// A class that was seen only once or twice cannot make a step on its own.
		if min(old.count[class], next.count[class]) >= 2 {
			widest = max(widest, math.Abs(jumps[class])/(f.noise[class]*f.wander))
		}
	}
	clarity = math.Sqrt(clarity) / (f.wander * f.wander)
	if max(math.Abs(jumps[0]), math.Abs(jumps[1])) < least || widest < leastApart*f.wander || clarity < leastClarity {
		return 0
	}
	// Noise makes saws: a slope, and a jump back.
	if (old.slope+next.slope)*(jumps[0]+jumps[1]) < 0 && widest < 2.5*leastApart {
		return 0
	}
	return widest
}

// firstDay moves a cut to the first day that shows the new level: past days that cost the same on both, and back over
// a day that was part of each.
func (f *fitting) firstDay(s Step, cut int) (first, settled int) {
	jump := s.After.Less(s.Before)
	largest := max(slices.Max(jump[:]), -slices.Min(jump[:]))
	shows := func(t int) bool {
		d := t % week
		return math.Abs(jump[d]) > largest/2 ||
			math.Abs(jump[d]) > max(largest/100, leastApart*f.scatter*min(s.Before[d], s.After[d]))
	}
	settled = cut
	for settled < len(f.Cost)-1 && !(shows(settled) && daily.Known(f.Cost[settled])) {
		settled++
	}
	first = settled
	for t := settled - 1; t >= max(0, cut-2) && daily.Known(f.Cost[t]); t-- {
		d := t % week
		if !shows(t) {
			continue
		}
		moved := (f.Cost[t] - s.Before[d]) * math.Copysign(1, jump[d])
		if moved < max(math.Abs(jump[d])/50, 3.5*f.scatter*s.Before[d]) {
			break
		}
		first = t
	}
	return first, settled
}

// findDrift adds up the slopes, and the jumps that were too small for steps.
func (s *Shape) findDrift(f *fitting, stretches []stretch) {
	drift, slopes, jumps := 0.0, 0, 0
	s.DriftFrom = -1
	moves := func(from, to int, by float64) {
		if s.DriftFrom < 0 {
			s.DriftFrom = from
		}
		s.DriftTo, drift = to, drift+by
	}
	for i, st := range stretches {
		if i > 0 && f.apart(stretches[i-1], st) == 0 {
			class := 0
			if st.count[1] > st.count[0] {
				class = 1
			}
			moves(st.from, st.from, st.at(st.from, class)-stretches[i-1].at(stretches[i-1].to, class))
			jumps++
		}
		if st.slope != 0 {
			moves(st.from, st.to, st.slope*float64(st.to-st.from))
			slopes++
		}
	}
	least := max(leastDrift, 2.2*f.scatter)
	if f.wander > 1.3 { // a level that wanders goes further, the longer it is given
		least = max(least, min(sureDrift, 3*f.scatter*math.Sqrt(2*float64(s.DriftTo-s.DriftFrom)/week)))
	}
	s.Drifts = (slopes > 0 || jumps >= 3) && math.Abs(drift) >= least
}
