package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/store"
	"spend/report"
)

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show what is loaded, and how far it can be relied on",
		Long: `List each month's days, gaps and total, the exports behind it, overlaps with their winner,
and what Azure changed after the month had closed.

A month is open while usage is still arriving, provisional until it has been exported on or
after the 5th of the next, and then settled.`,
		Example: `  spend status
  spend status --month 2022-04 --runs
  spend status --format json`,
		Args: onlyFlags,
	}
	var month bill.Month
	flag(cmd.Flags(), &month, "month", "show only this `YYYY-MM`", bill.ParseMonth)
	runs := cmd.Flags().Bool("runs", false, "list every run, with its ID and location")
	out, p := a.outputFlags(cmd), a.placeFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		return p.read(ctx, func(s *store.Store, c settings.Client) error {
			inventory, err := analyze.Status(ctx, s, month, a.today)
			if errors.Is(err, analyze.ErrEmpty) {
				return a.errEmpty(c)
			} else if err != nil {
				return err
			}
			return out.show(report.Status(inventory, *runs))
		})
	})
	return cmd
}
