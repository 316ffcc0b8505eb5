package events

import (
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

// jobChanges finds a job that runs once a month, and whose run in the later period is another size, or is missing.
func (s *search) jobChanges(found []*change) []*change {
	const leastChange, slack = 0.18, 4
	if !s.life.sparse || len(found) > 0 {
		return nil
	}
	run := func(days span) (first int, cost float64) {
		days.first = max(days.first, 0)
		if countKnown(s.used, days) < days.len() || days.len() == 0 {
			return 0, daily.Unknown()
		}
		active := activeSpan(s.used[days.first : days.last+1])
		if active.len() == 0 || active.len() > week {
			return 0, daily.Unknown()
		}
		return active.first, sum(s.used, days)
	}
	then, before := run(s.before)
	at, now := run(s.now)
	_, earlier := run(s.spanOf((s.Before.First.Month() - 1).Period()))
	if missed := s.index(daily.MonthsOn(s.day(s.before.first+then), 1)); near(earlier, before, leastChange) &&
		s.life.last < s.now.first && s.missed(missed, slack) {
		return []*change{s.job(Removed, missed, before, 0)}
	}
	// Runs that differed as much before are only uneven.
	if !daily.Known(before+now) || apart(then, at) > slack || near(before, now, leastChange) ||
		daily.Known(earlier) && !near(earlier, before, leastChange/2) {
		return nil
	}
	c := s.job(Step, s.now.first+at, before, now)
	for t := c.at; t <= s.now.last; t++ {
		c.effect[t] = s.used[t] * (1 - before/now)
	}
	return []*change{c}
}

// missed reports whether a run that was due on a day of the later period is surely not there.
func (s *search) missed(due, slack int) bool {
	days := span{s.now.first, due + slack}
	if s.Now.WholeMonths() { // a job of the month's end cannot wait for more
		days.last = s.now.last
	}
	return s.now.has(due) && countKnown(s.used, days) == days.len()
}

// job returns the change of a monthly job from one cost to another.
func (s *search) job(kind Kind, at int, before, now float64) *change {
	c := &change{
		kind: kind, at: at, until: lasts, effect: make([]float64, s.days), job: true, sharp: true,
		ahead: shape.Week(slices.Repeat([]float64{(now - before) / daysPerMonth}, week)),
		from:  before / daysPerMonth, to: now / daysPerMonth,
	}
	c.effect[at] = now - before
	return c
}
