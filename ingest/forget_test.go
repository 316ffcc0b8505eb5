package ingest_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"spend/ingest"
	"spend/internal/bill"
	"spend/internal/store"
	kit "spend/internal/testkit"
)

func TestForgettingARunBringsBackWhatItReplaced(t *testing.T) {
	c := newClient(t, april(1, 6))
	c.load()
	c.export(april(2, 20))
	mistake := c.load().Loaded[0].Run

	before := c.stored()
	equal(t, c.forget(ingest.Target{Run: mistake, DryRun: true}).Months[0].Cost.Decimal().String(), "30")
	equal(t, slices.Equal(c.stored(), before), true)

	c.forget(ingest.Target{Run: strings.ToUpper(mistake[:6])})
	c.holds("2022-04 30.00")
	restatements, err := kit.Open(t, c.store).Restatements(t.Context())
	c.must(err)
	equal(t, len(restatements), 0)

	equal(t, c.load(c.in, kit.Exports(t, april(2, 20))).Forgotten, 2) // a copy stays out too
	c.holds("2022-04 30.00")
	c.options.Again = true
	c.load()
	c.holds("2022-04 60.00")
}

func TestForgettingARunFetchesTheOneThatWasPassedOver(t *testing.T) {
	c := newClient(t, april(1, 6), april(2, 20))
	c.says(strings.Join(c.forget(ingest.Target{Run: c.load().Loaded[0].Run}).Warnings, ""), "next ingest")
	c.load()
	c.holds("2022-04 30.00")
}

func TestForgettingASourceLeavesItsNamesakes(t *testing.T) {
	c := newClient(t)
	c.file("acme/april.csv", 1, kit.Daily("2022-04"))
	c.file("acme-labs/april.csv", 1, kit.Daily("2022-04", kit.Line{Subscription: kit.SubscriptionB, Cost: "2"}))
	c.load()
	c.forget(ingest.Target{Source: c.in + "/acme/"})
	c.load()
	c.holds("2022-04 60.00")

	c.file("acme/april.csv", 2, kit.Daily("2022-04", kit.Line{Cost: "3"})) // a changed file is new
	c.load()
	c.holds("2022-04 150.00")
}

func TestForgettingAMonthLeavesTheRestOfItsRuns(t *testing.T) {
	c := newClient(t, april(1, 6), april(2, 7),
		kit.Run{
			Lines: kit.Between("2022-03-16", "2022-04-15", kit.Line{Subscription: kit.SubscriptionB}), Scope: scopeB,
			First: "2022-03-16", Last: "2022-04-15", Submitted: "2022-05-09",
		})
	c.load()
	c.forget(ingest.Target{Month: kit.Month("2022-04")})
	c.load()
	c.holds("2022-03 16.00")
	c.options.Again = true
	c.load()
	c.holds("2022-03 16.00, 2022-04 75.00")
}

func TestTouchingTheFilesOfAForgottenRunDoesNotBringItBack(t *testing.T) {
	c := newClient(t, april(1, 6), kit.Run{Lines: kit.Daily("2022-03")})
	c.load()
	c.forget(ingest.Target{Month: kit.Month("2022-04")})
	c.must(os.RemoveAll(c.export(april(1, 6))))
	c.export(april(1, 6))
	c.load()
	c.holds("2022-03 31.00")
}

func TestARunThatWillNeverLoadCanBeForgotten(t *testing.T) {
	c := newClient(t, april(1, 6))
	march := kit.Run{Lines: kit.Daily("2022-03")}
	folder := c.export(march)
	c.edit(folder+"/manifest.json", half)
	c.refused(c.try())
	before := c.stored()
	c.refused(c.try())
	equal(t, slices.Equal(c.stored(), before), true)

	equal(t, c.forget(ingest.Target{Source: folder}).Refused, 1)
	equal(t, c.load().Forgotten, 1)
	c.export(march)
	c.load()
	c.holds("2022-03 31.00, 2022-04 30.00")
}

func (c *client) prune(month string) {
	c.change(func(w *store.Writer) error {
		return ingest.Prune(c.Context(), w, []bill.Coverage{{Month: kit.Month(month)}})
	})
}

func TestAThinnedMonthKeepsItsTotalsAndStaysThin(t *testing.T) {
	const byMeter = "select meter, count(*), sum(cost)::int, sum(quantity)::int from costs group by 1 order by 1"
	c := newClient(t,
		kit.Run{
			Lines:  kit.Daily("2022-04", kit.Line{Meter: "a"}, kit.Line{Meter: "b", Subscription: kit.SubscriptionB}),
			Layout: kit.FOCUS,
		},
		kit.Run{
			Lines: kit.Between("2022-04-01", "2022-04-10", kit.Line{Meter: "c", Cost: "5"}), Last: "2022-04-10",
			Scope: scopeA, Submitted: "2022-05-09",
		})
	c.load()
	c.prune("2022-04")
	equal(t, c.load().Unchanged, 2)
	equal(t, c.ask(byMeter), "a 1 20 80, b 1 30 120, c 1 50 40")
	equal(t, c.ask("select count(*), sum(cost)::int from amortized_costs"), "2 60")
	equal(t, c.april().Thinned, true)

	c.options.Again = true
	c.load()
	equal(t, c.ask(byMeter), "a 1 20 80, b 1 30 120, c 1 50 40")
	c.options.Again = false

	// Some days cannot be cut out of a monthly total, but a whole month can replace it.
	c.refused(c.try(kit.Exports(t, kit.Run{
		Lines: kit.On("2022-04-15"), First: "2022-04-15", Last: "2022-04-15", Submitted: "2022-05-20",
	})), "only monthly totals for 2022-04")
	c.export(with(april(3, 21), func(r *kit.Run) { r.Scope = scopeA }))
	c.load()
	equal(t, c.ask(byMeter), "Cloud Data Movement 1 90 120, b 1 30 120")

	c.forget(ingest.Target{Month: kit.Month("2022-04")})
	c.options.Again = true
	c.load()
	equal(t, c.ask(byMeter), "Cloud Data Movement 30 90 120, b 30 30 120")
}
