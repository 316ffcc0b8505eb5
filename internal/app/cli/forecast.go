package cli

import (
	"context"
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/report"
)

func (a *app) forecastCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forecast",
		Short: "Estimate the month's cost, with a range",
		Long: `Estimate what a month will cost, with a range that should hold four outcomes in five.

Usage is carried forward by its weekly pattern, growth, steps and monthly jobs. Purchases count
once. A client's budget is shown when it has the same filters as the question.` + dimensionsHelp,
		Example: `  spend forecast
  spend forecast --where tag:team=data --budget 4000
  spend forecast --month 2022-04 --today 2022-04-10`,
		Args: onlyFlags,
	}
	var budget *bill.Money
	flag(cmd.Flags(), &budget, "budget", "compare with this `AMOUNT` (default the client's budget)", amount)
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, c settings.Client) error {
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
