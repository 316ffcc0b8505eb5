package store_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spend/internal/store"
	kit "spend/internal/testkit"
)

const total = "select sum(cost)::int from costs"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func answers(t *testing.T, s *store.Store, query, want string) {
	t.Helper()
	var rows []string
	for _, row := range kit.Select(t, s, query) {
		rows = append(rows, strings.Join(row, " "))
	}
	if got := strings.Join(rows, ", "); got != want {
		t.Errorf("%s\n got %s\nwant %s", query, got, want)
	}
}

func matching(dir, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(dir, pattern)) // the patterns are well formed
	return paths
}

func loadApril(t *testing.T, dir, daily, made string) {
	t.Helper()
	kit.Load(t, dir, kit.Exports(t, kit.Run{Lines: kit.Daily("2022-04", kit.Line{Cost: daily}), Submitted: made}))
}

func TestAReaderKeepsItsCommitAndReplacedFilesGoAfterAnHour(t *testing.T) {
	dir := t.TempDir()
	own := kit.WriteFile(t, filepath.Join(dir, "lines", "mine.parquet"), nil)
	loadApril(t, dir, "1", "2022-05-06")
	reader := kit.Open(t, dir)
	loadApril(t, dir, "2", "2022-05-07")
	loadApril(t, dir, "3", "2022-05-08")
	sweepAfter := func(age time.Duration) {
		for _, path := range matching(dir, "catalog-*") {
			check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		}
		w := kit.Writer(t, dir)
		w.Age(age)
		check(t, w.Close())
	}
	sweepAfter(30 * time.Minute)
	answers(t, reader, total, "30")
	check(t, reader.Close())

	// The run before the newest stays, so that forgetting the newest undoes it.
	sweepAfter(61 * time.Minute)
	catalogs, files := matching(dir, "catalog-*"), matching(dir, "lines/2022-*")
	if len(catalogs) != 1 || len(files) != 2 {
		t.Errorf("left are %q and %q", catalogs, files)
	}
	answers(t, kit.Open(t, dir), total, "90")
	_, err := os.Stat(own)
	check(t, err)
}

func TestAStoreCanMove(t *testing.T) {
	dir, moved := filepath.Join(t.TempDir(), "store"), filepath.Join(t.TempDir(), "O'Brien [2022] month=5")
	loadApril(t, dir, "1", "2022-05-06")
	check(t, os.Rename(dir, moved))
	answers(t, kit.Open(t, moved), total, "30")
	loadApril(t, moved, "2", "2022-05-07")
	answers(t, kit.Open(t, moved), total, "60")
}

// refuses expects that neither a reader nor a writer opens the store, and that its files stay.
func refuses(t *testing.T, dir, why string) {
	t.Helper()
	before := len(matching(dir, "lines/*"))
	_, readErr := store.Open(t.Context(), dir, store.Limits{})
	_, writeErr := store.OpenWriter(t.Context(), dir, store.Limits{}, nil)
	for _, err := range []error{readErr, writeErr} {
		if err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, want %q", err, why)
		}
	}
	if after := len(matching(dir, "lines/*")); after != before {
		t.Errorf("%d of %d files are left", after, before)
	}
}

func TestADamagedOrLostCatalogSaysWhatToDoAndCostsNoFile(t *testing.T) {
	dir := t.TempDir()
	loadApril(t, dir, "1", "2022-05-06")
	check(t, os.Truncate(matching(dir, "catalog-*")[0], 100))
	refuses(t, dir, ".duckdb cannot be read: restore the folder")
	check(t, os.Remove(matching(dir, "catalog-*")[0]))
	refuses(t, dir, "it has lines but no catalog")
}

func TestAWaitingWriterCanBeInterrupted(t *testing.T) {
	dir := t.TempDir()
	first := kit.Writer(t, dir)
	defer first.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if _, err := store.OpenWriter(ctx, dir, store.Limits{}, func(string) { interrupt() }); !errors.Is(err,
		context.Canceled) {
		t.Errorf("got %v", err)
	}
}
