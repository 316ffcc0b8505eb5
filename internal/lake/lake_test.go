package lake_test

import (
	"context"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"spend/ingest"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/lake"
	"spend/internal/testkit"
)

// place is an empty lake. local returns a folder with what it holds now.
type place struct {
	target string
	access blob.Access
	local  func() string
}

func inFolder(t *testing.T) place {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "it's a lake")
	return place{target: dir, local: func() string { return dir }}
}

func inContainer(t *testing.T, server *testkit.BlobServer) place {
	t.Helper()
	c := server.Container(t)
	return place{"az://" + c.Name + "/a/b", blob.Access{ConnectionString: blob.Secret(server.ConnectionString())},
		func() string {
			dir := t.TempDir()
			for pages := c.Client.NewListBlobsFlatPager(nil); pages.More(); {
				for _, item := range must(pages.NextPage(t.Context())).Segment.BlobItems {
					body := must(c.Client.NewBlobClient(*item.Name).DownloadStream(t.Context(), nil)).Body
					testkit.WriteFile(t, filepath.Join(dir, *item.Name), must(io.ReadAll(body)))
				}
			}
			return filepath.Join(dir, "a", "b")
		}}
}

func (p place) job(store, client string) lake.Job {
	return lake.Job{Store: store, Client: client, Target: p.target, Access: p.access}
}

// publish returns what changed, as "+actual 2022-04 -actual 2022-03".
func (p place) publish(t *testing.T, store, client string) string {
	t.Helper()
	done, err := lake.Publish(t.Context(), p.job(store, client))
	if err != nil {
		t.Fatal(err)
	}
	var changes []string
	for i, partition := range slices.Concat(done.Written, done.Removed) {
		sign := "+"
		if i >= len(done.Written) {
			sign = "-"
		}
		changes = append(changes, fmt.Sprint(sign, partition.Basis, " ", partition.Month))
	}
	return strings.Join(changes, " ")
}

// read asks a DuckDB that knows nothing of spend. LINES stands for every file in the table's folder.
func (p place) read(t *testing.T, query string) string {
	t.Helper()
	db := must(sql.Open("duckdb", ""))
	defer db.Close()
	files := strings.ReplaceAll(filepath.Join(p.local(), "lines", "**"), "'", "''")
	var text string
	if err := db.QueryRowContext(t.Context(),
		strings.ReplaceAll(query, "LINES", "read_parquet('"+files+"', hive_partitioning = true)")).
		Scan(&text); err != nil {
		t.Fatal(err)
	}
	return text
}

func (p place) totals(t *testing.T) string {
	t.Helper()
	return p.read(t, `select string_agg(total, ', ' order by total) from (
		select concat_ws(' ', client, basis, month, sum(cost)::decimal(18, 2)) as total from LINES group by client, basis, month)`)
}

func storeOf(t *testing.T, runs ...testkit.Run) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "store")
	testkit.Load(t, dir, testkit.Exports(t, runs...))
	return dir
}

// twoMonths costs 31 in March and 30 in April.
func twoMonths(t *testing.T) string {
	t.Helper()
	return storeOf(t, testkit.Closed(testkit.Daily("2022-03"), testkit.Daily("2022-04"))...)
}

// restate doubles a month.
func restate(t *testing.T, store, month string) {
	t.Helper()
	testkit.Load(t, store, testkit.Exports(t,
		testkit.Run{Lines: testkit.Daily(month, testkit.Line{Quantity: "8"}), Submitted: "2022-05-20"}))
}

func forget(t *testing.T, store, month string) {
	t.Helper()
	w := testkit.Writer(t, store)
	defer w.Close()
	must(ingest.Forget(t.Context(), w, ingest.Target{Month: testkit.Month(month)}, blob.Access{}))
}

func TestTargets(t *testing.T) {
	cases := map[string]func(*testing.T, place){
		"only changes are written": onlyChanges, "several publishers": severalPublishers,
		"another store's client": anotherStore,
		"a second name":          secondName,
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run("folder/"+name, func(t *testing.T) { cases[name](t, inFolder(t)) })
	}
	t.Run("container", func(t *testing.T) {
		server := testkit.Azurite(t)
		for name, run := range cases {
			t.Run(name, func(t *testing.T) { run(t, inContainer(t, server)) })
		}
		t.Run("cut off before the commit", func(t *testing.T) { cutOff(t, inContainer(t, server)) })
		t.Run("a SAS", func(t *testing.T) { withSAS(t, server.Container(t)) })
	})
}

