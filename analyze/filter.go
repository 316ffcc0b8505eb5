package analyze

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/words"
	"spend/queries"
)

// filtered returns a scope for each currency in which the filters keep some line.
func filtered(
	ctx context.Context, e Engine, all queries.Scope, currencies []bill.Currency, where ...bill.Filter,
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
	return scopes, nil
}

// withFilters adds filters to a scope. One that names a renamed meter keeps it under its other names too.
func withFilters(ctx context.Context, e Engine, all queries.Scope, where []bill.Filter) (queries.Scope, error) {
	var renames Renames
	var err error
	if slices.ContainsFunc(where, func(f bill.Filter) bool { return namesMeter(f.Dimension) }) {
		if renames, err = FindRenames(ctx, e, all); err != nil {
			return all, err
		}
	}
	scope := all
	for _, filter := range where {
		keys, err := labelled(ctx, e, all, filter)
		if err != nil {
			return all, err
		}
		scope.Where = append(scope.Where,
			queries.Condition{Filter: filter, OrMeterIDs: renames.bearing(filter, keys), OrKeys: keys})
	}
	return scope, nil
}

// labelled finds the keys whose label, where that says more than a name, is the filter's value.
func labelled(ctx context.Context, e Engine, all queries.Scope, f bill.Filter) ([][]bill.Filter, error) {
	by := []bill.Dimension{f.Dimension}
	switch {
	case len(f.Pieces()) > 1 || f.NamesBlank():
		return nil, nil
	case f.Dimension == bill.Pipeline && strings.Contains(f.Value, " / "):
		by = []bill.Dimension{bill.Resource, bill.Pipeline}
	case !strings.HasSuffix(f.Value, ")"):
		return nil, nil
	}
	g := grouping{Scope: all, By: KeyDimensions(by), CostsOnly: true}
	groups, err := queries.Collect(ctx, e, "keys.sql", g,
		func(rows *sql.Rows, into *group) error { return g.scan(rows.Scan, into) })
	// One row's full label can be another's brief one.
	for _, label := range []func(Key) string{
		func(k Key) string { return k.label(by, true) },
		func(k Key) string { return k.label(by, false) },
		func(k Key) string { return k.partLabel(f.Dimension, true, true) },
	} {
		found := map[string][]bill.Filter{}
		for _, group := range groups {
			if f.Names(label(group.key)) {
				found[group.key.id()] = group.key.filters()
			}
		}
		var keys [][]bill.Filter
		for _, id := range slices.Sorted(maps.Keys(found)) {
			keys = append(keys, found[id])
		}
		if len(keys) > 0 {
			return keys, err
		}
	}
	return nil, err
}

// filters returns those that together keep the key's lines.
func (k Key) filters() (all []bill.Filter) {
	for _, part := range k {
		all = append(all, bill.Filter{Dimension: part.Dimension, Value: part.Value})
	}
	return all
}

func holdsLines(ctx context.Context, e Engine, scope queries.Scope) (bool, error) {
	if len(scope.Where) == 0 {
		return true, nil // the ledger said so
	}
	found, err := queries.Collect(ctx, e, "any_line.sql", scope,
		func(rows *sql.Rows, one *int) error { return rows.Scan(one) })
	return len(found) > 0, err
}

// warnOfIdleExclusions speaks up because a mistyped value would pass for one that was left out.
func (f *Frame) warnOfIdleExclusions(ctx context.Context, e Engine, all queries.Scope) error {
	for _, filter := range f.Where {
		if !filter.Exclude || filter.NamesBlank() {
			continue
		}
		opposite := filter
		opposite.Exclude = false
		scopes, err := filtered(ctx, e, all, []bill.Currency{f.Currency}, opposite)
		if err != nil {
			return err
		}
		if len(scopes) == 0 {
			f.Warn("%s leaves nothing out, since no line has that value", filter)
		}
	}
	return nil
}

// explainNoMatch finds the filter at fault, and suggests the nearest value.
func explainNoMatch(
	ctx context.Context, e Engine, all queries.Scope, currencies []bill.Currency, where []bill.Filter,
) error {
	for _, filter := range where {
		scopes, err := filtered(ctx, e, all, currencies, filter)
		if err != nil {
			return err
		}
		if len(scopes) > 0 {
			continue
		}
		cause := fmt.Errorf("%w of %s has %s", ErrNoMatch, all.Period, filter)
		if filter.Exclude {
			return fmt.Errorf("%w: that leaves out the whole bill", cause)
		}
		var names []string
		for _, all.Currency = range currencies {
			values, err := Values(ctx, e, all, filter.Dimension)
			if err != nil {
				return err
			}
			names = append(names, values...)
		}
		return suggest(cause, filter, names)
	}
	return fmt.Errorf("%w of %s has %s at once: leave out a filter", ErrNoMatch, all.Period, listed(where))
}

func suggest(cause error, filter bill.Filter, names []string) error {
	pattern := bill.Filter{Dimension: filter.Dimension, Value: filter.Value, Pattern: true}
	if filter.Pattern {
		pattern.Value = "*" + strings.Trim(filter.Value, "*") + "*"
	}
	if pattern.Names(names...) {
		return fmt.Errorf("%w: did you mean %q?", cause, pattern)
	}
	if near := words.Nearest(filter.Value, names); near != "" {
		return fmt.Errorf("%w: did you mean %q?", cause, near)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	if len(names) == 0 {
		return fmt.Errorf("%w, or any other value of %s", cause, filter.Dimension)
	}
	return fmt.Errorf("%w: the values with most cost are %s", cause, listed(names[:min(len(names), 5)]))
}
