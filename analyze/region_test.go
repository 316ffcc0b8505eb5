package analyze_test

import (
	"fmt"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/testkit"
)

func TestARegionIsOneInEverySpelling(t *testing.T) {
	t.Parallel()
	spellings := map[string][]string{
		"eastus": {"US East", "East US", "EastUS", "eastus"}, "eastus2": {"US East 2", "eastus2"},
		"westeurope": {"EU West", "West Europe", "europewest"}, "southeastasia": {"AP Southeast", "South East Asia"},
		"germanywestcentral": {"DE West Central"}, "centralindia": {"IN Central", "India Central"},
		"canadacentral": {"CA Central", "Central Canada"}, "moonbase1": {"Moon Base 1"},
	}
	var lines []testkit.Line
	for _, names := range spellings {
		for _, name := range names {
			lines = append(lines, testkit.Line{Region: name})
		}
	}
	s := testkit.Store(t, testkit.Daily("2022-04", lines...))
	byRegion := func(where ...bill.Filter) []analyze.Row {
		m, err := analyze.Top(t.Context(), s, analyze.Question{Where: where},
			analyze.Ranking{By: []bill.Dimension{bill.Region}, CostsOnly: true})
		if err != nil {
			t.Fatal(err)
		}
		return m.Rows
	}
	rows := byRegion()
	if len(rows) != len(spellings) {
		t.Errorf("%d regions, want %d", len(rows), len(spellings))
	}
	for _, row := range rows {
		if want := 30 * len(spellings[row.Label]); row.Cost.Float() != float64(want) {
			t.Errorf("%s costs %s, want %d", row.Label, row.Cost, want)
		}
	}
	for _, name := range spellings["eastus"] {
		rows := byRegion(bill.Filter{Dimension: bill.Region, Value: name})
		if got := fmt.Sprint(len(rows), rows[0].Cost.Float()); got != "1 120" {
			t.Errorf("region=%s gives %s, want one row of 120", name, got)
		}
	}
}
