package cli

import (
	"context"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/analysis/savings"
	"spend/internal/app/settings"
	"spend/report"
)

func (a *app) savingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "savings",
		Short: "Measure what each recorded change has saved, and whether it holds",
		Long: `Measure what each change in a client's settings has saved, up to the end of a month.

Each day is held against the same weekday in the four weeks before the change. Let the filters keep
whatever replaced the old cost too, so that the saving is net of it:

  [[clients.contoso.savings]]
  name = "Test servers off at night"
  date = 2026-06-10
  where = ["resource_group=rg-test"]
  expected = 400    # a month; optional` + dimensionsHelp,
		Example: `  spend savings --client contoso
  spend savings --client contoso --month 2026-08 --format json`,
		Args: onlyFlags,
	}
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, _ settings.Client) error {
			record, err := savings.Follow(ctx, e, asked)
			if err != nil {
				return err
			}
			return out.show(report.Savings(record))
		})
	})
	return cmd
}
