package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"spend/internal/app/nightly"
	"spend/internal/app/notify"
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
With [notify] in the settings, findings also go to Teams, Slack or mail.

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
	test := cmd.Flags().Bool("test-message", false, "only send a test message to each channel in [notify]")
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
		night.Today, night.Channels = a.today, notify.Channels(s.Notify, a.Getenv)
		if *test {
			return a.sendTest(ctx, night.Channels)
		}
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

func (a *app) sendTest(ctx context.Context, channels []notify.Channel) error {
	if len(channels) == 0 {
		return errors.New(
			`the settings name no channel: add a [notify] table, with teams = "TEAMS_WEBHOOK" for example`)
	}
	var failures []error
	for _, channel := range channels {
		if _, err := channel.Send(ctx, notify.Message{
			Title: "A test message from spend", Foot: "Findings will arrive here on nights with something to look at.",
		}); err != nil {
			failures = append(failures, err)
		} else {
			a.log.Info().Msgf("%s accepted the test message: check that it shows", channel.Name)
		}
	}
	if 0 < len(failures) && len(failures) < len(channels) {
		return exitError{exitPartial, errors.Join(failures...)}
	}
	return errors.Join(failures...)
}
