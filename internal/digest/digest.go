// Package digest holds what a nightly run has to say. Package nightly fills it in, and report shows it.
package digest

import (
	"spend/analyze"
	"spend/internal/analysis/horizon"
	"spend/internal/bill"
)

// Digest is one night, for all clients.
type Digest struct {
	Date    bill.Day `json:"date"`
	Status  Status   `json:"status"`
	Clients []Entry  `json:"clients"`
}

// Status says how much attention is needed.
type Status string

// The statuses. Partial means that some work failed, and Failed that no source could be read.
const (
	Quiet   Status = "quiet"
	Look    Status = "look"
	Partial Status = "partial"
	Failed  Status = "failed"
)

// Entry is one client's night.
type Entry struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Loaded counts the export runs that were read.
	Loaded int `json:"loaded"`
	// Months holds the latest month with a settled day, once for each currency.
	Months       []Month       `json:"months"`
	Failures     []string      `json:"failures"`
	Stale        []Stale       `json:"stale"`
	Gaps         []Gap         `json:"gaps"`
	Restatements []Restatement `json:"restatements"`
	Anomalies    []Anomaly     `json:"anomalies"`
	Budgets      []Budget      `json:"budgets"`
	Years        []Year        `json:"yearly_budgets"`
	Commitments  []Commitment  `json:"commitments"`
	Slips        []Slip        `json:"slipped_savings"`
	// Reports lists the Markdown files that were written.
	Reports []string `json:"reports"`
	// Warnings are about work that was done all the same. They need no look of their own.
	Warnings []string `json:"warnings"`
}

// NewEntry returns an entry whose lists are empty, and not null in JSON.
func NewEntry(id, name string) Entry {
	return Entry{
		ID: id, Name: name, Months: []Month{}, Failures: []string{}, Stale: []Stale{}, Gaps: []Gap{},
		Restatements: []Restatement{},
		Anomalies:    []Anomaly{}, Budgets: []Budget{}, Reports: []string{}, Warnings: []string{},
		Commitments: []Commitment{}, Slips: []Slip{}, Years: []Year{},
	}
}

// Findings counts the things to look at.
func (e Entry) Findings() int {
	return len(e.Stale) + len(e.Gaps) + len(e.Restatements) + len(e.Anomalies) + len(e.Budgets) +
		len(e.Commitments) + len(e.Slips) + len(e.Years)
}

// Month is where a month stands.
type Month struct {
	Month    bill.Month    `json:"month"`
	Currency bill.Currency `json:"currency"`
	Basis    bill.Basis    `json:"basis"`
	// Settled is the days that Spent is for.
	Settled  bill.Period `json:"settled"`
	Complete bool        `json:"complete"`
	Spent    bill.Money  `json:"spent"`
	Forecast bill.Money  `json:"forecast"`
	// Estimated is false when Forecast is only what was billed.
	Estimated bool `json:"estimated"`
}

// Stale is an export whose next run is overdue. LastRun and Due are nil when no export has ever arrived.
type Stale struct {
	// Scope is empty for files without a manifest.
	Scope   string       `json:"scope"`
	Bases   []bill.Basis `json:"bases"`
	LastRun *bill.Day    `json:"last_run"`
	Due     *bill.Day    `json:"due"`
}

// Gap is a hole in the data of the latest two months, or a change of currency between them.
type Gap struct {
	// Kind is missing-days, silent-days, early-days, absent-subscription or other-currency.
	Kind  string     `json:"kind"`
	Month bill.Month `json:"month"`
	Days  bill.Days  `json:"days"`
	// Subscription is the ID of the one concerned; empty when all are.
	Subscription string `json:"subscription"`
	Message      string `json:"message"`
}

// Restatement is a change to a month that had closed.
type Restatement struct {
	Month    bill.Month    `json:"month"`
	Currency bill.Currency `json:"currency"`
	Basis    bill.Basis    `json:"basis"`
	Previous bill.Money    `json:"previous"`
	Cost     bill.Money    `json:"cost"`
	Change   bill.Money    `json:"change"`
	// Meter is the one that moved most.
	Meter string `json:"meter"`
	// Final is set when the month's report was already frozen.
	Final bool `json:"final"`
}

// Anomaly is one that no earlier digest named.
type Anomaly struct {
	analyze.Anomaly
	Currency bill.Currency `json:"currency"`
	Basis    bill.Basis    `json:"basis"`
}

// Budget is one that a month is over, or heading over. Name is empty for the whole bill's.
type Budget struct {
	Name string `json:"name"`
	Month
	analyze.Standing
}

// Year is a financial year that is over its budget, or heading over.
type Year struct {
	horizon.Year
	Currency bill.Currency `json:"currency"`
}

// Of sums up a night. It has failed only if every client has.
func Of(date bill.Day, entries []Entry) Digest {
	count := map[Status]int{}
	for _, e := range entries {
		count[e.Status]++
	}
	d := Digest{Date: date, Status: Quiet, Clients: entries}
	switch {
	case count[Failed] == len(entries):
		d.Status = Failed
	case count[Failed]+count[Partial] > 0:
		d.Status = Partial
	case count[Look] > 0:
		d.Status = Look
	}
	return d
}
