// Package events tells what happened to a bill's resources: what was resized, moved, added or made dearer, when, and at
// what cost. Top, anomalies, forecasts, the report and the digest all come from these findings.
//
// It reads each workload's meters by day (read.go), finds the changes in each meter's price (prices.go, tiers.go),
// cover (cover.go) and usage (usage.go with life.go, routine.go, spikes.go and creep.go; spread.go),
// names what they mean for the resource (resources.go), joins what happened
// together (pairs.go, together.go) and words it (text.go, text_amounts.go).
// docs/methods.md describes the method.
package events

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
	"spend/queries"
)

// Kind is what sort of thing happened.
type Kind string

// The kinds. docs/reference.md says what each means.
const (
	Resize              Kind = "resize"
	Move                Kind = "move"
	Replace             Kind = "replace"
	Added               Kind = "added"
	Removed             Kind = "removed"
	Step                Kind = "step"
	Spike               Kind = "spike"
	Creep               Kind = "creep"
	Price               Kind = "price"
	ExchangeRate        Kind = "exchange-rate"
	CommitmentStarted   Kind = "commitment-started"
	CommitmentEnded     Kind = "commitment-ended"
	UnusedCommitment    Kind = "unused-commitment"
	Purchase            Kind = "purchase"
	Refund              Kind = "refund"
	Credit              Kind = "credit"
	SubscriptionAdded   Kind = "subscription-added"
	SubscriptionRemoved Kind = "subscription-removed"
	Retag               Kind = "retag"
)

// Event is one thing that happened. Its amounts are rounded to the currency's minor unit.
type Event struct {
	Kind Kind `json:"kind"`
	// Date is the first day of the new state, and nil where the data cannot tell. Until is the last day of one that has
	// passed.
	Date  *bill.Day `json:"date"`
	Until *bill.Day `json:"until"`
	// Resources has the one that moved most first. MoreResources counts those that a very long list leaves out.
	Resources     []string `json:"resources"`
	MoreResources int      `json:"more_resources"`
	// Change is what it added to the change between the two periods, against its resources going on as before.
	Change bill.Money `json:"change"`
	// Monthly estimates what it adds to each whole month from now on. It is nil where the data has no days to tell
	// from.
	Monthly *bill.Money `json:"monthly"`
	Text    string      `json:"text"`
	// Note is the user's own word on an event that she has marked as known.
	Note *string `json:"note"`

	story   *story
	inquiry *inquiry
}

// Inquiry is a comparison to explain.
type Inquiry struct {
	// Scope's period is the days to read: both periods, and those around them to learn from.
	Scope       queries.Scope
	Before, Now bill.Period
	// Subscriptions describes each, by ID.
	Subscriptions map[string]Subscription
	// Monthly is set when some of the lines are monthly totals. Every month is then judged as a whole.
	Monthly bool
	// Floor is the least excess of a day that makes an alarm. With Watch, every resource that could pass it is judged
	// alone, however large the bill.
	Floor bill.Money
	Watch bool
	Known []bill.KnownEvent
}

// Subscription says which of a subscription's days can be relied on.
type Subscription struct {
	Name string
	// Blank is 0 on the days of the scope whose cost is known in full, and unknown on the others.
	Blank daily.Series
	// Life is its first to its last day with any line, whatever the filters.
	Life bill.Period
}

// Findings is all that was found, of any size.
type Findings struct {
	*inquiry
	stories []*story
	tiered  []*line
}

// Find reads the bill and finds what happened.
func Find(ctx context.Context, engine queries.Runner, q Inquiry) (Findings, error) {
	in := newInquiry(q, engine)
	b, err := in.read(ctx, q.Scope, mostAlone)
	if err != nil {
		return Findings{}, err
	}
	in.weigh(b)
	if err := in.findChanges(ctx, b); err != nil {
		return Findings{}, err
	}
	var stories []*story
	var tiered []*line
	for _, w := range b.workloads {
		for _, l := range w.lines {
			if l.tiers != nil {
				tiered = append(tiered, l)
			}
		}
		stories, in.alone[w.id] = append(stories, in.storiesOf(w)...), w.form == single
		in.pools = in.pools || w.form == pooled
	}
	if err := in.lookPastFilters(ctx, stories); err != nil {
		return Findings{}, err
	}
	stories = pairByName(stories)
	stories = in.wholeSubscriptions(stories)
	stories = pairByLikeness(in.together(stories))
	stories = in.withCharges(in.together(stories), b.charges)
	stories = slices.DeleteFunc(stories, func(s *story) bool { return !in.concerns(s) })
	for _, s := range stories {
		in.value(s)
	}
	slices.SortStableFunc(stories, func(a, b *story) int {
		return cmp.Or(b.change.Abs().Cmp(a.change.Abs()), cmp.Compare(b.size(), a.size()))
	})
	return Findings{in, stories, tiered}, nil
}

// Events lists what changed the period, or each month to come, by 0.5% of the bill; and the moves and replacements
// of that much that cost nothing. The largest change of either sign comes first.
func (f Findings) Events(ctx context.Context) ([]Event, error) {
	listed := []Event{}
	for _, s := range f.stories {
		shifted := s.kind == Move || s.kind == Replace
		if !f.material(s) && !(shifted && s.at >= f.now.first && s.size()*daysPerMonth >= f.leastMonthly) {
			continue
		}
		e, err := f.tell(ctx, s)
		if err != nil {
			return nil, err
		}
		listed = append(listed, e)
	}
	return listed, nil
}

// Meter is the meter that moved most in an event.
type Meter struct {
	Service, Subcategory, Name, Family string
	IDs                                []string
	// Resource holds it, and Itemized is set when some of its lines name a pipeline.
	Resource string
	Itemized bool
}

// Meter returns the meter that moved most, and whether the event is a change in its usage.
func (e Event) Meter() (Meter, bool) {
	if e.story == nil || len(e.story.changes) == 0 {
		return Meter{}, false
	}
	l := e.story.lead().line
	return Meter{l.service, l.subcategory, l.meter, string(l.family), l.meterIDs, l.workload.id, l.itemized},
		slices.Contains([]Kind{Step, Spike, Creep, Added, Removed}, e.Kind) && l.workload.form == single
}

// Touches reports whether an event concerns a meter, and a resource unless that is "".
func (e Event) Touches(service, meter, resource string) bool {
	if e.story == nil || resource != "" && !slices.Contains(e.Resources, resource) {
		return false
	}
	same := func(ownService, ownMeter string) bool {
		return strings.EqualFold(ownService, service) && strings.EqualFold(ownMeter, meter)
	}
	return slices.ContainsFunc(e.story.changes, func(c *change) bool {
		return same(c.line.service, c.line.meter) || c.line == c.line.workload.whole && resource != ""
	}) || slices.ContainsFunc(e.story.charges, func(p payments) bool { return same(p.service, p.meter) })
}
