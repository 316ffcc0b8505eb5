//go:build trino

package trino_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spend/internal/bill"
	"spend/internal/testkit"
)

// spend runs a command that must succeed.
func spend(t testing.TB, args ...string) outcome {
	t.Helper()
	got := run(t.Context(), nil, args...)
	if got.code != 0 {
		t.Fatalf("spend %s: exit code %d\n%s", strings.Join(args, " "), got.code, got.stderr)
	}
	return got
}

// same asks a store and the cluster, wants the same bytes from both, and returns them.
func (s site) same(t *testing.T, store, client string, args ...string) (answer string) {
	t.Helper()
	t.Run(strings.Join(args, " "), func(t *testing.T) {
		args = append(args, "--format", "json")
		local := spend(t, slices.Concat(args, []string{"--store", store})...)
		remote := spend(t, slices.Concat(args, []string{"--engine", s.address(s.schema), "--client", client})...)
		equal(t, remote.stderr, local.stderr)
		got, want := strings.Split(remote.stdout, "\n"), strings.Split(local.stdout, "\n")
		for i := range max(len(got), len(want)) {
			if i >= min(len(got), len(want)) || got[i] != want[i] {
				around := func(lines []string) string {
					return strings.Join(lines[max(0, i-8):min(len(lines), i+3)], "\n")
				}
				t.Fatalf("line %d differs. Trino:\n%s\nThe store:\n%s", i+1, around(got), around(want))
			}
		}
		answer = remote.stdout
	})
	return answer
}

// samePage compares a report's page, whose drill-down has a query of its own.
func (s site) samePage(t *testing.T, store, client string) {
	t.Helper()
	page := func(from ...string) string {
		dir := t.TempDir()
		spend(t, append([]string{"report", "--name", "Demo", "--out", dir}, from...)...)
		return string(must(os.ReadFile(must(filepath.Glob(filepath.Join(dir, "2*.html")))[0])))
	}
	if page("--store", store) != page("--engine", s.address(s.schema), "--client", client) {
		t.Error("the pages differ")
	}
}

const byFamily = "select family, currency, sum(cost) as cost, count(*) as lines, max(date) as last from costs group by family, currency order by 1"

// sameAnswers has another client in the lake, which must have no part in any answer.
func (s *server) sameAnswers(t *testing.T) {
	lake, demo := s.newSite(t), t.TempDir()
	store := filepath.Join(demo, ".spend")
	spend(t, "demo", demo)
	publish := []string{"publish", lake.dir, "--engine", s.address(lake.schema), "--format", "csv", "--store"}
	spend(t, append(publish, store, "--as", "demo")...)
	spend(t, append(publish, storeOf(t, testkit.Closed(testkit.Daily("2022-04", testkit.Line{Quantity: "4000"}))...),
		"--as", "other")...)

	everyCommand := [][]string{
		{"top", "--month", "2022-04", "--limit", "0"},
		{"trend"},
		{"anomalies", "--month", "2022-04"},
		{"forecast", "--month", "2022-04", "--today", "2022-04-22"},
		{"report", "--month", "2022-04", "--name", "Demo"},
		{"sql", byFamily},
	}
	var before []string
	for _, args := range everyCommand {
		before = append(before, lake.same(t, store, "demo", args...))
	}
	for _, line := range []string{
		"top",
		"forecast",
		"anomalies",
		"pipelines --month 2022-05 --by activity",
		"advise --month 2022-04",
		"commitments --month 2022-04",
		"forecast --months 3",
		"allocate --month 2022-04",
		"top --month 2022-02 --basis amortized --by tag:team,subscription --sort cost",
		"top --around 2022-05-16 --where resource=ADF-retail --by pipeline",
		"trend --daily --month 2022-04 --by family --where tag:team=Data-Platform --where region=eastus",
	} {
		lake.same(t, store, "demo", strings.Fields(line)...)
	}
	lake.same(t, store, "demo", "estimate", filepath.Join(demo, "factory"), "--month", "2022-04")
	t.Run("a report's files", func(t *testing.T) { lake.samePage(t, store, "demo") })
	for _, query := range []string{
		"select * from amortized_costs where date = date '2022-04-20' order by resource_id, meter_id, cost, quantity",
		"select * from activity_runs order by id limit 200",
		"select cast(null as varchar) as nothing, 1 < 2 as yes, array[1, 2] as list, 0.5e0 as half, 1.5e15 as large, 1.5e16 as larger, 1e-5 as small, 'é\"<' as words",
		"select cost from costs where cost > 1000000",
	} {
		lake.same(t, store, "demo", "sql", query)
	}

	t.Run("after a restatement", func(t *testing.T) {
		testkit.Load(t, store, restatedApril(t, demo))
		written := spend(t, append(publish, store, "--as", "demo")...).stdout
		if strings.Count(written, "written") != 1 || !strings.Contains(written, "basis=actual/month=2022-04") {
			t.Errorf("want only April written, got\n%s", written)
		}
		for i, args := range everyCommand {
			if after := lake.same(t, store, "demo", args...); after == before[i] && after != "" {
				t.Errorf("%s does not show the restatement", args[0])
			}
		}
	})
}

