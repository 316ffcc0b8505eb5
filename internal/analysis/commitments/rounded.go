package commitments

import (
	"slices"

	"spend/internal/bill"
)

// Rounded gives the holdings with cost, unused cost and saving rounded so that each column adds up to its total.
func (h Holdings) Rounded(places int32) Holdings {
	h.Commitments = slices.Clone(h.Commitments)
	for _, field := range []func(*Figures) **bill.Money{
		func(f *Figures) **bill.Money { return &f.Cost },
		func(f *Figures) **bill.Money { return &f.Unused },
		func(f *Figures) **bill.Money { return &f.Saving },
	} {
		var parts []*bill.Money
		for i := range h.Commitments {
			if amount := field(&h.Commitments[i].Figures); *amount != nil {
				*amount = new(**amount)
				parts = append(parts, *amount)
			}
		}
		whole := sum(parts).Round(places)
		bill.Apportion(whole, places, parts...)
		if total := field(&h.Figures); *total != nil {
			*total = &whole
		}
	}
	return h
}