func onlyChanges(t *testing.T, p place) {
	t.Helper()
	store := twoMonths(t)
	equal(t, p.publish(t, store, "a"), "+actual 2022-03 +actual 2022-04")
	equal(t, p.totals(t), "a actual 2022-03 31.00, a actual 2022-04 30.00")

	moved := store + " moved"
	must(0, os.Rename(store, moved))
	equal(t, p.publish(t, moved, "A"), "")

	restate(t, moved, "2022-04")
	equal(t, p.publish(t, moved, "a"), "+actual 2022-04")
	equal(t, p.totals(t), "a actual 2022-03 31.00, a actual 2022-04 60.00")

	forget(t, moved, "2022-03")
	equal(t, p.publish(t, moved, "a"), "-actual 2022-03")
	equal(t, p.totals(t), "a actual 2022-04 60.00")

	forget(t, moved, "2022-04")
	equal(t, p.publish(t, moved, "a"), "-actual 2022-04")
}

func severalPublishers(t *testing.T, p place) {
	t.Helper()
	// One name begins with the other, and one store is published twice at once.
	a, ab := twoMonths(t), twoMonths(t)
	var all errgroup.Group
	for _, job := range []lake.Job{p.job(a, "a"), p.job(a, "a"), p.job(ab, "ab")} {
		all.Go(func() error { _, err := lake.Publish(t.Context(), job); return err })
	}
	must(0, all.Wait())
	forget(t, a, "2022-03")
	equal(t, p.publish(t, a, "a"), "-actual 2022-03")
	equal(t, p.totals(t), "a actual 2022-04 30.00, ab actual 2022-03 31.00, ab actual 2022-04 30.00")
}

func anotherStore(t *testing.T, p place) {
	t.Helper()
	p.publish(t, twoMonths(t), "a")
	job := p.job(storeOf(t, testkit.Closed(testkit.Daily("2022-05"))...), "a")
	refused(t, job, "published from another store")
	empty := p.job(t.TempDir(), "a")
	empty.Replace = true
	refused(t, empty, "nothing is loaded")
	equal(t, p.totals(t), "a actual 2022-03 31.00, a actual 2022-04 30.00")

	job.Replace = true
	must(lake.Publish(t.Context(), job))
	equal(t, p.totals(t), "a actual 2022-05 31.00")
	equal(t, p.publish(t, job.Store, "a"), "")
}

func secondName(t *testing.T, p place) {
	t.Helper()
	store := twoMonths(t)
	p.publish(t, store, "old")
	p.publish(t, storeOf(t, testkit.Closed(testkit.Daily("2022-05"))...), "other")
	job := p.job(store, "new")
	refused(t, job, "already there as client old")
	job.Replace = true
	must(lake.Publish(t.Context(), job))
	equal(t, p.totals(t), "new actual 2022-03 31.00, new actual 2022-04 30.00, other actual 2022-05 31.00")
}

type transport func(*http.Request) (*http.Response, error)

func (do transport) Do(r *http.Request) (*http.Response, error) { return do(r) }

// cutOff lets every block of a large month through, and ends the publisher as it is about to commit them.
func cutOff(t *testing.T, p place) {
	t.Helper()
	store := twoMonths(t)
	p.publish(t, store, "a")
	testkit.Load(t, store, testkit.Exports(t, largeApril()))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	job := p.job(store, "a")
	job.Access.Transport = transport(func(r *http.Request) (*http.Response, error) {
		if r.URL.Query().Get("comp") == "blocklist" {
			stop()
			return nil, context.Canceled
		}
		return http.DefaultClient.Do(r)
	})
	if _, err := lake.Publish(ctx, job); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want it cut off", err)
	}
	equal(t, p.totals(t), "a actual 2022-03 31.00, a actual 2022-04 30.00")
	equal(t, p.publish(t, store, "a"), "+actual 2022-04")
	equal(t, p.totals(t), "a actual 2022-03 31.00, a actual 2022-04 10000.00")
}

func withSAS(t *testing.T, c testkit.Container) {
	t.Helper()
	job := lake.Job{Store: twoMonths(t), Client: "a", Target: c.URL + "?" + c.SAS("rl")}
	if message := refused(t, job, "sp=rwdl"); strings.Contains(message, "sig=") {
		t.Errorf("the signature shows in %q", message)
	}
	job.Target = c.URL + "?" + c.SAS("rwdl")
	done := must(lake.Publish(t.Context(), job))
	equal(t, fmt.Sprint(done.Target, " ", len(done.Written)), c.URL+" 2")
}

