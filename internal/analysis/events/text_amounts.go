package events

import (
	"fmt"
	"math"
	"slices"

	"spend/internal/bill"
)

// amounts says what the event added, and what it will.
func (t teller) amounts() string {
	e := t.event
	earlier := t.at < t.now.first || t.kind == Creep ||
		slices.ContainsFunc(t.changes, func(c *change) bool { return c.undone })
	lasting := e.Monthly != nil && !e.Monthly.IsZero()
	switch {
	case len(t.changes) == 0 && t.passed() && earlier:
		return ": " + t.signed(e.Change) + " against " + periodName(t.Before) + ", which is no change in what is used"
	case len(t.changes) == 0 && t.passed():
		return ""
	case e.Change.IsZero() && !lasting:
		return ", at the same cost"
	}
	text := ": " + t.signed(e.Change) + " so far"
	if earlier || t.Monthly {
		text = ": " + t.signed(e.Change) + " against " + periodName(t.Before)
	} else if t.Now.WholeMonths() {
		text = ": " + t.signed(e.Change) + " " + during(t.Now)
	}
	switch {
	case t.kind == Spike && t.until < t.now.first:
		text = map[bool]string{false: ", which did not happen again", true: ", and then passed"}[t.cameAgain()] + text
	case t.cutShort():
		text += ", had it gone on"
	case t.kind == Spike && !t.ongoing() && t.until < t.now.last && t.rises():
		text += ", and it has passed"
	case t.mayBeYearEnd(t.story):
		text += "; it is too early to tell whether that outlasts the holidays"
	case lasting:
		text += fmt.Sprintf(", and about %s%s a month from now on", when(e.Monthly.Sign() > 0, "+"),
			t.roughly(e.Monthly.Float()))
		text += when(t.startsOrStops() && t.rises() && t.at == knownSpan(t.usual.Cost).last, ", going by that one day")
	}
	return text
}

// cameAgain reports whether a spike's line went at least half as far on a day of the later period.
func (t teller) cameAgain() bool {
	c := t.lead()
	half := mean(c.line.cost, span{c.at, c.until}) - (c.to-c.from)/2
	return slices.ContainsFunc(c.line.cost[t.now.first:t.now.last+1], func(cost float64) bool {
		return cost > half && c.rises() || cost < half && !c.rises()
	})
}

// cutShort reports whether a story's amount counts days after its line had stopped, which the stop takes back.
func (t teller) cutShort() bool {
	return t.kind != Creep && slices.ContainsFunc(t.changes, func(c *change) bool {
		return c.undone && c.kind == Added && activeSpan(c.line.used).last < t.now.last
	})
}

func (in *inquiry) money(m bill.Money) string { return in.Scope.Currency.Format(m) }

func (in *inquiry) signed(m bill.Money) string { return when(m.Sign() > 0, "+") + in.money(m) }

// roughly spells an estimate without the decimals that it cannot have.
func (in *inquiry) roughly(amount float64) string {
	if math.Abs(amount) < 10 {
		return in.money(bill.Estimated(amount))
	}
	return in.Scope.Currency.Whole(bill.Estimated(amount))
}
