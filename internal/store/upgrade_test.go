package store_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spend/ingest"
	"spend/internal/blob"
	kit "spend/internal/testkit"
)

// released copies the first release's store, and puts its exports where its catalog has seen them, unchanged.
func released(t *testing.T) (dir, exports string) {
	t.Helper()
	root := t.TempDir()
	check(t, os.CopyFS(root, os.DirFS(filepath.Join("testdata", "released"))))
	dir, exports = filepath.Join(root, "store"), filepath.Join(root, "exports")
	check(t, filepath.WalkDir(exports, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, time.Time{}, time.Date(2022, 6, 1, 0, 0, 0, 0, time.UTC)))
	}))
	for _, table := range []string{"seen", "runs"} {
		editCatalog(t, dir, "update "+table+" set location = replace(location, '/tmp/made-up', ?)",
			filepath.ToSlash(root))
	}
	return dir, exports
}

func editCatalog(t *testing.T, dir, statement string, args ...any) {
	t.Helper()
	catalogs := matching(dir, "catalog-*")
	catalog, err := sql.Open("duckdb", catalogs[len(catalogs)-1])
	check(t, err)
	_, err = catalog.ExecContext(t.Context(), statement, args...)
	check(t, errors.Join(err, catalog.Close()))
}

// filled gives each month's cost, its lines, and how many of them have their own details.
const filled = `select month(date), sum(cost)::int, count(*),
	count(*) filter (unit_price = 0.25 and invoice_section = 'Retail' and (additional_info ->> 'Day')::int = day(date))
	from costs group by 1 order by 1`

func TestTheNextIngestFillsAReleasedStoreFromTheSourcesThatAreLeft(t *testing.T) {
	t.Parallel()
	dir, exports := released(t)
	answers(t, kit.Open(t, dir), filled, "2 28 1 0, 3 31 31 0, 4 40 30 0")
	check(t, os.RemoveAll(filepath.Join(exports, "once")))
	kit.Run{Lines: kit.Daily("2022-05")}.Write(t, exports)

	r := kit.Load(t, dir, exports)
	if r.Refilled != 2 || r.Unchanged != 3 || len(r.Loaded) != 1 || len(r.Months) != 1 ||
		len(r.Restatements)+len(r.Warnings) > 0 {
		t.Errorf("the receipt is %+v", r)
	}
	s := kit.Open(t, dir)
	answers(t, s, filled, "2 28 1 0, 3 31 31 31, 4 40 30 20, 5 31 31 0")
	restatements, err := s.Restatements(t.Context())
	if err != nil || len(restatements) > 0 {
		t.Errorf("restated: %v, %v", restatements, err)
	}

	catalogs := len(matching(dir, "catalog-*"))
	if r := kit.Load(t, dir, exports); r.Refilled != 0 || len(matching(dir, "catalog-*")) != catalogs {
		t.Errorf("the ingest after that worked again: %+v", r)
	}
}

func TestAnUpgradeThatStopsLeavesTheOldStoreAndIsDoneLater(t *testing.T) {
	t.Parallel()
	dir, exports := released(t)
	// A copy made once the upgrade has written its first files is what a kill at that moment would leave.
	killed := t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	w := kit.Writer(t, dir)
	_, err := ingest.Run(ctx, w, []string{exports}, ingest.Options{Watch: func(ingest.Progress) {
		if ctx.Err() == nil && len(matching(dir, ".staging/*.parquet")) > 0 {
			stop()
			if err := os.CopyFS(killed, os.DirFS(dir)); err != nil {
				t.Error(err)
			}
		}
	}})
	stop()
	if check(t, w.Close()); !errors.Is(err, context.Canceled) {
		t.Fatalf("the upgrade was not stopped: %v", err)
	}
	answers(t, kit.Open(t, killed), filled, "2 28 1 0, 3 31 31 0, 4 40 30 0")
	if r := kit.Load(t, killed, exports); len(r.Warnings) > 0 {
		t.Error(r.Warnings)
	}
	answers(t, kit.Open(t, killed), filled, "2 28 1 0, 3 31 31 31, 4 40 30 30")
}

func TestASourceThatNowReadsOtherwiseChangesNoTotal(t *testing.T) {
	t.Parallel()
	dir, exports := released(t)
	for month, edit := range map[string][2]string{
		"20220301-20220331": {",4,1,USD", ",4,7,USD"}, "20220401-20220430": {",4,1,USD", ",4,x,USD"},
	} {
		path := filepath.Join(exports, "monthly", month, "run", "part_0_0001.csv")
		text, err := os.ReadFile(path)
		check(t, err)
		kit.WriteFile(t, path, []byte(strings.Replace(string(text), edit[0], edit[1], 1)))
		check(t, os.Chtimes(path, time.Time{}, time.Date(2022, 6, 1, 0, 0, 0, 0, time.UTC)))
	}
	warns(t, kit.Load(t, dir, exports).Warnings, "reads it differently", "could not be read again")
	answers(t, kit.Open(t, dir), filled, "2 28 1 0, 3 31 31 0, 4 40 30 10")
}

func TestANewColumnBringsNoForgottenMonthBack(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := kit.WriteFile(t, filepath.Join(t.TempDir(), "both.csv"),
		kit.CSV(kit.EA, append(kit.Daily("2022-03"), kit.Daily("2022-04")...)))
	kit.Load(t, dir, file)
	w := kit.Writer(t, dir)
	_, err := ingest.Forget(t.Context(), w, ingest.Target{Month: kit.Month("2022-03")}, blob.Access{})
	check(t, errors.Join(err, w.Close()))
	editCatalog(t, dir, `update seen set "columns" = "columns" - 1`)
	if r := kit.Load(t, dir, file); r.Refilled != 1 {
		t.Errorf("the receipt is %+v", r)
	}
	answers(t, kit.Open(t, dir), total, "30")
}

func TestDamageToAReleasedStoreIsFoundWithoutHashes(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(dir, march string) error{
		"cut": func(_, march string) error { return os.Truncate(march, 900) },
		"another month's": func(dir, march string) error {
			return overwrite(march, matching(dir, "lines/2022-04-*")[0])
		},
		"another store's": func(_, march string) error {
			other := t.TempDir()
			kit.Load(t, other, kit.Exports(t, kit.Run{Lines: kit.Daily("2022-03", kit.Line{Cost: "2"})}))
			return overwrite(march, matching(other, "lines/*")[0])
		},
	} {
		dir, exports := released(t)
		check(t, damage(dir, matching(dir, "lines/2022-03-*")[0]))
		// An upgrade without March's source must not take the damaged file's hash for the right one.
		kit.Load(t, dir, filepath.Join(exports, "once"))
		if got := kit.Open(t, dir).Damage(); len(got) != 1 || got[0].Month != kit.Month("2022-03") {
			t.Errorf("%s: the damage is %v", name, got)
		}
		kit.Load(t, dir, exports)
		answers(t, kit.Open(t, dir), filled, "2 28 1 0, 3 31 31 31, 4 40 30 30")
	}
}

func warns(t *testing.T, warnings []string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(warnings), want) || len(warnings) != len(wants) {
			t.Errorf("the warnings are %q, want %q", warnings, wants)
		}
	}
}
