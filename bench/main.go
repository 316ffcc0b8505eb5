//go:build unix

// Command bench times spend against DuckDB and Polars on a made-up export, as whole processes, and checks every total.
// Start it with bench/run, which installs the peers.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
)

// row is a set of measurements that can be asked for by name.
type row struct {
	name, about string
	measure     func(*bench) error
}

var rows = []row{
	{"ingest", "a million CSV lines beside DuckDB and Polars, and the store's size", (*bench).ingest},
	{"ten", "ten million lines, and a night with nothing new", (*bench).ten},
	{"questions", "top, report, anomalies and advise on ten million lines", (*bench).questions},
	{"gzip", "a million lines of gzipped CSV", (*bench).gzip},
	{"short-lived", "workers with new names and tags every day: ingest, and the questions", (*bench).shortLived},
	{"parquet", "a million lines of each bill as FOCUS Parquet", (*bench).parquet},
	{"nightly", "ten clients' first night, and one with nothing new", (*bench).nightly},
	{"files", "a thousand one-line files", (*bench).smallFiles},
	{"azurite", "a million lines from Azurite", (*bench).azurite},
	{"superseded", "30,000 blobs of superseded runs", (*bench).superseded},
	{"publish", "three million lines to a lake, and its size", (*bench).publish},
	{"hundred", "100 million lines, a month at a time; only when named", (*bench).hundred},
}

// bench is the programs under test and their scratch folder.
type bench struct {
	ctx                        context.Context
	dir                        string
	spend, peers, azuriteTools string
	repeats                    int
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := &bench{ctx: ctx, azuriteTools: cmp.Or(os.Getenv("SPEND_TEST_AZURITE"), ".tools/node_modules/.bin")}
	flag.StringVar(&b.spend, "spend", "bin/spend", "the `program` to time")
	flag.StringVar(&b.peers, "peers", "", "the `folder` that holds duckdb and python")
	flag.StringVar(&b.dir, "keep", "",
		"keep exports and stores in this `folder`, and use its exports again (default: a temporary one; needs 18 GB)")
	flag.IntVar(&b.repeats, "repeats", 5, "run each command `n` times and take medians")
	flag.Usage = usage
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err != nil {
		return err
	}
	if b.repeats < 1 {
		return errors.New("-repeats must be 1 or more")
	}
	if b.dir == "" {
		if b.dir, err = os.MkdirTemp("", "spend-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(b.dir)
	}
	fmt.Fprintf(os.Stdout, "%s/%s, %d cores, medians of %d runs\n\n", runtime.GOOS, runtime.GOARCH,
		runtime.NumCPU(), b.repeats)
	printHeader()
	for _, r := range chosen {
		if err := r.measure(b); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

func choose(names []string) ([]row, error) {
	if len(names) == 0 {
		return rows[:len(rows)-1], nil
	}
	var chosen []row
	for _, name := range names {
		at := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no row %q: -h lists them", name)
		}
		chosen = append(chosen, rows[at])
	}
	return chosen, nil
}

func usage() {
	fmt.Fprintln(os.Stderr, "Usage: bench/run [FLAGS] [ROW...]\n\nRows:")
	for _, r := range rows {
		fmt.Fprintf(os.Stderr, "  %-11s %s\n", r.name, r.about)
	}
	fmt.Fprintln(os.Stderr, "\nFlags:")
	flag.PrintDefaults()
}

func (b *bench) path(names ...string) string { return filepath.Join(b.dir, filepath.Join(names...)) }
