package review

import (
	"cmp"
	"context"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
)

// Budget is a monthly limit for the lines that its filters keep.
type Budget struct {
	Name   string        `json:"name"`
	Amount bill.Money    `json:"amount"`
	Where  []bill.Filter `json:"-"`
}

// Position is how a budget stands.
type Position struct {
	Budget
	Spent bill.Money `json:"spent"`
}

func (g gatherer) budgets(ctx context.Context) error {
	for _, b := range g.options.Budgets {
		var filters []string
		for _, f := range b.Where {
			filters = append(filters, f.String())
		}
		b.Name, b.Amount = cmp.Or(b.Name, strings.Join(filters, ", "), "Everything"), g.round(b.Amount)
		p := Position{Budget: b, Spent: g.Total.Cost}
		if len(b.Where) > 0 {
			part, err := analyze.Trend(ctx, g.engine, g.narrowed(b.Where...), analyze.Spread{Months: 1})
			if err != nil {
				return err
			}
			p.Spent = g.round(part.Cost)
		}
		g.Budgets = append(g.Budgets, p)
	}
	return nil
}
