package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/app/pull"
	"spend/internal/app/settings"
	"spend/internal/azure"
	"spend/internal/bill"
	"spend/internal/store"
	"spend/internal/tariff"
	"spend/report"
)

func (a *app) pullCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull [SCOPE...]",
		Short: "Load cost and run history from Azure's APIs, with no export",
		Long: `Fetch cost lines from Azure after az login, and load them. A month that is pulled twice, or also
exported, counts once, and a month that has settled is not asked for again.

A SCOPE is /subscriptions/ID, a billing scope, or the resource ID of a factory or Synapse
workspace, which gives its run history. With none, it is every enabled subscription in sight,
or with --client the scopes in the client's sources. The exit code is 3 when only some failed.`,
		Example: `  spend pull
  spend pull /subscriptions/ID --months 12
  spend pull /providers/Microsoft.Billing/billingAccounts/ID --month 2022-04`,
	}
	var job pull.Job
	var endpoint string
	flag(cmd.Flags(), &job.Month, "month", "pull only this `YYYY-MM`", bill.ParseMonth)
	flag(cmd.Flags(), &job.Months, "months", "pull `N` months, up to this one (default 3)", atLeast(1))
	flag(cmd.Flags(), &job.Basis, "basis", "pull only this `BASIS`: actual or amortized", bill.ParseBasis)
	flag(cmd.Flags(), &endpoint, "arm-endpoint", "the `URL` of Resource Manager in a sovereign cloud",
		azure.ParseEndpoint)
	cmd.Flags().BoolVar(&job.Again, "again", false, "also ask for settled months, and for all run history")
	out, p := a.outputFlags(cmd), a.placeFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, args []string) error {
		for _, arg := range args {
			scope, err := azure.ParseScope(arg)
			if err != nil {
				return usage("%w", err)
			}
			job.Scopes = append(job.Scopes, scope)
		}
		job.Today = a.today
		if err := cmp.Or(exclusive(cmd, "month", "months"), checkPullable(job.Month, a.today)); err != nil {
			return err
		}
		return p.write(ctx, func(w *store.Writer, c settings.Client) (err error) {
			if len(args) == 0 && c.ID != "" {
				// One identity may see several clients' subscriptions.
				if job.Scopes = c.Scopes(); len(job.Scopes) == 0 {
					return usage("client %s has no scope in its sources: add one, or name it here", c.ID)
				}
			}
			c.ARMEndpoint = cmp.Or(endpoint, c.ARMEndpoint)
			if job.Access, err = c.Azure(a.Getenv); err != nil {
				return err
			}
			var done func()
			job.Watch, done = a.progress()
			receipt, err := pull.Run(ctx, w, job)
			done()
			if err != nil {
				return err
			}
			result := report.Receipt(receipt)
			if len(receipt.Loaded) > 0 && (job.Scopes == nil ||
				slices.ContainsFunc(job.Scopes, azure.Scope.IsSubscription)) {
				result.Page = append(result.Page, report.Note("A subscription's cost may lack unused commitments "+
					"and some purchases. To have them, pull the billing account or profile."))
			}
			return cmp.Or(out.show(result), a.refusals(receipt))
		})
	})
	return cmd
}

func checkPullable(month bill.Month, today bill.Day) error {
	switch earliest := azure.EarliestDay(today); {
	case month > today.Month():
		return usage("--month: %s has not begun", month.Name())
	case month != 0 && month.Last() < earliest:
		return usage("--month: Azure's APIs give nothing before %s: load %s from an export", earliest, month.Name())
	}
	return nil
}

// historyHints gives the command for each factory or workspace that drove a change, and whose pipelines are unknown.
func historyHints(m analyze.Movers, cmd *cobra.Command, c settings.Client) (hints []report.Block) {
	const most = 3
	command := "spend pull"
	if c.ID != "" {
		command += " --client " + c.Loader().ID
	} else if cmd.Flags().Changed("store") {
		command += " --store " + shellWord(c.Store)
	}
	var named []azure.Scope
	for _, row := range m.Rows {
		d := row.Driver
		if d == nil || d.Itemized || len(d.Pipelines) > 0 || !attribution.CausedByRuns(tariff.Family(d.Family)) {
			continue
		}
		for _, r := range d.Resources {
			scope := azure.Scope(r.Resource)
			if scope.HasRuns() && !slices.Contains(named, scope) && len(named) < most {
				named = append(named, scope)
				hints = append(hints,
					report.Note(fmt.Sprintf("To name the pipelines of %s, fetch its last %d days of runs:", r.Name,
						azure.HistoryDays)),
					report.Command(command+" "+shellWord(r.Resource)))
			}
		}
	}
	return hints
}

func shellWord(word string) string {
	if strings.ContainsAny(word, " ()&;") {
		return `"` + word + `"`
	}
	return word
}
