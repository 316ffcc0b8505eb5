package review

import (
	"context"

	"spend/analyze"
	"spend/internal/bill"
)

// Listings is the month in full, for a workbook. Each adds up to the total.
type Listings struct{ Services, Resources analyze.Movers }

// mostListed bounds the resources, before their row for everything else.
const mostListed = 10_000

func (g gatherer) resources(ctx context.Context) error {
	if !g.options.Resources {
		return nil
	}
	m, err := analyze.Top(ctx, g.engine, g.question, analyze.Ranking{
		By: []bill.Dimension{bill.Resource, bill.ResourceGroup}, ByCost: true, CostsOnly: true, Limit: mostListed,
	})
	g.Listings.Resources = m.Rounded(g.Currency.Places())
	return err
}
