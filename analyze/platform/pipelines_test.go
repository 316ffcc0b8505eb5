package platform_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"spend/analyze"
	"spend/analyze/platform"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

func bothMonths(lines ...kit.Line) []kit.Line {
	return kit.Between("2022-03-01", "2022-04-30", lines...)
}

func copying(pipeline string, hours float64) job {
	return job{pipeline: pipeline, output: diuHours(hours)}
}

func TestRunsFailuresAndCostPerRun(t *testing.T) {
	t.Parallel()
	// The bill has 30 days at 2.00. Ten are logged, each with three good runs at 0.50 and a failed one that cost as
	// much.
	s := load(t, kit.Daily("2022-04", itemized("load", "8")), ran("2022-04-01", "2022-04-10",
		job{pipeline: "load", times: 3, seconds: 45, output: diuHours(2)},
		job{pipeline: "load", status: "Failed", seconds: 900, output: diuHours(2)}))
	a := april(t, s, platform.Listing{})
	expect(t, costs(a), "load 60 bill")
	expect(t, fmt.Sprintf("%+v", *a.Rows[0].Runs), "{Count:40 Failed:10 Seconds:45 Each:0.5 FailedCost:5}")
	expect(t, changes(a), "load ?")
}

func TestAChangeIsShownOnlyWhenBothPeriodsAreKnown(t *testing.T) {
	for name, c := range map[string]struct {
		lines   []kit.Line
		runs    [][]string
		listing platform.Listing
		want    string
	}{
		"whole history, with a new pipeline and a stopped one": {
			lines: bothMonths(movement("12")),
			runs: slices.Concat(ran("2022-03-01", "2022-04-30", copying("steady", 8)),
				ran("2022-03-01", "2022-03-31", copying("old", 4)), ran("2022-04-01", "2022-04-30", copying("new", 4))),
			listing: platform.Listing{ByChange: true},
			want:    "old -31, new 30, steady -2",
		},
		"history that reaches back 45 days is no rise": {
			lines: bothMonths(movement("4")),
			runs:  ran("2022-03-17", "2022-04-30", copying("load", 4)),
			want:  "load ?",
		},
		"history that stops is no saving": {
			lines: bothMonths(movement("4")),
			runs:  ran("2022-03-01", "2022-04-15", copying("load", 4)),
			want:  "load ?",
		},
		"a pipeline missing from the history has not stopped": {
			lines: bothMonths(movement("12")),
			runs: slices.Concat(ran("2022-03-01", "2022-04-30", copying("a", 8)),
				ran("2022-03-01", "2022-03-31", copying("b", 4))),
			want: "a -2",
		},
		"nor is it new when it appears": {
			lines: bothMonths(movement("12")),
			runs: slices.Concat(ran("2022-03-01", "2022-04-30", copying("a", 8)),
				ran("2022-04-01", "2022-04-30", copying("b", 4))),
			want: "a -2, b ?",
		},
		"a factory that had no bill needs no history": {
			lines: slices.Concat(kit.Daily("2022-03", spark("etl", "1")), kit.Daily("2022-04", movement("4"))),
			runs:  ran("2022-04-01", "2022-04-30", copying("load", 4)),
			want:  "load 30",
		},
		"billing by pipeline switched on is no rise": {
			lines: slices.Concat(kit.Between("2022-03-01", "2022-03-20", movement("4")),
				kit.Between("2022-03-21", "2022-04-30", itemized("load", "4"))),
			want: "load ?",
		},
		"unless runs cover the days before": {
			lines: slices.Concat(kit.Between("2022-03-01", "2022-03-20", movement("4")),
				kit.Between("2022-03-21", "2022-04-30", itemized("load", "4"))),
			runs: ran("2022-03-01", "2022-03-20", copying("load", 4)),
			want: "load -1",
		},
		"debug runs on the factory's own line hide no change": {
			lines: bothMonths(itemized("load", "4"), movement("2")),
			want:  "load -1",
		},
		"activities are not compared when only some days have them": {
			lines:   bothMonths(itemized("load", "4")),
			runs:    ran("2022-03-20", "2022-04-10", copying("load", 4)),
			listing: byActivity,
			want:    "load / (activity unknown) ?, load / copy ?",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, changes(april(t, load(t, c.lines, c.runs), c.listing)), c.want)
		})
	}
}

func TestANotebookThatGotFasterStandsOut(t *testing.T) {
	t.Parallel()
	// 200 minutes a night cost 30.00; from 11 April, 95 minutes cost 14.25.
	s := load(t, slices.Concat(kit.Between("2022-03-01", "2022-04-10", spark("etl", "200")),
		kit.Between("2022-04-11", "2022-04-30", spark("etl", "95"))),
		ran("2022-03-01", "2022-04-10", notebook("nightly", "merge", 150)),
		ran("2022-04-11", "2022-04-30", notebook("nightly", "merge", 45)),
		ran("2022-03-01", "2022-04-30", notebook("nightly", "score", 50)))
	around := analyze.Against{Around: kit.Day("2022-04-11"), Weeks: 2}
	expect(t, changes(april(t, s, platform.Listing{Against: around, ByActivity: true})),
		"nightly / score 0, nightly / merge -220.5")
	var shifts []string
	for _, r := range april(t, s, platform.Listing{Against: around}).Shifts {
		shifts = append(shifts, fmt.Sprint(r.Label, " ", r.PreviousRuns.Seconds, r.Runs.Seconds,
			r.PreviousRuns.Each.Round(6), r.Runs.Each.Round(6)))
	}
	expect(t, strings.Join(shifts, ", "), "nightly / merge 9000 2700 22.5 6.75")
}

