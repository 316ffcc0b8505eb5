// Package cli is the command line: flags in, exit code out. Each command has a file.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"spend/internal/bill"
	"spend/internal/blob"
)

// Env is all that a command takes from its process.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	Now            func() time.Time
	// Version defaults to the one that Go recorded in the binary.
	Version string
}

// The exit codes are a promise to users' scripts.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitPartial     = 3
	exitLook        = 4
	exitInterrupted = 130
)

// exitError ends a command with a code of its own. Its cause is nil when all has been said.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }
func (e exitError) Unwrap() error { return e.cause }

func usage(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// app is what all commands share.
type app struct {
	Env
	log     zerolog.Logger
	logJSON bool
	today   bill.Day
}

// Commands returns the tree of commands, for writing the manual.
func Commands(version string) *cobra.Command { return (&app{Env: Env{Version: version}}).root() }

// Main runs one command, and returns its exit code.
func Main(ctx context.Context, args []string, env Env) int {
	a := &app{Env: env, today: bill.DayOf(env.Now().UTC())}
	a.log = a.logger()
	root := a.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	exit, hasCode := errors.AsType[exitError](err)
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		a.log.Error().Msg("interrupted: nothing is left half written")
		return exitInterrupted
	case !hasCode: // cobra refused the command line
		exit = exitError{exitUsage, err}
	}
	a.log = a.logger()
	if exit.cause != nil {
		a.log.Error().Int("exit", exit.code).Msg(blob.Redact(exit.cause.Error()))
	}
	if exit.code == exitUsage && !a.logJSON {
		fmt.Fprintf(a.Stderr, "Run '%s --help' for flags and examples.\n", cmd.CommandPath())
	}
	return exit.code
}

// run makes a command's action. Any error of it that has no code of its own is a failure.
func (a *app) run(action func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.log = a.logger()
		err := action(cmd.Context(), args)
		if _, hasCode := errors.AsType[exitError](err); err == nil || hasCode {
			return err
		}
		return exitError{exitFailed, err}
	}
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "spend",
		Short: "What you paid Azure, what changed, why, and what to do about it",
		Long: `spend loads Azure Cost Management exports into a local store and explains the bill.

Exit codes: 0 done; 1 failed; 2 wrong usage; 3 done in part; 4 nightly has something
to look at, or an estimate is over its limit; 130 interrupted.`,
		Example: `  spend demo                          try it on a made-up bill
  spend ingest ./exports              load your own
  spend top --month 2022-04           see what moved
  spend report --month 2022-04 --out reports`,
		Version: a.version(), SilenceErrors: true, SilenceUsage: true,
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(flagError)
	flag(root.PersistentFlags(), &a.today, "today", "use this `YYYY-MM-DD` in place of the clock", bill.ParseDay)
	flag(root.PersistentFlags(), &a.logJSON, "log-format",
		"write messages on stderr in this `FORMAT`: text or json (default text)",
		choice(map[string]bool{"text": false, "json": true}))
	cobra.EnableCommandSorting = false // cobra has no other switch
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{
			"Load", []*cobra.Command{
				a.demoCommand(), a.pullCommand(), a.ingestCommand(), a.statusCommand(), a.forgetCommand(),
				a.pruneCommand(),
			},
		},
		{
			"Ask", []*cobra.Command{
				a.topCommand(), a.trendCommand(), a.anomaliesCommand(), a.forecastCommand(), a.allocateCommand(),
				a.sqlCommand(),
			},
		},
		{
			"Fix", []*cobra.Command{
				a.pipelinesCommand(), a.adviseCommand(), a.commitmentsCommand(), a.savingsCommand(),
				a.estimateCommand(),
			},
		},
		{
			"Deliver", []*cobra.Command{
				a.reportCommand(), a.initCommand(), a.nightlyCommand(), a.portfolioCommand(), a.publishCommand(),
			},
		},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, cmd := range group.commands {
			cmd.GroupID, cmd.Flags().SortFlags = group.title, false
			root.AddCommand(cmd)
		}
	}
	return root
}

func (a *app) version() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return cmp.Or(a.Version, recorded, "unknown")
}
