package events

import (
	"cmp"
	"math"
	"slices"
	"time"

	"spend/internal/bill"
)

// story is an event as it is put together from changes and payments.
type story struct {
	kind      Kind
	at, until int
	undated   bool
	changes   []*change
	charges   []payments
	// sameNames is set for a move or a replacement in which the resources kept their names.
	sameNames bool
	// sameCost is set for one whose two sides differ by no more than their noise.
	sameCost bool
	// settled is set for one that has no part in the comparison, and so joins none that has.
	settled bool
	// later is set for one that began in the later period.
	later bool
	// label is the dimension whose value a retag changed.
	label bill.Dimension

	change  bill.Money
	monthly *bill.Money
}

func newStory(kind Kind, changes ...*change) *story {
	s := &story{kind: kind, at: changes[0].at, until: changes[0].until, undated: changes[0].undated}
	s.take(changes...)
	return s
}

// take adds changes to a story, which begins with the first that has a date.
func (s *story) take(changes ...*change) {
	for _, c := range changes {
		if s.undated && !c.undated || s.undated == c.undated && c.at < s.at {
			s.at, s.undated = c.at, c.undated
		}
		s.until = max(s.until, c.until)
	}
	s.changes = append(s.changes, changes...)
}

func (s *story) absorb(other *story) {
	s.take(other.changes...)
	s.charges = append(s.charges, other.charges...)
}

func (s *story) passed() bool { return s.until != lasts }

// levels returns what a mean day of the story's lines cost before and after.
func (s *story) levels() (from, to float64) {
	for _, c := range s.changes {
		from, to = from+c.from, to+c.to
	}
	return from, to
}

func (s *story) rises() bool {
	from, to := s.levels()
	return to > from
}

// size is the daily cost that the story concerns.
func (s *story) size() float64 {
	from, to := s.levels()
	return max(from, to)
}

// up reports whether a change is to more usage, be that free.
func (c *change) up() bool { return c.kind == Added || c.kind != Removed && c.rises() }

// weight ranks changes by their cost, and those that cost nothing by their usage.
func (c *change) weight() float64 { return c.size() + 1e-9*c.line.usual }

func heaviest(changes []*change) *change {
	return slices.MaxFunc(changes, func(a, b *change) int { return cmp.Compare(a.weight(), b.weight()) })
}

// sides splits the changes into what went and what came.
func sides(changes []*change) (went, came []*change) {
	for _, c := range changes {
		if c.up() {
			came = append(came, c)
		} else {
			went = append(went, c)
		}
	}
	return went, came
}

// lead returns the change that moved most; of a swap, on its new side.
func (s *story) lead() *change {
	if _, came := sides(s.changes); len(came) > 0 && s.swaps() {
		return heaviest(came)
	}
	return heaviest(s.changes)
}

func (s *story) swaps() bool { return s.kind == Resize || s.kind == Move || s.kind == Replace }

// workloadsOf lists the workloads of some changes, the one that moved most first.
func workloadsOf(changes []*change) (all []*workload) {
	weights := map[*workload]float64{}
	for _, c := range changes {
		w := c.line.workload
		if _, seen := weights[w]; !seen {
			all = append(all, w)
		}
		weights[w] += c.weight()
	}
	slices.SortStableFunc(all, func(a, b *workload) int {
		if near(weights[a], weights[b], 1e-6) {
			return cmp.Compare(a.id, b.id)
		}
		return cmp.Compare(weights[b], weights[a])
	})
	return all
}

// effect returns what the story's changes added to each day, on the days that can be relied on.
func (s *story) effect(days int) []float64 {
	all := make([]float64, days)
	for _, c := range s.changes {
		for t, effect := range c.effect {
			if known := effect + c.line.cost[t]; !math.IsNaN(known) {
				all[t] += effect
			}
		}
	}
	return all
}

// value works out a story's amounts.
func (in *inquiry) value(s *story) {
	places, ahead := in.Scope.Currency.Places(), 0.0
	for _, c := range s.changes {
		if !c.passed() && !c.undone {
			ahead += c.ahead.Mean() * daysPerMonth
		}
	}
	added := in.added(s.effect(in.days))
	if doubt := in.doubtOfSwap(s); math.Abs(ahead) < doubt*daysPerMonth {
		ahead, s.sameCost = 0, true
		if math.Abs(added) < 2*doubt*float64(span{max(s.at, in.now.first), in.now.last}.len()) {
			added = 0
		}
	}
	change, monthly := bill.Estimated(added), bill.Estimated(ahead)
	for _, p := range s.charges {
		change, monthly = change.Add(p.now).Sub(p.before), monthly.Add(p.monthly)
	}
	s.change = change.Round(places)
	if (!in.Monthly || len(s.changes) == 0) && !in.mayBeYearEnd(s) {
		s.monthly = new(monthly.Round(places))
	}
	s.undated = s.undated || in.Monthly
}

// doubtOfSwap returns by how much noise alone can set a day before a move or a renaming apart from one after it.
// It is 0 unless the price is the same.
func (in *inquiry) doubtOfSwap(s *story) float64 {
	went, came := sides(s.changes)
	if s.kind != Move && s.kind != Replace || len(went) == 0 || len(came) == 0 {
		return 0
	}
	old, next, all := heaviest(went), heaviest(came), span{0, in.days}
	price := func(l *line) float64 { return sum(l.cost, all) / sum(l.quantity, all) }
	if !near(price(old.line), price(next.line), sameRate) {
		return 0
	}
	days := func(l *line) float64 { return float64(min(l.life().len(), 4*week)) }
	return 2.5 * old.noise * s.size() * math.Sqrt(1/days(old.line)+1/days(next.line))
}

// mayBeYearEnd reports whether usage fell as offices close for the year, and no day after they open is known.
func (in *inquiry) mayBeYearEnd(s *story) bool {
	const closes, closedDays = 19, 18
	_, month, day := in.day(s.at).Time().Date()
	return (s.kind == Step || s.kind == Removed) && len(s.changes) > 0 && !s.passed() && !s.rises() && !in.Monthly &&
		month == time.December && day >= closes && knownSpan(in.usual.Cost).last < s.at+closes-day+closedDays
}

// lastTurn returns the last day on which a large part of a story began.
func (s *story) lastTurn() int {
	last, least := s.at, heaviest(s.changes).weight()/10
	for _, c := range s.changes {
		if c.weight() >= least && !c.undated {
			last = max(last, c.at)
		}
	}
	return last
}
