package store_test

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"spend/ingest"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/store"
	kit "spend/internal/testkit"
)

var keep = flag.Bool("keep-format", false,
	"write the made-up store of today's format into testdata; never change one that was released")

func kept(version int) string { return filepath.Join("testdata", fmt.Sprint("format-", version)) }

func copyOf(t *testing.T, version int) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(kept(version))))
	return dir
}

// keepFormat writes a store with one of everything: a thinned month, a restatement, an overlap, a forgotten run and run
// history.
func keepFormat(t *testing.T) {
	dir := kept(store.FormatVersion)
	check(t, os.RemoveAll(dir))
	line := kit.Line{
		Amortized: "1.5", ExchangeRate: "0.9", Currency: "EUR", Tags: map[string]string{"Team": "data"},
		CostCenter: "4711", Customer: "Contoso",
	}
	in := kit.Exports(t, kit.Run{Lines: kit.Daily("2022-02")}, kit.Run{Lines: kit.Daily("2022-03")},
		kit.Run{Lines: kit.Daily("2022-04", line), Layout: kit.FOCUS})
	kit.WriteFile(t, filepath.Join(in, "runs.json"),
		[]byte(`{"activityRunId":"a","pipelineRunId":"p","pipelineName":"load","activityName":"copy",`+
			`"activityType":"Copy","status":"Succeeded","start":"2022-04-01T06:00:00Z","end":"2022-04-01T06:01:00Z","resourceId":"`+
			kit.Factory("adf-main")+`"}`))
	kit.Load(t, dir, in)
	line.Cost = "2.000000000000000001"
	kit.Load(t, dir, kit.Exports(t, kit.Run{
		Lines: kit.On("2022-04-01", line), Last: "2022-04-01", Submitted: "2022-05-20", Export: "once", Layout: kit.MCA,
	}))
	w := kit.Writer(t, dir)
	_, err := ingest.Forget(t.Context(), w, ingest.Target{Month: kit.Month("2022-02")}, blob.Access{})
	check(t, err)
	check(t, ingest.Prune(t.Context(), w, []bill.Coverage{{Month: kit.Month("2022-03")}}))
	w.Age(2 * time.Hour)
	check(t, w.Close())
	catalogs := matching(dir, "catalog-*")
	for _, path := range slices.Concat(catalogs[:len(catalogs)-1], matching(dir, "writer.*")) {
		check(t, os.Remove(path))
	}
}

func TestAStoreOfEveryFormatOpensWhole(t *testing.T) {
	if *keep {
		keepFormat(t)
	}
	for version := 1; version <= store.FormatVersion; version++ {
		dir := copyOf(t, version)
		s := kit.Open(t, dir)
		answers(t, s,
			"select currency, min(date), max(date), count(*), sum(cost) = case currency when 'USD' then 31 else 31.000000000000000001 end, sum(quantity)::int from costs group by 1 order by 1",
			"EUR 2022-04-01 2022-04-30 30 true 120, USD 2022-03-01 2022-03-01 1 true 124")
		answers(t, s,
			"select family, resource_name, resource_group, subscription_name, region, tags['team'], cost_center, customer, exchange_rate::float, sum(cost)::int from amortized_costs group by all",
			"cloud-data-movement adf-main rg-data Sub A eastus data 4711 Contoso 0.9 45")
		answers(t, s, "select pipeline, activity from activity_runs", "load copy")

		var months []string
		for _, m := range s.Coverage() {
			months = append(months, fmt.Sprintln(m.Basis, m.Month, m.Covered, m.Thinned, m.AsOf, len(m.Runs),
				m.Cost(m.Currencies()[0]).Decimal()))
		}
		restatements, err := s.Restatements(t.Context())
		check(t, err)
		forgotten, err := s.Forgotten(t.Context())
		check(t, err)
		got := fmt.Sprint(months, restatements[0].Meters, len(forgotten))
		if got != "[actual 2022-03 1-31 true 2022-04-06 1 31\n"+
			" actual 2022-04 1-30 false 2022-05-20 2 31.000000000000000001\n amortized 2022-04 1-30 false 2022-05-06 1 45\n]"+
			" [{Azure Data Factory v2 Cloud Data Movement 1.000000000000000001}] 1" {
			t.Errorf("format %d has the books %s", version, got)
		}

		// It can be written too: its runs still compete, and what was forgotten stays out.
		kit.Load(t, dir, kit.Exports(t, kit.Run{Lines: kit.Daily("2022-02")},
			kit.Run{
				Lines: kit.On("2022-04-30", kit.Line{Cost: "9", Currency: "EUR"}), First: "2022-04-30",
				Submitted: "2022-05-21",
			}))
		answers(t, kit.Open(t, dir), "select month(date), sum(cost)::int from costs group by 1 order by 1",
			"3 31, 4 39")
	}
}

func TestANewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	dir := copyOf(t, store.FormatVersion)
	catalog, err := sql.Open("duckdb", matching(dir, "catalog-*")[0])
	check(t, err)
	_, err = catalog.ExecContext(t.Context(),
		"update store set format_version = format_version + 1; drop table months; drop table files")
	check(t, err)
	check(t, catalog.Close())
	refuses(t, dir, fmt.Sprintf("it has format version %d, and this spend reads up to %d: upgrade spend",
		store.FormatVersion+1, store.FormatVersion))
}
