package cli

import (
	"context"

	"github.com/spf13/cobra"

	"spend/internal/app/nightly"
	"spend/internal/app/settings"
	"spend/internal/digest"
	"spend/internal/lake"
	"spend/report"
)

func (a *app) nightlyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "nightly",
		Short: "Load every client, rewrite their reports, and print one digest",
		Long: `For each client in spend.toml: load what is new, rewrite the reports of the latest two months
and of any restated month, and publish if the settings say so. Then print one digest of failures,
stale exports, gaps, restatements, new anomalies and budgets heading over.

An anomaly or restatement is reported once. One client's failure stops no other.

Exit codes: 0 a quiet night; 4 something to look at; 3 some of the work failed; 1 all of it did.`,
		Example: `  spend nightly
  spend nightly --client contoso
  spend nightly --config /srv/spend/spend.toml --format markdown`,
		Args: onlyFlags,
	}
	night := nightly.Night{Getenv: a.Getenv, Waiting: a.waiting}
	night.Publish = func(ctx context.Context, c settings.Client) error {
		_, err := a.publish(ctx, c, lake.Job{Limits: night.Limits})
		return err
	}
	var config, only string
	configFlag(cmd, &config)
	flag(cmd.Flags(), &only, "client", "visit only the client with this `ID`", notEmpty)
	flag(cmd.Flags(), &night.Timeout, "timeout",
		"stop a client's loading, reports or publishing after this `DURATION` (default 1h)", duration)
	out := a.outputFlags(cmd)
	limitsFlags(cmd, &night.Limits)
	cmd.RunE = a.run(func(ctx context.Context, _ []string) error {
		hold(night.Limits)
		s, err := a.settings(config)
		if err == nil && only != "" {
			s.Clients[0], err = s.Client(only)
			s.Clients = s.Clients[:1]
		}
		if err != nil {
			return err
		}
		night.Today = a.today
		d, err := night.Run(ctx, s.Clients, func(d digest.Digest) error { return out.show(report.Digest(d)) })
		switch {
		case err != nil && d.Status != digest.Partial:
			return err
		case d.Status == digest.Quiet:
			return nil
		}
		return exitError{
			map[digest.Status]int{
				digest.Look: exitLook, digest.Partial: exitPartial, digest.Failed: exitFailed,
			}[d.Status], err,
		}
	})
	return cmd
}
