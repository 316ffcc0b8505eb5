package review

import (
	"context"
	"errors"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/analysis/allocation"
	"spend/internal/bill"
)

// Ownership is cost by the values of a tag.
type Ownership struct {
	Tag string
	Breakdown
	Untagged bill.Money
	// Unowned lists the resources with most untagged cost.
	Unowned []Line
}

func (g gatherer) ownership(ctx context.Context) error {
	q, by := g.question, bill.Team
	q.Basis = ""
	if g.options.Tag != "" {
		by = bill.Tag(g.options.Tag)
	}
	exact, err := allocation.Allocate(ctx, g.engine, q, by)
	if errors.Is(err, analyze.ErrNoMatch) { // the report is on a shared pool, or on lines of its own basis alone
		return nil
	} else if err != nil {
		return err
	}
	ruled := by == bill.Team && len(q.Teams.Rules) > 0
	if !ruled && exact.Tag == "" {
		return nil
	}
	// Those of the comparison are the report's own, or about a basis that the report is not on.
	g.passOn(slices.DeleteFunc(slices.Clone(exact.Warnings), func(warning string) bool {
		return slices.Contains(exact.Direct.Warnings, warning)
	}))
	g.Teams = new(exact.Rounded(g.Currency.Places()))
	if !ruled {
		g.tagged(exact)
	}
	return nil
}

func (g gatherer) tagged(a allocation.Allocation) {
	const mostUnowned = 3
	o := &Ownership{Tag: a.Tag, Breakdown: g.breakdown(a.Direct)}
	g.Ownership = o
	for i, line := range o.Lines {
		if strings.EqualFold(line.Name, a.Direct.By[0].Blank()) {
			o.Lines[i].Name, o.Untagged = bill.Tag(a.Tag).Blank(), line.Cost
		}
	}
	if len(a.Rows) == 0 && !o.Untagged.IsZero() {
		g.Warn("no line of %s has the tag %q: check its spelling", g.Period, a.Tag)
	}
	for _, item := range g.Teams.Largest {
		large := item.Cost.Sign() > 0 && item.Cost.Float() >= o.Untagged.Float()/20
		if len(o.Unowned) < mostUnowned && item.Resource != "" && large {
			o.Unowned = append(o.Unowned, Line{Name: item.Name, Cost: item.Cost})
		}
	}
}
