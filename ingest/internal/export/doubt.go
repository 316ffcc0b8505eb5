package export

import (
	"fmt"
	"slices"
	"time"

	"spend/ingest/internal/cell"
	"spend/internal/bill"
)

// findings gather what values showed about a convention, with the first value that could be read two ways.
type findings struct {
	evidence cell.Evidence
	example  string
	at       place
}

func (f *findings) add(evidence cell.Evidence, text []byte, line int) {
	if evidence&^f.evidence&cell.Ambiguous != 0 {
		f.example, f.at.number = string(text), line
	}
	f.evidence |= evidence
}

// merge takes in a block's findings, whose line counts from the block's start.
func (f *findings) merge(block findings, start place) {
	if f.example == "" && block.example != "" {
		start.number += block.at.number
		f.example, f.at = block.example, start
	}
	f.evidence |= block.evidence
}

// unproven reports whether values could be read two ways and none settled which.
func (f *findings) unproven() bool {
	return f.evidence&cell.Ambiguous != 0 && f.evidence&cell.Proof == 0
}

// doubt refuses a run that hints at a convention other than Azure's without proving it.
func (r *reader) doubt() error {
	foreign := r.foreign || r.style.mark == ','
	if n := r.numbers; r.options.DecimalMark == 0 && n.unproven() && (foreign || n.evidence&cell.Unusual != 0) {
		return &lineError{n.at, fmt.Errorf("%q could have three decimals or a thousands separator, and no other number in the file says which: "+
			"add --decimal point or --decimal comma", n.example)}
	}
	if d := r.dates; r.options.DateOrder == "" && d.unproven() && (foreign || d.evidence&cell.Unusual != 0 || scattered(r.content.Days)) {
		return &lineError{d.at, fmt.Errorf("the date %q could be month first or day first, and the file hints at day first without proving it: "+
			"add --date-order dmy or --date-order mdy", d.example)}
	}
	return nil
}

// scattered reports whether the days would lie closer together with day and month swapped.
func scattered(days []bill.Day) bool {
	swapped := make([]bill.Day, len(days))
	for i, day := range days {
		year, month, number := day.Time().Date()
		swapped[i] = bill.Date(year, time.Month(number), int(month))
	}
	return len(days) > 1 && slices.Max(swapped)-slices.Min(swapped) < slices.Max(days)-slices.Min(days)
}
