package analyze

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spend/internal/bill"
	"spend/internal/words"
)

// mostWeeks bounds each side of a change when no number is given: further out, other changes blur it.
const mostWeeks = 4

// Against says what to compare. The zero value is the question's month against the month before.
// At most one of Vs, From and Around is set.
type Against struct {
	Vs bill.Month
	// From and To give a range, compared with the one of equal length before it. To defaults to the last settled day.
	From, To bill.Day
	// Around is the first day after a change. Weeks on each side default to as many as are loaded, up to four.
	Around bill.Day
	Weeks  int
}

// Comparison is a frame with the period that its own is compared with.
type Comparison struct {
	Frame
	// Compared is false when there is nothing to compare with. Before is then empty.
	Compared bool
	Before   bill.Period
	// otherCurrency says so if that is why nothing is compared.
	otherCurrency []Doubt
}

// Compare frames a question about a change, like for like.
func Compare(ctx context.Context, e Engine, q Question, against Against) (Comparison, error) {
	f, err := frameMonth(e, q)
	if err != nil {
		return Comparison{}, err
	}
	c := Comparison{Frame: f}
	switch {
	case against.Around != 0:
		err = c.around(against.Around, against.Weeks)
	case against.From != 0:
		err = c.during(bill.Period{First: against.From, Last: against.To})
	default:
		err = c.months(against.Vs)
	}
	if err != nil {
		return c, err
	}
	c.requireBefore()
	if err := c.narrow(ctx, e, q, c.Month.Period(), c.Period, c.Before); err != nil {
		return c, err
	}
	if own := c.Ledger.currencies(c.Period); len(own) > 0 && !slices.Contains(own, c.Currency) {
		return c, fmt.Errorf("%s has no cost in %s: choose its own currency, as in --currency %s", c.Period, c.Currency,
			own[0])
	}
	c.requireOneCurrency()
	c.warnOfGaps(c.Period)
	c.warnOfGaps(c.Before)
	return c, nil
}

// requireBefore compares with the earlier period only if some of it is loaded.
func (c *Comparison) requireBefore() {
	c.Compared = c.Ledger.known(c.Before).len() > 0
	if c.Compared {
		return
	}
	if c.Period.Len() > 0 {
		c.Warn("nothing is loaded for %s, so there is nothing to compare with", c.Before)
	}
	c.dropBefore()
}

// requireOneCurrency keeps a period that was billed in another currency from passing for one of no cost.
func (c *Comparison) requireOneCurrency() {
	earlier := c.Ledger.currencies(c.Before)
	month := c.Before.Last.Month()
	coverage, _ := c.Ledger.Coverage(month)
	changed := c.inOtherCurrency(coverage)&c.Before.In(month) != 0
	if len(earlier) == 0 || slices.Contains(earlier, c.Currency) && !changed {
		return
	}
	d := Doubt{
		Gap: Gap{Kind: OtherCurrency, Month: month, Days: c.Before.In(month)},
		Warning: fmt.Sprintf("%s was billed in %s and %s in %s, so they are not compared: spend never converts",
			c.Before, listed(earlier), c.Period, c.Currency),
	}
	c.otherCurrency = []Doubt{d}
	c.Warn("%s", d.Warning)
	c.dropBefore()
}

// inOtherCurrency returns the days before or after a month's change of currency, on which the frame's was not used.
func (f Frame) inOtherCurrency(c bill.Coverage) bill.Days {
	const least = 3 // days in a row on each side, since a fee can come in a currency of its own
	var own, other bill.Days
	for _, s := range c.Subtotals {
		if s.Currency == f.Currency {
			own |= s.Charged
		} else {
			other |= s.Charged
		}
	}
	daily := func(days bill.Days) bool { return days.Len() >= least && 2*days.Len() > days.Span(c.Month).Len() }
	if c.Monthly || !daily(own) || !daily(other) || (own.Span(c.Month).In(c.Month)&other).Len() > 1 {
		return 0
	}
	return other.Span(c.Month).In(c.Month) &^ own
}

