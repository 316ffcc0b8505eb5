package analyze

import (
	"fmt"
	"maps"
	"slices"

	"spend/internal/bill"
	"spend/internal/words"
)

// GapKind is why a period's cost may be too low.
type GapKind int

// The kinds of gap.
const (
	// MissingDays have no data.
	MissingDays GapKind = iota
	// SilentDays end a daily bill with no lines, though an export claims them.
	SilentDays
	// EarlyDays were exported before all their usage had arrived.
	EarlyDays
	// AbsentSubscription has lines on one side of a comparison and none on the other.
	AbsentSubscription
	// OtherCurrency is an earlier period that was billed in another currency, and so is not compared.
	OtherCurrency
)

// Gap is a doubt about the data as a value, for a reader whom the warnings do not address.
type Gap struct {
	Kind  GapKind
	Month bill.Month
	Days  bill.Days
	// Subscription is the ID of the one concerned; empty when all are.
	Subscription string
}

// Doubt is a gap as it bears on one answer.
type Doubt struct {
	Gap
	// Minor is set for a subscription that is under 1% of the answer, so that the total still stands.
	Minor bool
	// Warning says it to whoever can mend it.
	Warning string
}

// Doubts lists the days of a period on which the whole bill would pass for complete, and is not.
func (l Ledger) Doubts(period bill.Period) (all []Doubt) {
	for _, month := range period.Months() {
		c, loaded := l.Coverage(month)
		asked := period.In(month)
		add := func(kind GapKind, days bill.Days, format string, args ...any) {
			if days != 0 {
				warning := month.Name() + " " + fmt.Sprintf(format, args...)
				all = append(all, Doubt{Gap: Gap{Kind: kind, Month: month, Days: days}, Warning: warning})
			}
		}
		if !loaded {
			add(MissingDays, asked, "is not loaded, so its cost is missing, not zero")
			continue
		}
		missing := l.Missing(month) & asked
		if !c.Latest && !c.Monthly {
			missing |= asked &^ c.Covered // its export stopped, and the next month's began
		}
		add(MissingDays, missing, "is missing %s (%s), so its cost is too low: export those days again",
			words.Count(missing.Len(), "day"), missing)
		early := c.Unsettled & asked
		add(EarlyDays, early,
			"was exported before all usage had arrived (days %s), so its cost may be too low: export it again", early)
		if silent := silentTail(c) & asked; silent.Len() > 2 {
			add(SilentDays, silent,
				"has no lines at all on days %s: check that the export is whole before taking that for a saving",
				silent)
		}
	}
	return all
}

func (f *Frame) warnOfGaps(period bill.Period) {
	if f.Period.Len() == 0 {
		f.Warn("no day of %s has settled yet, so there is nothing to judge: usage arrives up to two days late",
			f.Month.Name())
	}
	for _, d := range f.Ledger.Doubts(period) {
		f.Warn("%s", d.Warning)
	}
}

// Gaps lists the doubts about a comparison of two months, the later month's first. Filters play no part in it.
func (c Comparison) Gaps() (gaps []Gap) {
	for _, d := range c.allDoubts(nil) {
		gaps = append(gaps, d.Gap)
	}
	return gaps
}

// stakes holds an answer's cost on each side, by subscription. Those that are of no concern may share a key.
type stakes map[string][2]bill.Money

func (s stakes) add(subscription string, side int, cost bill.Money) {
	costs := s[subscription]
	costs[side] = costs[side].Add(cost)
	s[subscription] = costs
}

func (s stakes) size(subscriptions ...string) float64 {
	var sum [2]bill.Money
	for _, id := range subscriptions {
		sum[before], sum[now] = sum[before].Add(s[id][before]), sum[now].Add(s[id][now])
	}
	return max(sum[before].Abs().Float(), sum[now].Abs().Float())
}

// doubts lists the gaps that bear on an answer: the whole bill's, and those of subscriptions with a part in it.
func (c Comparison) doubts(costs stakes) (bearing []Doubt) {
	total := costs.size(slices.Collect(maps.Keys(costs))...)
	for _, d := range c.allDoubts(costs) {
		if d.Subscription == "" || costs.size(d.Subscription) > 0 {
			d.Minor = d.Subscription != "" && costs.size(d.Subscription) < total/100
			bearing = append(bearing, d)
		}
	}
	return bearing
}

func (c Comparison) allDoubts(costs stakes) (all []Doubt) {
	known := sides{c.Ledger.known(c.Before), c.Ledger.known(c.Period)}
	uneven := c.unevenSubscriptions(known)
	for _, side := range []int{now, before} {
		all = append(all, c.Ledger.Doubts([2]bill.Period{c.Before, c.Period}[side])...)
		for _, id := range slices.Sorted(maps.Keys(uneven)) {
			all = append(all, c.subscriptionDoubts(id, uneven[id], side, known[side], costs[id])...)
		}
	}
	return append(all, c.otherCurrency...)
}

// short reports whether gaps make a month's own cost too low.
func short(doubts []Doubt, month bill.Month) bool {
	return slices.ContainsFunc(doubts, func(d Doubt) bool { return !d.Minor && d.Month == month })
}
