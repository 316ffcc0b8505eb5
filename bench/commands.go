//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/shopspring/decimal"
)

func (b *bench) ask(store string, args ...string) command {
	return command{args: append(append([]string{b.spend}, args...), "--store", store)}
}

// load ingests into a new store, which must then hold exactly what was generated.
func (b *bench) load(source, store string, want total) command {
	c := b.ask(store, "ingest", source)
	c.output, c.check = store, func(string) error { return b.holds(store, want) }
	return c
}

func (b *bench) holds(store string, want total) error {
	c := b.ask(store, "sql", "--format", "csv", "select count(*), sum(cost) from costs")
	c.check = want.agrees(decimal.Zero)
	_, err := b.once(c)
	return err
}

// unchanged ingests a source again, which must load nothing.
func (b *bench) unchanged(source, store string) command {
	c := b.ask(store, "ingest", source, "--format", "json")
	c.check = func(printed string) error {
		var receipt struct{ Loaded *[]json.RawMessage }
		if err := json.Unmarshal([]byte(printed), &receipt); err != nil || receipt.Loaded == nil ||
			len(*receipt.Loaded) > 0 {
			return fmt.Errorf("want nothing loaded, got %.200s", printed)
		}
		return nil
	}
	return c
}

// floatSlack is what the peers may miss a total by: they read money as floats.
var floatSlack = decimal.New(1, -3)

// agrees checks output whose last line is a count of lines and their cost.
func (t total) agrees(slack decimal.Decimal) func(string) error {
	return func(printed string) error {
		lines := strings.Fields(printed)
		count, sum, _ := strings.Cut(append([]string{""}, lines...)[len(lines)], ",")
		cost, err := decimal.NewFromString(sum)
		if err != nil || count != fmt.Sprint(t.Lines) || cost.Sub(t.Cost).Abs().GreaterThan(slack) {
			return fmt.Errorf("got %q, want %d lines costing %s", printed, t.Lines, t.Cost)
		}
		return nil
	}
}

func (b *bench) duckdb(database, query string) command {
	return command{args: []string{filepath.Join(b.peers, "duckdb"), "-csv", database, "-c", query}}
}

// thenSum makes a peer's command check, off the clock, the table that it wrote.
func (b *bench) thenSum(c command, database, table, column string, want total) command {
	sum := b.duckdb(database, fmt.Sprintf("select count(*), sum(%s) from %s", column, table))
	sum.check = want.agrees(floatSlack)
	c.check = func(string) error {
		_, err := b.once(sum)
		return err
	}
	return c
}

// readCSV tells DuckDB the order of dates: from a month's first lines it guesses day first, and fails on the 13th.
func readCSV(files ...string) string {
	for i, file := range files {
		files[i] = quoted(file)
	}
	return "read_csv([" + strings.Join(files, ", ") + "], dateformat = '%m/%d/%Y')"
}

func (b *bench) duckdbLoad(table, column string, want total) command {
	database := b.path("peer.duckdb")
	c := b.duckdb(database, "create table c as from "+table)
	c.output = database
	return b.thenSum(c, database, "c", column, want)
}

func (b *bench) polarsLoad(files string, want total) command {
	const script = "import sys, polars; polars.scan_csv(sys.argv[1]).sink_parquet(sys.argv[2])"
	out := b.path("peer.parquet")
	c := command{args: []string{filepath.Join(b.peers, "python"), "-c", script, files, out}, output: out}
	return b.thenSum(c, ":memory:", quoted(out), eaCost, want)
}

// duckdbGroup does by hand the first step of what top does.
func (b *bench) duckdbGroup(before, now string, want total) command {
	c := b.duckdb(":memory:", fmt.Sprintf(`select sum(lines), sum(cost) from (
		select MeterCategory, MeterSubCategory, MeterName, month(Date), count(*) as lines, sum(%s) as cost
		from %s group by all)`, eaCost, readCSV(before, now)))
	c.check = want.agrees(floatSlack)
	return c
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
