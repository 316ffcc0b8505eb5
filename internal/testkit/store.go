package testkit

import (
	"path/filepath"
	"testing"

	"spend/ingest"
	"spend/internal/receipt"
	"spend/internal/store"
)

// Store loads the lines as one closed run a month, and returns the store, open until the test ends.
func Store(t testing.TB, lines ...[]Line) *store.Store {
	t.Helper()
	return StoreOf(t, Closed(lines...)...)
}

// StoreOf is Store for runs that the test sets out, such as an open month or amortized cost.
func StoreOf(t testing.TB, runs ...Run) *store.Store {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "store")
	if len(runs) > 0 {
		Load(t, dir, Exports(t, runs...))
	}
	return Open(t, dir)
}

// Exports writes runs into a new folder and returns it.
func Exports(t testing.TB, runs ...Run) string {
	t.Helper()
	root := t.TempDir()
	for _, run := range runs {
		run.Write(t, root)
	}
	return root
}

// Load ingests files or folders into the store in dir, and fails the test if any is refused.
// The day is 2022-07-01, which only dates restatements.
func Load(t testing.TB, dir string, sources ...string) receipt.Receipt {
	t.Helper()
	receipt := Ingest(t, dir, ingest.Options{Today: Day("2022-07-01")}, sources...)
	if len(receipt.Refused) > 0 {
		t.Fatalf("refused: %v", receipt.Refused)
	}
	return receipt
}

// Ingest is Load with options, and leaves refusals to the test.
func Ingest(t testing.TB, dir string, options ingest.Options, sources ...string) receipt.Receipt {
	t.Helper()
	w := Writer(t, dir)
	defer func() { check(t, w.Close()) }()
	receipt, err := ingest.Run(t.Context(), w, sources, options)
	check(t, err)
	return receipt
}

// Writer locks the store in dir. The caller closes it.
func Writer(t testing.TB, dir string) *store.Writer {
	t.Helper()
	w, err := store.OpenWriter(t.Context(), dir, store.Limits{}, func(holder string) {
		t.Fatalf("the store is locked by %s", holder)
	})
	check(t, err)
	return w
}

// Open opens the store in dir until the test ends.
func Open(t testing.TB, dir string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), dir, store.Limits{})
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// Select runs a query on the views and returns its rows as text, with "<nil>" for a null.
func Select(t testing.TB, s *store.Store, query string) [][]string {
	t.Helper()
	answer, err := s.Answer(t.Context(), query)
	check(t, err)
	var table [][]string
	for values, err := range answer.Rows {
		check(t, err)
		row := make([]string, len(values))
		for i, value := range values {
			row[i] = "<nil>"
			if value != nil {
				row[i] = *value
			}
		}
		table = append(table, row)
	}
	return table
}
