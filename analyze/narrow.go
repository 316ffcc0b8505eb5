package analyze

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	scopes, err := filtered(ctx, e, all, currencies, q.Where)
	if err != nil {
		return err
	}
	if len(scopes) > 1 {
		return fmt.Errorf("%s has cost in %s, which are never added together: choose one, as in --currency %s", window,
			listed(currencies), scopes[0].Currency)
	}
	f.Scope, f.Currency = scopes[0].During(f.Period), scopes[0].Currency
	return nil
}

func (f *Frame) warnOfOtherCurrencies(chosen bill.Currency, all []bill.Currency) {
	others := slices.DeleteFunc(slices.Clone(all), func(c bill.Currency) bool { return c == chosen })
	if len(others) > 0 {
		f.Warn("cost in %s is left out", listed(others))
	}
}

// filtered returns a scope for each currency in which the filters keep some line. There is at least one.
func filtered(
	ctx context.Context, e Engine, all queries.Scope, currencies []bill.Currency, where []bill.Filter,
) ([]queries.Scope, error) {
	var scopes []queries.Scope
	for _, all.Currency = range currencies {
		scope, err := withFilters(ctx, e, all, where)
		if err != nil {
			return nil, err
		}
		if found, err := holdsLines(ctx, e, scope); err != nil {
			return nil, err
		} else if found {
			scopes = append(scopes, scope)
		}
	}
	if len(scopes) == 0 {
		return nil, explainNoMatch(ctx, e, all, currencies, where)
	}
	return scopes, nil
}

// withFilters adds filters to a scope. One that names a renamed meter keeps it under its other names too.
func withFilters(ctx context.Context, e Engine, scope queries.Scope, where []bill.Filter) (queries.Scope, error) {
	var renames Renames
	var err error
	if slices.ContainsFunc(where, func(f bill.Filter) bool { return namesMeter(f.Dimension) }) {
		renames, err = FindRenames(ctx, e, scope)
	}
	for _, filter := range where {
		scope.Where = append(scope.Where, queries.Condition{Filter: filter, OrMeterIDs: renames.bearing(filter)})
	}
	return scope, err
}

func holdsLines(ctx context.Context, e Engine, scope queries.Scope) (bool, error) {
	if len(scope.Where) == 0 {
		return true, nil // the ledger said so
	}
	found, err := queries.Collect(ctx, e, "any_line.sql", scope,
		func(rows *sql.Rows, one *int) error { return rows.Scan(one) })
	return len(found) > 0, err
}

// explainNoMatch finds the filter at fault, and suggests the nearest value.
func explainNoMatch(
	ctx context.Context, e Engine, all queries.Scope, currencies []bill.Currency, where []bill.Filter,
) error {
	for _, filter := range where {
		var names []string
		for _, all.Currency = range currencies {
			values, err := Values(ctx, e, all, filter.Dimension)
			if err != nil {
				return err
			}
			names = append(names, values...)
		}
		if slices.ContainsFunc(names, func(name string) bool {
			return strings.EqualFold(name, filter.Value) ||
				filter.Dimension == bill.Region && name == bill.RegionID(filter.Value)
		}) {
			continue
		}
		cause := fmt.Errorf("%w of %s has %s", ErrNoMatch, all.Period, filter)
		if near := words.Nearest(filter.Value, names); near != "" {
			return fmt.Errorf("%w: did you mean %q?", cause, near)
		}
		names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
		if len(names) == 0 {
			return fmt.Errorf("%w, or any other value of %s", cause, filter.Dimension)
		}
		return fmt.Errorf("%w: the values with most cost are %s", cause, listed(names[:min(len(names), 5)]))
	}
	return fmt.Errorf("%w of %s has %s at once: leave out a filter", ErrNoMatch, all.Period, listed(where))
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
