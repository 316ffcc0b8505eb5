package events

import (
	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

// Daily returns what the lines and payments of an event cost on each day from the start of the earlier period to the
// end of the later. It has no days where the data has none.
func Daily(e Event) daily.Series {
	if e.story == nil || e.inquiry.Monthly {
		return daily.Series{}
	}
	in := e.inquiry
	days := daily.Blank(bill.Period{First: in.Before.First, Last: in.Now.Last})
	add := func(costs []float64) {
		for t := range days.Cost {
			switch cost := costs[in.before.first+t]; {
			case !daily.Known(cost):
			case daily.Known(days.Cost[t]):
				days.Cost[t] += cost
			default:
				days.Cost[t] = cost
			}
		}
	}
	for _, l := range e.story.lines() {
		add(l.cost)
	}
	for _, p := range e.story.charges {
		paid := in.blank(p.subscription)
		for _, one := range p.paid {
			paid[one.at] += one.cost.Float()
		}
		add(paid)
	}
	return days
}

// Lapse names the commitments whose end an event is, or gives "". net is set if the event's amounts allow for what
// they cost, which actual cost does not show of one that was paid for in advance.
func Lapse(e Event) (name string, net bool) {
	if e.Kind != CommitmentEnded || len(e.story.changes) == 0 || e.story.lead().partly {
		return "", false
	}
	return commitmentNames(e.story), e.inquiry.Scope.Basis == bill.Amortized || len(e.story.charges) > 0
}

// Side is a meter on one side of a resize, a move or a replacement, and what the event's resources paid for it.
type Side struct {
	IDs            []string
	Service, Meter string
	Cost, Previous bill.Money
}

// Sides lists the meters of an event in which one thing took the place of another.
func Sides(e Event) (sides []Side) {
	if e.story == nil || !e.story.swaps() {
		return nil
	}
	for _, l := range e.story.lines() {
		sides = append(sides, Side{l.meterIDs, l.service, l.meter,
			bill.Estimated(sum(l.cost, e.inquiry.now)), bill.Estimated(sum(l.cost, e.inquiry.before))})
	}
	return sides
}

// lines lists those that changed, such that no cost is in two.
func (s *story) lines() (all []*line) {
	changed, listed := map[*line]bool{}, map[*line]bool{}
	for _, c := range s.changes {
		changed[c.line] = true
	}
	for _, c := range s.changes {
		l := c.line
		if whole := l.workload.whole; changed[whole] {
			l = whole
		}
		if !listed[l] {
			listed[l], all = true, append(all, l)
		}
	}
	return all
}
