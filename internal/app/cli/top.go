package cli

import (
	"context"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/analyze/platform"
	"spend/internal/app/settings"
	"spend/report"
)

func (a *app) topCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "top",
		Short: "Say what happened in a month, and rank what moved",
		Long: `Say what happened since the month before, rank what moved, and split each change into its causes.

An event is something that changed the month, or each month to come, by 0.5% of the bill: a resize,
a move, new or stopped resources, a spike, a slow leak, a new price, a reservation that ended.

A row is flagged as a driver when its change, less the effect of a longer or shorter month,
is at least 5% of its earlier cost and 0.5% of the total. An open month is compared with the
same days of the other. A range is compared with the one of equal length before it.` + dimensionsHelp,
		Example: `  spend top --month 2022-04
  spend top --month 2022-04 --by resource --where family=cloud-data-movement
  spend top --by tag:team --vs 2022-01 --format markdown
  spend top --around 2022-05-16 --where resource=adf-retail`,
		Args: onlyFlags,
	}
	ranking := analyze.Ranking{Bounds: new(analyze.DefaultBounds())}
	byFlag(cmd, &ranking.By)
	flag(cmd.Flags(), &ranking.ByCost, "sort", "rank by this `FIGURE`: change or cost (default change)",
		choice(map[string]bool{"change": false, "cost": true}))
	complete(cmd, "sort", "change", "cost")
	limitFlag(cmd, &ranking.Limit, topRows)
	explain := cmd.Flags().Bool("explain", false, "add every row's effects, and each driver's quantities and rates")
	flag(cmd.Flags(), &ranking.Bounds.OfPrevious, "min-change",
		"flag from this `PERCENT` of a row's earlier cost (default 5)", percentage)
	flag(cmd.Flags(), &ranking.Bounds.OfTotal, "min-share", "flag from this `PERCENT` of the total (default 0.5)",
		percentage)
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	q.againstFlags(&ranking.Against)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		if err := q.checkAgainst(ranking.Against); err != nil {
			return err
		}
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, c settings.Client) error {
			movers, err := top(ctx, e, asked, ranking)
			if err != nil {
				return err
			}
			result := report.Top(movers, *explain)
			result.Page = append(result.Page, historyHints(movers, cmd, c)...)
			return out.show(result)
		})
	})
	return cmd
}

const topRows = 10

func top(ctx context.Context, e analyze.Engine, q analyze.Question, ranking analyze.Ranking) (analyze.Movers, error) {
	movers, err := analyze.Top(ctx, e, q, ranking)
	if err != nil {
		return movers, err
	}
	return movers, platform.NamePipelines(ctx, e, movers)
}
