package reportdir

import (
	"slices"
	"testing"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/bill"
	"spend/internal/testkit"
)

func money(text string) *bill.Money { return new(testkit.Money(text)) }

// A line is a dollar unless it says otherwise, so March comes to $31 and April to $30.
func TestEachKindOfMonthIsToldTruly(t *testing.T) {
	march, closed := daily("2022-03"), testkit.Closed
	hundred := line{Quantity: "400"}
	inB := line{Subscription: testkit.SubscriptionB, Quantity: "40"}
	reservation := line{Service: "Virtual Machines", Meter: "D4, 1 Year", ChargeType: "Purchase", Quantity: "1",
		Cost:     "900",
		Resource: "/providers/Microsoft.Capacity/reservationOrders/12345678-1111-4111-8111-111111111111"}
	storage := line{Service: "Storage", Meter: "Hot", Tags: map[string]string{"Team": "web"}, Quantity: "12"}
	open := append(closed(daily("2022-03", hundred)),
		testkit.MonthToDate("2022-04-12", between("2022-04-01", "2022-04-12", hundred)))
	for name, c := range map[string]struct {
		runs     []testkit.Run
		currency bill.Currency
		options  Options
		want     []string
	}{
		"more usage": {runs: closed(march, daily("2022-04", line{Quantity: "8"})), want: []string{
			"1-30 April 2022 · Actual cost in USD · Settled · Data as of 6 May 2022 · Subscription: Sub A\n",
			"Azure cost $60.00 in April 2022. That is $29.00 (93.5%) more than the $31.00 of March 2022.\n\n" +
				"### What happened\n\n- On 1 Apr, spend on Cloud Data Movement (Data Factory v2) for adf-main in rg-data rose " +
				"from about $1.00 to $2.00 a day: +$30.00 in April, and about +$30 a month from now on.\n",
			"The rest of the change, -$1.00, is 30 days against 31",
			"| -$1.00 |", "| +$30.00 |", "from 124 to 240 DIU-hours", "May 2022 will cost about $62.00",
			"!aaaaaaaa", "!## Cost by", "!## Unused", "!## Notes", "!## Budget", "!Where the money goes", "!![",
		}},
		"only a shorter month": {runs: closed(march, daily("2022-04")), want: []string{
			"The main cause is the number of days (30 days against 31), which took off $1.00; beyond that, nothing changed materially."}},
		"no change": {
			runs: closed(on("2022-03-01"), on("2022-04-01")),
			want: []string{"That is the same as in March 2022.", "!## What changed", "!orecast"},
		},
		"a higher rate": {
			runs: closed(march, daily("2022-04", line{Price: "0.5"})),
			want: []string{"the price of Cloud Data Movement (Data Factory v2) rose by 100% for adf-main"},
		},
		"a first month": {runs: closed(daily("2022-04")), want: []string{
			"There is no data for March 2022 to compare it with. The largest item is Cloud Data Movement",
			"!## What changed", "!## Trend", "!| Change"}},
		"nothing before": {
			runs: closed(daily("2022-03", line{Price: "0"}), daily("2022-04")),
			want: []string{"$30.00 more than the $0.00 of March", "| new |"},
		},
		"yen": {runs: closed(daily("2022-03", line{Currency: "JPY", Price: "100.1"}),
			daily("2022-04", line{Currency: "JPY", Price: "200.1"})), want: []string{
			"¥24,012 in April 2022", "¥11,600 (93.5%) more", "¥12,412 of March", "!$", "!.00"}},
		"another currency beside it": {runs: closed(daily("2022-04", line{Currency: "EUR"}, inB)), currency: "EUR",
			want: []string{
				"€30.00 in April", "Cost billed in USD is not in this report", "!$", "!Sub B"}},
		"another currency before it": {runs: closed(march, daily("2022-04", line{Currency: "EUR"})), currency: "EUR",
			want: []string{
				"March 2022 was billed in another currency", "!$", "!€0.00", "!## What changed"}},
		"credits above the charges": {runs: closed(march, daily("2022-04"),
			on("2022-04-15", line{Meter: "Goodwill", ChargeType: "Refund", Cost: "-80"})), want: []string{
			"-$50.00 in April 2022, because credits and refunds were larger", "A refund or credit on 15 Apr.", "!$-"}},
		"a purchase": {runs: closed(march, daily("2022-04"), on("2022-04-10", reservation)), want: []string{
			"$930.00 in April 2022, including $900.00 of purchases",
			"On 10 Apr, there was a one-off payment of $900.00 for a reservation for D4, 1 Year.", "$1.00 every day",
			"!12345678"}},
		"last month's purchase": {runs: closed(march, daily("2022-04"), on("2022-03-10", reservation)), want: []string{
			"payment of $900.00 for a reservation for D4, 1 Year: -$900.00 against March, which is no change in what is used",
			"A purchase on 10 Mar did not recur"}},
		"a spike": {
			runs: closed(march, daily("2022-04"), on("2022-04-20", hundred)),
			want: []string{
				"On 20 Apr, spend on", "was $101, against a usual $1.00: +$100.00 in April",
				"!No day was unusually high",
			},
		},
		"a spike under the floor": {
			runs: closed(march, daily("2022-04"), on("2022-04-20", hundred)), options: Options{Floor: money("200")},
			want: []string{"+$100.00 in April", "!Smaller rises", "!No day was unusually high"},
		},
		"last month's spike": {
			runs: closed(march, daily("2022-04"), on("2022-03-20", hundred)),
			want: []string{"On 20 Mar, spend on", "-$100.00 against March", "That follows a burst on 20 Mar."},
		},
		"an open month": {runs: open, options: Options{Budget: money("2000")}, want: []string{
			"1-10 April 2022 · Actual cost in USD · Provisional",
			"$1,000.00 in the first 10 days of April 2022, which is still open. That is the same as in the first 10 days of March 2022.",
			"| April 2022 (part) | $1,000.00 | | |", "will end at about $3,000", "about $1,000 over it"}},
		"no settled day": {
			runs: append(closed(march), testkit.MonthToDate("2022-04-01", on("2022-04-01"))),
			want: []string{"No day of April 2022 has settled yet", "!$"},
		},
		"exported too early to be settled": {
			runs: []testkit.Run{{Lines: daily("2022-04"), Submitted: "2022-05-03"}},
			want: []string{"· Provisional ·", "until 5 May 2022"},
		},
		"missing days": {runs: closed(march, between("2022-04-01", "2022-04-09"), between("2022-04-20", "2022-04-30")),
			options: Options{Budget: money("25")}, want: []string{
				"as far as the data goes", "not like for like",
				"**Incomplete data.** Data is missing for 10-19 April 2022",
				"may have gone over", "!under its budget", "!Change from"}},
		"a missing subscription": {runs: closed(daily("2022-03", line{}, inB), daily("2022-04")), want: []string{
			"Subscription Sub B cost $310.00 in March 2022 and is missing from April 2022",
			"| Subscriptions in only one month | $310.00 | $0.00 |", "!less use", "!Stopped"}},
		"owners": {
			runs: closed(daily("2022-04", line{}, storage)),
			want: []string{"## Cost by team", "$30.00 (25.0%) is untagged", "| web | $90.00 | 75.0% |"},
		},
		"budgets": {runs: closed(daily("2022-04", line{}, storage)),
			options: Options{Budget: money("150"), Budgets: []review.Budget{
				{Name: "Web", Amount: *money("80"), Where: []bill.Filter{{Dimension: bill.Tag("team"), Value: "web"}}},
				{
					Name: "Gone", Amount: *money("80"),
					Where: []bill.Filter{{Dimension: bill.Tag("team"), Value: "gone"}},
				},
			}}, want: []string{
				"$30.00 (20.0%) under its budget of $150.00",
				"| Web | $80.00 | $90.00 | -$10.00 | Over budget |", "!Gone",
			}},
		"an invoice that differs": {
			runs: closed(daily("2022-04")), options: Options{Invoice: money("33")},
			want: []string{"is $3.00 (10.0%) more than the month's actual cost of $30.00"},
		},
		"an invoice from the settings": {
			runs:    closed(daily("2022-04")),
			options: Options{Invoices: map[bill.Month]bill.Money{april.Month: *money("30")}},
			want:    []string{"matches the month's actual cost"},
		},
		"an invoice too early": {
			runs: open, options: Options{Invoices: map[bill.Month]bill.Money{april.Month: *money("30")}},
			want: []string{"!invoice total"},
		},
		"an unused reservation": {runs: append(closed(daily("2022-04")),
			testkit.Run{Type: "AmortizedCost", Export: "amortized", Lines: daily("2022-04",
				line{Meter: "D4", PricingModel: "Reservation", Commitment: "r1", Cost: "3"},
				line{Meter: "D4", PricingModel: "Reservation", Commitment: "r1", ChargeType: "UnusedReservation"})}),
			want: []string{
				"Azure cost $30.00", "| Reservation for D4 | $120.00 | $30.00 | 25.0% |",
				"they do not add to the others"}},
		"more than 13 months": {
			runs: closed(between("2021-02-01", "2022-04-30")), want: []string{"| April 2021 |", "!March 2021"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q, s := april, testkit.StoreOf(t, c.runs...)
			q.Currency = c.currency
			says(t, text(t, s, q, c.options),
				slices.Concat(c.want, []string{"!%!", "!NaN", "!Inf", "! .", "!..", "!\n\n\n"})...)
			write(t, s, q, c.options)
		})
	}
}

