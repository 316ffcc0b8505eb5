package review

import (
	"context"

	"spend/analyze"
	"spend/internal/analysis/explore"
	"spend/internal/bill"
)

// Listings is the month in full, for a workbook and a page. Each adds up to the total.
type Listings struct {
	Services, Resources analyze.Movers
	Tree                *explore.Node
}

// mostListed bounds the resources, before their row for everything else.
const mostListed = 10_000

func (g gatherer) resources(ctx context.Context) error {
	if !g.options.Resources {
		return nil
	}
	m, err := analyze.Top(ctx, g.engine, g.question, analyze.Ranking{
		By: []bill.Dimension{bill.Resource, bill.ResourceGroup}, ByCost: true, CostsOnly: true, Limit: mostListed,
	})
	if err != nil {
		return err
	}
	g.Listings.Resources = m.Rounded(g.Currency.Places())
	g.Listings.Tree, err = explore.Read(ctx, g.engine, g.whole.Comparison, explore.PageLimits())
	return err
}
