package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"spend/analyze"
	"spend/ingest"
	"spend/internal/app/settings"
	"spend/internal/store"
	"spend/report"
)

func (a *app) pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune --keep N",
		Short: "Thin old months to monthly totals",
		Long: `Thin all but the newest N months to one line for each resource and meter, after saying which.

top and trend give the same totals for them afterwards, but their days are gone, and later runs
for them are thinned as they arrive. On a terminal it asks first. To get a month's days back,
forget the month and ingest its exports with --again.`,
		Example: `  spend prune --keep 13 --dry-run
  spend prune --keep 13 --yes`,
		Args: onlyFlags,
	}
	var keep int
	flag(cmd.Flags(), &keep, "keep", "keep the days of the newest `N` months", atLeast(1))
	dryRun := cmd.Flags().Bool("dry-run", false, "say what would go, and change nothing")
	yes := cmd.Flags().Bool("yes", false, "do not ask")
	out, p := a.outputFlags(cmd), a.placeFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		if keep == 0 {
			return usage("spend prune needs --keep: 13 lets every month be compared with the year before")
		}
		if err := exclusive(cmd, "dry-run", "yes"); err != nil {
			return err
		}
		return p.change(ctx, func(w *store.Writer, _ settings.Client) error {
			plan := analyze.Prunable(w.Coverage(), keep, a.today)
			if err := out.show(report.Pruning(plan, *dryRun)); err != nil || *dryRun || len(plan.Thin) == 0 {
				return err
			}
			if !*yes && !a.agrees(ctx, "Thin them?") {
				return errors.New("nothing was thinned")
			}
			if err := ingest.Prune(ctx, w, plan.Thin); err != nil {
				return err
			}
			a.log.Info().
				Msg("Thinned. The old files stay an hour for readers; the first ingest after that frees their space.")
			return nil
		})
	})
	return cmd
}

// agrees asks whoever is at the terminal. A script has said what it wants.
func (a *app) agrees(ctx context.Context, question string) bool {
	if in, ok := a.Stdin.(*os.File); !ok || !term.IsTerminal(int(in.Fd())) {
		return true
	}
	fmt.Fprintf(a.Stderr, "\n%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(a.Stdin).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