func TestAReportOnPartOfTheBillShowsNothingOfTheRest(t *testing.T) {
	other := line{Subscription: testkit.SubscriptionB, Service: "Storage", Meter: "Secret", Quantity: "4000"}
	s := testkit.Store(t, daily("2022-03", line{}, other), daily("2022-04", line{}, other))
	q := april
	q.Where = []bill.Filter{{Dimension: bill.Subscription, Value: testkit.SubscriptionA}}
	says(t, text(t, s, q, Options{}), "This part of the Azure bill cost $30.00", "Subscription: Sub A", "!Sub B",
		"!Secret", "!,000", "!aaaaaaaa")
}

func TestAPartThatStoppedStillHasAReport(t *testing.T) {
	s, q := testkit.Store(t, daily("2022-03", line{}, line{Meter: "Old"}), daily("2022-04")), april
	q.Where = []bill.Filter{{Dimension: bill.Meter, Value: "Old"}}
	says(t, text(t, s, q, Options{}), "cost $0.00 in April 2022",
		"spend on Old (Data Factory v2) for adf-main in rg-data ended")
}

// A cluster answers queries and knows its coverage, and has none of a store's other abilities.
func TestAnEngineNeedsNoMoreThanACluster(t *testing.T) {
	says(t, text(t, struct{ analyze.Engine }{growing(t)}, april, Options{}), "Azure cost $60.00", "## About the data")
}
