// Package receipt holds what the commands that change or read a store give back, for report to show.
package receipt

import (
	"strings"

	"spend/internal/bill"
)

// Receipt says what an ingest did.
type Receipt struct {
	Loaded []LoadedRun `json:"loaded"`
	// Replaced lists the runs whose lines gave way to newer ones, whether loaded now or before.
	Replaced []Replacement `json:"replaced"`
	// Superseded counts the runs that were not fetched because a newer one covers them.
	Superseded int `json:"superseded"`
	Unchanged  int `json:"unchanged"`
	// Refilled counts those of the unchanged runs that were read again for columns that the store lacked.
	Refilled int `json:"refilled"`
	// Empty counts the runs that had no rows.
	Empty int `json:"empty"`
	// Forgotten counts the runs that were left out because they had been forgotten.
	Forgotten int    `json:"forgotten"`
	Skipped   []Skip `json:"skipped"`
	Refused   []Skip `json:"refused"`
	// Months lists the totals that changed.
	Months       []MonthChange      `json:"months"`
	Restatements []bill.Restatement `json:"restatements"`
	History      HistoryReceipt     `json:"history"`
	Warnings     []string           `json:"warnings"`
}

// Removal says what forgetting took out of a store.
type Removal struct {
	Runs []RemovedRun `json:"runs"`
	// Refused counts the runs that never loaded, and will not be tried again.
	Refused int `json:"refused"`
	// Months lists the totals that changed.
	Months       []MonthChange `json:"months"`
	HistoryFiles int           `json:"history_files"`
	ActivityRuns int           `json:"activity_runs"`
	Warnings     []string      `json:"warnings"`
}

// RemovedRun is a run that was forgotten, with the days that went.
type RemovedRun struct {
	Run      string `json:"run"`
	Location string `json:"location"`
	bill.Period
}

// Failed reports whether something was refused and nothing else was in order.
func (r Receipt) Failed() bool {
	return len(r.Refused) > 0 && len(r.Loaded)+r.Unchanged+r.Superseded+r.History.Files == 0
}

// LoadedRun is a run that was read.
type LoadedRun struct {
	Run      string       `json:"run"`
	Location string       `json:"location"`
	Bases    []bill.Basis `json:"bases"`
	bill.Period
	Lines int `json:"lines"`
}

// Replacement is a run's loss of some days of a month.
type Replacement struct {
	Run      string     `json:"run"`
	Location string     `json:"location"`
	Month    bill.Month `json:"month"`
	Days     string     `json:"days"`
	By       []string   `json:"by"`
}

// Skip is something that was not loaded, and why.
type Skip struct {
	Location string `json:"location"`
	Reason   string `json:"reason"`
}

// MonthChange is a month's total before and after.
type MonthChange struct {
	Month    bill.Month    `json:"month"`
	Basis    bill.Basis    `json:"basis"`
	Currency bill.Currency `json:"currency"`
	Cost     bill.Money    `json:"cost"`
	Previous bill.Money    `json:"previous"`
	Lines    int           `json:"lines"`
	// New is set when nothing was loaded for it before.
	New bool `json:"new"`
	// Restated is set when the month had closed and lines of it were replaced.
	Restated bool `json:"restated"`
}

// ShortLocation keeps the end of a run's location, which names the export and nobody's folders.
func ShortLocation(location string) string {
	segments := strings.Split(location, "/")
	for i, segment := range segments {
		if i > 0 && len(segment) == len("20220401-20220430") && strings.Trim(segment, "0123456789") == "-" {
			return strings.Join(segments[i-1:], "/")
		}
	}
	return segments[len(segments)-1]
}

// HistoryReceipt counts the run history that a change to a store touched.
type HistoryReceipt struct {
	// Files counts the files that were read, or forgotten.
	Files int `json:"files"`
	// Read counts the finished runs in the files that were read, repeats included.
	Read int `json:"read"`
	// Runs and Previous count the distinct runs that the store holds now, and held before.
	Runs     int `json:"runs"`
	Previous int `json:"previous"`
}
