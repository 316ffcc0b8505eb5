package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"spend/analyze"
	"spend/ingest"
	"spend/internal/app/settings"
	"spend/internal/demo"
	"spend/internal/store"
	"spend/report"
)

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Load a made-up bill and show what drove it",
		Long: `Write eight months of made-up exports, with run history and a factory's Git folder, into DIR
(default spend-demo). Load them into DIR/.spend, and show what drove April 2022.`,
		Example: "  spend demo\n  cd spend-demo && spend advise --month 2022-04",
		Args:    arguments(0, 1, "one folder"),
	}
	out := a.outputFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, args []string) error {
		dir := append(args, "spend-demo")[0]
		if err := demo.Write(ctx, dir); err != nil {
			return err
		}
		p := &place{app: a, cmd: cmd, dir: filepath.Join(dir, ".spend")}
		err := p.write(ctx, func(w *store.Writer, _ settings.Client) error {
			receipt, err := ingest.Run(ctx, w, demo.Sources(dir), ingest.Options{Today: demo.LastRunDay})
			if err != nil {
				return err
			}
			return a.refusals(receipt)
		})
		if err != nil {
			return err
		}
		return p.read(ctx, func(s *store.Store, _ settings.Client) error {
			movers, err := top(ctx, s, analyze.Question{Month: demo.GoLiveDay.Month()}, analyze.Ranking{Limit: topRows})
			if err == nil {
				result := report.Top(movers, false)
				result.Next = "" // nextSteps says more
				err = out.show(result)
			}
			if err == nil && !a.logJSON {
				fmt.Fprintf(a.Stderr, nextSteps, quoted(dir), demo.SwapDay, demo.FactoryAfter, demo.FactoryBefore)
			}
			return err
		})
	})
	return cmd
}

const nextSteps = `
That bill is made up. Try next:

  cd %s
  spend top --month 2022-04 --by resource --where family=cloud-data-movement
  spend top --month 2022-05
  spend anomalies --month 2022-05
  spend forecast --months 3
  spend pipelines --month 2022-04
  spend advise --month 2022-04
  spend commitments --month 2022-04
  spend allocate --month 2022-04
  spend top --around %s --where resource=adf-retail
  spend estimate %s --vs %s --month 2022-04
  spend report --month 2022-04 --out report
`

func quoted(path string) string {
	if strings.ContainsAny(path, " &()") {
		return `"` + path + `"`
	}
	return path
}
