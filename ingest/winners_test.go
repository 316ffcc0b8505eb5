package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"spend/ingest"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

func monthToDate(day int) kit.Run {
	last := fmt.Sprintf("2022-04-%02d", day)
	return kit.MonthToDate(last, kit.Between("2022-04-01", last))
}

func TestMonthToDateRunsAreNotAddedAndOnlyTheNewestIsRead(t *testing.T) {
	c := newClient(t)
	for day := 2; day <= 10; day++ {
		c.export(monthToDate(day))
	}
	receipt := c.load()
	equal(t, [2]int{len(receipt.Loaded), receipt.Superseded}, [2]int{1, 8})
	c.holds("2022-04 10.00")
	equal(t, c.april().Unsettled.String(), "9-10")

	before := c.stored()
	equal(t, c.load().Unchanged, 9)
	if !slices.Equal(c.stored(), before) {
		t.Error("a night with nothing new wrote to the store")
	}
	c.export(monthToDate(11))
	equal(t, len(c.load().Restatements), 0) // an open month only grows
	c.holds("2022-04 11.00")
}

func TestEqualLinesAreSeparateCharges(t *testing.T) {
	c := newClient(t, kit.Run{Lines: kit.On("2022-04-01", kit.Line{}, kit.Line{}, kit.Line{}), Parts: 2})
	c.load()
	c.holds("2022-04 3.00")
}

func TestOverlappingRunsInEitherOrder(t *testing.T) {
	b := kit.Line{Subscription: kit.SubscriptionB}
	purchase := kit.On("2022-04-10", kit.Line{ChargeType: "Purchase", Cost: "500"})
	unowned := func(cost string) []kit.Line {
		return kit.On("2022-04-30", kit.Line{ChargeType: "RoundingAdjustment", Subscription: kit.None, Cost: cost})
	}
	whole := kit.Run{Lines: slices.Concat(kit.Daily("2022-04", kit.Line{}, b), purchase, unowned("-0.02"))} // 559.98
	newer := func(change func(*kit.Run)) kit.Run { return with(april(2, 20), change) }
	section := "/providers/Microsoft.Billing/billingAccounts/a:b/billingProfiles/p/invoiceSections/"
	for name, test := range map[string]struct {
		old, new kit.Run
		want     string
	}{
		"a short run leaves the other days": {april(1, 6), newer(func(r *kit.Run) {
			r.Export, r.Last, r.Lines = "once", "2022-04-09", r.Lines[:9]
		}), "2022-04 39.00"},
		"a restatement can remove charges": {whole, april(2, 20), "2022-04 60.00"},
		"a subscription's run leaves the rest": {
			whole, newer(func(r *kit.Run) { r.Scope = scopeA }), "2022-04 589.98",
		},
		"a run of usage leaves the purchases": {
			whole, newer(func(r *kit.Run) { r.Type = "Usage" }), "2022-04 559.98",
		},
		"a management group's leaves them too": {
			whole, newer(func(r *kit.Run) {
				r.Scope = "/providers/Microsoft.Management/managementGroups/m"
			}), "2022-04 589.98",
		},
		"an amortized run leaves actual cost": {
			whole, newer(func(r *kit.Run) { r.Type = "AmortizedCost" }), "2022-04 559.98",
		},
		"FOCUS replaces another layout": {
			whole, newer(func(r *kit.Run) { r.Layout = kit.FOCUS }), "2022-04 60.00",
		},
		"separate subscriptions add up": {
			kit.Run{Lines: kit.Daily("2022-04", b), Scope: scopeB}, newer(func(r *kit.Run) { r.Scope = scopeA }),
			"2022-04 90.00",
		},
		"an empty run replaces nothing": {
			april(1, 6), kit.Run{First: "2022-04-01", Submitted: "2022-05-20"}, "2022-04 30.00",
		},
		"sibling scopes each keep their unowned lines": {
			kit.Run{Lines: unowned("5"), Scope: section + "1"},
			kit.Run{Lines: unowned("7"), Scope: section + "2", Submitted: "2022-05-20"}, "2022-04 12.00",
		},
		"billing periods that straddle months": {
			kit.Run{Lines: kit.Between("2022-03-16", "2022-04-15"), First: "2022-03-16", Last: "2022-04-15"},
			kit.Run{Lines: kit.Between("2022-04-16", "2022-05-15"), First: "2022-04-16", Last: "2022-05-15"},
			"2022-03 16.00, 2022-04 30.00, 2022-05 15.00",
		},
		"a late charge claims nothing of the month before": {
			kit.Run{Lines: kit.Daily("2022-03")}, newer(func(r *kit.Run) {
				r.Lines = append(r.Lines, kit.On("2022-03-30")...)
			}), "2022-03 32.00, 2022-04 60.00",
		},
		"a late charge goes with its run": {
			kit.Run{Lines: append(kit.Daily("2022-04"), kit.On("2022-03-30")...)},
			newer(func(r *kit.Run) {
				r.Lines = append(r.Lines, kit.On("2022-03-30")...)
			}), "2022-03 1.00, 2022-04 60.00",
		},
		"an end at next month's midnight claims no day of it": {
			monthToDate(3), kit.Run{Lines: kit.Daily("2022-03"), Last: "2022-04-01"}, "2022-03 31.00, 2022-04 3.00",
		},
	} {
		for order, runs := range [][]kit.Run{{test.old, test.new}, {test.new, test.old}} {
			t.Run(fmt.Sprint(name, "/", order), func(t *testing.T) {
				c := newClient(t)
				c.load(c.export(runs[0]))
				c.load(c.export(runs[1]))
				c.holds(test.want)
			})
		}
	}
}

