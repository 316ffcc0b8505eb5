package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"spend/analyze"
	"spend/analyze/platform"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

// Platform is the part of the bill that is Data Factory, Synapse and their like.
type Platform struct {
	// Families has its lines under the names of the family dimension.
	Families Breakdown
	// Pipelines is nil when the bill has no meter that pipelines use.
	Pipelines *Pipelines
}

// Pipelines divides the meters that pipelines use. Rows, Others and Unattributed add up to Total.
type Pipelines struct {
	Rows                        []Pipeline
	Others, Unattributed, Total Line
	// Compared is false unless the earlier cost of every row is known.
	Compared bool
	// Reasons add up to Unattributed, largest first.
	Reasons []Untraced
	// Shifts lists the pipelines whose runs became markedly longer or shorter.
	Shifts []platform.Row
}

// Pipeline is one of the costliest, or of those that moved most.
type Pipeline struct {
	Line
	Method platform.Method
}

// Untraced is the cost that has no pipeline for one reason.
type Untraced struct {
	Reason platform.Reason `json:"reason"`
	Cost   bill.Money      `json:"cost"`
	// Resources names the factories and workspaces, most cost first.
	Resources []string `json:"resources"`
}

func (g gatherer) platform(ctx context.Context) error {
	m, err := g.by(ctx, g.question, bill.Family)
	if err != nil {
		return err
	}
	m.Rows = slices.DeleteFunc(m.Rows, func(row analyze.Row) bool {
		return !tariff.Family(row.Key.Part(bill.Family).Value).Traits().Platform
	})
	m.Total = analyze.Row{}
	for _, row := range m.Rows {
		m.Total.Cost, m.Total.Previous = m.Total.Cost.Add(row.Cost), m.Total.Previous.Add(row.Previous)
	}
	if g.round(m.Total.Cost).IsZero() {
		return nil
	}
	g.Platform = &Platform{Families: g.breakdown(m)}
	// Run history can give a pipeline more than the lines that the bill has under its name.
	if slices.ContainsFunc(g.Where, func(f bill.Filter) bool { return f.Dimension == bill.Pipeline }) {
		return nil
	}
	a, err := platform.Pipelines(ctx, g.engine, g.question, platform.Listing{})
	if err == nil && !g.round(a.Billed).IsZero() {
		g.passOn(a.Warnings)
		g.Platform.Pipelines = g.pipelines(a)
	}
	return err
}

func (g gatherer) pipelines(a platform.Attribution) *Pipelines {
	p := &Pipelines{
		Total:        Line{"Total", a.Billed, a.PreviousBilled},
		Unattributed: Line{"Unattributed", a.Unattributed, a.PreviousUnattributed},
		Compared:     g.Compared, Shifts: a.Shifts,
	}
	p.Others.Cost, p.Others.Previous = a.Billed.Sub(a.Unattributed), a.PreviousBilled.Sub(a.PreviousUnattributed)
	for _, row := range notable(a) {
		previous := *cmp.Or(row.Previous, &bill.Money{})
		p.Rows = append(p.Rows, Pipeline{Line{row.Label, row.Cost, previous}, row.Method})
		p.Compared = p.Compared && row.Previous != nil
		p.Others.Cost, p.Others.Previous = p.Others.Cost.Sub(row.Cost), p.Others.Previous.Sub(previous)
	}
	p.Others.Name = "Other pipelines"
	if len(a.Rows) > len(p.Rows) {
		p.Others.Name += " (" + words.Grouped(fmt.Sprint(len(a.Rows)-len(p.Rows))) + ")"
	}
	parts := []*Line{&p.Others, &p.Unattributed}
	for i := range p.Rows {
		parts = append(parts, &p.Rows[i].Line)
	}
	var costs, previous []*bill.Money
	for _, part := range parts {
		costs, previous = append(costs, &part.Cost), append(previous, &part.Previous)
	}
	p.Total.Cost, p.Total.Previous = g.round(p.Total.Cost), g.round(p.Total.Previous)
	bill.Apportion(p.Total.Cost, g.Currency.Places(), costs...)
	bill.Apportion(p.Total.Previous, g.Currency.Places(), previous...)
	p.Reasons = g.reasons(a.Remainder, p.Unattributed.Cost)
	return p
}

// notable keeps, by cost, the costliest pipelines and those that moved most: a rise must not hide among the others.
func notable(a platform.Attribution) []platform.Row {
	const costliest = mostLines / 2
	if len(a.Rows) <= mostLines+1 {
		return a.Rows
	}
	moved := func(r platform.Row) bill.Money {
		change := r.Change()
		if change != nil && change.Abs().Float() >= max(r.Previous.Float()/10, a.Billed.Float()/200) {
			return change.Abs()
		}
		return bill.Money{}
	}
	rows := slices.Clone(a.Rows)
	slices.SortStableFunc(rows[costliest:], func(x, y platform.Row) int { return moved(y).Cmp(moved(x)) })
	slices.SortStableFunc(rows[:mostLines], func(x, y platform.Row) int { return y.Cost.Cmp(x.Cost) })
	return rows[:mostLines]
}

func (g gatherer) reasons(remainder []platform.Remainder, total bill.Money) (all []Untraced) {
	for _, r := range remainder {
		at := slices.IndexFunc(all, func(u Untraced) bool { return u.Reason == r.Reason })
		if at < 0 {
			at, all = len(all), append(all, Untraced{Reason: r.Reason, Resources: []string{}})
		}
		all[at].Cost = all[at].Cost.Add(r.Cost)
		if r.Resource != "" {
			all[at].Resources = append(all[at].Resources, bill.ResourceName(r.Resource))
		}
	}
	slices.SortStableFunc(all, func(a, b Untraced) int { return b.Cost.Abs().Cmp(a.Cost.Abs()) })
	var costs []*bill.Money
	for i := range all {
		costs = append(costs, &all[i].Cost)
	}
	bill.Apportion(total, g.Currency.Places(), costs...)
	return slices.DeleteFunc(all, func(u Untraced) bool { return u.Cost.IsZero() })
}
