//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"

	"spend/internal/bill"
)

// smallFiles loads folders of one-line files, each of a resource group of its own.
func (b *bench) smallFiles() error {
	var loads []command
	for _, files := range []int{1000, 250} {
		folder := b.path(fmt.Sprint("files-", files))
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		var all total
		machine := workerParts[0]
		for n := range files {
			one := describe(machine, machine.meters[0], "vm", regions[0], 0, fmt.Sprint("rg-", n), "")
			day := lastMonth.First() + bill.Day(n%lastMonth.Period().Len())
			var text bytes.Buffer
			written, err := writeLines(&text, []series{one}, bill.Period{First: day, Last: day}, 1)
			if err != nil {
				return err
			}
			if err := os.WriteFile(fmt.Sprintf("%s/%04d.csv", folder, n), text.Bytes(), 0o666); err != nil {
				return err
			}
			all = all.plus(written)
		}
		loads = append(loads, b.load(folder, b.path("store-files"), all))
	}
	taken, err := b.inTurn(loads...)
	if err == nil {
		printBeside("Ingest 1,000 one-line files", taken[0], "250 of them", taken[1], wall, 4.8)
	}
	return err
}
