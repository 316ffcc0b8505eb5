// Spend tells you what you paid Azure, what changed, why, and what to do about it.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"spend/internal/app/cli"
)

// version is set by the Makefile.
var version string

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(cli.Main(ctx, os.Args[1:], cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Now: time.Now, Version: version,
	}))
}
