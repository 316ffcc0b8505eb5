package events

import (
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

// withCreep adds a line's creep, which takes in the faint steps its own way: noise cuts smooth growth into those.
func (s *search) withCreep(alive []float64, found []*change) []*change {
	creeps := s.creep(alive, found)
	if len(creeps) == 0 || s.Exact {
		return append(found, creeps...)
	}
	c := creeps[0]
	rest := slices.DeleteFunc(slices.Clone(found), func(step *change) bool {
		return step.kind == Step && !step.sharp && step.rises() == c.rises() && step.size() < c.size() &&
			step.at > s.DriftFrom-week && step.at < s.DriftTo+week
	})
	if whole := s.creep(alive, rest); len(whole) > 0 {
		return append(rest, whole...)
	}
	return append(found, c)
}

// creep measures what is left after the other changes against the earlier period's level.
func (s *search) creep(alive []float64, found []*change) []*change {
	if !s.Drifts || s.life.sparse || s.DriftTo < s.before.first || s.DriftFrom > s.now.last ||
		s.life.began && s.life.first > s.before.first+week {
		return nil
	}
	level := unexplained(alive, found, nil)
	fitted := unexplained(s.Usual, found, func(c *change) bool { return !c.passed() })
	var earlier, count shape.Week
	for t := range level {
		if s.Odd[t] {
			level[t] = fitted[t]
		}
		if s.before.has(t) && daily.Known(level[t]) {
			for d := range earlier {
				if s.Quiet[d] == s.Quiet[t%week] {
					earlier[d], count[d] = earlier[d]+level[t], count[d]+1
				}
			}
		}
	}
	if slices.Contains(count[:], 0) || countKnown(level, s.now) == 0 {
		return nil
	}
	for d := range earlier {
		earlier[d] /= count[d]
	}
	c := &change{
		kind: Creep, at: s.DriftFrom, until: lasts, effect: make([]float64, s.days), from: earlier.Mean(),
		undated: !s.Exact || s.DriftFrom < knownSpan(alive).first+week, ongoing: s.DriftTo >= s.now.first+3,
	}
	last := min(s.now.last, knownSpan(alive).last)
	for t := s.before.first; t < s.days; t++ {
		if daily.Known(level[t]) {
			c.effect[t] = level[t] - earlier[t%week]
		} else if t > last && last >= week {
			c.effect[t] = c.effect[t-week]
		}
	}
	for t := max(0, last-week+1); t <= last; t++ {
		c.ahead[t%week] = fitted[t] - earlier[t%week]
	}
	c.to = c.from + c.ahead.Mean()
	moved := s.added(c.effect) / float64(countKnown(level, s.now)) / c.from
	doubt := s.Noise * math.Sqrt(1/float64(countKnown(level, s.now))+1/float64(countKnown(level, s.before)))
	if !(math.Abs(moved) >= 4*doubt) || moved > 0 != c.rises() {
		return nil
	}
	c.sharp, c.reached = math.Abs(s.added(c.effect)) >= s.least, last
	if s.DriftTo < last-week {
		c.reached = s.DriftTo
	}
	for _, step := range found {
		if step.kind == Step && step.at >= s.DriftTo && step.rises() != c.rises() && step.size() >= c.size()/2 {
			c.undone, c.ongoing, c.reached = true, false, min(last, step.at-1)
		}
	}
	return []*change{c}
}

// joinCreeps makes a creep of the steps in a noisy meter that grew in proportion to a creeping one beside it.
func (in *inquiry) joinCreeps(w *workload) {
	growth := func(l *line) float64 { return mean(l.used, in.now) / mean(l.used, in.before) }
	changes := w.changes()
	for _, creep := range changes {
		for _, c := range changes {
			if creep.kind == Creep && c.kind == Step && c.noise > 0 && c.line != creep.line &&
				c.rises() == creep.rises() && creep.at <= c.at && c.at <= creep.reached &&
				near(growth(c.line)-1, growth(creep.line)-1, 0.2) &&
				!slices.ContainsFunc(creep.line.changes, func(own *change) bool { return own.kind == Step }) {
				c.kind, c.undated, c.reached, c.ongoing = Creep, true, creep.reached, creep.ongoing
			}
		}
	}
}
