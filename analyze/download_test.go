package analyze_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spend/analyze"
	"spend/ingest"
	kit "spend/internal/testkit"
)

// downloaded loads files on 12 April 2022.
func downloaded(t *testing.T, files ...string) analyze.Engine {
	t.Helper()
	in, dir := t.TempDir(), t.TempDir()
	for i, text := range files {
		kit.WriteFile(t, filepath.Join(in, fmt.Sprint(i, ".csv")), []byte(text))
	}
	if refused := kit.Ingest(t, dir, ingest.Options{Today: kit.Day("2022-04-12")}, in).Refused; len(refused) > 0 {
		t.Fatal(refused)
	}
	return kit.Open(t, dir)
}

// download has, for each day of a month, the lines given as "COST,GROUPINGS".
func download(month, headings string, lines ...string) string {
	text := "UsageDate,Currency,Cost," + headings + "\n"
	for day := kit.Month(month).First(); day <= kit.Month(month).Last(); day++ {
		for _, line := range lines {
			text += fmt.Sprintf("%s,USD,%s\n", day, line)
		}
	}
	return text
}

func TestADownloadIsShownByTheFinestDimensionThatItHas(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ headings, values, want string }{
		{"ServiceName", "Storage", "[service] Storage"},
		{"ServiceName,ServiceTier", "Storage,Blob", "[service subcategory] Storage / Blob"},
		{"ServiceName,ResourceName", "Storage,logs", "[resource] logs"},
		{"ResourceGroupName", "rg-web", "[resource_group] rg-web"},
		{"TagKey,TagValue", "team,data", "[tag:team] data"},
		{"MeterId", "m1", "[meter] m1"},
		{"Remark", "", "[charge_type] Usage"},
	} {
		e := downloaded(t, download("2022-02", test.headings, "1,"+test.values),
			download("2022-03", test.headings, "2,"+test.values))
		m := rank(t, e, analyze.Question{}, analyze.Ranking{})
		trend, err := analyze.Trend(t.Context(), e, analyze.Question{}, analyze.Spread{})
		if err != nil {
			t.Fatal(err)
		}
		for _, got := range []string{
			fmt.Sprint(m.By, " ", m.Rows[0].Label), fmt.Sprint(trend.By, " ", trend.Rows[0].Label),
		} {
			if got != test.want {
				t.Errorf("%s: got %s, want %s", test.headings, got, test.want)
			}
		}
		if meter := m.Rows[0].Driver.Meter; strings.Contains(meter, "no meter") {
			t.Errorf("%s: the driver is %s", test.headings, meter)
		}
	}
}

func TestWithoutQuantitiesALongerMonthIsStillCalendar(t *testing.T) {
	t.Parallel()
	monthly := "UsageDate,Currency,Cost,ServiceName\n2022-02-01,USD,2800,Storage\n2022-02-01,USD,280,Factory\n" +
		"2022-03-01,USD,3100,Storage\n2022-03-01,USD,930,Factory\n"
	february := download("2022-02", "ServiceName", "100,Storage", "10,Factory")
	for name, files := range map[string][]string{
		"daily":   {february, download("2022-03", "ServiceName", "100,Storage", "30,Factory")},
		"monthly": {monthly},
		"then with meters": {
			february,
			download("2022-03", "ServiceName,Meter,Quantity", "60,Storage,Hot,1", "40,Storage,Cool,1",
				"30,Factory,Runs,1"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := rank(t, downloaded(t, files...), analyze.Question{}, analyze.Ranking{})
			factory, storage := m.Rows[0], m.Rows[1]
			wantEffects(t, storage.Effects, effects{analyze.Calendar: "300"})
			wantEffects(t, factory.Effects, effects{analyze.Calendar: "30", analyze.Other: "620"})
			wantEffects(t, m.Total.Effects, effects{analyze.Calendar: "330", analyze.Other: "620"})
			if storage.Flagged || !factory.Flagged {
				t.Errorf("flagged: storage %t, factory %t", storage.Flagged, factory.Flagged)
			}
		})
	}
}

func TestTheRunningMonthOfAMonthlyDownloadIsNoSaving(t *testing.T) {
	t.Parallel()
	e := downloaded(t,
		"UsageDate,Currency,Cost,ServiceName\n2022-02-01,USD,2800,Storage\n2022-03-01,USD,3100,Storage\n"+
			"2022-04-01,USD,1100,Storage\n2022-02-01,USD,900,Support\n2022-03-01,USD,900,Support\n2022-04-01,USD,330,Support\n")
	for month, complete := range map[string]bool{"2022-03": true, "2022-04": false} {
		m := rank(t, e, analyze.Question{Month: kit.Month(month), Today: kit.Day("2022-04-12")}, analyze.Ranking{})
		wantEffects(t, m.Total.Effects,
			effects{analyze.Calendar: map[bool]string{true: "300", false: "-2570"}[complete]})
		if m.Complete != complete || m.Rows[0].Flagged || m.Rows[1].Flagged {
			t.Errorf("%s: complete %t, rows %+v", month, m.Complete, m.Rows)
		}
	}
}
