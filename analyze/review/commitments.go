package review

import (
	"context"
	"slices"

	"spend/internal/analysis/commitments"
	"spend/internal/bill"
)

// Commitments lists the reservations and savings plans that were not fully used. It is always amortized cost.
type Commitments struct {
	Period bill.Period  `json:"period"`
	Rows   []Commitment `json:"rows"`
	Cost   bill.Money   `json:"cost"`
	Unused bill.Money   `json:"unused"`
}

// Commitment is one reservation or savings plan.
type Commitment struct {
	// Model is Reservation or SavingsPlan. Meter is what it covered most; empty if it covered nothing.
	Model  string     `json:"pricing_model"`
	Meter  string     `json:"meter"`
	Cost   bill.Money `json:"cost"`
	Unused bill.Money `json:"unused"`
}

// commitments reads amortized cost whatever the report's basis, because only that shows what went unused.
func (g gatherer) commitments(ctx context.Context) error {
	if _, loaded := g.coverage(bill.Amortized, g.Month); !loaded || g.idle() {
		if found, err := commitments.Any(ctx, g.engine, g.whole.Scope.During(g.Period)); !found {
			return err
		}
	}
	held, err := commitments.Read(ctx, g.engine, g.question)
	g.Ending = slices.DeleteFunc(slices.Clone(held.Commitments), func(c commitments.Commitment) bool {
		return !c.EndsSoon(g.Period.Last)
	})
	if err != nil || held.Cost == nil {
		return err
	}
	held = held.Rounded(g.Currency.Places())
	g.Holdings = &held
	wasted := Commitments{Period: held.Period}
	for _, c := range held.Commitments {
		if c.Unused == nil || c.Unused.Sign() <= 0 {
			continue
		}
		row := Commitment{"Reservation", c.Meter, *c.Cost, *c.Unused}
		if c.Kind == commitments.SavingsPlan {
			row.Model = "SavingsPlan"
		}
		wasted.Rows = append(wasted.Rows, row)
		wasted.Cost, wasted.Unused = wasted.Cost.Add(row.Cost), wasted.Unused.Add(row.Unused)
	}
	slices.SortStableFunc(wasted.Rows, func(a, b Commitment) int { return b.Unused.Cmp(a.Unused) })
	if len(wasted.Rows) > 0 {
		g.Commitments = &wasted
	}
	return nil
}
