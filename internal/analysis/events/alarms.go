package events

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"spend/internal/bill"
)

// leastRise is the share by which a rise that is not material must stand out to be an alarm.
const leastRise = 0.25

// Alarm is an event of the later period that raises cost.
type Alarm struct {
	Event
	// New is set when the cost is of something that had none.
	New bool
	// Began is its first day. First is its first in the period, and Cost and Expected are that day's.
	Began, First   bill.Day
	Cost, Expected bill.Money
	// Last is its last day in the period, and Excess what it has added until then.
	Last    bill.Day
	Excess  bill.Money
	Ongoing bool
	// Subscription and the meter are those that moved most.
	Subscription, Service, Subcategory, Meter string
	// Parts names each workload and meter that rose, the largest first, in a way that later days do not change.
	Parts []string
}

// Alarms lists the largest so many, or with 0 all. others counts the rest, and excess is that of all.
func (f Findings) Alarms(ctx context.Context, limit int) (alarms []Alarm, others int, excess bill.Money, err error) {
	for _, s := range f.stories {
		if a, raised := f.alarm(f.newPart(s)); raised {
			alarms, excess = append(alarms, a), excess.Add(a.Excess)
		}
	}
	slices.SortStableFunc(alarms, func(a, b Alarm) int {
		return cmp.Or(b.Excess.Cmp(a.Excess), cmp.Compare(a.Parts[0], b.Parts[0]))
	})
	if limit > 0 && len(alarms) > limit {
		alarms, others = alarms[:limit], len(alarms)-limit
	}
	for i := range alarms {
		if alarms[i].Event, err = f.tell(ctx, alarms[i].story); err != nil {
			return nil, 0, excess, err
		}
	}
	return alarms, others, excess, nil
}

// newPart returns a story, or of a roll-out that began before the later period, the resources that started in it.
func (in *inquiry) newPart(s *story) *story {
	if s.kind != Added || s.at >= in.now.first {
		return s
	}
	later := slices.DeleteFunc(slices.Clone(s.changes), func(c *change) bool {
		return !in.now.has(c.at) || slices.ContainsFunc(s.changes, func(other *change) bool {
			return other.at < in.now.first && other.line.workload == c.line.workload
		})
	})
	if len(later) == 0 {
		return s
	}
	part := newStory(Added, later...)
	in.value(part)
	return part
}

func (in *inquiry) alarm(s *story) (Alarm, bool) {
	from, to := s.levels()
	creeps := s.kind == Creep && s.ongoing()
	// A spike across the turn of the month costs both months, though it may change neither against the other.
	spills := s.kind == Spike && s.at < in.now.first && s.until >= in.now.first &&
		sum(s.effect(in.days), in.now) >= in.least
	switch {
	case spills:
	case s.kind == Retag, !in.now.has(s.at) && !creeps, s.kind == Creep && !creeps:
		return Alarm{}, false
	case s.sameCost, s.swaps() && to < 1.02*from: // running both for a while is a part of moving
		return Alarm{}, false
	case !in.material(s) && (s.kind == Creep || len(s.changes) == 0 || s.lead().job || to < (1+leastRise)*from),
		!in.material(s) && s.kind == Spike && !s.lead().sharp:
		return Alarm{}, false
	}
	days := span{max(s.at, in.now.first), min(s.until, in.now.last)}
	effect := s.effect(in.days)
	a := Alarm{
		Event: Event{story: s, inquiry: in}, Began: in.day(s.at), First: in.day(days.first), Last: in.day(days.last),
		Excess: bill.Estimated(sum(effect, in.now)), Ongoing: !s.passed() || s.ongoing() || s.until > in.now.last,
		New: len(s.changes) > 0 && from == 0 && s.lead().kind == Added && !s.swaps(),
	}
	highest, cost, counted := slices.Max(effect[days.first:days.last+1]), 0.0, map[*line]bool{}
	changes := slices.Clone(s.changes)
	slices.SortStableFunc(changes, func(a, b *change) int { return cmp.Compare(b.to-b.from, a.to-a.from) })
	for _, c := range changes {
		if l := c.line; !counted[l] {
			counted[l] = true
			cost += sum(l.cost, span{days.first, days.first})
			a.add(l.workload.name(), l.workload.subscription, l.service, l.subcategory, l.meter)
		}
	}
	cost = max(cost, effect[days.first]) // what is covered can pass its cost on to what was
	a.Cost, a.Expected = bill.Estimated(cost), bill.Estimated(cost-effect[days.first])
	for _, p := range s.charges {
		paid, _ := p.within(span{days.first, days.first})
		excess := p.now.Sub(p.before)
		// A payment that no longer comes is for a whole month, and must not hide the days of usage that now cost more.
		soFar := bill.Estimated(p.monthly.Float() * float64(days.len()) / daysPerMonth)
		if s.kind == CommitmentEnded && len(s.changes) > 0 && soFar.Cmp(excess) > 0 {
			excess = soFar
		}
		a.Cost, a.Excess, highest = a.Cost.Add(paid), a.Excess.Add(excess), max(highest, paid.Float())
		a.add(cmp.Or(p.resource, p.subscription), p.subscription, p.service, p.subcategory, p.meter)
	}
	return a, a.Excess.Sign() > 0 && highest >= in.Floor.Float()
}

func (a *Alarm) add(holder, subscription, service, subcategory, meter string) {
	if len(a.Parts) == 0 {
		a.Subscription, a.Service, a.Subcategory, a.Meter = subscription, service, subcategory, meter
	}
	a.Parts = append(a.Parts, strings.ToLower(strings.Join([]string{holder, service, subcategory, meter}, "|")))
}

// name is what stands for a workload in an alarm's ID.
func (w *workload) name() string {
	if w.form == unnamed {
		return w.subscription
	}
	return w.id
}
