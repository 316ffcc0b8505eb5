package trino

import (
	"strings"
	"testing"

	"spend/internal/bill"
	"spend/internal/lake"
)

// published is a client's actual cost from the 1st to a day, exported on another.
func published(client, subscription string, last, asOf bill.Day) clientMonth {
	month := last.Month()
	days := bill.Period{First: month.First(), Last: last}.In(month)
	return clientMonth{client, lake.About{Coverage: bill.Coverage{
		Basis: bill.Actual, Month: month, Covered: days, AsOf: asOf, Latest: month == bill.Date(2022, 4, 1).Month(),
		Subtotals: []bill.Subtotal{{Currency: "USD", Subscription: subscription, Covered: days, Charged: days}},
	}}}
}

func TestATotalOverClientsSaysWhatItLacks(t *testing.T) {
	march, ninth, april := bill.Date(2022, 3, 31), bill.Date(2022, 4, 9), bill.Date(2022, 4, 30)
	amortized := published("b", "2", april, april+6)
	amortized.Coverage.Basis = bill.Amortized
	for _, c := range []struct {
		b               clientMonth
		unsettled, want string
	}{
		{published("b", "2", april, april+6), "", ""},
		{
			published("b", "1", april, april+6), "",
			"clients a and b both hold subscription 1 in April 2022, so a total over both counts it twice",
		},
		{
			published("b", "2", march, march+6), "",
			"April 2022 is not published for client b, though March 2022 is, so the total falls without any saving",
		},
		{
			published("b", "2", ninth, ninth), "10-30",
			"the latest days of April 2022 are not yet published for client b, so they are left out for all",
		},
		{
			published("b", "2", ninth, april+6-abandonedAfter-1), "",
			"some days of April 2022 are not published for client b, so the total is too low",
		},
		{amortized, "", "no actual cost is published for client b, so the total is too low"},
	} {
		e := Engine{
			contents: contents{
				months: []clientMonth{published("a", "1", march, march+6), published("a", "1", april, april+6), c.b},
			},
		}
		e.coverage = merge(e.months)
		if got := strings.Join(e.Caveats(bill.Actual, april.Month().Period()), "; "); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
		if got := e.coverage[1].Unsettled.String(); got != c.unsettled {
			t.Errorf("with %q, days %q are unsettled, want %q", c.want, got, c.unsettled)
		}
	}
}
