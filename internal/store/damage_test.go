package store_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/ingest"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/store"
	kit "spend/internal/testkit"
)

const byMonth = "select month(date), sum(cost)::int from costs group by 1 order by 1"

func overwrite(path, with string) error {
	content, err := os.ReadFile(with)
	return errors.Join(err, os.WriteFile(path, content, 0o666))
}

// failure returns the error of a query, or "" if it has none.
func failure(t *testing.T, s *store.Store, query string) string {
	t.Helper()
	answer, err := s.Answer(t.Context(), query)
	if err != nil {
		return err.Error()
	}
	for _, err := range answer.Rows {
		if err != nil {
			return err.Error()
		}
	}
	return ""
}

// marchAndApril cost 31 and 60.
func marchAndApril(t *testing.T) (dir, exports string) {
	t.Helper()
	dir = t.TempDir()
	exports = kit.Exports(t, kit.Closed(kit.Daily("2022-03"), kit.Daily("2022-04", kit.Line{Cost: "2"}))...)
	kit.Load(t, dir, exports)
	return dir, exports
}

func TestADamagedMonthIsNamedAndRestoredAndTheOthersAnswer(t *testing.T) {
	for cause, damage := range map[string]func(april, march string) error{
		"is missing":          func(april, _ string) error { return os.Remove(april) },
		"has 100 bytes, not ": func(april, _ string) error { return os.Truncate(april, 100) },
		"":                    overwrite,
		"is not the file that was written": func(april, _ string) error {
			content, err := os.ReadFile(april)
			content[len(content)/3] ^= 1
			return errors.Join(err, os.WriteFile(april, content, 0o666))
		},
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			dir, exports := marchAndApril(t)
			april := matching(dir, "lines/2022-04-*")[0]
			check(t, damage(april, matching(dir, "lines/2022-03-*")[0]))
			want := "the actual cost of 2022-04 is damaged in the store (lines/" + filepath.Base(april) + " " + cause

			s := kit.Open(t, dir)
			inventory, err := analyze.Status(t.Context(), s, 0, kit.Day("2022-07-01"))
			if err != nil || len(inventory.Damaged) != 1 || !strings.HasPrefix(inventory.Damaged[0].Error(), want) {
				t.Errorf("status found %v, %v", inventory.Damaged, err)
			}
			if _, err := s.Totals(bill.Actual, kit.Month("2022-04").Period()); err == nil {
				t.Error("April answers")
			}
			_, err = s.Totals(bill.Actual, kit.Month("2022-03").Period())
			check(t, err)
			for _, query := range []string{
				total, "select count(*) from costs", "select sum(cost) from costs where meter like 'Cloud%'",
				"select count(*) from costs where currency = 'USD' and date > '2022-03-20'",
			} {
				if got := failure(t, s, query); !strings.Contains(got, want) {
					t.Errorf("%s failed with %q", query, got)
				}
			}
			answers(t, s, total+" where date < '2022-04-01'", "31")
			answers(t, s, total+" where date between '2022-03-01' and '2022-03-31' and currency = 'USD'", "31")

			r := kit.Load(t, dir, exports)
			warns(t, r.Warnings, "and is restored")
			if len(r.Restatements)+len(r.Months) > 0 {
				t.Errorf("the receipt is %+v", r)
			}
			answers(t, kit.Open(t, dir), byMonth, "3 31, 4 60")
		})
	}
}

func TestAMonthWhoseSourceIsGoneStaysDamagedUntilItsFileIsBack(t *testing.T) {
	t.Parallel()
	dir, _ := marchAndApril(t)
	april, backup := matching(dir, "lines/2022-04-*")[0], filepath.Join(t.TempDir(), "backup")
	check(t, os.Rename(april, backup))
	// The later run takes ten of April's days, which cannot be cut from the missing file yet.
	later := kit.Exports(t, kit.Run{Lines: kit.Daily("2022-05")}, kit.Run{
		Lines: kit.Daily("2022-04")[:10], Last: "2022-04-10", Submitted: "2022-05-20", Export: "once",
	})
	warns(t, kit.Load(t, dir, later).Warnings, "2022-04 is damaged")
	answers(t, kit.Open(t, dir), total+" where date > '2022-04-30'", "31")

	check(t, os.Rename(backup, april))
	if got := failure(t, kit.Open(t, dir), total); !strings.Contains(got, "2022-04 is damaged") {
		t.Errorf("before an ingest has cut those days, the total failed with %q", got)
	}
	warns(t, kit.Load(t, dir, later).Warnings, "and is restored")
	s := kit.Open(t, dir)
	answers(t, s, byMonth, "3 31, 4 50, 5 31")
	if got := s.Coverage()[1].Cost("USD").String(); got != "50" {
		t.Errorf("the books have April at %s", got)
	}
}

