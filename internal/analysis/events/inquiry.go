package events

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
	"spend/queries"
)

const (
	week         = daily.Week
	daysPerMonth = 30.4375
	// materialShare is the share of the bill from which a change is an event.
	materialShare = 0.005
)

// span is a run of days, as indexes into the scope's period. Every day in this package is such an index.
type span struct{ first, last int }

func (s span) has(t int) bool { return s.first <= t && t <= s.last }
func (s span) len() int       { return max(0, s.last-s.first+1) }

// inquiry is an Inquiry under way.
type inquiry struct {
	Inquiry
	engine      queries.Runner
	days        int
	before, now span
	months      []bill.Month // of each day
	// usual is the blank that holds most known days, and apart lists those that have another or that come or go.
	usual daily.Series
	apart []string
	// alone holds the IDs of the resources that are judged alone.
	alone map[string]bool
	// pools is set when some are not.
	pools bool
	// least and leastMonthly are the amounts from which a change in the period, and one in each month, is material.
	least, leastMonthly float64
}

func newInquiry(q Inquiry, engine queries.Runner) *inquiry {
	in := &inquiry{
		Inquiry: q, engine: engine, days: q.Scope.Period.Len(), usual: daily.Blank(q.Scope.Period),
		alone: map[string]bool{},
	}
	in.before, in.now = in.spanOf(q.Before), in.spanOf(q.Now)
	for t := range in.days {
		in.months = append(in.months, in.day(t).Month())
	}
	ids, alike, most := slices.Sorted(maps.Keys(q.Subscriptions)), map[string]int{}, 0
	for _, id := range ids {
		blank := q.Subscriptions[id].Blank
		days := fmt.Sprint(blank.Cost)
		alike[days] += countKnown(blank.Cost, span{0, in.days})
		if alike[days] > most {
			in.usual, most = blank, alike[days]
		}
	}
	known := knownSpan(in.usual.Cost)
	for _, id := range ids {
		s := q.Subscriptions[id]
		if fmt.Sprint(s.Blank.Cost) != fmt.Sprint(in.usual.Cost) || s.Life.First > in.day(known.first) ||
			s.Life.Last < in.day(known.last) {
			in.apart = append(in.apart, id)
		}
	}
	return in
}

func (in *inquiry) day(t int) bill.Day     { return in.Scope.Period.First + bill.Day(t) }
func (in *inquiry) index(day bill.Day) int { return int(day - in.Scope.Period.First) }

func (in *inquiry) spanOf(p bill.Period) span { return span{in.index(p.First), in.index(p.Last)} }

// blank returns a new series of a subscription that cost nothing.
func (in *inquiry) blank(subscription string) []float64 {
	if s, found := in.Subscriptions[subscription]; found {
		return slices.Clone(s.Blank.Cost)
	}
	return slices.Clone(in.usual.Cost)
}

// weigh sets what is material. A large purchase must not hide the rest, nor a large refund make everything count.
func (in *inquiry) weigh(b *reading) {
	base := min(b.used[1], max(b.used[1]+b.bought, b.used[1]/2))
	days := in.now.len()
	if base <= 0 {
		base, days = b.used[0], in.before.len()
	}
	// Less than the currency's minor unit is nothing that could be shown.
	in.least = max(materialShare*base, math.Pow10(-int(in.Scope.Currency.Places())))
	in.leastMonthly = in.least * daysPerMonth / float64(max(days, 1))
}

// concerns reports whether a story has a part in the comparison. What settled before the earlier period is old news.
func (in *inquiry) concerns(s *story) bool {
	switch {
	case s.at > in.now.last:
		return false
	case s.kind == Creep || slices.ContainsFunc(s.charges, payments.differ):
		return true
	case s.passed():
		return s.until >= in.before.first
	}
	return s.at > in.before.first
}

func (in *inquiry) material(s *story) bool {
	switch {
	case s.change.Abs().Float() >= in.least:
		return true
	case s.monthly == nil:
		return false
	case s.kind == Creep: // steady growth is always half as much again by the month's end, so this is growth that began
		return s.monthly.Abs().Float() >= 1.6*in.leastMonthly
	}
	return s.at > in.before.last && s.monthly.Abs().Float() >= in.leastMonthly
}

// added returns what an effect adds to the change between the two periods.
func (in *inquiry) added(effect []float64) float64 {
	return sum(effect, in.now) - sum(effect, in.before)
}

// sum adds up the known days of a span.
func sum(values []float64, s span) (total float64) {
	for t := max(s.first, 0); t <= min(s.last, len(values)-1); t++ {
		if daily.Known(values[t]) {
			total += values[t]
		}
	}
	return total
}

func countKnown(values []float64, s span) (n int) {
	for t := max(s.first, 0); t <= min(s.last, len(values)-1); t++ {
		if daily.Known(values[t]) {
			n++
		}
	}
	return n
}

// mean is 0 for a span with no known day.
func mean(values []float64, s span) float64 {
	return sum(values, s) / float64(max(1, countKnown(values, s)))
}

// knownSpan returns the first to the last known day.
func knownSpan(values []float64) span { return spanWhere(values, daily.Known) }

// activeSpan returns the first to the last day above zero.
func activeSpan(values []float64) span {
	return spanWhere(values, func(v float64) bool { return v > 0 })
}

func spanWhere(values []float64, holds func(float64) bool) span {
	s := span{0, -1}
	for t, value := range values {
		if holds(value) {
			if s.last < 0 {
				s.first = t
			}
			s.last = t
		}
	}
	return s
}

// near reports whether two amounts differ by no more than a share of the larger.
func near(a, b, share float64) bool { return math.Abs(a-b) <= share*max(math.Abs(a), math.Abs(b)) }

func apart(a, b int) int { return max(a-b, b-a) }

// groupBy sorts items into groups, in the order in which each key first comes.
func groupBy[Item any, Key comparable](items []Item, key func(Item) Key) (groups [][]Item) {
	at := map[Key]int{}
	for _, item := range items {
		k := key(item)
		i, seen := at[k]
		if !seen {
			i, at[k], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], item)
	}
	return groups
}
