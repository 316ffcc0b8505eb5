package events

import (
	"math"
	"slices"

	"spend/internal/analysis/anomaly"
	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

const (
	// sharpApart is how many standard deviations make a change plain in one line alone.
	sharpApart = 5
	// passingDays is how long a change may last across a month's end and still count as one that passed.
	passingDays = 14
	// unsureJump is the least change that counts in monthly totals or a young line, which show little of their noise.
	unsureJump = 0.1
)

// search is the search of one line's usage.
type search struct {
	*inquiry
	line *line
	// used is the line's usage on days of equal length, and perDay the factor that made it so.
	used, perDay []float64
	life         life
	shape.Shape
}

// usageChanges finds where a line started, stopped, stepped, spiked or crept.
func (in *inquiry) usageChanges(l *line, spikes *anomaly.Detector) []*change {
	s := search{inquiry: in, line: l, life: lifeOf(l.used)}
	if s.life.len() == 0 {
		return nil
	}
	s.evenOutMonths()
	alive := s.wholeDays()
	s.Shape = shape.Of(daily.Series{First: in.day(0), Cost: alive})
	var changes []*change
	if !s.life.sparse {
		changes = s.steps(alive)
	}
	if !in.Monthly {
		changes = append(changes, s.spikes(alive, changes, spikes)...)
		changes = append(changes, s.pauses(changes)...)
		changes = append(changes, s.jobChanges(changes)...)
		changes = s.withCreep(alive, changes)
	}
	changes = s.ends(changes)
	s.own(changes)
	return changes
}

// wholeDays returns the usage within the line's life. Its first and its last day are most often only part of one.
func (s *search) wholeDays() []float64 {
	alive, days := slices.Clone(s.used), s.life.span
	if days.len() > 4 && !s.Monthly {
		days = span{days.first + 1, days.last - 1}
	}
	for t := range alive {
		if s.life.began && t < days.first || (s.life.ended || s.life.missed) && t > days.last {
			alive[t] = daily.Unknown()
		}
	}
	return alive
}

// own gives changes their line, and its days' true lengths.
func (s *search) own(changes []*change) {
	for _, c := range changes {
		c.line = s.line
		if !s.Exact {
			c.noise = s.Noise
		}
		for t := range c.effect {
			c.effect[t] /= s.perDay[t]
		}
		s.own(c.halves)
	}
}

// evenOutMonths takes the length of the month out of a meter that is priced by the month, if its days show it.
func (s *search) evenOutMonths() {
	s.used, s.perDay = s.line.used, slices.Repeat([]float64{1}, s.days)
	if !s.line.unit.PerMonth() && !s.Monthly {
		return
	}
	even, factors := make([]float64, s.days), make([]float64, s.days)
	gain := 0.0
	for t, used := range s.used {
		factors[t] = float64(s.months[t].Period().Len()) / daysPerMonth
		even[t] = used * factors[t]
		if t > 0 && factors[t] != factors[t-1] && used > 0 && s.used[t-1] > 0 {
			gain += math.Abs(math.Log(used/s.used[t-1])) - math.Abs(math.Log(even[t]/even[t-1]))
		}
	}
	if gain >= 0 {
		s.used, s.perDay = even, factors
	}
}

func (in *inquiry) stepOf(values []float64, step shape.Step) *change {
	c := &change{
		kind: Step, at: step.At, until: lasts, undated: !follows(values, step.At), effect: make([]float64, in.days),
		ahead: step.After.Less(step.Before), from: step.Before.Mean(), to: step.After.Mean(),
		sharp: step.Apart >= sharpApart,
	}
	for t := step.At; t < in.days; t++ {
		c.effect[t] = c.ahead[t%week]
		if t < step.Settled {
			c.effect[t] = values[t] - step.Before[t%week]
		}
	}
	return c
}

// steps makes one change of a step and the one that soon takes it back, and none of holidays and monthly jobs.
func (s *search) steps(alive []float64) (changes []*change) {
	known := knownSpan(alive)
	passed := func(days span, usual shape.Week) {
		if !s.routine(days, usual) {
			changes = append(changes, s.passing(s.trimmed(days, usual), func(t int) float64 { return usual[t%week] }))
		}
	}
	unsure := s.Monthly || s.life.began && s.life.len() < 4*week && !s.Exact
	for i := 0; i < len(s.Steps); i++ {
		step := s.Steps[i]
		c := s.stepOf(s.used, step)
		if unsure && near(c.from, c.to, unsureJump) {
			continue
		}
		undone := i+1 < len(s.Steps) && math.Abs(s.Steps[i+1].After.Mean()-c.from) <= c.size()/4
		back := 0
		if i == len(s.Steps)-1 {
			back = s.cameBack(step, known.last)
		}
		switch {
		case undone && s.passes(step.At, s.Steps[i+1].At-1):
			i++
			days := span{step.At, max(step.At, s.Steps[i].Settled-1)}
			// A fit cannot tell on which day of a quiet weekend it passed.
			for days.len() > 1 && s.Quiet[days.last%week] &&
				near(s.used[days.last], step.Before[days.last%week], 0.15) {
				days.last--
			}
			passed(days, step.Before)
		case back > 0:
			passed(span{step.At, back - 1}, step.Before)
		case i == len(s.Steps)-1 && known.last-step.At < 10 && s.routine(span{step.At, known.last}, step.Before):
		case i == 0 && step.At-known.first <= 10 && s.routine(span{known.first, step.At - 1}, step.After):
		case len(changes) > 0 && !undone && s.ramps(changes[len(changes)-1], c):
			changes[len(changes)-1].goOn(c)
		default:
			c.undone = undone
			changes = append(changes, c)
		}
	}
	return changes
}

// cameBack returns the day from which a young step is gone again, or 0. A fit needs more days to see that, and takes a
// weekend among them for a quiet one.
func (s *search) cameBack(step shape.Step, last int) int {
	back, working := last+1, 0
	rise := mean(s.used, span{step.At, step.At + 1}) - step.Before.Mean()
	gone := func(t int) bool {
		return near(s.used[t], step.Before[t%week], 0.1) || !s.Exact && s.used[t] < step.Before[t%week]+rise/5
	}
	for back-1 > step.At && gone(back-1) {
		if back--; !s.day(back).Weekend() {
			working++
		}
	}
	away := mean(s.used, span{step.At, back - 1})
	// One day may be a holiday, and a weekend and a Monday a long weekend, unless it was high at a weekend too.
	rested := last-back < 1 || working < 2 && s.day(back).Weekend()
	for t := step.At; t < back; t++ {
		rested = rested && (!s.day(t).Weekend() || gone(t))
	}
	if back > last || rested || !s.passes(step.At, back-1) || away < 1.5*slices.Max(step.Before[:]) {
		return 0
	}
	return back
}

// trimmed leaves out the days at either end of a noisy rise that had next to none of it.
func (s *search) trimmed(days span, usual shape.Week) span {
	least := (mean(s.used, days) - usual.Mean()) / 10
	slight := func(t int) bool {
		return !s.Exact && least > 0 && days.len() > 1 && s.used[t]-usual[t%week] < least
	}
	for slight(days.first) {
		days.first++
	}
	for slight(days.last) {
		days.last--
	}
	return days
}

// ramps reports whether a step only carries on another: in a line that wavers, a week's climb fits as two or three.
func (s *search) ramps(first, next *change) bool {
	return !s.Exact && !s.Monthly && first.kind == Step && first.rises() == next.rises() &&
		next.at-max(first.at, first.reached) <= week && s.now.has(first.at) == s.now.has(next.at)
}

// goOn makes a later step a part of a change.
func (c *change) goOn(next *change) {
	for t, effect := range next.effect {
		c.effect[t] += effect
	}
	c.ahead = c.ahead.Plus(next.ahead)
	c.to, c.reached, c.sharp = next.to, next.at, c.sharp || next.sharp
}

func (s *search) passes(first, last int) bool {
	return !s.Monthly && (last-first < passingDays || s.months[first] == s.months[last+1])
}

// passing returns the change of some days that were away from what was usual, and came back.
func (s *search) passing(days span, usual func(t int) float64) *change {
	c := &change{
		kind: Spike, at: days.first, until: days.last, undated: !follows(s.used, days.first),
		effect: make([]float64, s.days),
	}
	for t := days.first; t <= days.last; t++ {
		c.effect[t] = s.used[t] - usual(t)
	}
	c.to = mean(s.used, days)
	c.from = c.to - mean(c.effect, days)
	c.sharp = c.size() >= (sharpApart+1)*s.Noise*c.from
	return c
}

// unexplained returns values less the effects of the changes, or of those that count.
func unexplained(values []float64, changes []*change, counts func(*change) bool) []float64 {
	rest := slices.Clone(values)
	for _, c := range changes {
		if counts == nil || counts(c) {
			for t, effect := range c.effect {
				if daily.Known(effect) {
					rest[t] -= effect
				}
			}
		}
	}
	return rest
}
