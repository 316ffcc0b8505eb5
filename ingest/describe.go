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
func (d *delivery) describe(today bill.Day) (warnings []string) {
	run, c := &d.run, d.content
	run.Summary, run.UsageOnly, run.About = c.Summary, run.UsageOnly || c.UsageOnly, c.About
	if run.Period == (bill.Period{}) {
		run.Monthly = d.looksMonthly()
	}
	d.settleBases()
	if d.hints.Basis != "" && !slices.Equal(run.Bases, []bill.Basis{d.hints.Basis}) {
		warnings = append(warnings,
			fmt.Sprintf("--basis %s was not applied, because the run itself says that it holds %s cost",
				d.hints.Basis, bill.BasisNames(run.Bases)))
	}
	d.settlePeriod(today)
	if strays := slices.DeleteFunc(slices.Clone(c.Days), run.Period.Has); len(strays) > 0 && !run.Monthly {
		warnings = append(warnings,
			fmt.Sprintf("has lines dated outside its period, first on %s; they are counted on their own dates",
				strays[0]))
	}
	if last := c.Days[len(c.Days)-1]; last > run.Period.Last && last > today && today != 0 {
		warnings = append(warnings, fmt.Sprintf("has a line dated %s, which is after today: check its year", last))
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

// looksMonthly goes by the portal's habit of dating a month's row its 1st. An export does so only for a day's charges,
// or with many months in it.
func (d *delivery) looksMonthly() bool {
	c := d.content
	if slices.ContainsFunc(c.Days, func(day bill.Day) bool { return day.Number() != 1 }) {
		return false
	}
	return c.ByMonth || len(c.Days) > 2 || c.Download && (len(c.Days) == 2 || !c.Quantities)
}

// horizon is the last day that a line may be dated, or zero for any. A manifest's period keeps odd dates from harm.
func (d *delivery) horizon(today bill.Day) bill.Day {
	const year = 366
	if d.manifest != nil || today == 0 {
		return 0
	}
	return max(today, bill.DayOf(d.run.Modified)) + year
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

func (d *delivery) settlePeriod(today bill.Day) {
	run, days := &d.run, d.content.Days
	charged := bill.Period{First: days[0], Last: days[len(days)-1]}
	if run.Period == (bill.Period{}) {
		charged.Last = lastOwnDay(days, today)
	}
	made := bill.DayOf(run.Submitted)
	if run.Submitted.IsZero() {
		made = bill.DayOf(run.Modified)
	}
	switch {
	case run.Period == bill.Period{} && run.Monthly:
		run.Period = bill.Period{First: charged.First, Last: charged.Last.Month().Last()}
		// Only the time of a download says that its last month was still running.
		if made < charged.Last || today >= charged.Last && today < made {
			made = cmp.Or(today, run.Period.Last+1)
		}
		made--
	case run.Period == bill.Period{}:
		run.Period = d.billed(charged)
	case run.Period.Last.Number() == 1 && run.Period.Len() > 1 && charged.Last < run.Period.Last &&
		made > run.Period.Last:
		run.Period.Last-- // an end written as the next month's first midnight must not claim that day
	}
	// A run cannot speak for days after it was made.
	run.Period.Last = min(run.Period.Last, max(made, charged.Last, run.Period.First))
	if run.Submitted.IsZero() {
		run.AsOf = endOf(run.Period.Last)
	}
}

// endOf returns the earliest moment at which a day could have been whole.
func endOf(day bill.Day) time.Time { return (day + 1).Time().Add(-time.Nanosecond) }

// billed keeps a late charge, dated before the period that a file is for, from claiming the days between.
func (d *delivery) billed(charged bill.Period) bill.Period {
	first := d.content.BilledFrom
	if folder := rangeFolder(d.run.Location); first == 0 && folder != "" {
		if start, err := time.Parse("20060102", path.Base(folder)[:8]); err == nil {
			first = bill.DayOf(start)
		}
	}
	if first == 0 || d.content.Partner { // whose late lines may name their own month's period
		first = max(first, firstOwnDay(d.content))
	}
	if charged.Has(first) {
		charged.First = first
	}
	return charged
}
