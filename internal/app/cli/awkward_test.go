package cli_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "spend/internal/testkit"
)

// An awkward bill is asked about by every command, since they must all tell one story. The usual day costs $10.
func TestAwkwardBillsAreNeverGoodNews(t *testing.T) {
	t.Parallel()
	usual := kit.Line{Quantity: "40"}
	other := kit.Line{Quantity: "40", Subscription: kit.SubscriptionB}
	march, april := kit.Run{Lines: kit.Daily("2022-03", usual)}, kit.Run{Lines: kit.Daily("2022-04", usual)}
	part := func(first, last string, line kit.Line) kit.Run {
		return kit.Run{Lines: kit.Between(first, last, line), First: first, Last: last}
	}
	own := func(subscription string, r kit.Run) kit.Run {
		r.Scope, r.Export = "/subscriptions/"+subscription, subscription[:1]
		return r
	}
	const unjudged = "it is incomplete, so the month may have gone over"
	for name, c := range map[string]struct {
		runs     []kit.Run
		settings string
		flags    []string
		// What top warns of, what the report says, and the verdict of forecast.
		top, report, verdict string
		// The findings of the first night and of the second.
		first, second []string
	}{
		"a whole month": {
			runs: []kit.Run{march, april}, settings: "budget = 350", report: "under its budget", verdict: "within",
		},
		"ten days missing": {
			runs: []kit.Run{
				march, part("2022-04-01", "2022-04-10", usual), part("2022-04-21", "2022-04-30", usual),
			},
			settings: "budget = 250", top: "is missing 10 days", report: unjudged, verdict: "incomplete",
			first: []string{"gap missing-days 2022-04"}, second: []string{"gap missing-days 2022-04"},
		},
		"over budget even so": {
			runs:     []kit.Run{march, part("2022-04-11", "2022-04-30", usual)},
			settings: "budget = 150", top: "is missing 10 days", report: "over its budget", verdict: "over",
			first:  []string{"gap missing-days 2022-04", "budget 2022-04 300"},
			second: []string{"gap missing-days 2022-04"},
		},
		"a silent tail": {
			runs:     []kit.Run{march, {Lines: kit.Between("2022-04-01", "2022-04-20", usual)}},
			settings: "budget = 250", top: "no lines at all", report: unjudged, verdict: "incomplete",
			first: []string{"gap silent-days 2022-04"},
		},
		"a vanished subscription": {
			runs:     []kit.Run{{Lines: kit.Daily("2022-03", usual, other)}, april},
			settings: "budget = 500", top: "Sub B ($310.00 in March 2022) is absent", report: unjudged,
			verdict: "incomplete", first: []string{"gap absent-subscription 2022-04"},
		},
		"a subscription that lacks days of the first month": {
			runs: []kit.Run{
				own(kit.SubscriptionA, april), own(kit.SubscriptionB, part("2022-04-11", "2022-04-30", other)),
			},
			settings: "budget = 550", top: "Sub B is missing 10 days", report: unjudged, verdict: "incomplete",
			first: []string{"gap missing-days 2022-04"}, second: []string{"gap missing-days 2022-04"},
		},
		"a month that never came": {
			runs:     []kit.Run{{Lines: kit.Daily("2022-02", usual)}, april},
			settings: "budget = 350", top: "nothing is loaded for March", report: "under its budget", verdict: "within",
			first: []string{"gap missing-days 2022-03"}, second: []string{"gap missing-days 2022-03"},
		},
		"an earlier month whose export stopped": {
			runs:     []kit.Run{kit.MonthToDate("2022-03-20", kit.Between("2022-03-01", "2022-03-20", usual)), april},
			settings: "budget = 350", top: "March 2022 is missing 11 days", report: "Data is missing for 21-31 March",
			verdict: "within", first: []string{"gap missing-days 2022-03", "gap early-days 2022-03"},
			second: []string{"gap missing-days 2022-03", "gap early-days 2022-03"},
		},
		"a new currency": {
			runs:     []kit.Run{march, {Lines: kit.Daily("2022-04", kit.Line{Cost: "1300", Currency: "JPY"})}},
			settings: "budget = 400", flags: []string{"--currency", "JPY"}, top: "billed in USD and April 2022 in JPY",
			report: "was billed in another currency", first: []string{"failed", "gap other-currency 2022-03"},
			second: []string{"failed"},
		},
		"a new currency that the settings name": {
			runs:     []kit.Run{march, {Lines: kit.Daily("2022-04", kit.Line{Cost: "1300", Currency: "JPY"})}},
			settings: "budget = 40000\ncurrency = 'JPY'", top: "so they are not compared", report: "under its budget",
			verdict: "within", first: []string{"gap other-currency 2022-03"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			env := map[string]string{"SPEND_CONFIG": kit.WriteFile(t, filepath.Join(dir, "spend.toml"),
				fmt.Appendf(nil, "[clients.a]\nsources = ['%s']\n%s", kit.Exports(t, c.runs...), c.settings))}
			for _, want := range [][]string{c.first, c.second} {
				code, stdout, _ := spend(t, env, "nightly", "--today", "2022-05-06", "--format", "json")
				got := findingsOf(t, stdout)
				for i := range got {
					got[i] = strings.TrimPrefix(got[i], "a ")
				}
				if !slices.Equal(got, want) || (code == 0) != (want == nil) {
					t.Errorf("nightly: exit %d with %q, want %q\n%s", code, got, want, stdout)
				}
				freeze(t, filepath.Join(dir, "reports/a"), true) // the first night has written them
			}
			freeze(t, filepath.Join(dir, "reports/a"), false)
			ask := func(args ...string) string {
				code, stdout, stderr := spend(t, env,
					slices.Concat(args, c.flags, []string{"--client", "a", "--today", "2022-05-06"})...)
				if code != 0 {
					t.Fatalf("%s: %s", args[0], stderr)
				}
				return stdout
			}
			var answer struct {
				Warnings []string
				Change   *float64
				Budget   struct{ Verdict string }
			}
			read := func(command string) {
				if err := json.Unmarshal([]byte(ask(command, "--format", "json")), &answer); err != nil {
					t.Fatal(err)
				}
			}
			read("top")
			said := strings.Join(answer.Warnings, "\n")
			if !strings.Contains(said, c.top) || c.top == "" && said != "" {
				t.Errorf("top warns %q, want %q", said, c.top)
			}
			if strings.Contains(name, "currency") && answer.Change != nil {
				t.Errorf("top shows a change of %v", *answer.Change)
			}
			read("forecast")
			if answer.Budget.Verdict != c.verdict {
				t.Errorf("forecast says %q, want %q", answer.Budget.Verdict, c.verdict)
			}
			text := ask("report")
			if !strings.Contains(text, c.report) || c.verdict == "" && strings.Contains(text, "budget") {
				t.Errorf("the report does not say %q:\n%s", c.report, text)
			}
		})
	}
}

func TestTheOldCurrencyIsNoSaving(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "store")
	kit.Load(t, dir,
		kit.Exports(t, kit.Closed(kit.Daily("2022-03", kit.Line{Currency: "EUR"}), kit.Daily("2022-04"))...))
	for _, flags := range [][]string{nil, {"--currency", "EUR"}} {
		code, stdout, stderr := spend(t, nil, append(flags, "top", "--store", dir)...)
		if code != 1 || !strings.Contains(stderr, "--currency USD") {
			t.Errorf("%q: exit %d\n%s%s", flags, code, stdout, stderr)
		}
	}
}
