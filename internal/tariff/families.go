package tariff

import (
	_ "embed"
	"encoding/csv"
	"slices"
	"strings"
	"sync"
)

// Traits is a row of families.csv, which says what each column means.
type Traits struct {
	Family Family
	Label  string
	// BillsTime and BillsCount say what it bills of activity runs, if anything.
	Platform, HasRuntime, BillsTime, BillsCount, Advised bool
}

// CausedByRuns reports whether activity runs are what the family bills.
func (t Traits) CausedByRuns() bool { return t.BillsTime || t.BillsCount }

//go:embed families.csv
var familiesCSV string

var families = sync.OnceValue(func() (all []Traits) {
	reader := csv.NewReader(strings.NewReader(familiesCSV))
	reader.Comment, reader.FieldsPerRecord = '#', 6
	rows, err := reader.ReadAll()
	if err != nil {
		panic("families.csv: " + err.Error()) // it is part of the program
	}
	for _, row := range rows[1:] {
		all = append(all, Traits{
			Family: Family(row[0]), Label: row[1], Platform: row[2] == "yes", HasRuntime: row[3] == "yes",
			BillsTime: row[4] == "time", BillsCount: row[4] == "count", Advised: row[5] == "yes",
		})
	}
	return all
})

// Families lists those that have a trait.
func Families(has func(Traits) bool) (found []Family) {
	for _, t := range families() {
		if has(t) {
			found = append(found, t.Family)
		}
	}
	return found
}

// Traits describes the family. An unknown one has none.
func (f Family) Traits() Traits {
	if at := slices.IndexFunc(families(), func(t Traits) bool { return t.Family == f }); at >= 0 {
		return families()[at]
	}
	return Traits{}
}
