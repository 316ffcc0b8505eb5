package cli

import (
	"context"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/analysis/allocation"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/report"
)

func (a *app) allocateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "allocate",
		Short: "Give the month's cost to teams, with their part of what they share",
		Long: `Give each line to the first of the client's teams whose rule it matches, and split its shared
costs among them. The rows add up to the bill. What no rule takes is shown with its largest
items, so that you know which rule to write next. With no rules, teams follow a tag.

In other commands, team is a dimension whose values are the teams and the shared costs.` + dimensionsHelp,
		Example: `  spend allocate --client contoso
  spend allocate --client contoso --month 2022-04 --format csv
  spend allocate --client contoso --where team=Shop`,
		Args: onlyFlags,
	}
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	cmd.Flag("basis").Usage = "`BASIS` is actual or amortized (default amortized, where that is loaded)"
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, _ settings.Client) error {
			asked.Basis = q.asked.Basis // the client's default is for other questions
			shares, err := allocation.Allocate(ctx, e, asked, bill.Team)
			if err != nil {
				return err
			}
			return out.show(report.Allocation(shares))
		})
	})
	return cmd
}
