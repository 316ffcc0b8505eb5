package store

import (
	"slices"

	"spend/internal/bill"
	"spend/queries"
)

// Lines implements queries.Relations.
func (s *Store) Lines(basis bill.Basis, period bill.Period) (string, error) {
	return s.named(s.resold(asLines, s.months, basis, period))
}

// Totals implements queries.Relations. For whole months it reads no line.
func (s *Store) Totals(basis bill.Basis, period bill.Period) (string, error) {
	return s.named(s.resold(asTotals, s.months, basis, period))
}

// relation names only the period's files, so that a question costs the same in a store of any age.
func (s *Store) relation(name string, months []Month, basis bill.Basis, period bill.Period) (string, error) {
	type part struct {
		Days  bill.Days
		Files []string
	}
	var files struct {
		Whole []string
		Parts []part
		// Current is set when there are files, and all have every column.
		Current bool
	}
	var names []string
	for _, m := range months {
		days := period.In(m.Month)
		if m.Basis != basis || days == 0 {
			continue
		}
		if err := s.checkMonth(m); err != nil {
			return "", err
		}
		names = append(names, m.Files...)
		if days == m.Month.Days() {
			files.Whole = append(files.Whole, s.paths(m.Files)...)
		} else {
			files.Parts = append(files.Parts, part{days, s.paths(m.Files)})
		}
	}
	files.Current = len(names) > 0 &&
		!slices.ContainsFunc(names, func(name string) bool { return s.files[name].Columns < len(bill.Columns) })
	series, err := queries.Render("store/period.sql", files, nil)
	if err != nil {
		return "", err
	}
	return queries.Render(name, series, nil)
}
