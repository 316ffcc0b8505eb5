package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"unicode"

	"spend/internal/bill"
)

var (
	formula = regexp.MustCompile(`^(\s*[=+@-]|[\t\r])`)
	number  = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
)

func writeRecords(w io.Writer, records [][]string) error {
	out := csv.NewWriter(w)
	for _, record := range records {
		if err := writeRecord(out, record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// writeRecord keeps a spreadsheet from running a cell as a formula, and a terminal from obeying it.
func writeRecord(out *csv.Writer, record []string) error {
	safe := make([]string, len(record))
	for i, cell := range record {
		safe[i] = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) && !unicode.IsSpace(r) {
				return unicode.ReplacementChar
			}
			return r
		}, cell)
		if formula.MatchString(cell) && !number.MatchString(cell) {
			safe[i] = "'" + safe[i]
		}
	}
	return out.Write(safe)
}

// datum spells money for CSV.
func datum(m bill.Money) string { return m.Round(bill.DataPlaces).String() }
