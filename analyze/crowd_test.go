package analyze_test

import (
	"fmt"
	"slices"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

func TestACrowdOfRowsIsOneRest(t *testing.T) {
	t.Parallel()
	// 2,500 resources cost a dollar each in March, and 2,500 others in April. Two more rise by 900 and fall by 500.
	in := func(day, name, cost string) kit.Line {
		return kit.Line{Date: day, Resource: kit.Factory(name), Cost: cost}
	}
	lines := []kit.Line{in("2022-03-09", "up", "100"), in("2022-04-09", "up", "1000"), in("2022-03-09", "down", "500")}
	for n := range 2500 {
		lines = append(lines, in("2022-03-09", fmt.Sprint("old", n), "1"), in("2022-04-09", fmt.Sprint("new", n), "1"))
	}
	s, by := kit.Store(t, lines), []bill.Dimension{bill.Resource}
	m, err := analyze.Top(t.Context(), s, analyze.Question{}, analyze.Ranking{By: by, Limit: 2})
	if err != nil {
		t.Fatal(err)
	}
	got := []string{fmt.Sprint(m.Others, " ", m.Rest.Previous, " ", m.Rest.Cost)}
	for _, row := range m.Rows {
		got = append(got, fmt.Sprint(row.Label, " ", row.Change))
	}
	trend, err := analyze.Trend(t.Context(), s, analyze.Question{}, analyze.Spread{By: by, Limit: 1})
	if err != nil {
		t.Fatal(err)
	}
	byMeter, err := analyze.Top(t.Context(), s, analyze.Question{}, analyze.Ranking{})
	if err != nil {
		t.Fatal(err)
	}
	got = append(got, fmt.Sprint(trend.Rows[0].Label, " and ", trend.Rest.Cost),
		fmt.Sprint(byMeter.Rows[0].Driver.Resources[0].Change))
	if want := []string{"5000 2500 2500", "up 900", "down -500", "up and 5500", "900"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
