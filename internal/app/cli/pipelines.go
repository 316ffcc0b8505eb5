package cli

import (
	"context"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/analyze/platform"
	"spend/internal/app/settings"
	"spend/report"
)

func (a *app) pipelinesCommand() *cobra.Command {
	const rows = 20
	cmd := &cobra.Command{
		Use:   "pipelines",
		Short: "Divide Data Factory and Synapse cost among pipelines",
		Long: `Divide the Data Factory and Synapse pipeline meters among pipelines or activities.

Cost comes from the bill's own pipeline lines where it has them; else from what Azure metered
for each run, at that day's rate on the bill; else from a share by duration, called an estimate.
No more is attributed than was billed. Load run history with spend ingest.
With run history and no bill, the runs are estimated at list prices.` + dimensionsHelp,
		Example: `  spend pipelines --month 2022-04
  spend pipelines --by activity --where pipeline=load_orders
  spend pipelines --by caller
  spend pipelines --around 2022-05-16 --sort change
  spend pipelines --where family=spark-vcore --format csv`,
		Args: onlyFlags,
	}
	var listing platform.Listing
	var by platform.Listing
	flag(cmd.Flags(), &by, "by", "a row for each `pipeline|activity|caller|trigger|table` (default pipeline)",
		choice(map[string]platform.Listing{
			"pipeline": {}, "activity": {ByActivity: true}, "caller": {Group: platform.ByCaller},
			"trigger": {Group: platform.ByTrigger}, "table": {Group: platform.ByTable},
		}))
	complete(cmd, "by", "pipeline", "activity", "caller", "trigger", "table")
	flag(cmd.Flags(), &listing.ByChange, "sort", "rank by `cost|change` (default cost)",
		choice(map[string]bool{"cost": false, "change": true}))
	complete(cmd, "sort", "cost", "change")
	flag(cmd.Flags(), &listing.Limit, "limit", "show `N` rows; 0 shows all (default 20, and all in CSV and JSON)",
		atLeast(0))
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	q.againstFlags(&listing.Against)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		if err := q.checkAgainst(listing.Against); err != nil {
			return err
		}
		listing.ByActivity, listing.Group = by.ByActivity, by.Group
		if !cmd.Flags().Changed("limit") && out.format != report.CSV && out.format != report.JSON {
			listing.Limit = rows
		}
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, _ settings.Client) error {
			attribution, err := platform.Pipelines(ctx, e, asked, listing)
			if err != nil {
				return err
			}
			return out.show(report.Pipelines(attribution))
		})
	})
	return cmd
}
