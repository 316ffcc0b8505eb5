package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/engine"
	"spend/queries"
)

var _ engine.Reseller = (*Store)(nil)

// Resell narrows this view of the store to a customer's lines, at the selling price. It is the one place that does
// so: afterwards neither the relations nor the catalog's facts tell of the buying price or of anybody else.
func (s *Store) Resell(ctx context.Context, r bill.Resale) error {
	s.resale = &r
	for _, m := range s.months {
		if s.checkMonth(m) == nil {
			s.wholeBill = append(s.wholeBill, m)
		}
	}
	var months []Month
	for _, basis := range []bill.Basis{bill.Actual, bill.Amortized} {
		subtotals, err := s.resoldSubtotals(ctx, basis)
		if err == nil && r.Retail && len(subtotals) > 0 {
			err = s.findUnpriced(ctx, basis)
		}
		if err != nil {
			return err
		}
		for _, m := range s.months {
			if own := subtotals[m.Month]; m.Basis == basis && (len(own) > 0 || s.checkMonth(m) != nil) {
				months = append(months, m.narrowedTo(own))
			}
		}
	}
	s.months = months
	return nil
}

func (s *Store) resoldSubtotals(ctx context.Context, basis bill.Basis) (map[bill.Month][]bill.Subtotal, error) {
	if !slices.ContainsFunc(s.wholeBill, func(m Month) bool { return m.Basis == basis }) {
		return nil, nil
	}
	totals, err := s.resold(asTotals, s.wholeBill, basis, always)
	if err != nil {
		return nil, err
	}
	all := map[bill.Month][]bill.Subtotal{}
	_, err = queries.Collect(ctx, s, "store/resold_subtotals.sql", totals,
		func(rows *sql.Rows, t *bill.Subtotal) error {
			var month bill.Day
			err := rows.Scan(&month, &t.Currency, &t.Subscription, &t.Name, &t.Cost, &t.Lines, &t.Charged)
			all[month.Month()] = append(all[month.Month()], *t)
			return err
		})
	return all, err
}

// narrowedTo keeps of a month what it says of some subtotals' days. Exports are often named after customers, so runs
// lose their names.
func (m Month) narrowedTo(own []bill.Subtotal) Month {
	for i, t := range own {
		for _, whole := range m.Subtotals {
			if whole.Currency == t.Currency && whole.Subscription == t.Subscription {
				own[i].Covered = whole.Covered
			}
		}
	}
	if len(own) == 0 { // damaged: a question must get far enough to be told so
		for _, currency := range m.Currencies() {
			own = append(own, bill.Subtotal{Currency: currency})
		}
	}
	var runs []bill.Share
	for _, run := range m.Runs {
		scope := strings.ToLower(run.Scope)
		ours := slices.ContainsFunc(own, func(t bill.Subtotal) bool {
			return t.Subscription != "" && strings.Contains(scope, t.Subscription)
		})
		if run.Counted == 0 || strings.Contains(scope, "subscriptions/") && !ours {
			continue
		}
		if !ours && scope != "" {
			run.Scope = "the whole bill"
		}
		runs = append(runs, bill.Share{Scope: run.Scope, Schedule: run.Schedule, AsOf: run.AsOf, Counted: run.Counted})
	}
	m.Subtotals, m.Runs = own, runs
	return m
}

func (s *Store) findUnpriced(ctx context.Context, basis bill.Basis) error {
	lines, err := s.resold(asView, s.wholeBill, basis, always)
	if err != nil {
		return err
	}
	found, err := queries.Collect(ctx, s, "store/resold_unpriced.sql", lines,
		func(rows *sql.Rows, u *bill.Unpriced) error {
			var month bill.Day
			err := rows.Scan(&month, &u.Currency, &u.Name, &u.Lines)
			u.Basis, u.Month = basis, month.Month()
			return err
		})
	s.unpriced = append(s.unpriced, found...)
	return err
}

// WholeBill gives the months of the bill that a customer is a part of, without their figures. It is nil for any other
// client.
func (s *Store) WholeBill() (months []bill.Month) {
	for _, m := range s.wholeBill {
		if m.Covered&^m.Unsettled != 0 {
			months = append(months, m.Month)
		}
	}
	return months
}

// Unpriced implements engine.Reseller.
func (s *Store) Unpriced() []bill.Unpriced { return slices.Clone(s.unpriced) }

// shape is a form in which lines are read.
type shape int

const (
	asLines shape = iota
	asTotals
	// asView is lines for users' own queries, where a cost that is not known is null.
	asView
)

// resold gives the months' relation, through the resale if there is one.
func (s *Store) resold(as shape, months []Month, basis bill.Basis, period bill.Period) (string, error) {
	name := "store/lines.sql"
	if as == asTotals {
		name = "store/totals.sql"
	}
	from, err := s.relation(name, months, basis, period)
	if s.resale == nil || err != nil {
		return from, err
	}
	return queries.Render("store/resold.sql", struct {
		bill.Resale
		From            string
		Totals, ForUser bool
	}{*s.resale, from, as == asTotals, as == asView}, nil)
}

// resoldRuns keeps of a relation of activity runs those that are the customer's.
func (s *Store) resoldRuns(runs string, period bill.Period) (string, error) {
	if s.resale == nil || len(s.resale.Where) == 0 {
		return runs, nil
	}
	period = bill.Period{First: period.First.Month().First(), Last: period.Last.Month().Last()}
	actual, err := s.relation("store/totals.sql", s.wholeBill, bill.Actual, period)
	amortized, other := s.relation("store/totals.sql", s.wholeBill, bill.Amortized, period)
	if err := errors.Join(err, other); err != nil {
		return "", err
	}
	return queries.Render("store/resold_runs.sql", struct {
		Resale bill.Resale
		Runs   string
		Bills  []string
	}{*s.resale, runs, []string{actual, amortized}}, nil)
}

var (
	plainName = regexp.MustCompile(`^\w*$`)
	// revealing matches what reads files, the catalog, or the definitions of the views.
	revealing = regexp.MustCompile(`(?i)^(read_|parquet_|duckdb_|sqlite_|pg_|glob$|json_serialize_plan$)`)
)

// checkViewsOnly keeps a customer's query, given as its parse tree, from reading around the views.
func checkViewsOnly(node any) error {
	var children []any
	switch node := node.(type) {
	case []any:
		children = node
	case map[string]any:
		text := func(key string) string { value, _ := node[key].(string); return value }
		table, place := text("table_name"), text("catalog_name")+text("schema_name")
		if node["type"] == "BASE_TABLE" && (place != "" || !plainName.MatchString(table)) ||
			revealing.MatchString(table) || revealing.MatchString(text("function_name")) {
			return fmt.Errorf("a reseller's customer has only costs, amortized_costs and activity_runs to read, not %s",
				table+text("function_name"))
		}
		for _, child := range node {
			children = append(children, child)
		}
	}
	for _, child := range children {
		if err := checkViewsOnly(child); err != nil {
			return err
		}
	}
	return nil
}
