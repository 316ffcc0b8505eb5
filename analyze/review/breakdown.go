package review

import (
	"context"
	"slices"

	"spend/analyze"
	"spend/internal/bill"
)

// mostLines bounds a table, before its row for everything else.
const mostLines = 8

// Breakdown is a total and the lines that add up to it, largest first.
type Breakdown struct {
	Lines []Line
	Total Line
}

// by ranks a dimension by cost.
func (g gatherer) by(ctx context.Context, q analyze.Question, dimension bill.Dimension) (analyze.Movers, error) {
	return analyze.Top(ctx, g.engine, q,
		analyze.Ranking{By: []bill.Dimension{dimension}, ByCost: true, CostsOnly: true})
}

// breakdown keeps the largest rows of either period, and the one for lines with no value.
func (g gatherer) breakdown(m analyze.Movers) Breakdown {
	m.Rows = slices.DeleteFunc(slices.Clone(m.Rows), func(r analyze.Row) bool {
		return r.Cost.IsZero() && r.Previous.IsZero()
	})
	if len(m.Rows) > mostLines+1 {
		var sizes []float64
		size := func(r analyze.Row) float64 { return max(r.Cost.Abs().Float(), r.Previous.Abs().Float()) }
		for _, row := range m.Rows {
			sizes = append(sizes, size(row))
		}
		slices.Sort(sizes)
		least, kept := sizes[len(sizes)-mostLines], 0
		m.Keep(func(_ int, row analyze.Row) bool {
			if size(row) > least || size(row) == least && kept < mostLines {
				kept++
				return true
			}
			return row.Key[0].Value == ""
		})
	}
	m = m.Rounded(g.Currency.Places())
	b := Breakdown{Total: Line{"Total", m.Total.Cost, m.Total.Previous}}
	if m.Rest != nil {
		m.Rows = append(m.Rows, *m.Rest)
	}
	for _, row := range m.Rows {
		b.Lines = append(b.Lines, Line{row.Label, row.Cost, row.Previous})
	}
	return b
}

func (g gatherer) services(ctx context.Context) error {
	services, err := g.by(ctx, g.question, bill.Service)
	g.Services, g.Listings.Services = g.breakdown(services), services.Rounded(g.Currency.Places())
	return err
}

func (g gatherer) coverage(basis bill.Basis, month bill.Month) (bill.Coverage, bool) {
	for _, c := range g.engine.Coverage() {
		if c.Basis == basis && c.Month == month && slices.Contains(c.Currencies(), g.Currency) {
			return c, true
		}
	}
	return bill.Coverage{}, false
}
