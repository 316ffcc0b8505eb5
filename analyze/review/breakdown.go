package review

import (
	"context"
	"database/sql"
	"slices"

	"spend/analyze"
	"spend/internal/bill"
	"spend/queries"
)

// mostLines bounds a table, before its row for everything else.
const mostLines = 8

// Breakdown is a total and the lines that add up to it, largest first.
type Breakdown struct {
	Lines []Line
	Total Line
}

// Ownership is cost by the values of a tag.
type Ownership struct {
	Tag string
	Breakdown
	Untagged bill.Money
	// Unowned lists the resources with most untagged cost.
	Unowned []Line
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
	g.Services = g.breakdown(services)
	return err
}

func (g gatherer) ownership(ctx context.Context) error {
	const mostUnowned = 3
	key, err := g.ownerTag(ctx)
	if key == "" || err != nil {
		return err
	}
	tag := bill.Tag(key)
	owners, err := g.by(ctx, g.question, tag)
	if err != nil {
		return err
	}
	o := &Ownership{Tag: key, Breakdown: g.breakdown(owners)}
	g.Ownership = o
	at := slices.IndexFunc(owners.Rows, func(row analyze.Row) bool {
		return row.Key.Part(tag).Value == "" && !row.Cost.IsZero()
	})
	if at < 0 {
		return nil
	}
	if len(owners.Rows) == 1 {
		g.Warn("no line of %s has the tag %q: check its spelling", g.Period, key)
	}
	o.Untagged = o.Lines[slices.IndexFunc(o.Lines, func(l Line) bool { return l.Name == owners.Rows[at].Label })].Cost
	resources, err := g.by(ctx, g.narrowed(bill.Filter{Dimension: tag}), bill.Resource)
	for _, row := range resources.Rows {
		id := row.Key.Part(bill.Resource).Value
		if bill.IsCommitmentOrder(id) {
			row.Label = "a reservation or savings plan"
		}
		cost := g.round(row.Cost)
		if len(o.Unowned) < mostUnowned && id != "" && cost.Sign() > 0 && cost.Float() >= o.Untagged.Float()/20 {
			o.Unowned = append(o.Unowned, Line{Name: row.Label, Cost: cost})
		}
	}
	return err
}

func (g gatherer) ownerTag(ctx context.Context) (string, error) {
	if g.options.Tag != "" {
		return g.options.Tag, nil
	}
	usual := []string{
		"team", "cost-center", "costcenter", "costcentre", "cost center", "department", "owner", "project",
	}
	data := struct {
		queries.Scope
		Tags []bill.Dimension
	}{Scope: g.whole.Scope}
	used := make([]bool, len(usual))
	var columns []any
	for i, key := range usual {
		data.Tags, columns = append(data.Tags, bill.Tag(key)), append(columns, &used[i])
	}
	_, err := queries.Collect(ctx, g.engine, "review_tags.sql", data, func(rows *sql.Rows, _ *struct{}) error {
		return rows.Scan(columns...)
	})
	if first := slices.Index(used, true); first >= 0 {
		return usual[first], err
	}
	return "", err
}

func (g gatherer) coverage(basis bill.Basis, month bill.Month) (bill.Coverage, bool) {
	for _, c := range g.engine.Coverage() {
		if c.Basis == basis && c.Month == month && slices.Contains(c.Currencies(), g.Currency) {
			return c, true
		}
	}
	return bill.Coverage{}, false
}
