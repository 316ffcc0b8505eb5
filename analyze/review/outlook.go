package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/analysis/horizon"
	"spend/internal/bill"
)

// Outlook is what stood out in the month's days, and where the cost is heading.
type Outlook struct {
	// Anomalies is nil when no day could be judged.
	Anomalies *analyze.Findings
	// Forecast is for the month itself while it is open, and then for the usage of the next.
	Forecast *analyze.Projection
	// Next is all of the next month's cost, with the payments that fall due. It is nil while the month is open.
	Next *horizon.Month
	// Year is set if there is a budget for it.
	Year    *horizon.Year
	Budgets []Position
}

// Budget is a monthly limit for the lines that its filters keep.
type Budget struct {
	Name   string
	Amount bill.Money
	Where  []bill.Filter
}

// Position is how a budget stands.
type Position struct {
	Name string `json:"name"`
	// Whole is set when the budget is for all that the report covers.
	Whole  bool       `json:"whole"`
	Amount bill.Money `json:"amount"`
	Spent  bill.Money `json:"spent"`
	// Forecast is nil once the month is whole. Verdict is then about what was spent.
	Forecast *bill.Money     `json:"forecast"`
	Verdict  analyze.Verdict `json:"verdict"`
}

func (g gatherer) anomalies(ctx context.Context) error {
	const most = 5
	if g.Monthly || g.idle() {
		return nil
	}
	found, err := analyze.Anomalies(ctx, g.engine, g.question, analyze.Watch{Floor: g.options.Floor, Limit: most})
	for i := range found.Anomalies {
		a := &found.Anomalies[i]
		a.Cost, a.Expected, a.Excess = g.round(a.Cost), g.round(a.Expected), g.round(a.Excess)
	}
	if found.Judged {
		g.Anomalies = &found
	}
	return err
}

func (g gatherer) forecast(ctx context.Context) error {
	const fewestDays = 14 // of usage, to say anything of a month that has not begun
	used := slices.DeleteFunc(slices.Clone(g.Days), func(p Point) bool { return p.Cost.Cmp(p.OneOffs) <= 0 })
	if g.idle() || !g.Partial() && (len(used) < fewestDays || g.Short()) {
		return nil
	}
	span, places := horizon.Span{Months: 2, Blind: true}, g.Currency.Places()
	if g.Partial() {
		p, err := analyze.Forecast(ctx, g.engine, g.question)
		if p.Estimated {
			g.Forecast = new(p.Rounded(places))
		}
		if err != nil || !p.Estimated || g.Monthly || g.options.YearlyBudget == nil {
			return err
		}
	}
	if g.options.YearlyBudget != nil {
		span.YearStart = max(1, g.options.YearStart)
	}
	o, err := horizon.Forecast(ctx, g.engine, g.question, span)
	if err != nil {
		return err
	}
	if o = o.Rounded(places); !g.Partial() && o.NextUsage.Estimated {
		g.Forecast, g.Next = new(o.NextUsage.Rounded(places)), &o.Months[1]
	}
	if g.Year = o.Year; g.Year != nil {
		g.Year.Hold(g.round(*g.options.YearlyBudget))
	}
	return nil
}

func (g gatherer) budgets(ctx context.Context) error {
	for _, b := range g.options.Budgets {
		var filters []string
		for _, f := range b.Where {
			filters = append(filters, f.String())
		}
		name := cmp.Or(b.Name, strings.Join(filters, ", "), "Everything")
		p, err := analyze.Forecast(ctx, g.engine, g.narrowed(b.Where...))
		if err != nil && ctx.Err() == nil {
			// Most often its filters keep no line this month, which must not cost the client its report.
			g.Warn("the budget for %s is left out: %v", name, err)
			continue
		} else if err != nil {
			return err
		}
		p = p.Rounded(g.Currency.Places())
		at := Position{
			Name: name, Whole: len(b.Where) == 0, Amount: g.round(b.Amount), Spent: p.Spent,
		}
		at.Verdict = p.Against(at.Amount).Verdict
		if g.Partial() {
			at.Forecast = &p.Forecast
		}
		g.Budgets = append(g.Budgets, at)
	}
	return nil
}
