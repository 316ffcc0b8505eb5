package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	kit "spend/internal/testkit"
)

// rows repeats a line for each day from first to last. Its %s is the day.
func rows(line, first, last string) string {
	var text strings.Builder
	for day := kit.Day(first); day <= kit.Day(last); day++ {
		fmt.Fprintf(&text, line+"\n", day)
	}
	return text.String()
}

func TestLateUsageRetiresNoDayOfItsMonth(t *testing.T) {
	const (
		partner = "UsageDate,BillingPreTaxTotal,BillingCurrency,InvoiceNumber\n"
		plain   = "Date,Cost,Currency,Remark\n"
	)
	april := rows("%s,100,USD,G4", "2022-04-01", "2022-04-30")
	for name, test := range map[string]struct{ header, lines, want string }{
		"in mid-month":        {plain, april + "2022-03-15,4,USD,G4\n", "3104.00, 2022-04 3000"},
		"on an invoice's eve": {partner, april + "2022-03-31,4,USD,G4\n", "3104.00, 2022-04 3000"},
		"on many days": {
			partner, april + rows("%s,1,USD,G4", "2022-03-12", "2022-03-31"), "3120.00, 2022-04 3000",
		},
		"in a busy bill": {plain, strings.Repeat(april, 5) + "2022-03-31,4,USD,G4\n", "3104.00, 2022-04 15000"},
		"in one day's file": {
			plain, strings.Repeat("2022-04-20,1,USD,\n", 5) + "2022-03-15,4,USD,\n", "3104.00, 2022-04 5",
		},
		"a window is not late": {
			plain, rows("%s,101,USD,", "2022-03-31", "2022-03-31") + april, "3101.00, 2022-04 3000",
		},
		"nor are two invoices": {
			partner, rows("%s,101,USD,G3", "2022-03-22", "2022-03-31") + april, "3110.00, 2022-04 3000",
		},
		"nor is unbilled usage": {partner, rows("%s,100,USD,", "2022-03-28", "2022-04-30"), "3100.00, 2022-04 3000"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			c.save("march.csv", "2022-04-09", test.header+rows("%s,100,USD,G3", "2022-03-01", "2022-03-31"))
			c.save("april.csv", "2022-05-09", test.header+test.lines)
			c.save("april (1).csv", "2022-05-10", test.header+test.lines) // whose late line must not count again
			c.load()
			c.holds("2022-03 " + test.want + ".00")
		})
	}
}

func TestAFileForEachDayAddsUp(t *testing.T) {
	const header = "UsageDate,ServiceName,Cost,Currency\n"
	for name, nights := range map[string][][]int{
		"at once": {{1, 2, 3, 4}}, "night by night": {{1}, {2}, {3}, {4}}, "backwards": {{4}, {3}, {2}, {1}},
		"after a weekend": {{1}, {4}, {5, 6}},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			for _, days := range nights {
				for _, number := range days {
					day := fmt.Sprintf("2022-04-%02d", number)
					c.save(day+".csv", "2022-05-09", header+day+",Storage,1,USD\n")
				}
				equal(t, strings.Join(c.load().Warnings, ""), "")
			}
			c.holds("2022-04 4.00")
			equal(t, c.april().Monthly, false)
			equal(t, c.april().Covered.Len(), 4)
		})
	}
	t.Run("a month's total is not added to one of its days", func(t *testing.T) {
		c := newClient(t)
		c.save("april.csv", "2022-05-09", header+"2022-04-01,Storage,30,USD\n")
		c.save("spike.csv", "2022-05-09", header+"2022-04-15,Storage,1,USD\n")
		c.load()
		c.holds("2022-04 30.00")
	})
}