func TestLinesAreFlatAndCarryTheirCoverage(t *testing.T) {
	line := testkit.Line{
		Cost: "0.123456789012345678", Resource: testkit.Factory("ADF") + "/pipelines/Load",
		Tags: map[string]string{" Team": "O'Neil"},
	}
	p := inFolder(t)
	amortized := testkit.Run{Lines: testkit.Daily("2022-03", testkit.Line{Amortized: "2"}), Type: "AmortizedCost"}
	p.publish(t, storeOf(t, testkit.MonthToDate("2022-04-09",
		testkit.Between("2022-04-01", "2022-04-09", line, testkit.Line{})), amortized), "a")
	equal(t, p.totals(t), "a actual 2022-04 10.11, a amortized 2022-03 62.00")
	equal(t,
		p.read(t,
			`select concat_ws('|', cost, family, runtime, resource_name, pipeline, tags['team'], month_days_covered, month_closed)
		from LINES where date = '2022-04-02' and pipeline <> ''`),
		"0.123456789012345678|cloud-data-movement|azure|adf|load|O'Neil|1-9|false")

	var about []lake.About
	must(0, json.Unmarshal([]byte(p.read(t,
		`select '[' || string_agg(month_coverage, ',') || ']' from LINES where basis = 'actual'`)), &about))
	equal(t, fmt.Sprint(len(about), about[0].Coverage.Unsettled, " ", about[0].Coverage.Lines(bill.Currency("USD"))),
		"1 8-9 18")
}

func TestCoverageAloneIsAChange(t *testing.T) {
	p, lines := inFolder(t), testkit.Daily("2022-04")
	store := storeOf(t, testkit.MonthToDate("2022-04-30", lines))
	p.publish(t, store, "a")
	testkit.Load(t, store, testkit.Exports(t, testkit.Closed(lines)...))
	p.publish(t, store, "a")
	equal(t, p.read(t, `select distinct month_closed::varchar from LINES`), "true")
}

func TestADamagedFileIsWrittenAgainAndOthersAreLeft(t *testing.T) {
	p, store := inFolder(t), twoMonths(t)
	p.publish(t, store, "a")
	folder := filepath.Join(p.target, "lines", "client=a", "basis=actual")
	must(0, os.Truncate(filepath.Join(folder, "month=2022-04", "data.parquet"), 100))
	note := testkit.WriteFile(t, filepath.Join(folder, "month=2022-03", "_note.txt"), []byte("mine"))
	forget(t, store, "2022-03")
	equal(t, p.publish(t, store, "a"), "+actual 2022-04 -actual 2022-03")
	equal(t, string(must(os.ReadFile(note))), "mine")
}

func TestRefusals(t *testing.T) {
	store, dir := twoMonths(t), t.TempDir()
	file := testkit.WriteFile(t, filepath.Join(dir, "file"), nil)
	for want, job := range map[string]lake.Job{
		"cannot name a client": {Store: store, Client: "../a", Target: dir},
		"is a file":            {Store: store, Client: "a", Target: file},
		"is the store itself":  {Store: store, Client: "a", Target: store},
		"the target is empty":  {Store: store, Client: "a"},
		"is not supported":     {Store: store, Client: "a", Target: "s3://bucket"},
		"nothing is loaded":    {Store: filepath.Join(dir, "none"), Client: "a", Target: dir},
	} {
		refused(t, job, want)
	}
}

func refused(t *testing.T, job lake.Job, want string) string {
	t.Helper()
	_, err := lake.Publish(t.Context(), job)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want an error with %q", err, want)
	}
	return err.Error()
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// largeApril restates April to 10,000, with tags that pack into no less than 5 MB.
func largeApril() testkit.Run {
	noise, bytes := rand.NewChaCha8([32]byte{}), make([]byte, 50)
	run := testkit.Run{Submitted: "2022-05-20"}
	for range 10_000 {
		tags := map[string]string{}
		for i := range 10 { // ingest would cut one long value short
			must(noise.Read(bytes))
			tags[fmt.Sprint("noise", i)] = hex.EncodeToString(bytes)
		}
		run.Lines = append(run.Lines, testkit.Line{Date: "2022-04-15", Tags: tags})
	}
	return run
}
