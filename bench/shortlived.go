//go:build unix

package main

import "slices"

// shortLived times the bill of workers at two million lines, and holds that against a tenth and twice as many.
func (b *bench) shortLived() error {
	now, err := b.export(lastMonth, shortLived)
	if err != nil {
		return err
	}
	before, err := b.export(lastMonth-1, shortLived)
	if err != nil {
		return err
	}
	store := b.path("store-short-lived")
	loads, err := b.inTurn(b.load(now.folder, store, now.total), b.polarsLoad(now.part, now.total))
	if err != nil {
		return err
	}
	printBeside("Ingest a million short-lived lines", loads[0], "Polars, `sink_parquet`", loads[1], wall, 1.5)
	if _, err := b.once(b.ask(store, "ingest", before.folder)); err != nil {
		return err
	}
	questions, err := b.besideAScan("two million of them", b.askAll(store, now.total), before, now, 0.5, 2)
	if err != nil {
		return err
	}
	all := slices.Concat(loads[:1], questions)
	printPeak("Any of those", 1e9, all...)
	if err := b.besideATenth(all); err != nil {
		return err
	}
	return b.twiceAsMany(store, now.total)
}

// besideATenth is given the ingest of a month and then the questions.
func (b *bench) besideATenth(large []samples) error {
	now, err := b.export(lastMonth, smallShortLived)
	if err != nil {
		return err
	}
	before, err := b.export(lastMonth-1, smallShortLived)
	if err != nil {
		return err
	}
	store := b.path("store-small")
	taken, err := b.inTurn(slices.Concat(
		[]command{b.load(now.folder, store, now.total), b.ask(store, "ingest", before.folder)},
		b.askAll(store, now.total))...)
	if err != nil {
		return err
	}
	taken = slices.Delete(taken, 1, 2)
	for i, name := range append([]string{"Ingest"}, questionNames...) {
		printBeside(name+", ten times the short-lived lines", large[i], "a tenth of them, CPU", taken[i], cpu, 12)
	}
	tight := b.askAll(store, now.total)[1]
	tight.args = append(tight.args, "--memory-limit", "128MB")
	s, err := b.once(tight)
	if err == nil {
		printAlone("`report --memory-limit 128MB` on that tenth", samples{s})
	}
	return err
}

func (b *bench) twiceAsMany(store string, now total) error {
	var all []samples
	var commands []command
	for month := lastMonth - 3; month < lastMonth-1; month++ {
		e, err := b.export(month, shortLived)
		if err != nil {
			return err
		}
		commands = append(commands, b.ask(store, "ingest", e.folder))
	}
	for _, c := range append(commands, b.askAll(store, now)...) {
		s, err := b.once(c)
		if err != nil {
			return err
		}
		all = append(all, samples{s})
	}
	printPeak("Any command on four million short-lived lines", 1e9, all...)
	return nil
}
