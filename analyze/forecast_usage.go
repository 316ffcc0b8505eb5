package analyze

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/events"
	"spend/internal/analysis/forecast"
	"spend/internal/bill"
	"spend/internal/words"
)

// expectation is the usage that a month's days will add to what has been billed, and the reach of its range.
type expectation struct {
	days         map[bill.Day]float64
	below, above float64
}

// cohort is the usage of the subscriptions whose exports cover the same days.
// Each is forecast on its own, so that an export which starts or stops is no step in the cost.
type cohort struct {
	daily.Series
	// billed holds the usage so far on the month's days that are not known in full.
	billed map[bill.Day]float64
	names  map[string]bool
}

// shifts finds the events from whose new level an open month goes on. One day of a new machine says more than a fit
// can.
func (f Frame) shifts(ctx context.Context, e Engine) ([]events.Shift, error) {
	if f.Complete {
		return nil, nil
	}
	month := f.Month
	if f.Period.Len() == 0 {
		f.Month--
		f.Period, f.Complete = f.Ledger.Settled(f.Month), true
	}
	if c, loaded := f.Ledger.Coverage(f.Month); !loaded || c.Monthly || f.Period.Len() == 0 {
		return nil, nil
	}
	found, err := f.memo.Find(ctx, e, f.inquiry(f.earlierDays(), f.Period))
	return found.Shifts(month), err
}

func (f *Frame) outlooks(window bill.Period, costs []dayCost, shifts []events.Shift) expectation {
	all := expectation{days: map[bill.Day]float64{}}
	gappy, mostKnown := map[string]bool{}, 0
	settledDays := f.Ledger.known(f.Period).len()
	for _, c := range f.cohorts(window, costs, shifts) {
		mostKnown = max(mostKnown, c.KnownBefore(window.Last+1))
		if known := c.KnownBefore(window.Last+1) - c.KnownBefore(f.Month.First()); known < settledDays {
			maps.Copy(gappy, c.names)
		}
		outlook := c.predict(f.Month)
		for day, cost := range outlook.Days {
			all.days[day] += max(0, cost-c.billed[day])
		}
		all.below, all.above = math.Hypot(all.below, outlook.Below), math.Hypot(all.above, outlook.Above)
	}
	if len(gappy) > 0 {
		f.Warn("days of %s are missing for %s: check the export", f.Month.Name(), someSubscriptions(gappy))
	}
	switch {
	case len(all.days) == 0:
	case mostKnown == 0:
		f.Warn(
			"the forecast rests on unsettled days alone, so it is rough and probably too low: ingest the month before")
	case mostKnown < daily.Week:
		f.Warn("the forecast rests on only %s, less than a whole week, so it is rough: ingest the month before",
			words.Count(mostKnown, "day"))
	}
	return all
}

// predict falls back on the days still arriving when none is known. Those are low, so the range reaches far above.
func (c cohort) predict(month bill.Month) forecast.Outlook {
	if slices.ContainsFunc(c.Cost, daily.Known) || len(c.billed) == 0 {
		return forecast.Month(c.Series, month)
	}
	first := slices.Min(slices.Collect(maps.Keys(c.billed)))
	c.Cost[c.Index(first)] = c.billed[first]
	outlook := forecast.Month(c.Series, month)
	outlook.Above *= 3
	return outlook
}

// cohorts leaves out the subscriptions that the month lacks, and warns of those that the month before had.
func (f *Frame) cohorts(window bill.Period, costs []dayCost, shifts []events.Shift) []*cohort {
	names, earlier := f.subscriptionNames(f.Month), f.subscriptionNames(f.Month-1)
	byDays, bySubscription, absent := map[string]*cohort{}, map[string]*cohort{}, map[string]bool{}
	for _, cost := range costs {
		name, present := names[cost.subscription]
		// Until a day has settled, a subscription may only be late.
		if late, had := earlier[cost.subscription]; !present && had && f.Period.Len() == 0 {
			name, present = late, true
		}
		if cost.usage.IsZero() || !present {
			if !cost.usage.IsZero() && cost.day == (f.Month-1).Last() {
				absent[earlier[cost.subscription]] = true
			}
			continue
		}
		c := bySubscription[cost.subscription]
		if c == nil {
			days := f.reliable(window, cost.subscription)
			c = byDays[fmt.Sprint(days)]
			if c == nil {
				c = &cohort{days.zeros(window), map[bill.Day]float64{}, map[string]bool{}}
			}
			byDays[fmt.Sprint(days)], bySubscription[cost.subscription], c.names[name] = c, c, true
		}
		if t := c.Index(cost.day); daily.Known(c.Cost[t]) {
			c.Cost[t] += cost.usage.Float()
		} else if f.Period.Has(cost.day) || f.pending(cost.day) {
			c.billed[cost.day] += cost.usage.Float()
		}
	}
	for _, shift := range shifts {
		if c := bySubscription[shift.Subscription]; c != nil {
			c.rebase(shift.Missing)
		}
	}
	if len(absent) > 0 && !f.Complete {
		f.Warn("%s has no lines for %s, which the forecast leaves out: unless that was closed, check its export",
			f.Month.Name(), someSubscriptions(absent))
	}
	var cohorts []*cohort
	for _, key := range slices.Sorted(maps.Keys(byDays)) {
		cohorts = append(cohorts, byDays[key])
	}
	return cohorts
}

// rebase makes the past what it would have been, had an event's new level always held.
func (c *cohort) rebase(missing daily.Series) {
	for t, cost := range c.Cost {
		if more := missing.At(missing.Index(c.Day(t))); daily.Known(more) {
			c.Cost[t] = max(0, cost+more)
		}
	}
}
