package demo_test

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"spend/internal/demo"
	"spend/internal/testkit"
)

// fingerprint pins every byte of the story, on whatever platform the test runs. Change it when you change the story.
const fingerprint = "6676e3f0c03fe12f"

func TestStory(t *testing.T) {
	dir, storeDir := filepath.Join(t.TempDir(), "new", "demo"), t.TempDir()
	check(t, demo.Write(t.Context(), dir))
	receipt := testkit.Load(t, storeDir, demo.Sources(dir)...)
	if len(receipt.Loaded) != 16 || receipt.Superseded != 2 || len(receipt.Warnings)+len(receipt.Skipped) > 0 {
		t.Errorf("want eight months on two bases, two restated runs and no remark; got %+v", receipt)
	}

	t.Run("has the same bytes everywhere", func(t *testing.T) {
		if got := digest(t, dir); got != fingerprint {
			t.Errorf("the files' fingerprint is %s, want %s", got, fingerprint)
		}
	})

	s := testkit.Open(t, storeDir)
	for _, fact := range facts() {
		t.Run(fact.claim, func(t *testing.T) {
			var got []string
			for _, row := range testkit.Select(t, s, fact.query) {
				got = append(got, strings.Join(row, " "))
			}
			if !reflect.DeepEqual(got, fact.want) {
				t.Errorf("got %q, want %q", got, fact.want)
			}
		})
	}

	t.Run("written again, restores its own files and leaves the rest", func(t *testing.T) {
		notes := filepath.Join(dir, "notes.txt")
		pipeline := filepath.Join(dir, demo.FactoryBefore, "pipeline", "load_orders.json")
		check(t, os.WriteFile(notes, []byte("mine"), 0o600))
		check(t, os.WriteFile(pipeline, []byte("{"), 0o600))
		check(t, demo.Write(t.Context(), dir))
		check(t, os.Remove(notes))
		if got := digest(t, dir); got != fingerprint {
			t.Errorf("the files' fingerprint is %s, want %s", got, fingerprint)
		}
		if again := testkit.Load(t, storeDir, demo.Sources(dir)...); len(again.Loaded)+again.History.Files > 0 {
			t.Errorf("files were read again: %+v", again)
		}
	})
}

// fact is something that the story promises, with figures worked out from the billing rules.
type fact struct {
	claim, query string
	want         []string
}

