// Package estimate prices a design for one month. It plays out each trigger's pipelines under the billing rules,
// and prices what they use at the bill's own rates where there are any.
package estimate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/factory"
)

// Estimate is what a design would cost in a month, perhaps against another.
type Estimate struct {
	Month bill.Month `json:"month"`
	analyze.Heading
	Priced
	// Vs is the design that is compared with, and Change how much more the first one costs.
	Vs          *Priced      `json:"vs,omitempty"`
	Change      *bill.Money  `json:"change,omitempty"`
	Assumptions []Assumption `json:"assumptions"`
}

// Priced is one design's cost. Meters, Pipelines and Lines each add up to that; the first two come dearest first.
type Priced struct {
	Name      string     `json:"name"`
	Cost      bill.Money `json:"cost"`
	Meters    []Usage    `json:"meters"`
	Pipelines []Pipeline `json:"pipelines"`
	Lines     []Line     `json:"lines"`
	// PerRun prices one run of every pipeline that can be read, started or not, the dearest first.
	PerRun []Run `json:"per_run"`
	// Unpriced lists what can cost money and is not in Cost.
	Unpriced []Unpriced `json:"unpriced"`
	Advice   []Advice   `json:"advice"`

	// stopped is what the stopped triggers would add. newLoops names the loops of unknown length that Vs lacks.
	stopped  bill.Money
	newLoops []string
}

// Run is the cost of one run of a pipeline on its own, with its start and the pipelines that it calls.
type Run struct {
	Pipeline string     `json:"pipeline"`
	Cost     bill.Money `json:"cost"`
}

// Unpriced is something that an estimate leaves out, with the reason.
type Unpriced = factory.Unpriced

// Usage is a quantity of a meter, or of one of a plan's charges.
type Usage struct {
	Meter    string        `json:"meter"`
	Quantity bill.Quantity `json:"quantity"`
	Unit     string        `json:"unit"`
	Rate     bill.Money    `json:"rate"`
	Source   Source        `json:"rate_source"`
	Cost     bill.Money    `json:"cost"`
}

// Pipeline is the cost of a pipeline's own activities and firings. The one with no name holds a plan's charges.
type Pipeline struct {
	Name string        `json:"pipeline"`
	Runs bill.Quantity `json:"runs"`
	Cost bill.Money    `json:"cost"`
}

// Line is what one activity uses of one meter.
type Line struct {
	Pipeline string `json:"pipeline"`
	Activity string `json:"activity"`
	Usage
}

// Price estimates a design, and a second if vs is not nil. The engine may be nil or empty.
// The question's month supplies the calendar, and need not be loaded; its filters choose the lines that give rates.
func Price(ctx context.Context, e analyze.Engine, q analyze.Question, d, vs *factory.Design) (Estimate, error) {
	designs := slices.DeleteFunc([]*factory.Design{d, vs}, func(d *factory.Design) bool { return d == nil })
	result := Estimate{Heading: analyze.Heading{Where: append([]bill.Filter{}, q.Where...), Warnings: []string{}}}
	r, err := readRates(ctx, e, q, designs)
	if err != nil {
		return result, err
	}
	result.Month, result.Currency, result.Basis = r.month, r.currency, r.basis
	past, err := readHistory(ctx, e, r.month)
	if err != nil {
		return result, err
	}
	name := factoryName(d, q)
	if vs != nil {
		factory.Pair(d, vs)
		name = cmp.Or(name, factoryName(vs, q))
	}
	var all []*pricing
	for i, d := range designs {
		p := newPricing(d, r, past.of(name))
		p.logbook.proposed = i == 0
		if err := p.price(); err != nil {
			return result, fmt.Errorf("%s: %w", d.Name, err)
		}
		for _, warning := range p.warnings {
			result.Warn("%s: %s", d.Name, warning)
		}
		all = append(all, p)
	}
	result.Priced, result.Assumptions = all[0].result, all[0].list
	if vs != nil {
		result.Vs, result.Change = &all[1].result, new(result.Cost.Sub(all[1].result.Cost))
		result.Assumptions = merge(all[0].list, all[1].list, d.Name, vs.Name)
	}
	return result, nil
}

// factoryName says whose rates and runs to prefer. A repository usually bears the name of the development factory,
// so a filter overrules it.
func factoryName(d *factory.Design, q analyze.Question) string {
	for _, filter := range q.Where {
		if filter.Dimension == bill.Resource && filter.Exact() {
			name, _, _ := strings.Cut(filter.Value, " (") // a label goes on to say where it is
			return bill.ResourceName(name)
		}
	}
	return d.Factory
}

// Rounded returns the estimate with figures that add up at so many decimals.
func (e Estimate) Rounded(places int32) Estimate {
	e.Priced = e.rounded(places)
	if e.Vs != nil {
		e.Vs = new(e.Vs.rounded(places))
		e.Change = new(e.Cost.Sub(e.Vs.Cost))
	}
	return e
}

func (p Priced) rounded(places int32) Priced {
	p.Cost = p.Cost.Round(places)
	p.Meters = apportioned(p.Meters, p.Cost, places, func(u *Usage) *bill.Money { return &u.Cost })
	p.Pipelines = apportioned(p.Pipelines, p.Cost, places, func(p *Pipeline) *bill.Money { return &p.Cost })
	p.Lines = apportioned(p.Lines, p.Cost, places, func(l *Line) *bill.Money { return &l.Cost })
	p.PerRun, p.Advice = slices.Clone(p.PerRun), slices.Clone(p.Advice)
	for i := range p.PerRun {
		p.PerRun[i].Cost = p.PerRun[i].Cost.Round(bill.DataPlaces) // a run can cost less than a cent
	}
	for i, a := range p.Advice {
		if a.Saving != nil {
			p.Advice[i].Saving = new(a.Saving.Round(places))
		}
	}
	return p
}

func apportioned[Row any](rows []Row, total bill.Money, places int32, cost func(*Row) *bill.Money) []Row {
	rows = append([]Row{}, rows...)
	parts := make([]*bill.Money, len(rows))
	for i := range rows {
		parts[i] = cost(&rows[i])
	}
	bill.Apportion(total, places, parts...)
	return rows
}