// restatedApril exports the demo's April again, with every 50th line gone.
func restatedApril(t *testing.T, demo string) string {
	t.Helper()
	old := filepath.Dir(must(filepath.Glob(filepath.Join(demo, "exports/actual/20220401-*/*/manifest.json")))[0])
	text := must(
		io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(old, "part_0_0001.csv.gz"))))))))
	var kept [][]byte
	for i, line := range slices.Collect(bytes.Lines(text)) {
		if i%50 != 49 {
			kept = append(kept, line)
		}
	}
	root, part := t.TempDir(), slices.Concat(kept...)
	testkit.WriteFile(t, filepath.Join(root, "again", "part_0_0001.csv"), part)
	var manifest map[string]any
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(old, "manifest.json"))), &manifest))
	manifest["byteCount"], manifest["dataRowCount"] = len(part), len(kept)-1
	manifest["blobs"] = []any{
		map[string]any{"blobName": "again/part_0_0001.csv", "byteCount": len(part), "dataRowCount": len(kept) - 1},
	}
	maps.Copy(manifest["runInfo"].(map[string]any),
		map[string]any{"runId": "again", "submittedTime": "2022-06-20T06:00:00Z"})
	testkit.WriteFile(t, filepath.Join(root, "again", "manifest.json"), must(json.Marshal(manifest)))
	return root
}

// costs lists the rows of top as "KEY cost", and then its warnings.
func costs(t *testing.T, by string, args ...string) string {
	t.Helper()
	var answer struct {
		Rows []struct {
			Key  map[string]string
			Cost bill.Money
		}
		Warnings []string
	}
	check(t, json.Unmarshal([]byte(spend(t,
		append(args, "top", "--format", "json", "--sort", "cost", "--by", by)...).stdout), &answer))
	var parts []string
	for _, row := range answer.Rows {
		parts = append(parts, fmt.Sprint(row.Key[by], " ", row.Cost.Decimal()))
	}
	return strings.Join(append(parts, answer.Warnings...), ", ")
}

func (s *server) severalClients(t *testing.T) {
	lake := s.twoClients(t)
	engine := "--engine=" + s.address(lake.schema)
	equal(t, costs(t, "client", engine), "b 60, a 30")
	equal(t, costs(t, "family", engine), "cloud-data-movement 90")
	equal(t, costs(t, "client", engine, "--where=client=A"), "a 30")

	// Awkward text, a renamed meter, a refund, another currency, and a month that the others have yet to reach.
	odd := testkit.Line{
		Currency: "EUR", Subscription: "cccccccc-0000-4000-8000-000000000003", MeterID: "m1",
		Meter: `It's 100% \ "Ünits"`, Tags: map[string]string{"Équipe": "O'Neil"},
	}
	renamed, refund := odd, odd
	renamed.Meter, renamed.Quantity, renamed.Tags = "Units", "12", nil
	refund.MeterID, refund.ChargeType, refund.Cost = "m2", "Refund", "-0.123456789012345678"
	store := storeOf(t, testkit.Closed(testkit.Daily("2022-04", odd), testkit.Daily("2022-05", renamed),
		testkit.On("2022-05-03", refund))...)
	check(t, lake.publish(t, store, "c"))
	lake.same(t, store, "c", "top", "--by", "meter,tag:équipe", "--where", "meter="+strings.ToUpper(odd.Meter))
	contains(t, spend(t, "report", engine, "--where=client=a", "--where=client=b").stdout, "$90.00")
	run(t.Context(), nil, "top", engine, "--month", "2022-04").fails(t, 1, "EUR and USD, which are never added")
	equal(t, costs(t, "client", engine, "--where=client=a", "--where=client=b"), "b 60, a 30")
	contains(t, spend(t, "trend", engine, "--currency", "EUR").stderr, "May 2022 is not published for clients a and b")
	run(t.Context(), nil, "sql", "select 1", engine, "--format", "parquet").fails(t, 1, "needs a local store")
}

func (s *server) settings(t *testing.T) {
	lake := s.newSite(t)
	config := "--config=" + testkit.WriteFile(t, filepath.Join(t.TempDir(), "spend.toml"),
		fmt.Appendf(nil, "[clients.Acme]\nsources = ['in']\npublish = '%s'\nengine = '%s'\n"+
			"savings = [{name = 'Smaller copies', date = 2022-04-01, where = ['resource=adf-main']}]\n", lake.dir,
			s.address(lake.schema)))
	load := func(runs ...testkit.Run) { spend(t, "ingest", testkit.Exports(t, runs...), config, "--client=acme") }
	load(testkit.Closed(testkit.Daily("2022-03"), testkit.Daily("2022-04"))...)
	contains(t, spend(t, "publish", config, "--client=acme").stdout, "The tables are registered in")
	equal(t, costs(t, "client", config, "--client=acme"), "acme 30")
	equal(t, spend(t, "trend", config, "--client=acme").stderr, "")

	savings := []string{"savings", config, "--client=acme", "--format=json"}
	contains(t, spend(t, savings...).stdout, "Smaller copies")
	equal(t, spend(t, savings...).stdout, spend(t, append(savings, "--engine=local")...).stdout)

	load(testkit.Run{Lines: testkit.Daily("2022-04", testkit.Line{Quantity: "8"}), Submitted: "2022-05-20"})
	contains(t, spend(t, "trend", config, "--client=acme").stderr, "differs from what is published")
	contains(t, costs(t, "family", config, "--client=acme", "--engine=local"), "cloud-data-movement 60")
}
