// Package analyze answers questions about a bill with plain values and their caveats. It never prints.
package analyze

import (
	"context"
	"fmt"
	"slices"

	"spend/internal/bill"
	"spend/internal/words"
	"spend/queries"
)

// Engine holds the lines: the embedded store, or a cluster. It may be asked from several goroutines at once.
type Engine interface {
	queries.Runner
	// Coverage lists what each loaded month covers, by basis and then oldest first.
	Coverage() []bill.Coverage
}

// Question is what every question may say. Zero fields take their defaults.
type Question struct {
	// Month defaults to the latest with a settled day.
	Month bill.Month
	// Basis defaults to actual, or the only one loaded.
	Basis bill.Basis
	// Currency defaults to the only one in the period.
	Currency bill.Currency
	Where    []bill.Filter
	// TagAliases lists, by tag key, the other keys that mean the same.
	TagAliases map[string][]string
	Today      bill.Day
}

// Heading is what every answer says about its figures.
type Heading struct {
	Currency bill.Currency `json:"currency"`
	Basis    bill.Basis    `json:"basis"`
	Where    []bill.Filter `json:"where"`
	Warnings []string      `json:"warnings"`
}

// Warn adds a caveat, once.
func (h *Heading) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(h.Warnings, warning) {
		h.Warnings = append(h.Warnings, warning)
	}
}

// Frame is a question with its defaults settled and its filters checked.
type Frame struct {
	Heading
	Ledger Ledger
	Month  bill.Month
	// Period is the settled days of what was asked for. It is empty when none has settled yet.
	Period bill.Period
	// Complete is false when days of what was asked for are unsettled or still to come.
	Complete bool
	// Scope selects the lines of Period. Scope.During gives those of any other.
	Scope queries.Scope
}

// Resolve frames a question about one month.
func Resolve(ctx context.Context, e Engine, q Question) (Frame, error) {
	f, err := frameMonth(e, q)
	if err != nil {
		return f, err
	}
	if err := f.narrow(ctx, e, q, f.Month.Period()); err != nil {
		return f, err
	}
	f.warnOfGaps(f.Period)
	return f, nil
}

// frameMonth settles the basis, the month and its days.
func frameMonth(e Engine, q Question) (Frame, error) {
	ledger, err := OpenLedger(e.Coverage(), q)
	if err != nil {
		return Frame{}, err
	}
	f := Frame{
		Ledger: ledger, Month: q.Month,
		Heading: Heading{Basis: ledger.basis, Where: append([]bill.Filter{}, q.Where...), Warnings: []string{}},
	}
	if f.Month == 0 {
		f.Month = ledger.Latest()
	}
	f.Period = ledger.Settled(f.Month)
	f.Complete = f.Period == f.Month.Period()
	return f, ledger.require(f.Month)
}

// warnOfGaps names the days of a period on which a figure would pass for whole, and is not.
func (f *Frame) warnOfGaps(period bill.Period) {
	if f.Period.Len() == 0 {
		f.Warn("no day of %s has settled yet, so there is nothing to judge: usage arrives up to two days late",
			f.Month.Name())
	}
	for _, month := range period.Months() {
		c, loaded := f.Ledger.Coverage(month)
		asked := period.In(month)
		switch missing := f.Ledger.Missing(month) & asked; {
		case !loaded:
			f.Warn("%s is not loaded, so its cost is missing, not zero", month.Name())
		case missing != 0:
			f.Warn("%s is missing %s (%s), so its cost is too low: export those days again", month.Name(),
				words.Count(missing.Len(), "day"), missing)
		}
		if unsettled := c.Unsettled & asked; unsettled != 0 {
			f.Warn(
				"%s was exported before all usage had arrived (days %s), so its cost may be too low: export it again",
				month.Name(), unsettled)
		}
		if silent := silentTail(c) & asked; silent.Len() > 2 {
			f.Warn("%s has no lines at all on days %s: check that the export is whole before taking that for a saving",
				month.Name(), silent)
		}
	}
}
