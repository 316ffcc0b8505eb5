package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"spend/internal/bill"
	"spend/queries"
)

// Pending stands in a list of files for what could not be worked out from a damaged one. It keeps the month from
// answering until an ingest has done so.
const Pending = "pending"

// Damage implements engine.Checker. It reads every file that counts.
func (s *Store) Damage() []bill.Damage {
	var errs []error
	for _, m := range s.months {
		errs = append(errs, s.checkMonth(m))
	}
	for _, m := range s.history {
		errs = append(errs, s.checkHistory(m))
	}
	var all []bill.Damage
	for _, err := range errs {
		if damage, ok := errors.AsType[bill.Damage](err); ok {
			all = append(all, damage)
		}
	}
	return all
}

// LeaveOut makes this view of the store answer as if a damaged month were not loaded. It changes no file.
func (s *Store) LeaveOut(d bill.Damage) {
	s.months = slices.DeleteFunc(s.months, func(m Month) bool { return m.Basis == d.Basis && m.Month == d.Month })
	s.history = slices.DeleteFunc(s.history, func(m HistoryMonth) bool { return d.Basis == "" && m.Month == d.Month })
}

// Intact reports whether every file in use is as it was written, those kept to trim or undo from included.
func (s *Store) Intact() bool {
	for name, f := range s.files {
		if f.Retired.IsZero() && s.Fault(name) != "" {
			return false
		}
	}
	return len(s.Damage()) == 0
}

func (s *Store) checkMonth(m Month) error {
	if cause := s.Fault(m.Files...); cause != "" {
		return bill.Damage{Month: m.Month, Basis: m.Basis, Cause: cause}
	}
	return nil
}

func (s *Store) checkHistory(m HistoryMonth) error {
	if cause := s.Fault(m.File); cause != "" {
		return bill.Damage{Month: m.Month, Cause: cause}
	}
	return nil
}

// Fault says what is wrong with the first of the data files that is not as it was written, or "" if all are.
// Each is read once, when first asked about, so a question pays only for its own months.
func (s *Store) Fault(names ...string) string {
	s.checking.Lock()
	defer s.checking.Unlock()
	for _, name := range names {
		if name == Pending {
			return "it changed while one of its files was damaged"
		}
		fault, known := s.faults[name]
		if !known && !s.staged[name] {
			fault = s.examine(name)
			s.faults[name] = fault
		}
		if fault != "" {
			return path.Join(dataFolder, name) + " " + fault
		}
	}
	return ""
}

func (s *Store) examine(name string) string {
	found, err := s.measure(name)
	switch recorded := s.files[name]; {
	case errors.Is(err, fs.ErrNotExist):
		return "is missing"
	case err != nil:
		return fmt.Sprint("cannot be read: ", errors.Unwrap(err))
	case recorded.Hash == "":
		return s.examineUnhashed(name)
	case found.Size != recorded.Size:
		return fmt.Sprintf("has %d bytes, not %d", found.Size, recorded.Size)
	case found.Hash != recorded.Hash:
		return "is not the file that was written"
	}
	return ""
}

// measure returns a data file's size and hash. The hash guards against accidents, so a fast one will do.
func (s *Store) measure(name string) (dataFile, error) {
	file, err := os.Open(s.paths([]string{name})[0])
	if err != nil {
		return dataFile{}, err
	}
	defer file.Close()
	hash := xxh3.New()
	size, err := io.Copy(hash, file)
	return dataFile{Name: name, Size: size, Hash: fmt.Sprintf("%016x", hash.Sum64())}, err
}

// examineUnhashed judges a file of format 1 by what the catalog says that it holds.
func (s *Store) examineUnhashed(name string) string {
	const differs = "does not hold what the catalog says"
	ctx := context.Background() // queries.Relations has none, and these read little
	if at := slices.IndexFunc(s.history, func(m HistoryMonth) bool { return m.File == name }); at >= 0 {
		if runs, err := s.countRuns(ctx, name); err != nil || runs != s.history[at].Runs {
			return differs
		}
		return ""
	}
	if !s.holdsOwnMonth(ctx, name) {
		return differs
	}
	for _, m := range s.months {
		if !slices.Contains(m.Files, name) {
			continue
		}
		files := slices.DeleteFunc(slices.Clone(m.Files), func(file string) bool { return file == Pending })
		if _, summed := s.addsUp[files[0]]; !summed {
			// Totals cannot say which file is wrong, so they are not asked when one plainly is.
			subtotals, err := s.Subtotals(ctx, files)
			s.addsUp[files[0]] = err != nil || slices.EqualFunc(subtotals, m.Subtotals, sameSum) ||
				slices.ContainsFunc(files, func(file string) bool { return !s.holdsOwnMonth(ctx, file) })
		}
		if !s.addsUp[files[0]] {
			return "or another of the month's files " + differs
		}
	}
	return ""
}

func sameSum(a, b bill.Subtotal) bool { return a.Cost.Equal(b.Cost) && a.Lines == b.Lines }

// holdsOwnMonth reports whether a file can be read, and has only lines of the month that starts its name.
func (s *Store) holdsOwnMonth(ctx context.Context, name string) bool {
	months, err := queries.Collect(ctx, s, "store/months_held.sql", s.paths([]string{name}),
		func(rows *sql.Rows, month *string) error { return rows.Scan(month) })
	return err == nil && !slices.ContainsFunc(months, func(month string) bool { return month != name[:len(month)] })
}
