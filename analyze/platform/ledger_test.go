package platform_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"spend/analyze/platform"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

// Data movement is at 0.25 a DIU-hour unless a line says otherwise.
func TestHowTheBillIsDivided(t *testing.T) {
	const day, next = "2022-04-05", "2022-04-06"
	in := func(factory string, line kit.Line) kit.Line {
		line.Resource = kit.Factory(factory)
		return line
	}
	inPool := func(pool string, j job) job {
		j.output = `{"result":{"sparkPool":"` + pool + `"}}`
		return j
	}
	for name, c := range map[string]struct {
		lines   []kit.Line
		runs    [][]string
		listing platform.Listing
		where   []string
		want    string
		warning string
	}{
		"the bill's own lines, and what it leaves": {
			lines: kit.On(day, itemized("Load Orders", "8"), movement("1"),
				in("adf-main/triggers/often", orchestration("0.5")),
				kit.Line{Meter: "Cloud Read Write Operations", Cost: "3"}, kit.Line{ChargeType: "Refund", Cost: "-4"},
				kit.Line{Service: "Storage", Meter: "Hot LRS Data Stored", Cost: "99"}),
			want: "load orders 2 bill, purchases-and-refunds -4, overhead 3, triggers 0.5, factory-lines 0.25",
		},
		"the bill outranks runs, which only divide it": {
			lines: kit.On(day, itemized("load", "8")),
			runs: ranOn(day, job{pipeline: "Load", activity: "a", output: diuHours(5)},
				job{pipeline: "Load", activity: "b", output: diuHours(1)}),
			listing: byActivity,
			want:    "Load / a 1.25 runs, Load / (activity unknown) 0.5 bill, Load / b 0.25 runs",
		},
		"each day has its own rate": { // 2 x 0.25 + 2 x 0.20
			lines: slices.Concat(kit.On(day, movement("2")), kit.On(next, kit.Line{Quantity: "10", Price: "0.20"}),
				kit.On("2022-04-07", movement("4"))),
			runs: ran(day, next, job{pipeline: "load", output: diuHours(2)}),
			want: "load 0.9 runs, unexplained 1.6, no-history 1",
		},
		"runs beyond the bill are cut alike": {
			lines:   kit.On(day, movement("4")),
			runs:    ranOn(day, job{pipeline: "a", output: diuHours(6)}, job{pipeline: "b", output: diuHours(2)}),
			want:    "a 0.75 runs, b 0.25 runs",
			warning: "report 4 more DIU-hours than the bill",
		},
		"a run over midnight is split between the days": { // 2 DIU-hours at 0.25 and 6 at 0.10
			lines: slices.Concat(kit.On(day, movement("2")), kit.On(next, kit.Line{Quantity: "6", Price: "0.10"})),
			runs:  ranOn(day, job{pipeline: "load", at: "23:30", seconds: 7200, output: diuHours(8)}),
			want:  "load 1.1 runs",
		},
		"a run from last month pays for this month's part": {
			lines: slices.Concat(kit.On("2022-03-31", movement("2")), kit.On("2022-04-01", movement("10"))),
			runs:  ranOn("2022-03-31", job{pipeline: "load", at: "23:30", seconds: 7200, output: diuHours(8)}),
			want:  "load 1.5 runs, unexplained 1",
		},
		"orchestration counts activities and firings": { // 10 runs of two activities are 30 of the 50 billed
			lines: kit.On(day, orchestration("0.05")),
			runs: ranOn(day, job{pipeline: "poll", activity: "a", kind: "Wait", times: 10},
				job{pipeline: "poll", activity: "b", kind: "Wait", times: 10}),
			want: "poll 0.03 runs, unexplained 0.02",
		},
		"a bill in blocks of hours": {
			lines: kit.On(day, kit.Line{Unit: "100 Hours", Quantity: "0.4", Price: "25"}),
			runs:  ranOn(day, job{pipeline: "load", output: diuHours(10)}),
			want:  "load 2.5 runs, unexplained 7.5",
		},
		"a unit of blocks over a quantity in hours": {
			lines: kit.On(day, kit.Line{Unit: "100 Hours", Quantity: "40"}),
			runs:  ranOn(day, job{pipeline: "load", output: diuHours(10)}),
			want:  "load 2.5 runs, unexplained 7.5",
		},
		"self-hosted time has its own meter": {
			lines: kit.On(day, movement("4"),
				kit.Line{Meter: "Self Hosted Data Movement", Quantity: "5", Price: "0.10"}),
			runs: ranOn(day, job{pipeline: "erp", output: metered(5, "SelfhostedIR")},
				job{pipeline: "web", output: diuHours(4)}),
			want: "web 1 runs, erp 0.5 runs",
		},
		"DIUs and minutes stand in for a missing quantity": { // 61 s is 2 minutes, at 30 DIUs 1 DIU-hour
			lines: kit.On(day, movement("10")),
			runs: ranOn(day, job{
				pipeline: "load", seconds: 70, output: `{"usedDataIntegrationUnits":30,"copyDuration":61}`,
			}),
			want: "load 0.25 estimate, unexplained 2.25",
		},
		"copies with only durations share by whole minutes": {
			lines: kit.On(day, movement("16")),
			runs:  ranOn(day, job{pipeline: "short", seconds: 5}, job{pipeline: "long", seconds: 121}),
			want:  "long 3 estimate, short 1 estimate",
		},
		"notebooks share their pool by time": { // 120 as 150 to 50 minutes
			lines: kit.On(day, spark("etl", "800")),
			runs:  ranOn(day, notebook("big", "merge", 150), notebook("small", "merge", 50)),
			want:  "big 90 estimate, small 30 estimate",
		},
		"a notebook pays only for its own pool": {
			lines: kit.On(day, spark("etl", "100"), spark("adhoc", "200")),
			runs:  ranOn(day, inPool("etl", notebook("nightly", "merge", 60))),
			want:  "nightly 15 estimate, unexplained 30",
		},
		"a managed VNet is shared by time": {
			lines: kit.On(day, kit.Line{Meter: "Azure Managed VNET Pipeline Activity", Quantity: "24", Price: "1"}),
			runs: ranOn(day, job{pipeline: "a", kind: "Lookup", seconds: 30},
				job{pipeline: "b", kind: "Lookup", seconds: 90}),
			want: "b 18 estimate, a 6 estimate",
		},
		"a data flow leaves its idle time": {
			lines: kit.On(day, kit.Line{
				Subcategory: "Data Flow - General Purpose", Meter: "vCore", Quantity: "10", Price: "0.3",
			}),
			runs: ranOn(day, job{pipeline: "flow", kind: "ExecuteDataFlow", output: metered(4, "Data Flow")}),
			want: "flow 1.2 runs, unexplained 1.8",
		},
		"like-named pipelines stay with their factories": {
			lines: kit.On(day, movement("4"), in("adf-test", kit.Line{Quantity: "4", Price: "0.5"})),
			runs: ranOn(day, job{pipeline: "load", output: diuHours(4)},
				job{pipeline: "load", resource: "ADF-Test", output: diuHours(4)}),
			want: "adf-test / load 2 runs, adf-main / load 1 runs",
		},
		"runs that name no factory go to the only one": {
			lines: kit.On(day, movement("4"), spark("etl", "10")),
			runs:  ranOn(day, job{pipeline: "load", resource: kit.None, output: diuHours(4)}),
			want:  "load 1 runs, no-history 1.5",
		},
		"and to neither of two": {
			lines:   kit.On(day, movement("4"), in("adf-test", movement("8"))),
			runs:    ranOn(day, job{pipeline: "load", resource: kit.None, output: diuHours(4)}),
			want:    "no-history 2, no-history 1",
			warning: "1 activity run that could belong to several",
		},
		"another factory's runs take nothing": {
			lines:   kit.On(day, movement("4")),
			runs:    ranOn(day, job{pipeline: "load", resource: kit.Factory("adf-other"), output: diuHours(4)}),
			want:    "no-history 1",
			warning: "1 activity run of adf-other",
		},
		"a filter keeps each pipeline's part of the lines that match": { // a used 3 of 8, so 3/8 of the tagged 0.50
			lines: kit.On(day, movement("6"), kit.Line{Quantity: "2", Tags: map[string]string{"team": "data"}}),
			runs:  ranOn(day, job{pipeline: "a", output: diuHours(3)}, job{pipeline: "b", output: diuHours(5)}),
			where: []string{"tag:team=data"},
			want:  "b 0.3125 runs, a 0.1875 runs",
		},
		"a filter can name a pipeline that only runs know": {
			lines: kit.On(day, movement("9")),
			runs:  ranOn(day, job{pipeline: "Load A", output: diuHours(3)}, job{pipeline: "b", output: diuHours(5)}),
			where: []string{"pipeline=LOAD a"},
			want:  "Load A 0.75 runs",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := april(t, load(t, c.lines, c.runs), c.listing, c.where...)
			expect(t, costs(a), c.want)
			warnings := slices.DeleteFunc(a.Warnings, func(w string) bool { return !strings.Contains(w, " run") })
			if (len(warnings) > 0) != (c.warning != "") || !strings.Contains(fmt.Sprint(warnings), c.warning) {
				t.Errorf("got warnings %q, want %q", warnings, c.warning)
			}
		})
	}
}

