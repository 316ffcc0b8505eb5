package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/queries"
)

// readingFunction matches the table functions that a user's query may call. Others can write files or run text as SQL.
var readingFunction = regexp.MustCompile(
	`^(range|generate_series|unnest|repeat|glob|json_each|json_tree|pragma_table_info|read_\w+|parquet_\w+|duckdb_\w+)$`)

// ErrNotReadOnly refuses a query that is not one select.
var ErrNotReadOnly = errors.New(
	"only one query that reads is allowed, such as: select meter, sum(cost) from costs group by meter")

func (s *Store) prepareSelect(ctx context.Context, query string) error {
	if err := s.checkReadOnly(ctx, query); err != nil {
		return err
	}
	for name, basis := range map[string]bill.Basis{"costs": bill.Actual, "amortized_costs": bill.Amortized} {
		lines, err := s.viewOfLines(basis)
		if err == nil {
			lines, err = s.aliased(lines)
		}
		if err != nil {
			return err
		}
		if err := s.exec(ctx, "store/view.sql", struct{ Name, Select string }{name, lines}); err != nil {
			return err
		}
	}
	runs, err := s.viewOfRuns()
	if err != nil {
		return err
	}
	return s.exec(ctx, "store/view.sql", struct{ Name, Select string }{"activity_runs", runs})
}

var always = bill.Period{First: 0, Last: bill.Date(9999, 12, 31)}

func (s *Store) viewOfLines(basis bill.Basis) (_ string, err error) {
	var view struct {
		Lines  string
		Damage []bill.Damage
	}
	var whole []Month
	for _, m := range s.months {
		if m.Basis != basis {
			continue
		}
		if damage, ok := errors.AsType[bill.Damage](s.checkMonth(m)); ok {
			view.Damage = append(view.Damage, damage)
		} else {
			whole = append(whole, m)
		}
	}
	if view.Lines, err = s.resold(asView, whole, basis, always); err != nil {
		return "", err
	}
	return queries.Render("store/view_lines.sql", view, nil)
}

func (s *Store) viewOfRuns() (string, error) {
	runs, err := s.ActivityRuns(always)
	damage, damaged := errors.AsType[bill.Damage](err)
	if !damaged {
		return runs, err
	}
	return queries.Render("store/view_damaged_runs.sql", damage, nil)
}

// checkReadOnly walks the parse tree: a select can hide COPY or DELETE in a WITH clause.
func (s *Store) checkReadOnly(ctx context.Context, query string) error {
	parse, err := queries.Render("store/statement_tree.sql", nil, nil)
	if err != nil {
		return err
	}
	var text []byte
	if err := s.db.QueryRowContext(ctx, parse, query).Scan(&text); err != nil {
		return err
	}
	var tree struct {
		Type       string `json:"error_type"`
		Message    string `json:"error_message"`
		Statements []any
	}
	switch err := json.Unmarshal(text, &tree); {
	case err != nil:
		return fmt.Errorf("the query is nested too deeply: %w", err)
	case tree.Type == "parser":
		return errors.New(tree.Message)
	case len(tree.Statements) != 1 || !onlyReads(tree.Statements[0]):
		return ErrNotReadOnly
	case s.resale != nil:
		return checkViewsOnly(tree.Statements)
	}
	return nil
}

func onlyReads(node any) bool {
	switch node := node.(type) {
	case []any:
		return !slices.ContainsFunc(node, func(child any) bool { return !onlyReads(child) })
	case map[string]any:
		kind, _ := node["type"].(string)
		function, _ := node["function"].(map[string]any)
		name, _ := function["function_name"].(string)
		if strings.HasSuffix(kind, "_QUERY_NODE") ||
			kind == "TABLE_FUNCTION" && !readingFunction.MatchString(strings.ToLower(name)) {
			return false
		}
		for _, child := range node {
			if !onlyReads(child) {
				return false
			}
		}
	}
	return true
}
