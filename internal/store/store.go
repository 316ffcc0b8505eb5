// Package store keeps one client's lines: a small DuckDB catalog beside immutable Parquet files.
//
// A commit moves new files in, and renames the next numbered catalog into place. Readers open the highest
// number and take no lock, so whatever a commit replaces stays for an hour.
package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"spend/internal/bill"
	"spend/internal/engine"
	"spend/queries"
)

// formatVersion changes when an older spend could misread a store. Older formats must keep opening.
const formatVersion = 2

const dataFolder = "lines"

const mend = "restore the folder from a copy, or ingest its sources into a new store"

var catalogName = regexp.MustCompile(`^catalog-\d{8}\.duckdb$`)

// Store is a view of one commit. It does not change while it is open.
type Store struct {
	dir      string
	limits   Limits
	db       *sql.DB
	catalogs []string // oldest first; the last is the open one
	months   []Month
	history  []HistoryMonth
	format   int
	files    map[string]dataFile
	// staged holds the names of the files that a writer has yet to commit.
	staged map[string]bool

	views views

	checking sync.Mutex
	// faults holds what is wrong with each file that was examined, or "".
	faults map[string]string
	// addsUp holds, by a month's first file, whether files of format 1 may have the totals that the catalog records.
	addsUp map[string]bool

	// aliases lists, by tag key, those that stand for it in the views.
	aliases map[string][]string
	teams   bill.Teams

	// resale is set in a customer's view. wholeBill is then the sound months as they were before it.
	resale    *bill.Resale
	wholeBill []Month
	unpriced  []bill.Unpriced
}

var _ interface {
	queries.Relations
	queries.History
	engine.RunHistory
	engine.Restater
	engine.Checker
} = (*Store)(nil)

// Open reads the newest commit in dir. A folder with no lines, or no folder, is an empty store.
func Open(ctx context.Context, dir string, limits Limits) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{
		dir: dir, limits: limits, staged: map[string]bool{}, faults: map[string]string{}, addsUp: map[string]bool{},
	}
	if err := s.findCatalogs(); err != nil {
		return nil, fmt.Errorf("open the store in %s: %w", dir, err)
	}
	if s.db, err = openDuckDB(limits); err != nil {
		return nil, err
	}
	if err := s.attach(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open the store in %s: %w", dir, err), s.Close())
	}
	return s, nil
}

func (s *Store) attach(ctx context.Context) error {
	if len(s.catalogs) == 0 {
		return nil
	}
	newest := s.catalogs[len(s.catalogs)-1]
	if err := s.exec(ctx, "store/catalog_attach.sql", filepath.Join(s.dir, newest)); err != nil {
		return fmt.Errorf("%s cannot be read: %s (%w)", newest, mend, err)
	}
	about, err := readTable[struct {
		Version int `json:"format_version"`
	}](ctx, s, "store")
	switch {
	case err != nil:
		return err
	case len(about) != 1:
		return errors.New("its catalog records no format version")
	case about[0].Version > formatVersion:
		return fmt.Errorf("it has format version %d, and this spend reads up to %d: upgrade spend", about[0].Version,
			formatVersion)
	}
	if s.history, err = readTable[HistoryMonth](ctx, s, "history"); err != nil {
		return err
	}
	if s.months, err = readTable[Month](ctx, s, "months"); err != nil {
		return err
	}
	files, err := readTable[dataFile](ctx, s, "files")
	s.format, s.files = about[0].Version, map[string]dataFile{}
	for _, f := range files {
		s.files[f.Name] = f
	}
	return err
}

// Close frees the database.
func (s *Store) Close() error { return s.db.Close() }

// Dir returns the store's folder.
func (s *Store) Dir() string { return s.dir }

// Months lists the loaded months with their files, by basis and then oldest first.
func (s *Store) Months() []Month { return s.months }

// Coverage lists what each loaded month covers, by basis and then oldest first.
func (s *Store) Coverage() []bill.Coverage {
	coverage := make([]bill.Coverage, len(s.months))
	for i, m := range s.months {
		coverage[i] = m.Coverage
	}
	return coverage
}

// Restatements lists the changes to closed months, oldest first.
func (s *Store) Restatements(ctx context.Context) ([]bill.Restatement, error) {
	if s.resale != nil { // they are of the whole bill, at the buying price
		return nil, nil
	}
	return readTable[bill.Restatement](ctx, s, "restatements")
}

// Seen lists all that ingest has looked at.
func (s *Store) Seen(ctx context.Context) ([]Seen, error) { return readTable[Seen](ctx, s, "seen") }

// Forgotten lists the locations that ingest was told to leave out.
func (s *Store) Forgotten(ctx context.Context) ([]string, error) {
	if len(s.catalogs) == 0 || s.resale != nil {
		return nil, nil
	}
	return queries.Collect(ctx, s, "store/forgotten.sql", nil, func(rows *sql.Rows, location *string) error {
		return rows.Scan(location)
	})
}

// Runs lists the runs that have a say in which lines count. It is the catalog's one large table.
func (s *Store) Runs(ctx context.Context) ([]*Run, error) { return readTable[*Run](ctx, s, "runs") }

// Query runs a named file of the queries package.
func (s *Store) Query(ctx context.Context, name string, data any) (*sql.Rows, error) {
	query, err := queries.Render(name, data, s)
	if err != nil {
		return nil, err
	}
	if dir := path.Dir(name); dir == "store" || dir == "lake" { // not all of those are selects
		return s.db.QueryContext(ctx, query)
	}
	outer, err := queries.Render("store/bound_once.sql", nil, nil)
	if err != nil {
		return nil, err
	}
	rows, err := s.db.QueryContext(ctx, outer, query)
	return rows, s.limits.explain(err)
}

func (s *Store) exec(ctx context.Context, name string, data any, args ...any) error {
	query, err := queries.Render(name, data, s)
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, query, args...)
	return err
}

func readTable[Row any](ctx context.Context, s *Store, table string) ([]Row, error) {
	if len(s.catalogs) == 0 {
		return nil, nil
	}
	return queries.Collect(ctx, s, "store/catalog_read.sql", table, func(rows *sql.Rows, row *Row) error {
		var text []byte
		if err := rows.Scan(&text); err != nil {
			return err
		}
		return json.Unmarshal(text, row)
	})
}

// listMatching returns the sorted names in dir that match. Anything else in there is the user's.
func listMatching(dir string, pattern *regexp.Regexp) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return slices.DeleteFunc(names, func(name string) bool { return !pattern.MatchString(name) }), nil
}
