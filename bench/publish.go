//go:build unix

package main

import (
	"fmt"

	"github.com/shopspring/decimal"
)

// publish leaves its store for the benchmark of internal/trino. Three months are what a question reads.
func (b *bench) publish() error {
	store, lake := b.path("store-publish"), b.path("lake")
	var all total
	for month := lastMonth - 2; month <= lastMonth; month++ {
		_, loaded, err := b.loadAndDelete(month, store)
		if err != nil {
			return err
		}
		all = all.plus(loaded)
	}
	sum := b.ask(store, "sql", "--format", "csv", "select count(*), sum(cost) from "+quoted(lake+"/lines/**/*.parquet"))
	sum.check = all.agrees(decimal.Zero)
	c := b.ask(store, "publish", lake)
	c.output, c.check = lake, func(string) error {
		_, err := b.once(sum)
		return err
	}
	taken, err := b.inTurn(c)
	if err != nil {
		return err
	}
	size, err := sizeOf(lake)
	printAlone(fmt.Sprintf("Publish %d lines, into %s", all.Lines, megabytes(size)), taken[0])
	return err
}
