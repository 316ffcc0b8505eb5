package export

import (
	"fmt"
	"slices"
	"strings"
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
func (r *reader) doubt(run string) error {
	foreign := r.foreign || r.style.mark == ','
	if n := r.numbers; r.options.DecimalMark == 0 && n.unproven() && (foreign || n.evidence&cell.Unusual != 0) {
		return &lineError{n.at,
			fmt.Errorf(
				"%q could have three decimals or a thousands separator, and no other number in the file says which: "+
					"add --decimal point or --decimal comma", n.example)}
	}
	if r.options.DateOrder != "" {
		return nil
	}
	if d := r.dates; d.unproven() && (foreign || d.evidence&cell.Unusual != 0 || r.closerIfSwapped(cell.Ambiguous)) {
		return &lineError{d.at,
			fmt.Errorf(
				"the date %q could be month first or day first, and the file hints at day first without proving it: "+
					"add --date-order dmy or --date-order mdy", d.example)}
	}
	// A day-first spreadsheet turns 04/05/2022 into the 4th of May, and leaves 04/13/2022 as text.
	if r.dates.evidence == cell.Proof && !r.style.dayFirst && r.closerIfSwapped(0) {
		return fmt.Errorf(
			"%s: some dates are month-first text and the rest scatter over several months, so a spreadsheet has swapped day and month "+
				"wherever it could: load the file as Azure wrote it; if the dates are right, add --date-order mdy", run)
	}
	return nil
}

// closerIfSwapped reports whether the days would lie closer together if those spelt with such evidence had day and
// month swapped.
func (r *reader) closerIfSwapped(spelt cell.Evidence) bool {
	days := r.content.Days
	swapped := slices.Clone(days)
	for i, day := range days {
		if year, month, number := day.Time().Date(); r.days[day]&(cell.Proof|cell.Ambiguous) == spelt {
			if number > 12 {
				return false
			}
			swapped[i] = bill.Date(year, time.Month(number), int(month))
		}
	}
	return len(days) > 1 && slices.Max(swapped)-slices.Min(swapped) < slices.Max(days)-slices.Min(days)
}

// conflict names both places in a run that spells its values in two ways, since either may be the odd one out.
func conflict(first, second error) error {
	if first.Error() == second.Error() {
		return fmt.Errorf("%w: correct it or export the file again", first)
	}
	return fmt.Errorf("%w (%s): spell them all one way, or export the file again", first, valueOf(second))
}

// misfit rewords the error for a value that contradicts a flag.
func misfit(err error, flag string) error {
	return fmt.Errorf("%s does not fit %s: correct the flag, or leave it out to let the file decide",
		valueOf(err), flag)
}

// valueOf keeps the place and value of an error about a convention.
func valueOf(err error) string {
	return strings.TrimSuffix(strings.TrimSuffix(err.Error(), " "+cell.ErrOtherOrder.Error()),
		" "+cell.ErrOtherMark.Error())
}
