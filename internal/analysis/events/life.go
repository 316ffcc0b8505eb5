package events

import (
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

// life is the days on which something was billed, and whether it truly began and ended there.
type life struct {
	span
	began, ended bool
	// missed is set when it has since missed a day of the week on which it ran, which may be its end.
	missed bool
	// sparse is set when it is billed too seldom to have a level.
	sparse bool
}

// lifeOf takes a silence at either end for a start or a stop only if it is far longer than the pauses between.
func lifeOf(values []float64) life {
	l := life{span: activeSpan(values)}
	if l.len() == 0 {
		return l
	}
	pauses, active, pause := []int{0, 0}, 0, 0
	for _, value := range values[l.first : l.last+1] {
		if value > 0 {
			pauses, active, pause = append(pauses, pause), active+1, 0
		} else if daily.Known(value) {
			pause++
		}
	}
	slices.Sort(pauses)
	usual := pauses[len(pauses)-1]
	if active >= 2*week { // one long pause says nothing of the rhythm
		usual = pauses[len(pauses)-2]
	}
	if active < week {
		usual = max(usual, week/2)
	}
	silence := 2 * usual
	if len(slices.Compact(slices.Clone(pauses))) >= 5 && 2*active < l.len() {
		// What runs on days at random is now and then silent for long: this long once in 5,000 times.
		silence = max(silence, int(math.Log(2e-4)/math.Log(1-float64(active)/float64(l.len()))))
	}
	idle := countKnown(values, span{l.last + 1, len(values)})
	l.began = countKnown(values, span{0, l.first - 1}) > silence
	l.ended = idle > max(1, silence)
	l.sparse = usual > week || active < week && 3*active < l.len()
	// What is new and has run every day has stopped when it is gone for longer than a weekend.
	l.ended = l.ended || l.began && idle > 2 && pauses[len(pauses)-1] == 0
	for t := max(l.last+1, week); t < len(values); t++ {
		l.missed = l.missed || !l.sparse && values[t] == 0 && values[t-week] > 0
	}
	return l
}

// ends adds the line's start and stop. What starts takes all the cost that no later change does.
func (s *search) ends(changes []*change) []*change {
	if s.life.began && s.life.ended && s.passes(s.life.first, s.life.last) {
		if s.recurs(s.life.span, sum(s.used, s.life.span), -1) {
			return nil
		}
		c := s.passing(s.life.span, func(int) float64 { return 0 })
		c.kind = Added
		if s.life.len() >= 3 {
			c.halves = s.startAndStop(nil)
		}
		return []*change{c}
	}
	return s.startAndStop(changes)
}

func (s *search) startAndStop(changes []*change) []*change {
	if s.life.ended || s.life.missed {
		changes = append(changes, s.stop())
	}
	if s.life.began {
		// A new line takes some days to find its level.
		level := s.First
		changes = slices.DeleteFunc(changes, func(c *change) bool {
			settling := c.kind == Step && c.at-s.life.first <= 4
			if settling {
				level = level.Plus(c.ahead)
			}
			return settling
		})
		told := func(c *change) bool { return !c.weak || c.kind == Removed }
		c := &change{
			kind: Added, at: s.life.first, until: lasts, undated: !follows(s.used, s.life.first),
			effect: unexplained(s.used, changes, told), ahead: level, sharp: true, undone: s.life.ended,
		}
		if s.life.sparse || s.life.len() < week && !s.Exact || s.life.len() < 2*week && s.restsAtWeekends() {
			c.ahead = s.youngLevel()
		} else if !slices.ContainsFunc(changes, func(c *change) bool { return c.kind == Step }) {
			c.ahead = s.Last
		}
		c.to = c.ahead.Mean()
		changes = append(changes, c)
	}
	return changes
}

// youngLevel returns the level of a new line that has too few days for a fit.
func (s *search) youngLevel() (level shape.Week) {
	days := span{s.life.first, knownSpan(s.used).last}
	next := days.first + 1 + slices.IndexFunc(s.used[days.first+1:], func(used float64) bool { return used > 0 })
	if !s.life.sparse && s.used[days.first] < s.used[next] { // it was only part of a day
		days.first++
	}
	total, length, runs := sum(s.used, days), float64(countKnown(s.used, days)), 0.0
	for _, used := range s.used[days.first : days.last+1] {
		if used > 0 {
			runs++
		}
	}
	if s.life.sparse && runs > 2 { // its latest run stands for the days until the next
		length = max(length, float64(s.life.len()-1)*runs/(runs-1))
	}
	for d := range level {
		switch {
		case s.life.sparse || !s.restsAtWeekends():
			level[d] = total / length
		case !s.day(d).Weekend():
			level[d] = total / runs
		}
	}
	return level
}

// restsAtWeekends reports whether a new line has seen a weekend, and was never used at one.
func (s *search) restsAtWeekends() bool {
	idle := 0
	for t := s.life.first; t < s.days; t++ {
		if s.day(t).Weekend() && s.used[t] > 0 {
			return false
		} else if s.day(t).Weekend() && s.used[t] == 0 {
			idle++
		}
	}
	return idle >= 2
}

func (s *search) stop() *change {
	t := s.life.last
	step := shape.Step{At: t + 1, Settled: t + 1, Before: s.Last, Apart: sharpApart}
	if s.used[t] < s.Last[t%week]*(1-max(0.02, 2.5*s.Noise)) {
		step.At = t
	}
	for step.At < s.days-1 && step.At > t && (s.Last[step.At%week] == 0 || !daily.Known(s.used[step.At])) {
		step.At++
	}
	c := s.stepOf(s.used, step)
	// One day without a line says little, unless the day before broke off in what had always run.
	brokeOff := step.At == t && s.Exact && !slices.Contains(s.used[s.life.first:t], 0) &&
		s.used[t] < 0.9*s.Last[t%week] && t >= s.now.first
	c.kind, c.weak = Removed, !s.life.ended && !brokeOff
	return c
}