func TestAnOddCentIsNoChange(t *testing.T) {
	t.Parallel()
	third := func(pipeline string) kit.Line {
		return kit.Line{Resource: kit.Factory("adf-main/pipelines/" + pipeline), Cost: "0.3333"}
	}
	thirds := []kit.Line{third("a"), third("b"), third("c")}
	a := april(t, load(t, slices.Concat(kit.On("2022-03-31", thirds...), kit.On("2022-04-30", thirds...))),
		platform.Listing{}).Rounded(2)
	expect(t, costs(a), "a 0.34 bill, b 0.33 bill, c 0.33 bill")
	expect(t, changes(a), "a 0, b 0, c 0")
}

func TestAChosenPipelineThatIsPartlyKnownHasNoTotalChange(t *testing.T) {
	t.Parallel()
	s := load(t, bothMonths(movement("12")), ran("2022-03-01", "2022-04-15", copying("load", 4)))
	if a := april(t, s, platform.Listing{}, "pipeline=load"); a.TotalsCompare ||
		!strings.Contains(fmt.Sprint(a.Warnings), "load may have cost more") {
		t.Errorf("%s against %s, with warnings %q", a.Billed, a.PreviousBilled, a.Warnings)
	}
	covered := platform.Listing{Against: analyze.Against{Around: kit.Day("2022-04-01"), Weeks: 2}}
	if a := april(t, s, covered, "pipeline=load"); !a.TotalsCompare || len(a.Warnings) > 0 {
		t.Errorf("two covered weeks a side do not compare: %q", a.Warnings)
	}
}

func TestAnUnknownPipelineIsAnError(t *testing.T) {
	t.Parallel()
	s := load(t, kit.On("2022-04-05", movement("4")), ranOn("2022-04-05", copying("load_orders", 4)))
	_, err := platform.Pipelines(t.Context(), s, inApril(t, "pipeline=load_order"), platform.Listing{})
	if !errors.Is(err, analyze.ErrNoMatch) || !strings.Contains(err.Error(), `did you mean "load_orders"`) {
		t.Error(err)
	}
}

func TestDriversNameTheirPipelines(t *testing.T) {
	other := func(line kit.Line) kit.Line {
		line.Resource = kit.Factory("adf-other/pipelines/elsewhere")
		return line
	}
	// From 3.00 a day to 6.00: one pipeline is new and one has doubled.
	grown := slices.Concat(kit.Daily("2022-03", movement("12")), kit.Daily("2022-04", movement("24")))
	march := ran("2022-03-01", "2022-03-31", copying("Steady", 8), copying("Grown", 4))
	now := ran("2022-04-01", "2022-04-30", copying("Steady", 8), copying("Grown", 8), copying("New", 8))
	for name, c := range map[string]struct {
		lines []kit.Line
		runs  [][]string
		by    []bill.Dimension
		want  string
	}{
		"those that moved":                      {grown, slices.Concat(march, now), nil, "[New 60 60, Grown 60 29]"},
		"the costliest, with no history before": {grown, now, nil, "[Grown 60 <nil>, New 60 <nil>, Steady 60 <nil>]"},
		"none, with no history":                 {grown, nil, nil, "[]"},
		"each row its own": {
			slices.Concat(grown, kit.Daily("2022-03", other(movement("4")))), slices.Concat(march, now),
			[]bill.Dimension{bill.Resource},
			"[New 60 60, Grown 60 29][elsewhere 0 -31]",
		},
		"each meter its own": {
			slices.Concat(grown, kit.Daily("2022-04", spark("etl", "10"))),
			slices.Concat(march, now, ran("2022-04-01", "2022-04-30", notebook("lake", "merge", 50))), nil,
			"[New 60 60, Grown 60 29][lake 45 45 estimate]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := load(t, c.lines, c.runs)
			m, err := analyze.Top(t.Context(), s, inApril(t), analyze.Ranking{By: c.by})
			if err = errors.Join(err, platform.NamePipelines(t.Context(), s, m)); err != nil {
				t.Fatal(err)
			}
			var got strings.Builder
			for _, row := range m.Rows {
				var parts []string
				for _, p := range row.Driver.Pipelines {
					if p.Change != nil {
						*p.Change = p.Change.Round(6)
					}
					parts = append(parts, fmt.Sprint(p.Name, " ", p.Cost.Round(6), p.Change,
						map[bool]string{true: " estimate"}[p.Estimate]))
				}
				got.WriteString("[" + strings.Join(parts, ", ") + "]")
			}
			expect(t, got.String(), c.want)
		})
	}
}
