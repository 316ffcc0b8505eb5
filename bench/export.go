//go:build unix

package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/klauspost/compress/gzip"

	"spend/internal/bill"
)

const account = "1234567"

var lastMonth = bill.Date(2022, time.June, 1).Month()

// form is a way to write a month, and the name of the folder that holds it.
type form string

const (
	plain        form = "csv"
	passing      form = "passing" // plain, but deleted once loaded
	gzipped      form = "gzip"
	focusParquet form = "parquet"
	shortLived   form = "short-lived"

	shortLivedParquet form = "short-lived-parquet"
	// These two have a tenth of the lines.
	small           form = "small"
	smallShortLived form = "small-short-lived"
)

func (f form) lines() int {
	if f == small || f == smallShortLived {
		return linesPerMonth / 10
	}
	return linesPerMonth
}

// source returns the CSV that a Parquet form is made from, or "" for any other.
func (f form) source() form {
	return map[form]form{focusParquet: plain, shortLivedParquet: shortLived}[f]
}

// export is a closed month's run of one part.
type export struct {
	folder, part string
	total        total
}

// exportRun says where Azure would put a run, and what its manifest would say.
type exportRun struct {
	name, scope, dataset string
	period               bill.Period
	submitted            bill.Day
}

func (r exportRun) folder() string {
	month := r.period.First.Month()
	return path.Join("costs", r.name,
		month.First().Time().Format("20060102")+"-"+month.Last().Time().Format("20060102"), guid(r))
}

func (r exportRun) manifest(rowsPerPart int, parts ...string) []byte {
	type object = map[string]any
	var blobs []object
	for _, part := range parts {
		blobs = append(blobs, object{"blobName": path.Join(r.folder(), part), "dataRowCount": rowsPerPart})
	}
	text, _ := json.Marshal(object{ // plain values always encode
		"manifestVersion": "2024-04-01", "blobCount": len(parts), "dataRowCount": rowsPerPart * len(parts),
		"blobs": blobs,
		"exportConfig": object{
			"exportName": r.name, "type": r.dataset,
			"resourceId": r.scope + "/providers/Microsoft.CostManagement/exports/" + r.name,
		},
		"runInfo": object{
			"runId": guid(r), "submittedTime": r.submitted.String() + "T09:00:00Z",
			"startDate": r.period.First.String() + "T00:00:00", "endDate": r.period.Last.String() + "T00:00:00Z",
		},
	})
	return text
}

// export writes a month, unless an earlier call has.
func (b *bench) export(month bill.Month, f form) (export, error) {
	r := exportRun{
		"daily", "/providers/Microsoft.Billing/billingAccounts/" + account, "ActualCost", month.Period(),
		month.Last() + 6,
	}
	part := "part_0_0001.csv"
	if f == gzipped {
		part += ".gz"
	} else if f.source() != "" {
		part, r.dataset = "part_0_0001.snappy.parquet", "FocusCost"
	}
	e := export{folder: b.path(string(f), r.folder()), part: b.path(string(f), r.folder(), part)}
	kept := b.path(fmt.Sprintf("total-%s-%s.json", f, month))
	if text, err := os.ReadFile(kept); err == nil && f != passing {
		return e, json.Unmarshal(text, &e.total)
	}
	err := os.MkdirAll(e.folder, 0o777)
	if err != nil {
		return e, err
	}
	if f.source() != "" {
		e.total, err = b.writeFocus(e.part, month, f.source())
	} else {
		e.total, err = writeCSV(e.part, month, f)
	}
	if err != nil {
		return e, err
	}
	text, err := json.Marshal(e.total)
	return e, errors.Join(err, os.WriteFile(filepath.Join(e.folder, "manifest.json"), r.manifest(f.lines(), part),
		0o666), os.WriteFile(kept, text, 0o666))
}

func writeCSV(path string, month bill.Month, f form) (total, error) {
	out, err := os.Create(path)
	if err != nil {
		return total{}, err
	}
	if f == gzipped {
		packed := gzip.NewWriter(out)
		t, err := writeLines(packed, estate(), month.Period(), linesPerMonth)
		return t, errors.Join(err, packed.Close(), out.Close())
	}
	var t total
	if f == shortLived || f == smallShortLived {
		t, err = writeWorkers(out, month, f.lines())
	} else {
		all := estate()
		t, err = writeLines(out, all[:len(all)/(linesPerMonth/f.lines())], month.Period(), f.lines())
	}
	// Otherwise the first command that syncs a file would wait for this one to reach the disk.
	return t, errors.Join(err, out.Sync(), out.Close())
}

//go:embed focus.sql
var focusQuery string

func (b *bench) writeFocus(path string, month bill.Month, from form) (total, error) {
	source, err := b.export(month, from)
	if err == nil {
		_, err = b.once(b.duckdb(":memory:",
			"set variable source = "+quoted(source.part)+"; copy (\n"+focusQuery+") to "+quoted(path)))
	}
	return source.total, err
}
