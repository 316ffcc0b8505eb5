// Package analyze answers questions about a bill with plain values and their caveats. It never prints.
package analyze

import (
	"context"
	"fmt"
	"slices"

	"spend/internal/analysis/events"
	"spend/internal/bill"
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
	// Known lists the user's notes on events.
	Known []bill.KnownEvent
	// Dismissed lists the advice that the user has decided against, and Changes what was done to save.
	Dismissed []bill.Dismissal
	Changes   []bill.Change
	// Teams defines the dimension team. By default that follows the first of the usual tags that the bill has.
	Teams bill.Teams

	// byTeam is set when the answer is grouped by team.
	byTeam bool
	memo   *events.Memo
}

// Sharing returns the question such that it and its copies read the bill for events once, while the engine is open.
func (q Question) Sharing() Question {
	q.memo = &events.Memo{}
	return q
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
	memo  *events.Memo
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
		Ledger: ledger, Month: q.Month, memo: q.memo,
		Heading: Heading{Basis: ledger.basis, Where: append([]bill.Filter{}, q.Where...), Warnings: []string{}},
	}
	if f.Month == 0 {
		f.Month = ledger.Latest()
	}
	f.Period = ledger.Settled(f.Month)
	f.Complete = f.Period == f.Month.Period()
	return f, ledger.require(f.Month)
}
