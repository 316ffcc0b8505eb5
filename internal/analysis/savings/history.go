package savings

import (
	"context"
	"errors"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/analysis/usage"
	"spend/internal/bill"
)

const (
	week = 7
	// weeksBefore is how many weeks set the level before a change.
	weeksBefore = 4
)

// history is the daily cost of what a change concerns.
type history struct {
	basis bill.Basis
	// before and after list the days that have data. lost counts the days since the change that have none.
	before, after []bill.Day
	lost          int
	days          map[bill.Day]dayCost
	resources     map[string]bool
	// known marks the days that have data of their own, from two months before the change.
	known map[bill.Day]bool
}

// dayCost keeps apart what is compared in different ways.
type dayCost struct {
	// perMonth is the cost of meters that are priced by the month, as if the whole month were like the day.
	onDemand, perMonth, committed float64
	// prepaid is the covered quantity that shows no cost.
	prepaid float64
	fees    float64
}

// readHistory reads actual cost as amortized if a commitment hides some of it, and that is loaded too.
func readHistory(
	ctx context.Context, e analyze.Engine, q analyze.Question, c bill.Change, last bill.Day,
) (*history, error) {
	h, err := read(ctx, e, q, c, last)
	if err != nil || !h.gainedCover() {
		return h, err
	}
	q.Basis = bill.Amortized
	if _, err := analyze.OpenLedger(e.Coverage(), q); err == nil {
		spread, err := read(ctx, e, q, c, last)
		if _, unknown := errors.AsType[unmeasurableError](err); !unknown && (err != nil || !spread.gainedCover()) {
			return spread, err
		}
	}
	return nil, unmeasurableError("a commitment now covers more of it, and in actual cost that would pass for a " +
		"saving: ingest amortized cost, from four weeks before the change")
}

func read(ctx context.Context, e analyze.Engine, q analyze.Question, c bill.Change, last bill.Day) (*history, error) {
	const noLevel = unmeasurableError("the bill has less than a week of daily cost before it: ingest the month before")
	ledger, err := analyze.OpenLedger(e.Coverage(), q)
	if err != nil {
		return nil, err
	}
	// What was deleted is on the bill only before the change.
	q.Month, q.Where = (c.Date - 1).Month(), slices.Concat(q.Where, c.Where)
	if loaded, _ := ledger.Coverage(q.Month); !slices.Contains(loaded.Currencies(), q.Currency) || loaded.Monthly {
		return nil, noLevel
	}
	frame, err := analyze.Resolve(ctx, e, q)
	if errors.Is(err, analyze.ErrNoMatch) {
		return nil, unmeasurableError(err.Error())
	}
	if err != nil {
		return nil, err
	}
	period := bill.Period{First: c.Date - weeksBefore*week, Last: last}
	h := &history{basis: q.Basis, days: map[bill.Day]dayCost{}, resources: map[string]bool{},
		known: map[bill.Day]bool{}}
	subscriptions := map[string]bool{}
	// Whole months are read, since one that is held as totals has no days to cut.
	scope := frame.Scope.During(bill.Period{First: (c.Date.Month() - 2).First(), Last: last})
	chosen := usage.Selection{File: "savings/change.sql", Data: scope, First: scope.Period.First}
	if err := usage.Read(ctx, e, chosen, func(s *usage.Series) error {
		return s.EachDayRoughly(func(day bill.Day, cost, quantity float64) {
			if day >= period.First.Month().First() {
				h.resources[s.Holder] = true
			}
			if day < c.Date && period.Has(day) && s.Subscription != "" {
				subscriptions[s.Subscription] = true
			}
			h.add(ledger, s, day, cost, quantity)
		})
	}); err != nil {
		return nil, err
	}
	for _, month := range scope.Period.Months() {
		known := knownDays(ledger, month, q.Currency, subscriptions)
		coverage, _ := ledger.Coverage(month)
		for day := month.First(); day <= min(month.Last(), last); day++ {
			h.known[day] = known.Has(day.Number()) && !coverage.Monthly
			has := known.Has(day.Number()) && (!coverage.Monthly || month.First() >= c.Date)
			switch {
			case day < period.First:
			case day >= c.Date && has:
				h.after = append(h.after, day)
			case day >= c.Date:
				h.lost++
			// The days before it existed are no part of its level.
			case has && (len(h.before) > 0 || h.days[day] != dayCost{} || day >= c.Date-week):
				h.before = append(h.before, day)
			}
		}
	}
	if !everyWeekday(h.before) {
		return nil, noLevel
	}
	return h, nil
}

// add notes a day's cost. That of a month which is held as totals is spread over its days.
func (h *history) add(ledger analyze.Ledger, s *usage.Series, on bill.Day, cost, quantity float64) {
	days := bill.Period{First: on, Last: on}
	if c, _ := ledger.Coverage(on.Month()); c.Monthly {
		days = ledger.Settled(on.Month())
	}
	part := 1 / float64(days.Len())
	for day := days.First; day <= days.Last; day++ {
		d := h.days[day]
		switch {
		case !s.Used() && !s.Unused():
			d.fees += cost * part
		case s.Committed() && cost == 0:
			d.prepaid += quantity * part
		case s.Committed() || s.Unused():
			d.committed += cost * part
		case strings.Contains(strings.ToLower(s.Unit), "month"):
			d.perMonth += cost * part * float64(day.Month().Period().Len())
		default:
			d.onDemand += cost * part
		}
		h.days[day] = d
	}
}

// knownDays gives the days of a month on which no line means no cost. An export that is late or lacks a subscription
// must not pass for a saving.
func knownDays(
	ledger analyze.Ledger, month bill.Month, currency bill.Currency, subscriptions map[string]bool,
) bill.Days {
	c, _ := ledger.Coverage(month)
	if !slices.Contains(c.Currencies(), currency) || c.Summary {
		return 0
	}
	known := ledger.Settled(month).In(month)
	for _, doubt := range ledger.Doubts(ledger.Settled(month)) {
		known &^= doubt.Days
	}
	// An export of a whole billing account speaks for a subscription that has no lines left.
	whole := slices.ContainsFunc(c.Runs, func(run bill.Share) bool {
		return strings.Contains(strings.ToLower(run.Scope), "/billingaccounts/")
	})
	for subscription := range subscriptions {
		at := slices.IndexFunc(c.Subtotals, func(s bill.Subtotal) bool {
			return s.Subscription == subscription && s.Currency == currency
		})
		switch {
		case at >= 0 && !c.Monthly:
			known &= c.Subtotals[at].Covered
		case at < 0 && !whole:
			return 0
		}
	}
	return known
}

func everyWeekday(days []bill.Day) bool {
	seen := map[int]bool{}
	for _, day := range days {
		seen[int(day.Weekday())] = true
	}
	return len(seen) == week
}

// gainedCover reports whether clearly more is prepaid since the change than before it.
func (h *history) gainedCover() bool {
	prepaid := func(day bill.Day) float64 { return h.days[day].prepaid }
	return mean(each(h.after, prepaid)) > 1.05*mean(each(h.before, prepaid))
}
