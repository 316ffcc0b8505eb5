package analyze

import (
	"cmp"
	"maps"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
	"spend/internal/words"
)

// learningMonths is how many earlier months anomalies and forecasts learn from: enough to see a monthly job twice.
const learningMonths = 2

// reliable returns the days of a window on which a subscription's lines are the whole of that day's cost.
// On any other day, having no line says nothing.
func (f Frame) reliable(window bill.Period, subscription string) daySet {
	days := daySet{}
	for _, month := range window.Months() {
		c, loaded := f.Ledger.Coverage(month)
		if !loaded || c.Monthly {
			continue
		}
		var covered bill.Days
		for _, s := range c.Subtotals {
			if s.Subscription == subscription && s.Currency == f.Currency {
				covered |= s.Covered
			}
		}
		days[month] = covered & window.In(month) & f.Ledger.Settled(month).In(month) &^ f.Ledger.Missing(month)
	}
	return days
}

// zeros returns a window's series with no cost on the set's days, and the others unknown.
func (s daySet) zeros(window bill.Period) daily.Series {
	series := daily.Blank(window)
	for t := range series.Cost {
		if s.has(series.Day(t)) {
			series.Cost[t] = 0
		}
	}
	return series
}

// subscriptionNames maps the IDs of a month's subscriptions to what people call them.
func (f Frame) subscriptionNames(month bill.Month) map[string]string {
	c, _ := f.Ledger.Coverage(month)
	names := map[string]string{}
	for _, s := range c.Subtotals {
		if s.Currency == f.Currency {
			names[s.Subscription] = cmp.Or(s.Name, s.Subscription, "(none)")
		}
	}
	return names
}

// someSubscriptions spells a few of a set of names for a sentence.
func someSubscriptions(names map[string]bool) string {
	sorted := slices.Sorted(maps.Keys(names))
	if len(sorted) == 1 {
		return "subscription " + sorted[0]
	}
	if more := len(sorted) - mostNamed; more > 0 {
		sorted = append(sorted[:mostNamed], words.Count(more, "other"))
	}
	return "subscriptions " + words.And(sorted)
}