func TestAClosedMonthsRestatementIsKeptWithItsMeters(t *testing.T) {
	c := newClient(t, april(1, 6))
	c.load()
	c.export(with(april(1, 21), func(r *kit.Run) {
		r.Lines = append(r.Lines, kit.On("2022-04-03", kit.Line{Meter: "B1s", ChargeType: "Refund", Cost: "-12.5"})...)
	}))
	equal(t, c.load().Months[0].Restated, true)
	c.export(kit.Run{
		Lines: kit.Daily("2022-04", kit.Line{Subscription: kit.SubscriptionB}), Scope: scopeB, Submitted: "2022-05-22",
	})
	c.load() // a further scope restates nothing

	kept, err := kit.Open(t, c.store).Restatements(t.Context())
	c.must(err)
	equal(t, len(kept), 1)
	r := kept[0]
	equal(t, fmt.Sprint(r.Month, r.On, r.Before, r.After, r.Meters),
		"2022-04 2022-07-01 30 17.5 [{Azure Data Factory v2 B1s -12.5}]")
}

func TestAMonthGoesFromOpenToSettled(t *testing.T) {
	c := newClient(t)
	for _, step := range []struct {
		made int
		want bill.State
	}{{1, bill.Open}, {2, bill.Provisional}, {5, bill.Settled}} {
		c.load(c.export(april(1, step.made)))
		equal(t, c.april().State(c.options.Today), step.want)
	}
}

func TestFilesWithoutAManifest(t *testing.T) {
	two := kit.Line{Cost: "2"}
	t.Run("the one that reaches furthest wins, whenever it was saved", func(t *testing.T) {
		c := newClient(t)
		c.file("a.csv", 1, kit.Between("2022-04-01", "2022-04-20", two))
		c.file("b.csv", 9, kit.Between("2022-04-01", "2022-04-10"))
		c.says(strings.Join(c.load().Warnings, ""), "a.csv is taken for a newer copy of b.csv", "2022-04 (1-10)")
		c.holds("2022-04 40.00")
		equal(t, c.april().Unsettled.String(), "20")
	})
	t.Run("overwritten in place, it loses what the new version lacks", func(t *testing.T) {
		c := newClient(t)
		c.load(c.file("april.csv", 2, kit.Daily("2022-04", kit.Line{}, kit.Line{Group: "web"})))
		c.load(c.file("april.csv", 1, kit.Daily("2022-04", kit.Line{Cost: "3"})))
		c.holds("2022-04 90.00")
	})
	t.Run("a name used again for another month or subscription keeps the first", func(t *testing.T) {
		c := newClient(t)
		c.load(c.file("usage.csv", 1, kit.Daily("2022-03")))
		c.load(c.file("usage.csv", 2, kit.Daily("2022-04")))
		c.load(c.file("usage.csv", 3, kit.Daily("2022-04", kit.Line{Subscription: kit.SubscriptionB})))
		c.holds("2022-03 31.00, 2022-04 60.00")
	})
	t.Run("a refund booked into an earlier month erases none of it", func(t *testing.T) {
		c := newClient(t)
		c.file("march.csv", 1, kit.Daily("2022-03"))
		c.file("april.csv", 2, kit.Daily("2022-04"), kit.On("2022-03-10", kit.Line{ChargeType: "Refund", Cost: "-5"}))
		c.load()
		c.holds("2022-03 26.00, 2022-04 30.00")
	})
	t.Run("a name tells amortized from actual", func(t *testing.T) {
		c := newClient(t)
		c.file("actual.csv", 1, kit.Daily("2022-04"))
		c.file("Amortized.csv", 2, kit.Daily("2022-04", two))
		c.load()
		c.holds("2022-04 30.00")
		equal(t, c.ask(monthly("amortized_costs")), "2022-04 60.00")
	})
	t.Run("flags stay with the file, and new ones correct it", func(t *testing.T) {
		c := newClient(t)
		c.load(c.file("april.csv", 1, kit.Daily("2022-04")))
		c.options.Hints = ingest.Hints{Basis: bill.Amortized}
		c.load()
		c.options.Hints = ingest.Hints{}
		c.load(c.file("april.csv", 2, kit.Daily("2022-04", two)))
		c.holds("")
		equal(t, c.ask(monthly("amortized_costs")), "2022-04 60.00")
	})
}

