package store

import (
	"spend/internal/bill"
	"spend/queries"
)

// Lines implements queries.Relations.
func (s *Store) Lines(basis bill.Basis, period bill.Period) (string, error) {
	return s.relation("store/lines.sql", basis, period)
}

// Totals implements queries.Relations. For whole months it reads no line.
func (s *Store) Totals(basis bill.Basis, period bill.Period) (string, error) {
	return s.relation("store/totals.sql", basis, period)
}

// relation names only the period's files, so that a question costs the same in a store of any age.
func (s *Store) relation(name string, basis bill.Basis, period bill.Period) (string, error) {
	type part struct {
		Days  bill.Days
		Files []string
	}
	var files struct {
		Whole []string
		Parts []part
	}
	for _, m := range s.months {
		switch days := period.In(m.Month); {
		case m.Basis != basis || days == 0:
		case days == m.Month.Days():
			files.Whole = append(files.Whole, s.paths(m.Files)...)
		default:
			files.Parts = append(files.Parts, part{days, s.paths(m.Files)})
		}
	}
	series, err := queries.Render("store/period.sql", files, nil)
	if err != nil {
		return "", err
	}
	return queries.Render(name, series, nil)
}
