package nightly

import (
	"fmt"
	"slices"
	"testing"

	kit "spend/internal/testkit"
)

func TestAnExportIsStaleWhenItsScheduleSaysSo(t *testing.T) {
	t.Parallel()
	daily := func(day, subscription string) kit.Run {
		run := kit.MonthToDate(day, kit.Between(day[:8]+"01", day, kit.Line{Subscription: subscription}))
		run.Scope, run.Export = "/subscriptions/"+subscription, subscription
		return run
	}
	closing := func(day string) kit.Run {
		run := daily("2022-04-30", kit.SubscriptionA)
		run.Submitted, run.Edit = day, func(manifest map[string]any) {
			manifest["exportConfig"].(map[string]any)["timeFrame"] = "MonthToDate"
		}
		return run
	}
	account := func(run kit.Run) kit.Run { run.Scope = ""; return run }
	amortized := func(run kit.Run) kit.Run { run.Type = "AmortizedCost"; return run }
	focus := func(run kit.Run) kit.Run { run.Layout = kit.FOCUS; return run }
	a, b := kit.SubscriptionA, kit.SubscriptionB
	for name, c := range map[string]struct {
		runs  []kit.Run
		grace int
		// quiet is the last day on which nothing is stale, and want what is on the next.
		quiet, want string
	}{
		"daily": {
			runs: []kit.Run{daily("2022-04-10", a)}, quiet: "2022-04-13", want: "2022-04-10 [actual]",
		},
		"only the month before": {
			runs: []kit.Run{closing("2022-05-03")}, quiet: "2022-05-04", want: "2022-05-03 [actual]",
		},
		"monthly": {
			runs: kit.Closed(kit.Daily("2022-04")), quiet: "2022-06-10", want: "2022-05-06 [actual]",
		},
		"by the setting": {
			runs: []kit.Run{daily("2022-04-10", a)}, grace: 10, quiet: "2022-04-20", want: "2022-04-10 [actual]",
		},
		"one scope of two": {
			runs: []kit.Run{daily("2022-04-10", a), daily("2022-04-13", b)}, quiet: "2022-04-13",
			want: "2022-04-10 [actual]",
		},
		"one basis of two": {
			runs: []kit.Run{amortized(daily("2022-04-10", a)), daily("2022-04-13", a)}, quiet: "2022-04-13",
			want: "2022-04-10 [amortized]",
		},
		"FOCUS is one export": {
			runs: []kit.Run{focus(daily("2022-04-10", a))}, quiet: "2022-04-13", want: "2022-04-10 [actual amortized]",
		},
		"a scope taken over": {
			runs: []kit.Run{daily("2022-03-31", a), account(daily("2022-04-20", a))}, quiet: "2022-04-23",
			want: "2022-04-20 [actual]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			coverage := kit.StoreOf(t, c.runs...).Coverage()
			if found := Stale(coverage, kit.Day(c.quiet), c.grace); len(found) > 0 {
				t.Errorf("stale a day early: %+v", found)
			}
			var got []string
			for _, s := range Stale(coverage, kit.Day(c.quiet)+1, c.grace) {
				got = append(got, fmt.Sprint(s.LastRun, " ", s.Bases))
			}
			if !slices.Equal(got, []string{c.want}) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
