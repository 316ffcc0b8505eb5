package cli

import (
	"context"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/analysis/commitments"
	"spend/internal/app/settings"
	"spend/report"
)

func (a *app) commitmentsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "commitments",
		Short: "Show what reservations and savings plans cost and save, and when they end",
		Long: `Show each reservation and savings plan: its cost, use, saving and last day.

It reads amortized cost wherever that is loaded, because actual cost cannot show what went unused.
The saving is against the client's own on-demand price, and unknown where the bill has none.` + dimensionsHelp,
		Example: `  spend commitments --month 2022-04
  spend commitments --client contoso --format json`,
		Args: onlyFlags,
	}
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, _ settings.Client) error {
			held, err := commitments.Read(ctx, e, asked)
			if err != nil {
				return err
			}
			return out.show(report.Commitments(held))
		})
	})
	return cmd
}
