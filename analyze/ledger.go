package analyze

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"spend/internal/bill"
)

// ErrEmpty says that no cost is loaded.
var ErrEmpty = errors.New("nothing is loaded yet")

// Ledger knows, for one basis, which days are loaded and which of them can be relied on.
type Ledger struct {
	basis  bill.Basis
	today  bill.Day
	months []bill.Coverage // oldest first, never empty
}

// OpenLedger settles the basis of a question.
func OpenLedger(coverage []bill.Coverage, q Question) (Ledger, error) {
	if len(coverage) == 0 {
		return Ledger{}, ErrEmpty
	}
	on := func(basis bill.Basis) Ledger {
		return Ledger{
			basis, q.Today, slices.DeleteFunc(slices.Clone(coverage), func(c bill.Coverage) bool {
				return c.Basis != basis
			}),
		}
	}
	actual, amortized := on(bill.Actual), on(bill.Amortized)
	l, other := actual, amortized
	if q.Basis == bill.Amortized ||
		q.Basis == "" && (len(actual.months) == 0 || !actual.has(q.Month) && amortized.has(q.Month)) {
		l, other = amortized, actual
	}
	if len(l.months) == 0 {
		return l, fmt.Errorf("no %s cost is loaded, only %s: ingest an export of %[1]s cost, or leave out --basis",
			l.basis, other.basis)
	}
	return l, nil
}

// Months lists what is loaded, oldest first.
func (l Ledger) Months() []bill.Coverage { return l.months }

// Coverage returns what is loaded for a month, if anything.
func (l Ledger) Coverage(month bill.Month) (bill.Coverage, bool) {
	if at := slices.IndexFunc(l.months, func(c bill.Coverage) bool { return c.Month == month }); at >= 0 {
		return l.months[at], true
	}
	return bill.Coverage{Basis: l.basis, Month: month}, false
}

func (l Ledger) has(month bill.Month) bool {
	_, loaded := l.Coverage(month)
	return loaded
}

func (l Ledger) require(month bill.Month) error {
	if l.has(month) {
		return nil
	}
	var spans []string
	for i := 0; i < len(l.months); i++ {
		first := l.months[i].Month
		for i+1 < len(l.months) && l.months[i+1].Month == l.months[i].Month+1 {
			i++
		}
		spans = append(spans, first.String())
		if l.months[i].Month != first {
			spans[len(spans)-1] += " to " + l.months[i].Month.String()
		}
	}
	return fmt.Errorf("no %s cost is loaded for %s: choose from %s, or ingest that month's export", l.basis, month,
		strings.Join(spans, ", "))
}

// Latest returns the last month with a settled day, or else the last.
func (l Ledger) Latest() bill.Month {
	for _, c := range slices.Backward(l.months) {
		if l.Settled(c.Month).Len() > 0 {
			return c.Month
		}
	}
	return l.months[len(l.months)-1].Month
}

// Settled returns a month's days up to the last on which usage had stopped arriving. It may be empty.
// A month of monthly rows has no days to cut: it stands for all that it covers.
func (l Ledger) Settled(month bill.Month) bill.Period {
	c, _ := l.Coverage(month)
	settled := month.Period()
	if c.Monthly {
		if !c.Closed() {
			settled.Last = c.Covered.Span(month).Last
		}
		return settled
	}
	if c.Latest {
		settled.Last = c.Covered.Span(month).Last
	}
	if c.Unsettled != 0 {
		settled.Last = min(settled.Last, c.Unsettled.Span(month).First-1)
	}
	if l.today != 0 {
		settled.Last = max(min(settled.Last, l.today-1), settled.First-1)
	}
	return settled
}

// Missing returns the settled days of a month for which there is no data: those that no run covers, and
// holes in a bill that otherwise has lines every day.
func (l Ledger) Missing(month bill.Month) bill.Days {
	c, _ := l.Coverage(month)
	if c.Monthly {
		return 0
	}
	return (month.Days()&^c.Covered | holes(c)) & l.Settled(month).In(month)
}

// holes returns the days without lines among those of a bill that otherwise has lines every day.
func holes(c bill.Coverage) bill.Days {
	charged, daily := chargedDays(c)
	if !daily {
		return 0
	}
	holes := charged.Span(c.Month).In(c.Month) &^ charged
	if charged&c.Month.Weekends() == 0 {
		holes &^= c.Month.Weekends()
	}
	return holes
}

// chargedDays returns the days with lines, and whether they are the rule between the first and the last.
func chargedDays(c bill.Coverage) (charged bill.Days, daily bool) {
	for _, s := range c.Subtotals {
		charged |= s.Charged
	}
	return charged, !c.Monthly && charged.Len() >= 7 && 2*charged.Len() > charged.Span(c.Month).Len()
}

// silentTail returns the covered days after the last line of a daily bill.
func silentTail(c bill.Coverage) bill.Days {
	charged, daily := chargedDays(c)
	if !daily {
		return 0
	}
	return bill.Period{
		First: charged.Span(c.Month).Last + 1, Last: c.Month.Last(),
	}.In(c.Month) & c.Covered &^ c.Unsettled
}

// currencies lists those that the months of a period were billed in.
func (l Ledger) currencies(period bill.Period) (all []bill.Currency) {
	for _, month := range period.Months() {
		c, _ := l.Coverage(month)
		all = append(all, c.Currencies()...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// known returns the days of a period for which there is data.
func (l Ledger) known(period bill.Period) daySet {
	days := daySet{}
	for _, c := range l.months {
		if in := period.In(c.Month) &^ l.Missing(c.Month); in != 0 {
			days[c.Month] = in
		}
	}
	return days
}

// requireDays refuses a period that would cut a month which is held only as a whole.
func (l Ledger) requireDays(period bill.Period) error {
	for _, c := range l.months {
		if in := period.In(c.Month); c.Monthly && in != 0 && l.Settled(c.Month).In(c.Month)&^in != 0 {
			return errOnlyMonthly(c.Month)
		}
	}
	return nil
}

func errOnlyMonthly(month bill.Month) error {
	return fmt.Errorf("%s holds monthly totals and no days: ask for whole months", month.Name())
}