func facts() []fact {
	const retail = "resource like '%/adf-retail'"
	return []fact{
		{"runs from November to an open June",
			"select min(date)::varchar, max(date)::varchar, count(distinct date) from costs",
			[]string{"2021-11-01 2022-06-23 235"}},
		{"has 21 pipelines every ten minutes, 2 hourly and 33 daily",
			`select n, count(*) from (select count(distinct pipeline_run_id) n from activity_runs where ` + retail +
				` and started::date = '2022-04-30' group by pipeline)
			 group by n order by n desc`,
			[]string{"144 21", "24 2", "1 33"}},
		// 144 firings x 2 copies x 4 DIUs x 1 minute is 19.2 DIU-hours a pipeline, at 0.25; the swap halves it.
		{"bills more pipelines from the go-live, and one copy each from the swap",
			fmt.Sprintf(`select date::varchar, count(*), sum(cost)::decimal(9,2)::varchar from costs
			 where pipeline like 'load%%' and meter = 'Cloud Data Movement' and date in ('%s', '%s', '%s', '%s') group by date order by date`,
				demo.GoLiveDay-1, demo.GoLiveDay, demo.SwapDay-1, demo.SwapDay),
			[]string{"2022-04-03 13 62.40", "2022-04-04 21 100.80", "2022-05-15 21 100.80", "2022-05-16 21 50.40"}},
		// 30 days of this are the 156.96 and 84.98 that two copies, and a copy with a stored procedure, cost at list
		// prices.
		{"prices a pipeline before and after the swap, with its 144 trigger runs",
			`select (30 * (sum(cost) + 0.144))::decimal(9,2)::varchar from costs
			 where pipeline = 'load_orders' and date in ('2022-05-15', '2022-05-16') group by date order by date`,
			[]string{"156.96", "84.98"}},
		{"has Cloud Data Movement as its largest meter in every month",
			`select top, count(*) from (select arg_max(meter, cost) top from (
			   select month(date) m, meter, sum(cost) as cost from amortized_costs group by m, service, subcategory, meter) group by m) group by top`,
			[]string{"Cloud Data Movement 8"}},
		{"has run history that gives each logged day's billed DIU-hours, hours and vCore-hours",
			`with ran as (select resource, started::date as day, sum(billed_hours) q from activity_runs where billed_hours is not null group by all),
			 paid as (select resource, date as day, sum(quantity) q from costs
			   where family in ('cloud-data-movement', 'self-hosted-data-movement', 'pipeline-activity', 'external-activity', 'data-flow-vcore') group by all)
			 select count(*), count_if(abs(ran.q - paid.q) < 0.00001)::int from ran join paid using (resource, day)`,
			[]string{"173 173"}}, // April, and 1 February to 23 June
		{"has run history that gives each logged day's activity runs",
			`with ran as (select resource, started::date as day, count(*) + count(distinct pipeline_run_id) q from activity_runs group by all),
			 paid as (select resource, date as day, 1000 * sum(quantity) q from costs where family = 'orchestration' group by all)
			 select count(*), count_if(ran.q = paid.q)::int from ran join paid using (resource, day)`,
			[]string{"316 316"}},
		{"has Spark as about 90% of Synapse in April",
			`select round(sum(cost) filter (family = 'spark-vcore') / sum(cost), 1)::varchar from costs where service like '%Synapse%' and month(date) = 4`,
			[]string{"0.9"}},
		{
			"has one spike", "select date::varchar from costs where service = 'Log Analytics' and cost > 15",
			[]string{"2022-04-20"},
		},
		{"has a migration of three days",
			"select min(date)::varchar, count(*) from costs where resource like '%/adf-finance' and meter = 'Cloud Data Movement'",
			[]string{"2022-02-14 3"}},
		// 4 servers x 8,760 hours x 0.115.
		{"buys a reservation on the actual basis",
			"select date::varchar, cost::decimal(9,2)::varchar from costs where pricing_model ilike 'reservation' and cost <> 0",
			[]string{"2022-01-10 4029.60"}},
		// April has 30 days of 4 x 24 hours at 0.115, and 4 Sundays with one server off.
		{"spreads it on the amortized basis, with a little unused",
			`select sum(cost)::decimal(9,2)::varchar, (sum(cost) filter (charge_type ilike 'unused%'))::decimal(9,2)::varchar from amortized_costs
			 where pricing_model ilike 'reservation' and month(date) = 4`,
			[]string{"331.20 11.04"}},
		{"is otherwise the same in CSV and Parquet",
			`select count(*) from (from (select date, resource, pipeline, meter, quantity, cost from costs where pricing_model not ilike 'reservation') a
			 full join (select date, resource, pipeline, meter, quantity, cost from amortized_costs where pricing_model not ilike 'reservation') b
			 on a = b where a.date is null or b.date is null)`,
			[]string{"0"}},
		{"has a misspelt team and untagged cost",
			"select distinct coalesce(tags['team'], '-') team from costs order by team",
			[]string{"-", "Data Platform", "data-platform", "finance", "web"}},
	}
}

func TestWriteLeavesAnotherFolderAlone(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Mkdir(filepath.Join(dir, ".spend"), 0o700))
	if err := demo.Write(t.Context(), dir); err == nil ||
		!strings.Contains(err.Error(), "already holds other files, such as .spend") {
		t.Errorf("got %v, want a refusal that names what is there", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder now holds %v", entries)
	}
}

func TestAnInterruptedWriteKeepsItsClaim(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	dir := t.TempDir()
	for range 2 {
		if err := demo.Write(ctx, dir); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want only the interruption", err)
		}
	}
}

// digest hashes names and contents. How Go packs a gzip file may change between its releases, so those count unpacked,
// and manifests, which give packed sizes, by name.
func digest(t *testing.T, dir string) string {
	t.Helper()
	sum, files := sha256.New(), os.DirFS(dir)
	check(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		fmt.Fprintln(sum, name)
		if err != nil || entry.IsDir() || entry.Name() == "manifest.json" {
			return err
		}
		file, err := files.Open(name)
		check(t, err)
		defer file.Close()
		var content io.Reader = file
		if strings.HasSuffix(name, ".gz") {
			content, err = gzip.NewReader(file)
			check(t, err)
		}
		_, err = io.Copy(sum, content)
		return err
	}))
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