func TestADamagedMonthCanBeReplacedForgottenOrThinnedAgain(t *testing.T) {
	t.Parallel()
	dir, exports := marchAndApril(t)
	lose := func(month string) {
		for _, path := range matching(dir, "lines/"+month+"-*") {
			check(t, os.Remove(path))
		}
	}
	w := kit.Writer(t, dir)
	check(t, errors.Join(ingest.Prune(t.Context(), w, []bill.Coverage{{Month: kit.Month("2022-03")}}), w.Close()))
	lose("2022-03")
	kit.Load(t, dir, exports)
	answers(t, kit.Open(t, dir), "select count(*), sum(cost)::int from costs where month(date) = 3", "1 31")

	lose("2022-04")
	loadApril(t, dir, "3", "2022-05-20")
	answers(t, kit.Open(t, dir), byMonth, "3 31, 4 90")

	lose("2022-03")
	w = kit.Writer(t, dir)
	_, err := ingest.Forget(t.Context(), w, ingest.Target{Month: kit.Month("2022-03")}, blob.Access{})
	check(t, errors.Join(err, w.Close()))
	answers(t, kit.Open(t, dir), byMonth, "4 90")
}

func TestDamagedRunHistoryIsNamedAndReadAnew(t *testing.T) {
	t.Parallel()
	dir, exports := marchAndApril(t)
	kit.WriteFile(t, filepath.Join(exports, "runs.json"), []byte(`{"activityRunId":"a","pipelineRunId":"p",`+
		`"pipelineName":"load","activityName":"copy","activityType":"Copy","status":"Succeeded",`+
		`"start":"2022-04-01T06:00:00Z","end":"2022-04-01T06:01:00Z"}`))
	kit.Load(t, dir, exports)
	check(t, os.Truncate(matching(dir, "lines/runs-*")[0], 50))
	s := kit.Open(t, dir)
	answers(t, s, total, "91")
	for _, query := range []string{"select count(*) from activity_runs", "from activity_runs where pipeline = 'load'"} {
		if got := failure(t, s, query); !strings.Contains(got, "run history of 2022-04 is damaged") {
			t.Errorf("%s failed with %q", query, got)
		}
	}
	warns(t, kit.Load(t, dir, exports).Warnings, "is read anew")
	answers(t, kit.Open(t, dir), "select pipeline from activity_runs", "load")
}

func TestAFileThatAnOlderCatalogHasNotHeardOfStays(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	kit.Load(t, dir, kit.Exports(t, kit.Run{Lines: kit.Daily("2022-03")}))
	loadApril(t, dir, "1", "2022-05-06")
	check(t, os.Remove(matching(dir, "catalog-*")[1]))
	april := matching(dir, "lines/2022-04-*")
	warns(t, kit.Load(t, dir, kit.Exports(t, kit.Run{Lines: kit.Daily("2022-05")})).Warnings, april[0])
	if !slices.Equal(matching(dir, "lines/2022-04-*"), april) {
		t.Error("April's file is gone")
	}
}

func TestAFirstCommitThatWasKilledIsNoLostCatalog(t *testing.T) {
	t.Parallel()
	dir, exports := marchAndApril(t)
	check(t, os.Remove(matching(dir, "catalog-*")[0]))
	kit.WriteFile(t, filepath.Join(dir, "lines", ".first-commit"), nil)
	kit.Load(t, dir, exports)
	answers(t, kit.Open(t, dir), byMonth, "3 31, 4 60")
	check(t, os.Remove(matching(dir, "catalog-*")[0]))
	refuses(t, dir, "it has lines but no catalog")
}
