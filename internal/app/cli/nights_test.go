package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/sas"

	"spend/internal/app/cli"
	"spend/internal/app/reportdir"
	"spend/internal/bill"
	"spend/internal/digest"
	kit "spend/internal/testkit"
)

// tenant is a client whose daily export a test plays out.
type tenant struct {
	id, currency string
	container    kit.Container
	// extra gives the lines beyond the steady ones, as Azure knows them on a day.
	extra func(known bill.Day) []kit.Line
}

// run is a month as exported on a day: whole days up to the day before last, and half of the next.
func (c tenant) run(month bill.Month, on bill.Day) kit.Run {
	last := min(month.Last(), on)
	lines := kit.Each(month.First().String(), last.String(), func(day bill.Day) kit.Line {
		return kit.Line{Quantity: []string{"0", "200", "400"}[min(on-day, 2)]}
	})
	for _, line := range c.extra(on) {
		if kit.Day(line.Date).Month() == month && kit.Day(line.Date) < on {
			lines = append(lines, line)
		}
	}
	for i := range lines {
		lines[i].Resource, lines[i].Currency = kit.Factory("adf-"+c.id), c.currency
	}
	return kit.Run{Lines: lines, Last: last.String(), Submitted: on.String()}
}

// export makes the day's runs: the month to date and, on its first five days, the month before.
func (c tenant) export(t *testing.T, on bill.Day) {
	t.Helper()
	c.container.Put(t, c.run(on.Month(), on).Files())
	if on.Number() <= 5 {
		c.container.Put(t, c.run(on.Month()-1, on).Files())
	}
}

func between(day bill.Day, first, last string) bool {
	return kit.Day(first) <= day && day <= kit.Day(last)
}

func lateFrom(first string, line kit.Line) func(bill.Day) []kit.Line {
	return func(known bill.Day) []kit.Line {
		if known < kit.Day(first) {
			return nil
		}
		return []kit.Line{line}
	}
}

// expectedOn is the story of the forty nights.
func expectedOn(day bill.Day) (findings []string, code int) {
	for _, event := range []struct{ first, last, finding string }{
		{"2022-04-22", "2022-04-22", "alpha anomaly 2022-04-20 400"}, // when the spike has settled
		{"2022-05-14", "2022-05-14", "alpha restated 2022-03 123.45"},
		{"2022-04-26", "2022-05-01", "bravo failed"},
		{"2022-04-29", "2022-05-01", "bravo stale 2022-04-25"},
		{"2022-05-04", "2022-05-04", "bravo restated 2022-04 2"},
		{"2022-04-18", "2022-04-19", "charlie stale 2022-04-14"},
		{"2022-05-20", "2022-05-20", "charlie anomaly 2022-05-18 500"}, // the purchase, when its day has settled
		{"2022-05-19", "2022-05-21", "charlie budget 2022-05 3600"},
	} {
		if between(day, event.first, event.last) {
			findings, code = append(findings, event.finding), 4
		}
	}
	if slices.Contains(findings, "bravo failed") {
		code = 3
	}
	return findings, code
}

func findingsOf(t *testing.T, stdout string) (findings []string) {
	t.Helper()
	var d digest.Digest
	if err := json.Unmarshal([]byte(stdout), &d); err != nil {
		t.Fatal(err, stdout)
	}
	for _, e := range d.Clients {
		for range e.Failures {
			findings = append(findings, e.ID+" failed")
		}
		for _, s := range e.Stale {
			findings = append(findings, fmt.Sprint(e.ID, " stale ", s.LastRun))
		}
		for _, g := range e.Gaps {
			findings = append(findings, fmt.Sprint(e.ID, " gap ", g.Kind, " ", g.Month))
		}
		for _, a := range e.Anomalies {
			findings = append(findings, fmt.Sprint(e.ID, " anomaly ", a.Date, " ", a.Cost))
		}
		for _, r := range e.Restatements {
			findings = append(findings, fmt.Sprint(e.ID, " restated ", r.Month, " ", r.Change))
		}
		for _, b := range e.Budgets {
			findings = append(findings, fmt.Sprint(e.ID, " budget ", b.Month.Month, " ", b.Forecast.Round(0)))
		}
	}
	return findings
}

func spend(t *testing.T, env map[string]string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, said bytes.Buffer
	code = cli.Main(t.Context(), args,
		cli.Env{Stdout: &out, Stderr: &said, Now: time.Now, Getenv: func(name string) string { return env[name] }})
	return code, out.String(), said.String()
}