func (c *Comparison) dropBefore() {
	c.Compared, c.Before = false, bill.Period{First: c.Period.First, Last: c.Period.First - 1}
}

// months compares an open month's settled days with the same days of the other.
func (c *Comparison) months(vs bill.Month) error {
	switch {
	case vs == c.Month:
		return fmt.Errorf("%s cannot be compared with itself: give --vs another month", vs)
	case vs == 0:
		vs = c.Month - 1
	case !c.Ledger.has(vs):
		return c.Ledger.require(vs)
	}
	c.sameDaysOf(vs)
	return c.Ledger.requireDays(c.Period)
}

func (c *Comparison) sameDaysOf(vs bill.Month) {
	if settled := c.Ledger.Settled(vs); vs > c.Month && settled != vs.Period() {
		c.Complete, c.Period = false, shortened(c.Period, settled.Len())
	}
	c.Before = vs.Period()
	if other, _ := c.Ledger.Coverage(vs); other.Monthly && !c.Complete {
		c.Warn(
			"%s holds monthly totals, so all of it stands beside part of %s: the difference in days is the calendar effect",
			vs.Name(), c.Month.Name())
	} else if !c.Complete {
		c.Before = shortened(c.Before, c.Period.Len())
	}
}

func shortened(p bill.Period, days int) bill.Period {
	p.Last = min(p.Last, p.First+bill.Day(days)-1)
	return p
}

func (c *Comparison) during(asked bill.Period) error {
	settled := c.Ledger.Settled(c.Ledger.Latest()).Last
	if asked.Last == 0 {
		asked.Last = settled
	}
	c.Period = bill.Period{First: asked.First, Last: min(asked.Last, settled)}
	if c.Ledger.known(c.Period).len() == 0 {
		return fmt.Errorf("no settled %s cost is loaded from %s to %s: it runs from %s to %s", c.Basis, asked.First,
			asked.Last, c.Ledger.months[0].Month.First(), settled)
	}
	c.Month, c.Complete = c.Period.Last.Month(), c.Period == asked
	c.Before = bill.Period{First: asked.First - bill.Day(asked.Len()), Last: asked.First - 1}
	if asked.WholeMonths() {
		c.Before.First = (asked.First.Month() - bill.Month(len(asked.Months()))).First()
	}
	if !c.Complete {
		c.Before = shortened(c.Before, c.Period.Len())
	}
	return errors.Join(c.Ledger.requireDays(c.Period), c.Ledger.requireDays(c.Before))
}

// around takes whole weeks, so that both sides have the same weekdays.
func (c *Comparison) around(day bill.Day, weeks int) error {
	const week = 7
	settled := c.Ledger.Settled(c.Ledger.Latest()).Last
	sides := func(weeks int) bill.Period {
		return bill.Period{First: day - bill.Day(weeks*week), Last: day + bill.Day(weeks*week) - 1}
	}
	whole := func(p bill.Period) bool {
		for _, month := range p.Months() {
			if coverage, _ := c.Ledger.Coverage(month); coverage.Monthly {
				return false
			}
		}
		return p.Last <= settled && c.Ledger.known(p).len() == p.Len()
	}
	if weeks == 0 {
		for weeks = mostWeeks; weeks > 1 && !whole(sides(weeks)); {
			weeks--
		}
	}
	both := sides(weeks)
	if !whole(both) {
		return fmt.Errorf(
			"%s on each side of %s needs settled daily cost from %s to %s, and some of those days are not loaded (the last settled day is %s)",
			words.Count(weeks, "week"), day, both.First, both.Last, settled)
	}
	c.Before, c.Period = bill.Period{First: both.First, Last: day - 1}, bill.Period{First: day, Last: both.Last}
	c.Month, c.Complete = day.Month(), true
	return nil
}