func TestReservedUsageIsAWarningUntilItsCostIsLoaded(t *testing.T) {
	reserved := kit.Run{Lines: kit.Daily("2022-04", kit.Line{PricingModel: "Reservation", Cost: "0", Amortized: "1"})}
	c := newClient(t, reserved)
	c.says(strings.Join(c.load().Warnings, ""), "reservation or savings plan has no cost in April 2022")
	c.export(with(reserved, func(r *kit.Run) { r.Submitted = "2022-05-20" }))
	c.export(with(reserved, func(r *kit.Run) { r.Type = "AmortizedCost" }))
	equal(t, strings.Join(c.load().Warnings, ""), "")
}

func TestACopyOfARunCountsOnce(t *testing.T) {
	c := newClient(t, april(1, 6))
	c.load(c.in, kit.Exports(t, april(1, 6)))
	moved := c.in + "-moved"
	c.must(os.Rename(c.in, moved))
	equal(t, len(c.load(moved).Restatements), 0)
	c.holds("2022-04 30.00")
}

func TestNamingOnePartLoadsItsWholeRun(t *testing.T) {
	c := newClient(t)
	folder := c.export(with(april(1, 6), func(r *kit.Run) { r.Parts = 3 }))
	kit.WriteFile(t, filepath.Join(folder, "part_0_0001 (1).csv"),
		kit.CSV(kit.EA, kit.Daily("2022-04", kit.Line{Cost: "9"})))
	c.load(filepath.Join(folder, "part_1_0001.csv"))
	c.holds("2022-04 30.00")
}

func TestASummaryIsNeverAddedToDetail(t *testing.T) {
	c := newClient(t, april(1, 6))
	summary := kit.WriteFile(t, filepath.Join(c.in, "analysis.csv"),
		[]byte("UsageDate,ServiceName,Cost,Currency\n2022-04-01,Storage,31,USD\n"))
	receipt := c.try()
	c.refused(receipt, "analysis.csv", "spend forget --run "+receipt.Loaded[0].Run)
	c.holds("2022-04 30.00")

	c.forget(ingest.Target{Run: receipt.Loaded[0].Run})
	c.load(summary)
	c.holds("2022-04 31.00")
}

func TestOtherFilesAreSkippedAndCounted(t *testing.T) {
	c := newClient(t, april(1, 6), with(april(9, 20), func(r *kit.Run) { r.Export, r.Type = "prices", "PriceSheet" }))
	for name, content := range map[string]string{
		"notes.txt": "ask finance", "marker": "", "site/manifest.json": `{"name":"app"}`,
	} {
		kit.WriteFile(t, filepath.Join(c.in, name), []byte(content))
	}
	c.store = filepath.Join(c.in, "store") // which is no source of itself
	equal(t, len(c.load().Skipped), 4)
	equal(t, len(c.load().Skipped), 4)
	c.holds("2022-04 30.00")

	c.refused(c.try(filepath.Join(c.in, "notes.txt")), "notes.txt", "not a cost export")
	c.refused(c.try(filepath.Join(c.in, "nowhere")), "no such file or folder")
	c.refused(c.try(t.TempDir()), "holds no files")
	c.says(strings.Join(c.load(filepath.Join(c.in, "costs", "prices")).Warnings, ""), "holds no cost data")
}
