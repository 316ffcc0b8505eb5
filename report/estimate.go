package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/analyze/platform/estimate"
	"spend/internal/bill"
	"spend/internal/words"
)

// A page shows so many pipelines, and so many names in an assumption. JSON and CSV hold all.
const (
	estimateRows  = 10
	estimateNames = 4
)

// Estimate shows what a design would cost, and all that this assumes.
func Estimate(e estimate.Estimate) Result {
	data := e.Rounded(bill.DataPlaces)
	r := Result{Value: data, Records: estimateRecords(data), Warnings: e.Warnings}
	e = e.Rounded(e.Currency.Places())
	// The usual heading would call an estimate "actual cost".
	r.Page = []Block{Title(fmt.Sprintf("Estimate for %s, in %s", e.Month.Name(), e.Currency)), estimateLead(e)}
	meters, parts := estimatedMeters, estimatedPipelines
	if e.Vs != nil {
		meters, parts = comparedMeters, comparedPipelines
	}
	if table := meters(e); len(table.Rows) > 0 {
		r.Page = append(r.Page, table)
	}
	if table := parts(e); len(table.Rows) > 1 {
		r.Page = append(r.Page, table)
	}
	r.Page = append(r.Page, estimateDetails(e)...)
	var assumptions Items
	for _, a := range e.Assumptions {
		assumptions = append(assumptions, Item{Lead: a.Sentence(estimateNames)})
	}
	r.Page = append(r.Page, Title("Assumptions"), assumptions)
	if slices.ContainsFunc(e.Assumptions, func(a estimate.Assumption) bool { return len(a.About) > estimateNames }) {
		r.Page = append(r.Page, Note("--format json gives every name, and every activity's cost."))
	}
	return r
}

func estimateLead(e estimate.Estimate) Paragraph {
	lead := fmt.Sprintf("%s would cost about %s", e.Name, e.Currency.Format(e.Cost))
	end := "."
	if len(e.Unpriced) > 0 {
		end = fmt.Sprintf(". That leaves out %s that cannot be priced.", words.Count(len(e.Unpriced), "item"))
	}
	switch {
	case len(e.Lines) == 0 && len(e.PerRun) > 0 && (e.Vs == nil || len(e.Vs.Lines) == 0):
		return Paragraph("Nothing in " + e.Name +
			" has a schedule for the month, so its pipelines are priced by the run" + end)
	case e.Vs == nil:
		return Paragraph(lead + end)
	}
	by := e.Currency.Format(e.Change.Abs())
	if share := Percent(e.Change.Abs(), e.Vs.Cost); share != "" {
		by += " (" + share + ")"
	}
	than := map[int]string{-1: by + " less than", 0: "the same as", 1: by + " more than"}[e.Change.Sign()]
	return Paragraph(fmt.Sprintf("%s, which is %s %s at %s%s", lead, than, e.Vs.Name,
		e.Currency.Format(e.Vs.Cost), end))
}

func estimatedMeters(e estimate.Estimate) Table {
	t := Table{
		Columns: slices.Concat(texts("Meter"), figures("Quantity"), texts("Unit"), figures("Rate"), texts("Rate from"),
			figures("Cost")),
	}
	for _, m := range e.Meters {
		t.Add(m.Meter, Amount(m.Quantity.Decimal), m.Unit, e.Currency.Rate(m.Rate), string(m.Source),
			e.Currency.Figure(m.Cost))
	}
	t.Total = []string{"Total", "", "", "", "", e.Currency.Figure(e.Cost)}
	return t
}

func estimatedPipelines(e estimate.Estimate) Table {
	t := Table{Columns: slices.Concat(texts("Pipeline"), figures("Runs", "A run", "Cost", "Share"))}
	var rest bill.Money
	for i, p := range e.Pipelines {
		switch {
		case i >= estimateRows:
			rest = rest.Add(p.Cost)
		case p.Runs.IsZero():
			t.Add(pipelineLabel(p.Name), "", "", e.Currency.Figure(p.Cost), Percent(p.Cost, e.Cost))
		default:
			t.Add(p.Name, Amount(p.Runs.Decimal), e.Currency.Rate(p.Cost.Div(p.Runs.Decimal)),
				e.Currency.Figure(p.Cost), Percent(p.Cost, e.Cost))
		}
	}
	if more := len(e.Pipelines) - estimateRows; more > 0 {
		t.Rows = append(t.Rows, Row{
			[]string{words.Count(more, "other"), "", "", e.Currency.Figure(rest), Percent(rest, e.Cost)}, Faint,
		})
	}
	return t
}

