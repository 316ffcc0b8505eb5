package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/app/portfolio"
	"spend/internal/bill"
	"spend/internal/overview"
	"spend/internal/store"
	"spend/report"
)

func (a *app) portfolioCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "portfolio",
		Short: "Show every client's month on one page, with your margin",
		Long: `For each client in spend.toml: its cost and change, largest event, budget, open savings and last
export, and for a reseller's customer its price and your margin. Totals are by currency.

It is the only page with both prices, so it is for you alone. It reads the stores and loads nothing.

Exit codes: 3 some clients could not be read, and their rows say why; 1 none could.`,
		Example: `  spend portfolio
  spend portfolio --month 2022-04 --format csv`,
		Args: onlyFlags,
	}
	var q analyze.Question
	var config string
	var limits store.Limits
	flag(cmd.Flags(), &q.Month, "month", "the month, as `YYYY-MM` (default each client's latest)", bill.ParseMonth)
	flag(cmd.Flags(), &q.Basis, "basis", "`BASIS` is actual or amortized (default each client's own)", bill.ParseBasis)
	configFlag(cmd, &config)
	out := a.outputFlags(cmd)
	limitsFlags(cmd, &limits)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		hold(limits)
		s, err := a.settings(config)
		if err != nil {
			return err
		}
		q.Today = a.today
		rows, err := portfolio.Read(ctx, s.Clients, q, limits)
		if err == nil {
			err = out.show(report.Portfolio(rows))
		}
		switch {
		case err != nil || !slices.ContainsFunc(rows, func(r overview.Row) bool { return r.Error != nil }):
			return err
		case slices.ContainsFunc(rows, func(r overview.Row) bool { return r.Error == nil }):
			return exitError{exitPartial, nil}
		}
		return exitError{exitFailed, nil}
	})
	return cmd
}
