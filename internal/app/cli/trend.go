package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/app/settings"
	"spend/report"
)

func (a *app) trendCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trend",
		Short: "Show cost by month or by day",
		Long: "Show cost over time, ending with --month: months or days across, and any dimension down." +
			dimensionsHelp,
		Example: `  spend trend --by family
  spend trend --months 13 --by tag:team --format csv
  spend trend --daily --from 2022-03-28 --to 2022-04-10 --where resource=adf-retail`,
		Args: onlyFlags,
	}
	var spread analyze.Spread
	byFlag(cmd, &spread.By)
	cmd.Flags().BoolVar(&spread.Daily, "daily", false, "put days across in place of months")
	flag(cmd.Flags(), &spread.Months, "months", "cover `N` months (default 6, or 1 with --daily)", atLeast(1))
	rangeFlags(cmd, &spread.From, &spread.To)
	limitFlag(cmd, &spread.Limit, topRows)
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		if err := cmp.Or(exclusive(cmd, "month", "from"), exclusive(cmd, "months", "from"),
			checkRange(cmd, spread.From, spread.To)); err != nil {
			return err
		}
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, _ settings.Client) error {
			timeline, err := analyze.Trend(ctx, e, asked, spread)
			if err != nil {
				return err
			}
			return out.show(report.Trend(timeline))
		})
	})
	return cmd
}
