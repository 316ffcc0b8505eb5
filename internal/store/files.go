package store

import (
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"spend/internal/bill"
)

// A data file is written in the staging folder, and moves to the data folder only with the commit that lists it. So
// what a killed writer leaves is in staging, and a data file that the catalog does not list is never deleted: it may
// be the only copy of a month, beside a catalog that was restored from an older backup.

// grace is how long a replaced file stays for readers that opened the commit before.
const grace = time.Hour

// firstCommit is in the data folder while files are there ahead of the first catalog.
const firstCommit = ".first-commit"

var dataName = regexp.MustCompile(`^[0-9a-z-]+-[a-z2-7]{26}\.parquet$`)

// dataFile is a row of the catalog's list of files.
type dataFile struct {
	Name    string    `json:"name"`
	Retired time.Time `json:"retired"` // zero while in use
	Size    int64     `json:"size"`
	Hash    string    `json:"hash"` // empty in format 1
	// Columns is how many bill.Columns there were when it was written; zero in format 1.
	Columns int `json:"columns"`
}

// newName names a data file. Names are never used twice, so a file never changes under a reader.
func (w *Writer) newName(label string) string {
	name := label + "-" + strings.ToLower(rand.Text()) + ".parquet"
	w.staged[name] = true
	return name
}

// paths turns the catalog's file names into paths. The catalog holds none, so that a store can move.
func (s *Store) paths(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(s.dir, dataFolder, name)
		if s.staged[name] {
			paths[i] = filepath.Join(s.dir, stagingFolder, name)
		}
	}
	return paths
}

// Paths returns where the named data files are, for a query that reads them as they are stored.
func (s *Store) Paths(names ...string) []string { return s.paths(names) }

// findCatalogs refuses data files without a catalog, which would pass for an empty store.
func (s *Store) findCatalogs() (err error) {
	if s.catalogs, err = listMatching(s.dir, catalogName); err != nil || len(s.catalogs) > 0 {
		return err
	}
	data, err := listMatching(filepath.Join(s.dir, dataFolder), dataName)
	if err != nil || len(data) == 0 {
		return err
	}
	if _, err := os.Stat(filepath.Join(s.dir, dataFolder, firstCommit)); err == nil {
		return nil
	}
	// The first commit may have ended since the first look.
	if s.catalogs, err = listMatching(s.dir, catalogName); err != nil || len(s.catalogs) > 0 {
		return err
	}
	return errors.New("it has lines but no catalog-*.duckdb, which says what they are, so nothing was changed: " + mend)
}

// filesAfter lists the files in use, and starts the grace of those that no longer are.
func (w *Writer) filesAfter(used []string) ([]dataFile, error) {
	files := map[string]dataFile{}
	for name, f := range w.files {
		if f.Retired.IsZero() {
			f.Retired = time.Now()
		}
		files[name] = f
	}
	for _, name := range used {
		if name == Pending {
			continue
		}
		f := files[name]
		f.Name, f.Retired = name, time.Time{}
		if w.staged[name] {
			f.Columns = len(bill.Columns)
		}
		if f.Hash == "" && w.Fault(name) == "" {
			found, err := w.measure(name)
			if err != nil {
				return nil, err
			}
			f.Size, f.Hash = found.Size, found.Hash
		}
		files[name] = f
	}
	return slices.SortedFunc(maps.Values(files), func(a, b dataFile) int {
		return strings.Compare(a.Name, b.Name)
	}), nil
}

// place moves the staged ones of the files to the data folder, and then the staged catalog that lists them.
func (w *Writer) place(files []dataFile, catalog string) (err error) {
	data := filepath.Join(w.dir, dataFolder)
	var moved []string
	defer func() {
		for _, name := range moved {
			if err == nil {
				delete(w.staged, name)
			} else {
				_ = os.Rename(filepath.Join(data, name), filepath.Join(w.Staging(), name)) // or it stays, unlisted
			}
		}
	}()
	if len(w.catalogs) == 0 {
		if err := os.WriteFile(filepath.Join(data, firstCommit), nil, 0o666); err != nil {
			return err
		}
	}
	for _, f := range files {
		if w.staged[f.Name] {
			if err := os.Rename(filepath.Join(w.Staging(), f.Name), filepath.Join(data, f.Name)); err != nil {
				return err
			}
			moved = append(moved, f.Name)
		}
	}
	if err := syncFolder(data); err != nil {
		return err
	}
	return os.Rename(filepath.Join(w.Staging(), catalog), filepath.Join(w.dir, catalog))
}

// Unlisted returns the paths of the data files that the catalog has not heard of.
func (w *Writer) Unlisted() ([]string, error) {
	names, err := listMatching(filepath.Join(w.dir, dataFolder), dataName)
	return w.paths(slices.DeleteFunc(names, func(name string) bool { return w.files[name].Name != "" })), err
}

// sweep removes what was never committed, and what readers have had time to finish with.
func (w *Writer) sweep() error {
	maps.DeleteFunc(w.files, func(name string, f dataFile) bool {
		if f.Retired.IsZero() || time.Since(f.Retired) <= grace || !dataName.MatchString(name) {
			return false
		}
		err := os.Remove(w.paths([]string{name})[0]) // Windows refuses while a reader has it open
		return err == nil || errors.Is(err, os.ErrNotExist)
	})
	for len(w.catalogs) > 1 {
		successor, err := os.Stat(filepath.Join(w.dir, w.catalogs[1]))
		if err != nil || time.Since(successor.ModTime()) <= grace {
			break
		}
		_ = os.Remove(filepath.Join(w.dir, w.catalogs[0])) // a later sweep gets it
		w.catalogs = w.catalogs[1:]
	}
	if len(w.catalogs) > 0 {
		_ = os.Remove(filepath.Join(w.dir, dataFolder, firstCommit)) // it is seldom there
	}
	return os.RemoveAll(w.Staging())
}
