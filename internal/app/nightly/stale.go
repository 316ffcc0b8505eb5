package nightly

import (
	"maps"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/digest"
)

// The days without a run that a schedule allows. One late run is no news.
const (
	dailyGrace  = 3
	weeklyGrace = 7 + dailyGrace
	// monthlyDue is the day by which the month before must have come; Azure exports it by the 5th.
	monthlyDue = 10
)

// feed is what one scope has delivered on one basis in the latest two months.
type feed struct {
	scope   string
	lastRun bill.Day
	// last is the latest month that it has runs in, and counts says whether any of its lines there still do.
	last   bill.Coverage
	counts bool
	// frames holds the time frames of its scheduled runs, in lower case.
	frames []string
}

// Stale lists the exports that are overdue. grace, unless it is 0, stands in for every schedule.
func Stale(coverage []bill.Coverage, today bill.Day, grace int) []digest.Stale {
	var latest bill.Month
	for _, c := range coverage {
		latest = max(latest, c.Month)
	}
	var found []digest.Stale
	for _, basis := range []bill.Basis{bill.Actual, bill.Amortized} {
		recent := slices.DeleteFunc(slices.Clone(coverage), func(c bill.Coverage) bool {
			return c.Basis != basis || c.Month < latest-1
		})
		for _, f := range feeds(recent) {
			due := f.due(grace)
			if today <= due || f.takenOver(recent) {
				continue
			}
			// A FOCUS export feeds both bases.
			at := slices.IndexFunc(found, func(s digest.Stale) bool {
				return s.Scope == f.scope && *s.LastRun == f.lastRun
			})
			if at >= 0 {
				found[at].Bases = append(found[at].Bases, basis)
			} else {
				found = append(found, digest.Stale{
					Scope: f.scope, Bases: []bill.Basis{basis}, LastRun: &f.lastRun, Due: &due,
				})
			}
		}
	}
	return found
}

func feeds(months []bill.Coverage) (all []feed) {
	byScope := map[string]feed{}
	for _, c := range months {
		for _, run := range c.Runs {
			f := byScope[run.Scope]
			f.counts = f.counts && f.last.Month == c.Month || run.Counted != 0
			f.scope, f.last, f.lastRun, f.frames = run.Scope, c, max(f.lastRun, run.AsOf),
				append(f.frames, strings.ToLower(run.Schedule))
			byScope[run.Scope] = f
		}
	}
	for _, scope := range slices.Sorted(maps.Keys(byScope)) {
		all = append(all, byScope[scope])
	}
	return all
}

// due is the last day on which no newer run is needed. A manifest gives only a run's time frame, and not how often
// it recurs. Without one, an export that stops inside a month is taken to be daily.
func (f feed) due(grace int) bill.Day {
	has := func(frames ...string) bool {
		return slices.ContainsFunc(f.frames, func(frame string) bool { return slices.Contains(frames, frame) })
	}
	switch {
	case grace > 0:
		return f.lastRun + bill.Day(grace)
	case has("monthtodate", "billingmonthtodate", "thecurrentmonth"):
		if f.lastRun > f.last.Month.Last() { // Azure repeats a month for some days, which says nothing of the next
			return max(f.lastRun, f.last.Month.Last()+1+dailyGrace)
		}
		return f.lastRun + dailyGrace
	case has("weektodate"):
		return f.lastRun + weeklyGrace
	case has("thelastmonth", "thelastbillingmonth") || f.lastRun >= f.last.Month.Last():
		return (f.last.Month + 2).First() + monthlyDue - 1
	}
	return f.lastRun + dailyGrace
}

// takenOver reports whether other exports have carried on all that the feed may have held.
func (f feed) takenOver(months []bill.Coverage) bool {
	if !f.counts {
		return true
	}
	// A subscription that goes on says nothing about one resource group in it.
	if strings.Contains(f.scope, "/resourcegroups/") {
		return false
	}
	reach := map[string]bill.Day{}
	for _, c := range months {
		for _, s := range c.Subtotals {
			reach[s.Subscription] = max(reach[s.Subscription], s.Covered.Span(c.Month).Last)
		}
	}
	return !slices.ContainsFunc(f.last.Subtotals, func(s bill.Subtotal) bool {
		return reach[s.Subscription] <= min(f.lastRun, f.last.Month.Last())
	})
}
