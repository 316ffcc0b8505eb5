package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/internal/analysis/advice"
	"spend/internal/app/settings"
	"spend/report"
)

func (a *app) adviseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "advise",
		Short: "Rank ways to save: reservations, waste and the data platform",
		Long: `Rank ways to save on machines, disks, storage, logs, licences, gateways and the data platform.

Each action has its evidence, a monthly saving at the bill's own rates, its assumption and its
risk. Where the data cannot price an action, it has no figure. Most rules about pipelines need
run history: ingest it like an export. To dismiss advice, give a reason in the client's settings.` + dimensionsHelp,
		Example: `  spend advise --month 2022-04
  spend advise --where resource=adf-retail --explain
  spend advise --rule table-swap --format json`,
		Args: onlyFlags,
	}
	var rules []string
	cmd.Flags().Func("rule", "apply only the rules `NAME,...`", func(text string) error {
		for name := range strings.SplitSeq(text, ",") {
			rule, err := advice.ParseRule(name)
			if err != nil {
				return err
			}
			rules = append(rules, rule)
		}
		return nil
	})
	complete(cmd, "rule", advice.Rules()...)
	explain := cmd.Flags().Bool("explain", false, "explain every action, and list the cases behind it")
	var limit int
	flag(cmd.Flags(), &limit, "limit", "show the first `N` actions; the total still counts all", atLeast(0))
	out, q := a.outputFlags(cmd), a.questionFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		return q.ask(ctx, func(e analyze.Engine, asked analyze.Question, _ settings.Client) error {
			found, err := advice.Advise(ctx, e, asked, rules...)
			if err != nil {
				return err
			}
			found.Limit(limit)
			return out.show(report.Advice(found, *explain))
		})
	})
	return cmd
}
