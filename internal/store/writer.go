package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// grace is how long a replaced file stays for readers that opened the commit before.
const grace = time.Hour

const stagingFolder = ".staging"

var dataName = regexp.MustCompile(`^[0-9a-z-]+-[a-z2-7]{26}\.parquet$`)

// dataFile is a row of the catalog's list of files.
type dataFile struct {
	Name    string    `json:"name"`
	Retired time.Time `json:"retired"` // zero while in use
}

// Writer is the one process that may change a store. Its reading methods follow its commits.
type Writer struct {
	*Store
	lock  io.Closer
	files []dataFile
}

// OpenWriter creates the store if need be and locks it. While another writer works, it tells waiting who and waits.
func OpenWriter(ctx context.Context, dir string, limits Limits, waiting func(holder string)) (*Writer, error) {
	if err := os.MkdirAll(filepath.Join(dir, dataFolder), 0o777); err != nil {
		return nil, fmt.Errorf("create the store: %w", err)
	}
	lock, err := acquire(ctx, dir, waiting)
	if err != nil {
		return nil, err
	}
	s, err := Open(ctx, dir, limits)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	s.db.SetMaxOpenConns(1) // temporary tables belong to a connection
	w := &Writer{Store: s, lock: lock}
	if w.files, err = readTable[dataFile](ctx, s, "files"); err == nil {
		err = errors.Join(w.sweep(), os.Mkdir(w.Staging(), 0o777))
	}
	if err != nil {
		return nil, errors.Join(err, s.Close(), lock.Close())
	}
	return w, nil
}

// Close drops whatever was written and not committed, and unlocks the store.
func (w *Writer) Close() error { return errors.Join(w.Store.Close(), w.sweep(), w.lock.Close()) }

// Staging returns a folder for downloads. It is cleared when a writer opens and when it closes.
func (w *Writer) Staging() string { return filepath.Join(w.dir, stagingFolder) }

// Holds reports whether a path is among the files that the writer makes.
func (w *Writer) Holds(path string) bool {
	dir := filepath.Dir(path)
	return dir == w.Staging() || dir == filepath.Join(w.dir, dataFolder)
}

// Limits returns the limits that the store was opened with.
func (w *Writer) Limits() Limits { return w.limits }

// sweep removes what a killed writer left, and what readers have had time to finish with.
func (w *Writer) sweep() error {
	w.files = slices.DeleteFunc(w.files, func(f dataFile) bool {
		return !f.Retired.IsZero() && time.Since(f.Retired) > grace
	})
	known := map[string]bool{}
	for _, f := range w.files {
		known[f.Name] = true
	}
	names, err := listMatching(filepath.Join(w.dir, dataFolder), dataName)
	for _, path := range w.paths(slices.DeleteFunc(names, func(name string) bool { return known[name] })) {
		_ = os.Remove(path) // Windows refuses while a reader has it open; a later sweep gets it
	}
	for len(w.catalogs) > 1 {
		if successor, err := os.Stat(filepath.Join(w.dir, w.catalogs[1])); err != nil ||
			time.Since(successor.ModTime()) <= grace {
			break
		}
		_ = os.Remove(filepath.Join(w.dir, w.catalogs[0])) // as above
		w.catalogs = w.catalogs[1:]
	}
	return errors.Join(err, os.RemoveAll(w.Staging()))
}

// newName names a data file. Names are never used twice, so a file never changes under a reader.
func newName(label fmt.Stringer) string {
	return label.String() + "-" + strings.ToLower(rand.Text()) + ".parquet"
}

// Commit makes c the store's content, in one step.
func (w *Writer) Commit(ctx context.Context, c Catalog) error {
	files := w.filesAfter(append(c.files(), w.historyNames()...))
	var tables []any
	for _, rows := range []any{c.Months, c.Restatements, c.Seen, c.Runs, files, w.history} {
		text, err := json.Marshal(rows)
		if err != nil {
			return err
		}
		tables = append(tables, string(text))
	}
	number := 0
	if len(w.catalogs) > 0 {
		_, _ = fmt.Sscanf(w.catalogs[len(w.catalogs)-1], "catalog-%d", &number) // it matched catalogName
	}
	name := fmt.Sprintf("catalog-%08d.duckdb", number+1)
	if err := w.writeCatalog(ctx, name, tables); err != nil {
		return fmt.Errorf("write to the store in %s, which stays as it was: %w", w.dir, err)
	}
	w.catalogs, w.files = append(w.catalogs, name), files
	return errors.Join(syncFolder(w.dir), w.attach(context.WithoutCancel(ctx)))
}

func (w *Writer) writeCatalog(ctx context.Context, name string, tables []any) error {
	staged := filepath.Join(w.Staging(), name)
	if err := w.exec(ctx, "store/catalog_stage.sql", nil, tables...); err != nil {
		return err
	}
	target := struct {
		Path   string
		Format int
	}{staged, formatVersion}
	if err := w.exec(ctx, "store/catalog_write.sql", target); err != nil {
		return err
	}
	// A write-ahead log that outlives the detach means that the checkpoint failed, as on a full disk.
	if _, err := os.Stat(staged + ".wal"); err == nil {
		return errors.New("the new catalog could not be finished: check the free disk space")
	}
	if err := errors.Join(syncFile(staged), syncFolder(filepath.Join(w.dir, dataFolder))); err != nil {
		return err
	}
	return os.Rename(staged, filepath.Join(w.dir, name))
}

// filesAfter lists the files in use, and starts the grace of those that no longer are.
func (w *Writer) filesAfter(used []string) []dataFile {
	var files []dataFile
	inUse := map[string]bool{}
	for _, name := range used {
		files, inUse[name] = append(files, dataFile{Name: name}), true
	}
	for _, f := range w.files {
		if f.Retired.IsZero() {
			f.Retired = time.Now()
		}
		if !inUse[f.Name] {
			files = append(files, f)
		}
	}
	return files
}

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot sync a folder, and journals names itself
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
