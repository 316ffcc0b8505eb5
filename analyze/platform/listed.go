package platform

import (
	"context"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

// unbilledMonth gives the month that is asked about if it has runs and no bill, and nothing that is asked needs one.
func unbilledMonth(ctx context.Context, e analyze.Engine, q analyze.Question, listing Listing) (bill.Month, error) {
	loaded := slices.ContainsFunc(e.Coverage(), func(c bill.Coverage) bool {
		return q.Month == 0 || c.Month == q.Month
	})
	if loaded || len(q.Where) > 0 || listing.Against != (analyze.Against{}) ||
		q.Currency != "" && q.Currency != tariff.ListCurrency {
		return 0, nil
	}
	if q.Month != 0 {
		return attribution.LastRunMonth(ctx, e, q.Month.Period())
	}
	return attribution.LastRunMonth(ctx, e, bill.Period{Last: bill.Date(9999, 12, 31)})
}

// readListed gives an empty earlier period: without a bill, nothing shows whether either month's history is whole.
func readListed(
	ctx context.Context, e analyze.Engine, q analyze.Question, month bill.Month, by Grouping,
) (analyze.Comparison, []period, error) {
	c := analyze.Comparison{Before: bill.Period{First: 1}}
	c.Month, c.Period, c.Complete = month, month.Period(), q.Today > month.Last()
	c.Heading = analyze.Heading{Currency: tariff.ListCurrency, Basis: bill.Actual}
	c.Warn("no bill is loaded for %s, so these are estimates at US dollar list prices of %s, without idle time",
		month.Name(), tariff.ListDate)
	l, untimed, err := attribution.Listed(ctx, e, c.Period, by)
	if err != nil {
		return c, nil, err
	}
	if untimed > 0 {
		c.Warn("the time of %s is not priced: add a type column to the log", words.Count(untimed, "activity run"))
	}
	before, _ := sum(ctx, e, &attribution.Ledger{}) // an empty ledger asks nothing
	now, err := sum(ctx, e, l)
	return c, []period{before, now}, err
}
