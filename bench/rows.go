//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

func (b *bench) ingest() error {
	e, err := b.export(lastMonth, plain)
	if err != nil {
		return err
	}
	store := b.path("store-one")
	taken, err := b.inTurn(b.load(e.folder, store, e.total), b.duckdbLoad(readCSV(e.part), eaCost, e.total),
		b.polarsLoad(e.part, e.total))
	if err != nil {
		return err
	}
	printBeside("Ingest a million CSV lines", taken[0], "DuckDB, `create table`", taken[1], wall, 0.5)
	printBeside("The same", taken[0], "Polars, `sink_parquet`", taken[2], wall, 0.6)
	stored, err := sizeOf(store)
	if err != nil {
		return err
	}
	exported, err := sizeOf(e.part)
	printCells(fmt.Sprintf("Store size: %.1f MB", stored/1e6), "", "", "", "the CSV: "+megabytes(exported), "", "",
		fmt.Sprintf("%.3g", stored/exported), verdict(stored/exported, 0.03))
	return err
}

func sizeOf(root string) (bytes float64, err error) {
	err = filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += float64(info.Size())
		}
		return err
	})
	return bytes, err
}

// tenMonths returns the exports, oldest first, and the command that loads them all.
func (b *bench) tenMonths() ([]export, command, error) {
	var exports []export
	var all total
	for month := lastMonth - 9; month <= lastMonth; month++ {
		e, err := b.export(month, plain)
		if err != nil {
			return nil, command{}, err
		}
		exports, all = append(exports, e), all.plus(e.total)
	}
	return exports, b.load(b.path(string(plain)), b.path("store-ten"), all), nil
}

func (b *bench) ten() error {
	exports, load, err := b.tenMonths()
	if err != nil {
		return err
	}
	last := exports[len(exports)-1]
	taken, err := b.inTurn(load, b.unchanged(b.path(string(plain)), load.output),
		b.load(last.folder, b.path("store-one"), last.total))
	if err != nil {
		return err
	}
	printBeside("Ingest ten million lines", taken[0], "our million, CPU", taken[2], cpu, 12)
	printBeside("A night with nothing new", taken[1], "the load of ten million", taken[0], wall, 0.01)
	return nil
}

func (b *bench) questions() error {
	exports, load, err := b.tenMonths()
	if err != nil {
		return err
	}
	loaded, err := b.once(load)
	if err != nil {
		return err
	}
	before, now := exports[len(exports)-2], exports[len(exports)-1]
	taken, err := b.besideAScan("ten million lines", b.askAll(load.output, now.total), before, now, 0.15, 1)
	if err == nil {
		printPeak("Any of those, or their ingest", 768e6, append(taken, samples{loaded})...)
	}
	return err
}

// besideAScan times the questions against goals for top and for the others.
func (b *bench) besideAScan(
	lines string, questions []command, before, now export, top, others float64,
) ([]samples, error) {
	taken, err := b.inTurn(append(questions, b.duckdbGroup(before.part, now.part, before.total.plus(now.total)))...)
	if err != nil {
		return nil, err
	}
	for i, goal := range []float64{top, others, others, others} {
		printBeside(questionNames[i]+" on "+lines, taken[i], "DuckDB grouping two months' CSV", taken[len(questions)],
			wall, goal)
	}
	return taken[:len(questions)], nil
}

var questionNames = []string{"`top`", "`report`", "`anomalies`", "`advise`"}

// askAll asks about the last month, whose total is given. Each answer must show what the generator put there.
func (b *bench) askAll(store string, month total) []command {
	top, advise := b.ask(store, "top", "--format", "json"), b.ask(store, "advise", "--format", "json")
	report, anomalies := b.ask(store, "report"), b.ask(store, "anomalies", "--format", "json")
	top.check = func(printed string) error {
		var answer struct{ Cost decimal.Decimal }
		if err := json.Unmarshal([]byte(printed), &answer); err != nil ||
			answer.Cost.Sub(month.Cost).Abs().GreaterThan(floatSlack) {
			return fmt.Errorf("want a cost of %s, got %.200s", month.Cost, printed)
		}
		return nil
	}
	report.check, anomalies.check = mentions(spikingResource), mentions(spikingResource)
	advise.check = mentions("total_saving")
	return []command{top, report, anomalies, advise}
}

func mentions(text string) func(string) error {
	return func(printed string) error {
		if !strings.Contains(printed, text) {
			return fmt.Errorf("the answer does not mention %s", text)
		}
		return nil
	}
}

func (b *bench) gzip() error {
	e, err := b.export(lastMonth, gzipped)
	if err != nil {
		return err
	}
	taken, err := b.inTurn(b.load(e.folder, b.path("store-gzip"), e.total),
		b.duckdbLoad(readCSV(e.part), eaCost, e.total))
	if err == nil {
		printBeside("Ingest a million lines of gzipped CSV", taken[0], "DuckDB, `create table`", taken[1], wall, 0)
	}
	return err
}

func (b *bench) parquet() error {
	for i, f := range []form{focusParquet, shortLivedParquet} {
		var loads []command
		for _, f := range []form{f, f.source()} {
			e, err := b.export(lastMonth, f)
			if err != nil {
				return err
			}
			loads = append(loads, b.load(e.folder, b.path("store-one"), e.total))
		}
		taken, err := b.inTurn(loads...)
		if err != nil {
			return err
		}
		printBeside("Ingest a million "+[]string{"steady", "short-lived"}[i]+" lines as FOCUS Parquet", taken[0],
			"the same as CSV", taken[1], wall, 1)
	}
	return nil
}

func (b *bench) hundred() error {
	const months = 100
	store := b.path("store-hundred")
	if err := os.RemoveAll(store); err != nil {
		return err
	}
	var loads sample
	var all, last total
	for month := lastMonth - months + 1; month <= lastMonth; month++ {
		s, loaded, err := b.loadAndDelete(month, store)
		if err != nil {
			return err
		}
		loads = sample{loads.wall + s.wall, loads.cpu + s.cpu, max(loads.peak, s.peak)}
		all = all.plus(loaded)
		last = loaded
	}
	if err := b.holds(store, all); err != nil {
		return err
	}
	size, err := sizeOf(store)
	if err != nil {
		return err
	}
	printAlone(fmt.Sprintf("Ingest %d lines, a month at a time, into %s", all.Lines, megabytes(size)), samples{loads})
	taken, err := b.inTurn(b.askAll(store, last)...)
	for i := range taken {
		printAlone(questionNames[i]+" on them", taken[i])
	}
	return err
}

func (b *bench) loadAndDelete(month bill.Month, store string) (sample, total, error) {
	defer os.RemoveAll(b.path(string(passing)))
	e, err := b.export(month, passing)
	if err != nil {
		return sample{}, total{}, err
	}
	s, err := b.once(b.ask(store, "ingest", e.folder))
	return s, e.total, err
}
