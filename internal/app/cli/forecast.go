package cli

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/analysis/horizon"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/report"
)

func (a *app) forecastCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forecast",
		Short: "Estimate the cost of the month, the next ones or the year, with a range",
		Long: `Estimate what a month will cost, with a range that should hold four outcomes in five.

Usage is carried forward by its weekly pattern, growth, steps and monthly jobs. Monthly payments
are expected again, and one-offs are not. A client's budget is shown when it has the same filters
as the question.

--months and --year also follow each reservation and savings plan to its end. The year is the
client's financial year, or else the calendar's.` + dimensionsHelp,
		Example: `  spend forecast
  spend forecast --where tag:team=data --budget 4000
  spend forecast --month 2022-04 --today 2022-04-10
  spend forecast --months 6
  spend forecast --client contoso --year`,
		Args: onlyFlags,
	}
	var budget *bill.Money
	flag(cmd.Flags(), &budget, "budget",
		"compare the month, or with --year the year, with this `AMOUNT` (default the client's budget)", amount)
	var span horizon.Span
	flag(cmd.Flags(), &span.Months, "months", "forecast `N` months, from --month on", atLeast(1))
	year := cmd.Flags().Bool("year", false, "forecast the financial year that holds --month")
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		if span.Months > horizon.MostMonths {
			return usage("--months is at most %d", horizon.MostMonths)
		}
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, c settings.Client) error {
			if *year {
				span.YearStart = c.YearStart()
			}
			if span != (horizon.Span{}) {
				return forecastAhead(ctx, e, asked, c, span, budget, out)
			}
			projection, err := analyze.Forecast(ctx, e, asked)
			if err != nil {
				return err
			}
			if budget == nil && budgetFor(c.Amounts, asked) != nil {
				amounts, warnings := c.AmountsIn(projection.Currency, e.Coverage())
				budget, projection.Warnings = budgetFor(amounts, asked), append(projection.Warnings, warnings...)
			}
			return out.show(report.Forecast(projection, budget))
		})
	})
	return cmd
}

// forecastAhead holds the given budget against the year if there is one, and else against each month.
func forecastAhead(ctx context.Context, e analyze.Engine, q analyze.Question, c settings.Client, span horizon.Span,
	given *bill.Money, out *output,
) error {
	o, err := horizon.Forecast(ctx, e, q, span)
	if err != nil {
		return err
	}
	amounts, warnings := c.AmountsIn(o.Currency, e.Coverage())
	o.Warnings = append(o.Warnings, warnings...)
	if o.Year == nil {
		return out.show(report.Horizon(o, cmp.Or(given, budgetFor(amounts, q))))
	}
	if given == nil && len(q.Where) == 0 {
		given = amounts.YearlyBudget.Value()
	}
	if given != nil {
		o.Year.Hold(*given)
	}
	return out.show(report.Horizon(o, nil))
}

// budgetFor returns the client's budget for exactly the lines that a question keeps, or nil.
func budgetFor(c settings.Amounts, q analyze.Question) *bill.Money {
	if len(q.Where) == 0 && c.Budget != nil {
		return c.Budget.Value()
	}
	asked := map[string]bool{}
	for _, filter := range q.Where {
		asked[strings.ToLower(filter.String())] = true
	}
	for _, budget := range c.Budgets {
		own := map[string]bool{}
		for _, filter := range budget.Where {
			own[strings.ToLower(filter.String())] = true
		}
		if maps.Equal(own, asked) {
			return budget.Amount.Value()
		}
	}
	return nil
}
