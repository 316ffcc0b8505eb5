package cli

import (
	"context"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/app/settings"
	"spend/report"
)

func (a *app) anomaliesCommand() *cobra.Command {
	const rows = 20
	cmd := &cobra.Command{
		Use:   "anomalies",
		Short: "List the events that raised cost: spikes, steps, creep and new spend",
		Long: `List the events of a month that raised cost, one line for each however many resources it touched.

These are the rises that top tells, and smaller ones that stand out. Weekdays, holidays and monthly
jobs are allowed for, and a move at the same price is no rise. A lasting step is reported once, and
a creep in every month that it goes on.` + dimensionsHelp,
		Example: `  spend anomalies --month 2022-04
  spend anomalies --floor 50 --where resource_group=rg-data
  spend anomalies --limit 0 --format csv`,
		Args: onlyFlags,
	}
	var watch analyze.Watch
	limitFlag(cmd, &watch.Limit, rows)
	flag(cmd.Flags(), &watch.Floor, "floor",
		"leave out rises under `AMOUNT` a day (default the client's, else about $5)", amount)
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, c settings.Client) error {
			if watch.Floor == nil && c.Floor != nil {
				amounts, warnings := c.AmountsIn(asked.Currency, e.Coverage())
				watch.Floor = amounts.Floor.Value()
				a.warn(warnings)
			}
			found, err := analyze.Anomalies(ctx, e, asked, watch)
			if err != nil {
				return err
			}
			return out.show(report.Anomalies(found))
		})
	})
	return cmd
}
