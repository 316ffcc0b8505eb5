package ingest

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"spend/internal/bill"
	"spend/internal/receipt"
)

// describe completes the run from what its files held, and returns what the user should know about that.
func (d *delivery) describe() (warnings []string) {
	run, c := &d.run, d.content
	run.Summary, run.UsageOnly = c.Summary, run.UsageOnly || c.UsageOnly
	// The portal dates a month's row its 1st. An export does so only for a day's charges, or with many months in it.
	if !slices.ContainsFunc(c.Days, func(day bill.Day) bool {
		return day.Number() != 1
	}) && run.Period == (bill.Period{}) {
		run.Monthly = c.Download || len(c.Days) > 2
	}
	d.settleBases()
	if d.hints.Basis != "" && !slices.Equal(run.Bases, []bill.Basis{d.hints.Basis}) {
		warnings = append(warnings,
			fmt.Sprintf("--basis %s was not applied, because the run itself says that it holds %s cost",
				d.hints.Basis, bill.BasisNames(run.Bases)))
	}
	d.settlePeriod()
	if strays := slices.DeleteFunc(slices.Clone(c.Days), run.Period.Has); len(strays) > 0 && !run.Monthly {
		warnings = append(warnings,
			fmt.Sprintf("has lines dated outside its period, first on %s; they are counted on their own dates",
				strays[0]))
	}
	run.Segments = c.Loader.Segments(run.Bases)
	for _, segment := range run.Segments {
		for i := range segment.Holdings {
			if run.Monthly {
				segment.Holdings[i].Days |= run.Period.In(segment.Month)
			}
		}
	}
	return warnings
}

// settleBases asks, in order: the columns, the manifest, the lines, the user, the path.
func (d *delivery) settleBases() {
	run, c := &d.run, d.content
	switch {
	case c.BothBases:
		run.Bases = []bill.Basis{bill.Actual, bill.Amortized}
	case len(run.Bases) > 0:
		run.Bases = run.Bases[:1]
	default:
		// Only the run's own name and its export's: the folders above belong to whoever holds the files.
		name, byName := strings.ToLower(receipt.ShortLocation(run.Location)), bill.Actual
		if strings.Contains(name, "amorti") && !strings.Contains(name, "actual") {
			byName = bill.Amortized
		}
		run.Bases = []bill.Basis{cmp.Or(c.Basis, d.hints.Basis, byName)}
	}
}

func (d *delivery) settlePeriod() {
	run, days := &d.run, d.content.Days
	charged := bill.Period{First: days[0], Last: days[len(days)-1]}
	made := bill.DayOf(run.Submitted)
	if run.Submitted.IsZero() {
		made = bill.DayOf(run.Modified)
	}
	switch {
	case run.Period == bill.Period{} && run.Monthly:
		run.Period = bill.Period{First: charged.First, Last: charged.Last.Month().Last()}
	case run.Period == bill.Period{}:
		run.Period = d.billed(charged)
	case run.Period.Last.Number() == 1 && run.Period.Len() > 1 && charged.Last < run.Period.Last &&
		made > run.Period.Last:
		run.Period.Last-- // an end written as the next month's first midnight must not claim that day
	}
	// A run cannot speak for days after it was made.
	run.Period.Last = min(run.Period.Last, max(made, charged.Last, run.Period.First))
	if run.Submitted.IsZero() {
		// The earliest moment at which its last day could have been whole.
		run.AsOf = (run.Period.Last + 1).Time().Add(-time.Nanosecond)
	}
}

// billed keeps a late charge, dated before the period that a file is for, from claiming the days between.
func (d *delivery) billed(charged bill.Period) bill.Period {
	first := d.content.BilledFrom
	if folder := rangeFolder(d.run.Location); first == 0 && folder != "" {
		if start, err := time.Parse("20060102", path.Base(folder)[:8]); err == nil {
			first = bill.DayOf(start)
		}
	}
	if charged.Has(first) {
		charged.First = first
	}
	return charged
}