func TestFortyNightsSayJustWhatTheyShould(t *testing.T) {
	t.Parallel()
	server, dir := kit.Azurite(t), t.TempDir()
	lateInMarch := lateFrom("2022-05-14",
		kit.Line{Date: "2022-03-30", Meter: "Cloud Pipeline Activity", Cost: "123.45"})
	alpha := tenant{"alpha", "USD", server.Container(t), func(known bill.Day) []kit.Line {
		return append(lateInMarch(known), kit.Line{Date: "2022-04-20", Quantity: "1200"})
	}}
	bravo := tenant{
		"bravo", "USD", server.Container(t), lateFrom("2022-05-04", kit.Line{Date: "2022-04-30", Quantity: "8"}),
	}
	charlie := tenant{
		"charlie", "EUR", server.Container(t),
		lateFrom("2022-05-19", kit.Line{Date: "2022-05-18", ChargeType: "Purchase", Cost: "500"}),
	}
	tenants := []tenant{alpha, bravo, charlie}
	for _, c := range tenants {
		c.container.Put(t, c.run(kit.Month("2022-02"), kit.Day("2022-03-05")).Files())
		c.container.Put(t, c.run(kit.Month("2022-03"), kit.Day("2022-04-05")).Files())
	}
	env := map[string]string{"ALPHA": server.ConnectionString(), "CHARLIE": charlie.container.SAS("rl")}
	env["SPEND_CONFIG"] = kit.WriteFile(t, filepath.Join(dir, "spend.toml"), fmt.Appendf(nil, `[clients]
		alpha = { sources = ["az://%s"], connection_string_env = "ALPHA" }
		bravo = { sources = ["%s"], sas_env = "BRAVO" }
		charlie = { sources = ["%s"], sas_env = "CHARLIE", budget = 3200 }`, alpha.container.Name, bravo.container.URL,
		charlie.container.URL))
	signed, err := bravo.container.Client.GetSASURL(sas.ContainerPermissions{Read: true, List: true},
		time.Now().Add(-time.Hour), nil)
	if err != nil {
		t.Fatal(err)
	}
	_, expired, _ := strings.Cut(signed, "?")

	for day := kit.Day("2022-04-12"); day <= kit.Day("2022-05-21"); day++ {
		alpha.export(t, day)
		bravo.export(t, day)
		if !between(day, "2022-04-15", "2022-04-19") {
			charlie.export(t, day)
		}
		if day == kit.Day("2022-05-14") {
			alpha.container.Put(t, alpha.run(kit.Month("2022-03"), day).Files())
		}
		env["BRAVO"] = bravo.container.SAS("rl")
		if between(day, "2022-04-26", "2022-05-01") {
			env["BRAVO"] = expired
		}
		// Reports are most of a night's work, so the clients take turns at them, but for the nights of a restatement
		// and the last.
		for i, c := range tenants {
			due := int(day)%len(tenants) == i || slices.Contains([]string{"05-04", "05-14", "05-21"}, day.String()[5:])
			freeze(t, filepath.Join(dir, "reports", c.id), !due)
		}
		code, stdout, stderr := spend(t, env, "nightly", "--today", day.String(), "--format", "json")
		want, wantCode := expectedOn(day)
		got := findingsOf(t, stdout)
		if code != wantCode || !slices.Equal(got, want) || strings.Contains(stdout+stderr, "sig=") {
			t.Fatalf("%s: exit %d with %q, want %d with %q\n%s%s", day, code, got, wantCode, want, stdout, stderr)
		}
	}

	for report, total := range map[string]string{
		"alpha/2022-03.md": "$3,223.45", "alpha/2022-04.md": "$3,300.00", "bravo/2022-04.md": "$3,002.00",
		"charlie/2022-04.md": "€3,000.00", "charlie/2022-05.md": "€2,400.00",
	} {
		if text, err := os.ReadFile(filepath.Join(dir, "reports", report)); !bytes.Contains(text, []byte(total)) {
			t.Errorf("%s does not say %s: %v", report, total, err)
		}
	}
	for _, c := range tenants {
		others := slices.DeleteFunc([]string{"alpha", "bravo", "charlie", "sig=", server.Key},
			func(id string) bool { return id == c.id })
		wantNone(t, filepath.Join(dir, "reports", c.id), others)
		wantNone(t, filepath.Join(dir, "stores", c.id), others)
	}
}

// freeze makes the reports of early 2022 pass for final, so that a night skips them, or lifts that.
func freeze(t *testing.T, reports string, frozen bool) {
	t.Helper()
	for month := kit.Month("2022-02"); month <= kit.Month("2022-05"); month++ {
		if path := reportdir.FinalPath(reports, month); frozen {
			kit.WriteFile(t, path, nil)
		} else if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
	}
}

func wantNone(t *testing.T, dir string, words []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		for _, word := range words {
			if bytes.Contains(content, []byte(word)) {
				t.Errorf("%s holds %q", path, word)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOverlappingNightsReportAFindingOnce(t *testing.T) {
	t.Parallel()
	exports := kit.Exports(t, kit.Closed(kit.Between("2022-03-01", "2022-04-30", kit.Line{Quantity: "400"}),
		kit.On("2022-04-20", kit.Line{Quantity: "1200"}))...)
	config := kit.WriteFile(t, filepath.Join(t.TempDir(), "spend.toml"),
		fmt.Appendf(nil, "[clients.alpha]\nsources = ['%s']", exports))
	codes := make([]int, 3)
	var runs sync.WaitGroup
	for i := range codes {
		runs.Go(func() { codes[i], _, _ = spend(t, nil, "nightly", "--config", config, "--today", "2022-05-06") })
	}
	runs.Wait()
	slices.Sort(codes)
	if !slices.Equal(codes, []int{0, 0, 4}) {
		t.Errorf("exit codes %v, want one run with something to look at", codes)
	}
}
