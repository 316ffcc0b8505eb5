package analyze_test

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"spend/internal/tariff"
	kit "spend/internal/testkit"
)

func rowsOfFile(t *testing.T, path string) [][]string {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

// classified bills a line for each row's service, subcategory and meter, and returns their families and runtimes.
func classified(t *testing.T, rows [][]string, spell func(string) string) [][]string {
	t.Helper()
	var lines []kit.Line
	for i, row := range rows {
		lines = append(lines, kit.Line{
			Service: spell(row[0]), Subcategory: spell(row[1]), Meter: cmp.Or(spell(row[2]), kit.None),
			Cost: fmt.Sprint(i + 1),
		})
	}
	return kit.Select(t, kit.Store(t, kit.On("2022-04-01", lines...)),
		"select family, runtime from costs order by cost")
}

func TestCatalogueRowsCanAllBeReached(t *testing.T) {
	t.Parallel()
	rows := rowsOfFile(t, "../queries/meters.csv")
	got := classified(t, rows, strings.NewReplacer("%", "zz", "_", "z").Replace)
	for i, row := range rows {
		if got[i][0] != row[3] {
			t.Errorf("a meter made to fit %q is %s: move the row up, or spell it as the file's heading says",
				row, got[i][0])
		}
	}
	for _, family := range tariff.Families(func(tariff.Traits) bool { return true }) {
		if family != "other" && !slices.ContainsFunc(rows, func(row []string) bool {
			return row[3] == string(family)
		}) {
			t.Errorf("no meter is of the family %s", family)
		}
	}
}

func TestCatalogueKnowsRealMeters(t *testing.T) {
	t.Parallel()
	rows := rowsOfFile(t, "testdata/meters.csv")
	got := classified(t, rows, func(name string) string { return name })
	for i, row := range rows {
		if !slices.Equal(got[i], row[3:]) {
			t.Errorf("%q is %q, want %q", row[:3], got[i], row[3:])
		}
	}
}