func TestTheRunningMonthOfAMonthlyDownloadIsOpen(t *testing.T) {
	const download = "BillingMonth,MeterId,Cost,Currency\n2022-03-01,m1,31,USD\n2022-04-01,m1,%d,USD\n"
	c := newClient(t)
	for _, step := range []struct {
		saved  string
		days   int
		closed bool
	}{{"2022-04-12", 11, false}, {"2022-04-30", 29, false}, {"2022-05-06", 30, true}} {
		c.load(c.save(step.saved+".csv", step.saved, fmt.Sprintf(download, step.days)))
		c.load(c.save("may.csv", "2022-06-09", "BillingMonth,MeterId,Cost,Currency\n2022-05-01,m1,31,USD\n"))
		c.holds(fmt.Sprintf("2022-03 31.00, 2022-04 %d.00, 2022-05 31.00", step.days))
		equal(t, c.april().Covered.Len(), step.days)
		equal(t, c.april().Closed(), step.closed)
	}
}

func TestAMistypedYearIsNamed(t *testing.T) {
	april := "Date,Cost,Currency\n" + rows("%s,1,USD", "2022-04-01", "2022-04-29")
	c := newClient(t)
	c.refused(c.try(c.save("a.csv", "2022-05-06", april+"2052-04-30,1,USD\n")), "a.csv, line 31",
		"2052-04-30", "future")
	near := c.load(c.save("b.csv", "2022-05-06", april+"2023-04-30,1,USD\n"))
	c.says(strings.Join(near.Warnings, ""), "2023-04-30, which is after today")
	c.load(c.save("c.csv", "2022-05-07", april+"2022-04-30,1,USD\n"))
	c.holds("2022-04 30.00")
}

func TestFilesAboutDifferentThingsAddUp(t *testing.T) {
	const partner = "UsageDate,ChargeStartDate,BillingPreTaxTotal,BillingCurrency,InvoiceNumber\n"
	april := func(line string) string { return rows(line, "2022-04-01", "2022-04-30") }
	answer := func(subscription string, cost int) string {
		return fmt.Sprintf(`{"id": "subscriptions/%s/providers/Microsoft.CostManagement/query/1", "properties": {
			"columns": [{"name": "Cost"}, {"name": "UsageDate"}, {"name": "Currency"}],
			"rows": [[%d, 20220402, "USD"]]}}`, subscription, cost)
	}
	const byName, byGroup = "UsageDate,SubscriptionName,Cost,Currency\n", "UsageDate,ResourceGroupName,Cost,Currency\n"
	const plain = "Date,Cost,Currency\n"
	invoice := partner + april("%s,2022-04-01,100,USD,G4")
	for name, test := range map[string]struct{ first, second, want string }{
		"an invoice of late lines": {
			invoice, partner + rows("%s,2022-05-01,7,USD,G5", "2022-04-29", "2022-04-30"), "3014.00",
		},
		"an invoice issued again": {invoice, partner + april("%s,2022-04-01,90,USD,G5"), "2700.00"},
		"late lines not yet billed": {
			invoice, partner + rows("%s,2022-05-01,7,USD,", "2022-04-29", "2022-05-02"), "3014.00, 2022-05 14.00",
		},
		"two subscriptions":     {byName + april("%s,A,10,USD"), byName + april("%s,B,4,USD"), "420.00"},
		"one subscription":      {byName + april("%s,A,10,USD"), byName + april("%s,a,4,USD"), "120.00"},
		"two groups":            {byGroup + april("%s,rg-a,10,USD"), byGroup + april("%s,rg-b,4,USD"), "420.00"},
		"two queries":           {answer("a", 10), answer("b", 4), "14.00"},
		"one query asked again": {answer("a", 10), answer("a", 4), "4.00"},
		"a late line in a day's file": {
			plain + rows("%s,100,USD", "2022-04-01", "2022-04-13"),
			plain + strings.Repeat("2022-04-14,10,USD\n", 10) + "2022-04-10,1,USD\n", "1401.00",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			c.load(c.save("first.csv", "2022-05-09", test.first))
			c.load(c.save("second.csv", "2022-05-10", test.second))
			c.holds("2022-04 " + test.want)
		})
	}
}