// Each of many factories has its own random bill and runs, which seldom agree.
func TestNoFactoryIsGivenMoreThanItWasBilled(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 5))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var lines []kit.Line
	var runs [][]string
	billed := map[string]bill.Money{}
	for n := range 40 {
		factory := kit.Factory(fmt.Sprint("adf-", n))
		for range 20 {
			day := pick("2022-03-30", "2022-03-31", "2022-04-01", "2022-04-02")
			line := kit.Line{Date: day, Resource: factory + pick("", "", "/pipelines/a", "/triggers/t"),
				Quantity: fmt.Sprint(random.IntN(9)), Cost: fmt.Sprintf("%.7f", random.Float64()*9),
				Meter: pick("Cloud", "Self Hosted", "Azure Managed VNET") + " " +
					pick("Data Movement", "Orchestration Activity Run", "Pipeline Activity",
						"External Pipeline Activity")}
			lines = append(lines, line)
			if day >= "2022-04" {
				billed[strings.ToLower(factory)] = billed[strings.ToLower(factory)].Add(kit.Money(line.Cost))
			}
			runs = append(runs,
				ranOn(day, job{resource: factory, pipeline: pick("a", "b", "c"), activity: pick("x", "y", "z"),
					kind:   pick("Copy", "Lookup", "WebActivity", "Wait", "ExecuteDataFlow"),
					status: pick("Succeeded", "Failed"),
					at:     pick("06:00", "23:50"), times: 1 + random.IntN(3), seconds: 1 + random.IntN(2000),
					output: pick("", `{"usedDataIntegrationUnits":8}`,
						metered(random.Float64()*4, pick("AzureIR", "SelfhostedIR", "ManagedVNetIR")))})...)
		}
	}
	s := load(t, lines, runs)
	for _, listing := range []platform.Listing{{}, byActivity} {
		a, err := platform.Pipelines(t.Context(), s, inApril(t), listing)
		if err != nil {
			t.Fatal(err)
		}
		sums, methods := map[string]bill.Money{}, map[platform.Method]bool{}
		add := func(resource string, cost bill.Money) {
			sums[resource] = sums[resource].Add(cost)
			if cost.Sign() < 0 {
				t.Errorf("%s has a part of %s", resource, cost)
			}
		}
		for _, row := range a.Rows {
			add(row.Resource, row.Cost)
			methods[row.Method] = true
		}
		for _, r := range a.Remainder {
			add(r.Resource, r.Cost)
		}
		for resource, want := range billed {
			if sums[resource].Round(6).Cmp(want.Round(6)) != 0 {
				t.Errorf("%s: the parts come to %s, and the bill to %s", resource, sums[resource], want)
			}
		}
		if len(methods) != 3 {
			t.Errorf("only the methods %v were tried", methods)
		}
		listing.Limit = 7
		april(t, s, listing)
	}
}
