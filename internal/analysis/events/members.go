package events

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/queries"
)

// mostResources bounds the list of an event's resources.
const mostResources = 5000

// tell gives a story its resources and its sentence.
func (in *inquiry) tell(ctx context.Context, s *story) (Event, error) {
	e := Event{Kind: s.kind, Resources: []string{}, Change: s.change, Monthly: s.monthly, story: s, inquiry: in}
	if !s.undated {
		e.Date = new(in.day(s.at))
	}
	switch {
	case !s.passed() || s.undated || s.ongoing():
	case s.kind == Removed:
		e.Date = new(in.day(s.until + 1))
	default:
		e.Until = new(in.day(s.until))
	}
	seen := map[string]bool{"": true}
	list := func(ids ...string) {
		for _, id := range ids {
			if !seen[id] {
				seen[id], e.Resources = true, append(e.Resources, id)
			}
		}
	}
	var pools []*workload
	for _, w := range slices.Concat(workloadsOf(s.newSide()), workloadsOf(s.changes)) {
		switch {
		case w.form == single:
			list(w.id)
		case w.form == churning && !seen[w.id]:
			seen[w.id] = true
			ids, more, err := in.members(ctx, s, w)
			if err != nil {
				return e, err
			}
			list(ids...)
			e.MoreResources += more
		case w.form == pooled:
			pools = append(pools, w)
		}
	}
	if len(pools) > 0 {
		ids, more, err := in.members(ctx, s, pools...)
		if err != nil {
			return e, err
		}
		list(ids...)
		e.MoreResources += more
	}
	for _, p := range s.charges {
		list(p.resource)
	}
	if more := len(e.Resources) - mostResources; more > 0 {
		e.Resources, e.MoreResources = e.Resources[:mostResources], e.MoreResources+more
	}
	e.Text, e.Note = in.sentence(e), in.noteOn(e)
	return e, nil
}

func (s *story) ongoing() bool {
	return slices.ContainsFunc(s.changes, func(c *change) bool { return c.ongoing })
}

// members lists the resources behind a short-lived workload, or those of some pools that took part in a story.
func (in *inquiry) members(ctx context.Context, s *story, workloads ...*workload) (ids []string, more int, err error) {
	days := span{min(in.before.first, max(0, s.at-week)), in.now.last}
	split, until := max(s.at, days.first+1), min(s.until, days.last)
	if s.kind == Creep {
		split = in.now.first
	}
	w := workloads[0]
	if w.form == churning && s.kind == Spike && s.rises() {
		days = span{s.at, until} // the others were gone, or yet to come
	}
	data := struct {
		Scope                 queries.Scope
		Churns                bool
		Subscription, Place   string
		Split, Until          bill.Day
		DaysBefore, DaysAfter int
		Way, Most             int
	}{
		Scope:  in.Scope.During(bill.Period{First: in.day(days.first), Last: in.day(days.last)}),
		Churns: w.form == churning, Subscription: w.subscription, Place: strings.TrimSuffix(w.group, "*"),
		Split: in.day(split), Until: in.day(until), Most: mostResources,
		DaysBefore: max(1, countKnown(in.usual.Cost, span{days.first, split - 1})),
		DaysAfter:  max(1, countKnown(in.usual.Cost, span{split, until})),
	}
	if w.form == pooled {
		for _, c := range s.changes {
			if slices.Contains(workloads, c.line.workload) {
				data.Scope.MeterIDs = append(data.Scope.MeterIDs, c.line.meterIDs...)
			}
		}
		if slices.Contains([]Kind{Step, Spike, Creep, Added, Removed}, s.kind) {
			data.Way = map[bool]int{false: -1, true: 1}[s.rises()]
		}
		if w.subscription != "" && (s.kind == SubscriptionAdded || s.kind == SubscriptionRemoved) {
			data.Scope.Where = append(slices.Clone(data.Scope.Where),
				queries.Condition{Filter: bill.Filter{Dimension: bill.Subscription, Value: w.subscription}})
		}
	}
	total := 0
	ids, err = queries.Collect(ctx, in.engine, "events/members.sql", data,
		func(rows *sql.Rows, id *string) error { return rows.Scan(id, &total) })
	more = total - len(ids)
	// Those that share its place and are judged alone are no part of it.
	return slices.DeleteFunc(ids, func(id string) bool { return w.form == churning && in.alone[id] }), more, err
}

// noteOn returns the user's note on an event that she has marked as known.
func (in *inquiry) noteOn(e Event) *string {
	if len(in.Known) == 0 {
		return nil
	}
	const slack = 2 // late usage can move a first day
	var names []string
	for _, id := range e.Resources {
		names = append(names, id, bill.ResourceName(id))
	}
	for _, c := range e.story.changes {
		w := c.line.workload
		names = append(names, w.group, in.Subscriptions[w.subscription].Name, c.line.service, c.line.meter)
		if c.commitment != nil {
			names = append(names, c.commitment.name)
		}
	}
	for _, p := range e.story.charges {
		names = append(names, p.group, p.service, p.meter)
		if p.commitment != nil {
			names = append(names, p.commitment.name)
		}
	}
	for _, k := range in.Known {
		named := k.About == "" || bill.Filter{Value: k.About, Pattern: true}.Names(names...)
		dated := k.Date == 0 || e.Date == nil && k.About != "" ||
			e.Date != nil && apart(int(*e.Date), int(k.Date)) <= slack
		if named && dated {
			return &k.Note
		}
	}
	return nil
}
