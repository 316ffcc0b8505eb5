package events

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

// Cover is judged by commitment and not by resource, since it hops from day to day among those that it could cover.

// findCover values a covered line's usage at its dearest day's rate, and finds the days on which its commitments began
// and ended.
func (in *inquiry) findCover(l *line) {
	dearest := 0.0
	for t, q := range l.quantity {
		if q > 0 {
			dearest = max(dearest, l.cost[t]/q)
		}
	}
	l.used = l.zeros()
	for t, q := range l.quantity {
		l.used[t] += q * cmp.Or(dearest, 1)
	}
	var turns []repricing
	for _, c := range l.commitments() {
		began, ended := c.turns()
		if began >= 0 {
			turns = append(turns, repricing{kind: CommitmentStarted, at: began, commitment: c})
		}
		if ended >= 0 {
			turns = append(turns, repricing{kind: CommitmentEnded, at: ended, commitment: c})
		}
	}
	slices.SortStableFunc(turns, func(a, b repricing) int { return a.at - b.at })
	turns = slices.CompactFunc(turns, func(a, b repricing) bool { return b.at-a.at <= 1 && a.at-b.at <= 1 })
	for i, r := range turns {
		before, after := span{r.at - 2*week, r.at - 1}, span{r.at + 1, r.at + 2*week}
		if i > 0 {
			before.first = max(before.first, turns[i-1].at+1)
		}
		if i+1 < len(turns) {
			after.last = min(after.last, turns[i+1].at-1)
		}
		if sum(l.used, after) == 0 {
			after.first--
		}
		r.from, r.to = l.rateOver(before), l.rateOver(after)
		if daily.Known(r.from+r.to) && !near(r.from, r.to, sameRate) {
			if renewed := (r.to > r.from) != (r.kind == CommitmentEnded); renewed && r.from > 0 && r.to > 0 {
				r.kind = Price
			}
			l.rates = append(l.rates, r)
		}
	}
}

// commitments lists those that covered the line, the one that covered most first.
func (l *line) commitments() []*commitment {
	all := span{0, len(l.cost) - 1}
	return slices.SortedFunc(maps.Keys(l.covered), func(a, b *commitment) int {
		return cmp.Or(cmp.Compare(sum(l.covered[b], all), sum(l.covered[a], all)), cmp.Compare(a.order, b.order))
	})
}

// turns returns the first day of a commitment, and the first without it. Each is -1 if it lies outside the known days.
func (c *commitment) turns() (began, ended int) {
	began, ended = -1, -1
	life := lifeOf(c.active)
	if life.began {
		began = life.first
	}
	if life.ended {
		ended = life.last + 1
		if earlier := mean(c.active, span{life.last - week, life.last - 1}); c.active[life.last] < 0.9*earlier {
			ended = life.last
		}
	}
	return began, ended
}

// rateOver returns what one of a line's used cost over some days. It is unknown if nothing was used.
func (l *line) rateOver(days span) float64 {
	if used := sum(l.used, days); used > 0 {
		return sum(l.cost, days) / used
	}
	return daily.Unknown()
}

// rateFor returns the rate at which a change of usage counts. Under cover, that is what the usage really cost: a
// reserved machine that stops saves nothing.
func (in *inquiry) rateFor(c *change) float64 {
	l := c.line
	if l.covered == nil || l.unused {
		if c.kind == Creep {
			return l.rateAt(in.before.last)
		}
		return l.rateAt(c.at)
	}
	days := span{c.at - week, c.at - 1}
	if c.rises() {
		days = span{c.at, min(c.until, c.at+week)}
	}
	rate := l.rateOver(days)
	if !daily.Known(rate) {
		return l.usualRate()
	}
	return rate
}

// findShiftedCover looks in what a commitment's lines cost, beyond their known changes, for cover that went elsewhere.
// When a reserved machine stops and its cover passes to another, that is what the stop saved.
func (in *inquiry) findShiftedCover(workloads []*workload) {
	var covered []*line
	for _, w := range workloads {
		for _, l := range w.lines {
			if l.covered != nil && !l.unused && w.whole == nil {
				covered = append(covered, l)
			}
		}
	}
	for _, lines := range groupBy(covered, func(l *line) *commitment { return l.commitments()[0] }) {
		rest, cover, offset := slices.Clone(in.usual.Cost), make([]float64, in.days), 0.0
		for _, l := range lines {
			offset += mean(l.used, span{0, in.days - 1}) * math.Ceil(l.usualRate())
			for t, left := range unexplained(l.cost, l.changes, nil) {
				rest[t] += left
				for _, quantities := range l.covered {
					cover[t] += quantities[t]
				}
			}
		}
		for t := range rest {
			rest[t] += offset
		}
		for _, step := range shape.Of(daily.Series{First: in.day(0), Cost: rest}).Steps {
			in.shiftCover(lines, in.stepOf(rest, step), cover)
		}
	}
}

func (in *inquiry) shiftCover(lines []*line, shift *change, cover []float64) {
	for _, l := range lines {
		for _, c := range l.changes {
			if apart(c.at, shift.at) <= 1 && !c.passed() && c.kind != Creep {
				for t, effect := range shift.effect {
					c.effect[t] += effect
				}
				c.ahead = c.ahead.Plus(shift.ahead)
				if c.kind == Removed {
					c.from -= shift.to - shift.from
				} else {
					c.to += shift.to - shift.from
				}
				return
			}
		}
	}
	before, after := span{shift.at - week, shift.at - 1}, span{shift.at + 1, shift.at + week}
	moved := func(l *line) float64 { return (mean(l.cost, after) - mean(l.cost, before)) / (shift.to - shift.from) }
	movers := slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return moved(l) < 0.01 })
	total := 0.0
	for _, l := range movers {
		total += moved(l)
	}
	for _, l := range movers {
		c := shift.shareFor(l, moved(l)/total)
		c.from = mean(l.cost, before)
		c.to = max(0, c.from+c.ahead.Mean())
		c.kind, c.commitment, c.partly = CommitmentStarted, l.commitments()[0], true
		if near(mean(cover, before), mean(cover, after), 0.01) {
			c.kind, c.commitment = Price, nil
			if rates := in.exchangeRates(l); near(c.to*rates[shift.at-1], c.from*rates[shift.at], sameRate) {
				c.kind = ExchangeRate
			}
		} else if shift.rises() {
			c.kind = CommitmentEnded
		}
		l.changes = append(l.changes, c)
	}
}