func pipelineLabel(name string) string { return cmp.Or(name, "(the plan's charges)") }

// sides is one meter or pipeline in two designs: first the one compared with.
type sides struct {
	name, unit string
	rates      []string
	quantity   [2]decimal.Decimal
	cost       [2]bill.Money
}

func (s sides) change() bill.Money { return s.cost[1].Sub(s.cost[0]) }

func (s sides) row(c bill.Currency, cells ...string) Row {
	cells = append(cells, c.Figure(s.cost[0]), c.Figure(s.cost[1]), Signed(c.Figure(s.change())))
	return Row{cells, map[int]Tone{-1: Fall, 1: Rise}[s.change().Sign()]}
}

// sideBySide matches two designs' rows by name and unit, the largest change first.
func sideBySide(e estimate.Estimate, rows func(estimate.Priced) []estimate.Usage) (all []*sides) {
	found := map[[2]string]*sides{}
	for side, design := range []estimate.Priced{*e.Vs, e.Priced} {
		for _, u := range rows(design) {
			key := [2]string{strings.ToLower(u.Meter), u.Unit}
			if found[key] == nil {
				found[key] = &sides{name: u.Meter, unit: u.Unit}
				all = append(all, found[key])
			}
			s := found[key]
			s.quantity[side], s.cost[side] = s.quantity[side].Add(u.Quantity.Decimal), s.cost[side].Add(u.Cost)
			s.rates = slices.Compact(append(s.rates, e.Currency.Rate(u.Rate)))
		}
	}
	slices.SortStableFunc(all, func(a, b *sides) int { return b.change().Abs().Cmp(a.change().Abs()) })
	return all
}

func (s sides) quantities() string {
	return strings.Join(slices.Compact([]string{Amount(s.quantity[0]), Amount(s.quantity[1])}), " → ")
}

func comparedMeters(e estimate.Estimate) Table {
	t := Table{
		Columns: slices.Concat(texts("Meter"), figures("Quantity"), texts("Unit"),
			figures("Rate", "Before", "After", "Change")),
	}
	for _, s := range sideBySide(e, func(p estimate.Priced) []estimate.Usage { return p.Meters }) {
		t.Rows = append(t.Rows, s.row(e.Currency, s.name, s.quantities(), s.unit, strings.Join(s.rates, " → ")))
	}
	t.Total = sides{cost: [2]bill.Money{e.Vs.Cost, e.Cost}}.row(e.Currency, "Total", "", "", "").Cells
	return t
}

func comparedPipelines(e estimate.Estimate) Table {
	t := Table{Columns: slices.Concat(texts("Pipeline"), figures("Runs", "Before", "After", "Change"))}
	all := sideBySide(e, func(p estimate.Priced) (rows []estimate.Usage) {
		for _, row := range p.Pipelines {
			rows = append(rows, estimate.Usage{Meter: pipelineLabel(row.Name), Quantity: row.Runs, Cost: row.Cost})
		}
		return rows
	})
	var rest sides
	for i, s := range all {
		if i < estimateRows {
			t.Rows = append(t.Rows, s.row(e.Currency, s.name, s.quantities()))
		} else {
			rest.cost = [2]bill.Money{rest.cost[0].Add(s.cost[0]), rest.cost[1].Add(s.cost[1])}
		}
	}
	if more := len(all) - estimateRows; more > 0 {
		t.Rows = append(t.Rows, Row{rest.row(e.Currency, words.Count(more, "other"), "").Cells, Faint})
	}
	return t
}

func estimateRecords(e estimate.Estimate) [][]string {
	records := [][]string{
		{
			"month", "currency", "basis", "design", "pipeline", "activity", "meter", "quantity", "unit", "rate",
			"rate_source", "estimated_cost",
		},
	}
	for _, design := range []*estimate.Priced{&e.Priced, e.Vs} {
		if design == nil {
			continue
		}
		for _, l := range design.Lines {
			records = append(records, []string{
				e.Month.String(), string(e.Currency), string(e.Basis), design.Name, l.Pipeline, l.Activity, l.Meter,
				l.Quantity.Round(bill.DataPlaces).String(), l.Unit, datum(l.Rate), string(l.Source), datum(l.Cost),
			})
		}
	}
	return records
}
