package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

const stagingFolder = ".staging"

// Writer is the one process that may change a store. Its reading methods follow its commits.
type Writer struct {
	*Store
	lock io.Closer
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
	if err := errors.Join(w.sweep(), os.Mkdir(w.Staging(), 0o777)); err != nil {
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

// Outdated reports whether the store has an earlier format, which the next commit upgrades.
func (w *Writer) Outdated() bool { return len(w.catalogs) > 0 && w.format < formatVersion }

// Commit makes c the store's content, in one step.
func (w *Writer) Commit(ctx context.Context, c Catalog) error {
	files, err := w.filesAfter(append(c.files(), w.historyNames()...))
	if err != nil {
		return fmt.Errorf("write to the store in %s, which stays as it was: %w", w.dir, err)
	}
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
	if err = w.writeCatalog(ctx, name, tables); err == nil {
		err = w.place(files, name)
	}
	if err != nil {
		return fmt.Errorf("write to the store in %s, which stays as it was: %w", w.dir, err)
	}
	w.catalogs = append(w.catalogs, name)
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
	return syncFile(staged)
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
