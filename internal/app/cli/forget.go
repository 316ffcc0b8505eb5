package cli

import (
	"context"

	"github.com/spf13/cobra"

	"spend/ingest"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/store"
	"spend/report"
)

func (a *app) forgetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget (--run ID | --source SOURCE | --month YYYY-MM)",
		Short: "Take out a run, a source or a month that was loaded by mistake",
		Long: `Take runs out of the store. What they had replaced counts again.

Later ingests leave them out until they are exported anew, or until spend ingest --again.
--source also stops ingest from trying a run that it refuses. The files are never touched.`,
		Example: `  spend forget --run 3f9a1c --dry-run
  spend forget --source ./exports/other-client
  spend forget --month 2022-04`,
		Args: arguments(0, 0, "--run, --source or --month"),
	}
	var target ingest.Target
	flag(cmd.Flags(), &target.Run, "run",
		"the run with this `ID`, or the start of one, from spend status --runs", notEmpty)
	flag(cmd.Flags(), &target.Source, "source",
		"all that came from this `SOURCE`: a file, folder or container", notEmpty)
	flag(cmd.Flags(), &target.Month, "month", "all cost in this `YYYY-MM`", bill.ParseMonth)
	cmd.Flags().BoolVar(&target.DryRun, "dry-run", false, "say what would go, and change nothing")
	out, p := a.outputFlags(cmd), a.placeFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		if err := exclusive(cmd, "run", "source", "month"); err != nil {
			return err
		}
		if target == (ingest.Target{DryRun: target.DryRun}) {
			return usage("spend forget needs --run, --source or --month: spend status --runs lists what is loaded")
		}
		return p.change(ctx, func(w *store.Writer, c settings.Client) error {
			access, err := c.Access(a.Getenv)
			if err != nil && target.Source != "" {
				return err
			}
			removal, err := ingest.Forget(ctx, w, target, access)
			if err != nil {
				return err
			}
			return out.show(report.Forgot(removal, target.DryRun))
		})
	})
	return cmd
}

// change is write for a store that must already hold something, so that a mistyped --store makes no folder.
func (p *place) change(ctx context.Context, action func(*store.Writer, settings.Client) error) error {
	err := p.read(ctx, func(s *store.Store, c settings.Client) error {
		if len(s.Months())+len(s.History()) == 0 {
			return p.app.errEmpty(c)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return p.write(ctx, action)
}
