package analyze

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"spend/internal/bill"
	"spend/internal/words"
	"spend/queries"
)

// ErrNoMatch says that a question's filters keep no line.
var ErrNoMatch = errors.New("no line")

// narrow settles the currency and the filters, from what the periods hold.
func (f *Frame) narrow(ctx context.Context, e Engine, q Question, periods ...bill.Period) error {
	var currencies []bill.Currency
	window := periods[0]
	for _, period := range periods {
		for _, month := range period.Months() {
			c, _ := f.Ledger.Coverage(month)
			currencies = append(currencies, c.Currencies()...)
			window = bill.Period{First: min(window.First, month.First()), Last: max(window.Last, month.Last())}
		}
	}
	slices.Sort(currencies)
	currencies = slices.Compact(currencies)
	switch {
	case len(currencies) == 0:
		return fmt.Errorf("no %s cost is loaded for %s", f.Basis, window)
	case q.Currency != "" && !slices.Contains(currencies, q.Currency):
		return fmt.Errorf("there is no cost in %s for %s, only in %s: spend never converts", q.Currency, window,
			listed(currencies))
	case q.Currency != "":
		f.warnOfOtherCurrencies(q.Currency, currencies)
		currencies = []bill.Currency{q.Currency}
	}
	if err := f.checkClients(e, window); err != nil {
		return err
	}
	all := queries.Scope{Basis: f.Basis, Period: window, TagAliases: q.TagAliases}
	var err error
	if all.Teams, err = q.teams(ctx, e, all, currencies); err != nil {
		return err
	}
	scopes, err := filtered(ctx, e, all, currencies, q.Where...)
	if err != nil {
		return err
	}
	if len(scopes) == 0 {
		return explainNoMatch(ctx, e, all, currencies, q.Where)
	}
	if len(scopes) > 1 {
		own := f.Ledger.currencies(periods[0])
		best := max(0, slices.IndexFunc(scopes, func(s queries.Scope) bool { return slices.Contains(own, s.Currency) }))
		return fmt.Errorf("%s has cost in %s, which are never added together: choose one, as in --currency %s", window,
			listed(currencies), scopes[best].Currency)
	}
	f.Scope, f.Currency = scopes[0].During(f.Period), scopes[0].Currency
	f.warnOfUnpriced(e, window)
	return f.warnOfIdleExclusions(ctx, e, all)
}

func (f *Frame) warnOfOtherCurrencies(chosen bill.Currency, all []bill.Currency) {
	others := slices.DeleteFunc(slices.Clone(all), func(c bill.Currency) bool { return c == chosen })
	if len(others) > 0 {
		f.Warn("cost in %s is left out", listed(others))
	}
}

// Values lists what people call the values of a dimension, most cost first.
func Values(ctx context.Context, e Engine, scope queries.Scope, dimension bill.Dimension) ([]string, error) {
	return queries.Collect(ctx, e, "values.sql", grouping{Scope: scope, By: []bill.Dimension{dimension}},
		func(rows *sql.Rows, name *string) error { return rows.Scan(name) })
}

// listed spells a list for a sentence: "EUR, JPY and USD".
func listed[T any](items []T) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = fmt.Sprint(item)
	}
	return words.And(names)
}
