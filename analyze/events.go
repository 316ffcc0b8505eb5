package analyze

import (
	"context"
	"maps"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/events"
	"spend/internal/bill"
)

// Event is something that happened to resources, and what it cost.
type Event struct {
	events.Event
	// Pipelines is filled in by package platform, where they are known. MorePipelines counts the like ones left out.
	Pipelines     []PipelinePart `json:"pipelines"`
	MorePipelines int            `json:"more_pipelines"`
}

// Remainder returns what is left of the change after the events: the calendar, noise and small things.
func (m Movers) Remainder() bill.Money {
	rest := m.Total.Change
	for _, e := range m.Events {
		rest = rest.Sub(e.Change)
	}
	return rest
}

// events lists what happened between the two periods. Grouped by a tag, cost that only changed its value is told too.
func (c Comparison) events(ctx context.Context, e Engine, q Question, by []bill.Dimension) ([]Event, error) {
	all := []Event{}
	if !c.Compared || c.Before.First > c.Period.First {
		return all, nil
	}
	inquiry := c.inquiry(c.Before, c.Period)
	inquiry.Known = q.Known
	found, err := c.memo.Find(ctx, e, inquiry)
	if err != nil {
		return nil, err
	}
	listed, err := found.Events(ctx)
	if err != nil {
		return nil, err
	}
	retags, err := found.Retags(ctx, by)
	for _, event := range slices.Concat(listed, retags) {
		all = append(all, Event{Event: event, Pipelines: []PipelinePart{}})
	}
	return all, err
}

// inquiry sets out the days from which to tell what happened between two periods: the month before them to learn from,
// and the week after them if that has settled.
func (f Frame) inquiry(earlier, later bill.Period) events.Inquiry {
	month := later.Last.Month()
	window := bill.Period{First: min(earlier.First.Month()-1, month-learningMonths).First(), Last: later.Last}
	if next, loaded := f.Ledger.Coverage((later.Last + 1).Month()); loaded && !next.Monthly {
		window.Last = max(later.Last, min(later.Last+daily.Week, f.Ledger.Settled(next.Month).Last))
	}
	q := events.Inquiry{
		Before: earlier, Now: later, Floor: defaultFloor(f.Currency), Subscriptions: map[string]events.Subscription{},
	}
	for _, month := range slices.Concat(earlier.Months(), later.Months()) {
		c, _ := f.Ledger.Coverage(month)
		q.Monthly = q.Monthly || c.Monthly
	}
	if q.Monthly {
		window = bill.Period{First: earlier.First, Last: later.Last}
	}
	q.Scope = f.Scope.During(window)
	names := map[string]string{}
	for _, month := range window.Months() {
		maps.Copy(names, f.subscriptionNames(month))
	}
	for id, name := range names {
		q.Subscriptions[id] = events.Subscription{
			Name: name, Blank: f.telling(q, id).zeros(window), Life: f.life(window, id),
		}
	}
	return q
}

// telling returns the days on which a subscription's lines, or the lack of them, say what happened.
func (f Frame) telling(q events.Inquiry, subscription string) daySet {
	window := q.Scope.Period
	days := f.reliable(window, subscription)
	latest, _ := f.Ledger.Coverage(q.Now.Last.Month())
	for _, month := range window.Months() {
		c, loaded := f.Ledger.Coverage(month)
		settled := window.In(month) & f.Ledger.Settled(month).In(month) &^ f.Ledger.Missing(month)
		own := f.subtotalsOf(c, subscription)
		switch {
		// Beside a download that names no resources, every resource would be new.
		case !loaded || c.Summary != latest.Summary || !slices.Contains(c.Currencies(), f.Currency):
			delete(days, month)
		case len(own.Subtotals) == 0 && f.trulyAbsent(window, month, subscription),
			len(own.Subtotals) > 0 && c.Monthly && q.Monthly:
			days[month] = settled
		case !q.Monthly && subscription == "": // its lines come now and then
		case !q.Monthly:
			days[month] &^= holes(own)
		case days[month] != month.Days():
			delete(days, month) // a part of a month is not to be set beside a whole one
		}
		days[month] &^= f.inOtherCurrency(c)
		if silent := silentTail(c); silent.Len() > 2 {
			days[month] &^= silent
		}
	}
	return days
}

// subtotalsOf narrows a month to one subscription.
func (f Frame) subtotalsOf(c bill.Coverage, subscription string) bill.Coverage {
	c.Subtotals = slices.DeleteFunc(slices.Clone(c.Subtotals), func(s bill.Subtotal) bool {
		return s.Subscription != subscription || s.Currency != f.Currency
	})
	return c
}

// life returns the first to the last day of a window on which a subscription has lines.
func (f Frame) life(window bill.Period, subscription string) bill.Period {
	life := bill.Period{First: window.Last + 1, Last: window.First - 1}
	for _, month := range window.Months() {
		c, _ := f.Ledger.Coverage(month)
		if charged, _ := chargedDays(f.subtotalsOf(c, subscription)); charged != 0 {
			days := charged.Span(month)
			if c.Monthly {
				days = month.Period()
			}
			life = bill.Period{First: min(life.First, days.First), Last: max(life.Last, days.Last)}
		}
	}
	return life
}

// trulyAbsent reports whether a subscription that a month lacks had no cost then: the month has an export of every
// scope that the nearest month with the subscription has. Files that name no scope will do for the lines of no
// subscription, such as a reservation's payments, which have no export of their own to be missing.
func (f Frame) trulyAbsent(window bill.Period, month bill.Month, subscription string) bool {
	life := f.life(window, subscription)
	if life.Len() == 0 || life.Overlaps(month.Period()) {
		return false
	}
	if month.First() > life.Last && f.seenToLeave(window, life, subscription) {
		return true
	}
	scopes := func(month bill.Month) (all []string) {
		c, _ := f.Ledger.Coverage(month)
		for _, run := range c.Runs {
			if run.Counted != 0 {
				all = append(all, run.Scope)
			}
		}
		return all
	}
	own, nearest := scopes(month), scopes(min(max(month, life.First.Month()), life.Last.Month()))
	return len(nearest) > 0 && !slices.ContainsFunc(nearest, func(scope string) bool {
		return scope == "" && subscription != "" || !slices.Contains(own, scope)
	})
}

// seenToLeave reports whether a subscription that had lines on most days went without for the last of its last month,
// which its export covers. No later export need then speak for it.
func (f Frame) seenToLeave(window, life bill.Period, subscription string) bool {
	month := life.Last.Month()
	c, _ := f.Ledger.Coverage(month)
	charged, _ := chargedDays(f.subtotalsOf(c, subscription))
	after := bill.Period{First: life.Last + 1, Last: month.Last()}.In(month) & f.reliable(window, subscription)[month]
	return after.Len() >= 2 && after&^month.Weekends() != 0 && 2*charged.Len() > life.In(month).Len()
}
