// Package budget decides how a month stands against a budget, and which bills an amount in the settings is meant for.
package budget

import (
	"slices"

	"spend/internal/bill"
)

// Verdict says how a month stands.
type Verdict string

// The verdicts.
const (
	Within Verdict = "within"
	// AtRisk has only the top of the forecast's range over the budget.
	AtRisk      Verdict = "at-risk"
	HeadingOver Verdict = "heading-over"
	// Over is only ever said of what has been billed.
	Over Verdict = "over"
	// Incomplete is under the budget as far as the data goes, which is not far enough to say so.
	Incomplete Verdict = "incomplete"
)

// Month is what is known of a month's cost.
type Month struct {
	Billed, Forecast, High bill.Money
	// Ended is set when no day is unsettled or still to come, and Short when gaps make Billed too low.
	Ended, Short bool
}

// Judge compares a month with its budget. A gap never passes for a saving, nor an estimate for a month's outcome.
func Judge(m Month, amount bill.Money) Verdict {
	over := func(cost bill.Money) bool { return cost.Cmp(amount) > 0 }
	switch {
	case over(m.Billed):
		return Over
	case m.Ended && over(m.High): // what is added to a month that has ended stands in for missing days
		return Incomplete
	case over(m.Forecast):
		return HeadingOver
	case over(m.High):
		return AtRisk
	case m.Short:
		return Incomplete
	}
	return Within
}

// Currencies lists those that an amount may be in: the one that the settings name, else all that were billed.
// With more than one, the amount is ambiguous, and must be held against none.
func Currencies(named bill.Currency, billed ...bill.Coverage) []bill.Currency {
	if named != "" {
		return []bill.Currency{named}
	}
	var all []bill.Currency
	for _, month := range billed {
		all = append(all, month.Currencies()...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
