package platform

import (
	"slices"

	"spend/internal/bill"
)

// Rounded returns the figures to so many decimals, such that costs still add up, and changes where all are known.
func (a Attribution) Rounded(places int32) Attribution {
	a.Rows, a.Remainder = slices.Clone(a.Rows), slices.Clone(a.Remainder)
	type pair struct{ cost, previous *bill.Money }
	var pairs []pair
	for i := range a.Rows {
		row := &a.Rows[i]
		if row.Previous != nil {
			row.Previous = new(*row.Previous)
		}
		pairs = append(pairs, pair{&row.Cost, row.Previous})
	}
	if a.PreviousRest != nil {
		a.PreviousRest = new(*a.PreviousRest)
	}
	pairs = append(pairs, pair{&a.Rest, a.PreviousRest}, pair{&a.Unattributed, &a.PreviousUnattributed})

	// Changes are rounded, and earlier costs follow from them, so that an odd cent never shows as a change.
	costs, changes := make([]*bill.Money, len(pairs)), make([]*bill.Money, len(pairs))
	for i, p := range pairs {
		costs[i] = p.cost
		if p.previous != nil && !p.previous.IsZero() {
			changes[i] = new(p.cost.Sub(*p.previous).Round(noisePlaces))
		}
	}
	a.Billed, a.PreviousBilled = a.Billed.Round(places), a.PreviousBilled.Round(places)
	bill.Apportion(a.Billed, places, costs...)
	if a.PreviousRest != nil {
		total := a.Billed.Sub(a.PreviousBilled)
		for i, change := range changes {
			if change == nil {
				total = total.Sub(*costs[i])
			}
		}
		bill.Apportion(total, places, slices.DeleteFunc(slices.Clone(changes),
			func(m *bill.Money) bool { return m == nil })...)
	}
	for i, change := range changes {
		if change != nil {
			*pairs[i].previous = costs[i].Sub(change.Round(places))
		}
	}

	for i, row := range a.Rows {
		a.Rows[i].Estimated = row.Estimated.Round(places)
		if a.Rows[i].Estimated.Abs().Cmp(row.Cost.Abs()) > 0 {
			a.Rows[i].Estimated = row.Cost
		}
	}
	var parts []*bill.Money
	for i := range a.Remainder {
		parts = append(parts, &a.Remainder[i].Cost)
	}
	bill.Apportion(a.Unattributed, places, parts...)
	a.rank()
	return a
}

// noisePlaces drops the last digits of a cost that was divided day by day.
const noisePlaces = 9
