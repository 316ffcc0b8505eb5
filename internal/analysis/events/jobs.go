package events

import (
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

// jobGrowth finds a job that runs once a month, and whose run in the later period is clearly another size.
func (s *search) jobGrowth(found []*change) []*change {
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
	// Runs that differed as much before are only uneven.
	if !daily.Known(before+now) || apart(then, at) > slack || near(before, now, leastChange) ||
		daily.Known(earlier) && !near(earlier, before, leastChange/2) {
		return nil
	}
	c := &change{
		kind: Step, at: s.now.first + at, until: lasts, effect: make([]float64, s.days), job: true, sharp: true,
		ahead: shape.Week(slices.Repeat([]float64{(now - before) / daysPerMonth}, week)),
		from:  before / daysPerMonth, to: now / daysPerMonth,
	}
	for t := c.at; t <= s.now.last; t++ {
		c.effect[t] = s.used[t] * (1 - before/now)
	}
	return []*change{c}
}
