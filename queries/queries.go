// Package queries holds spend's SQL as named template files, and the meter catalogue.
//
// The files at the top answer questions and run on any engine. They read two relations: {{lines SCOPE}}, with the
// columns of the costs view, and {{totals SCOPE}}, with the same dimensions and measures that add up at any grain.
// The files in store/ are the embedded store's own. Those in lake/ write a lake, and those in trino/ read one.
package queries

import (
	"embed"
	"fmt"
	"path"
	"strings"
	"text/template"

	"spend/internal/bill"
)

//go:embed *.sql */*.sql meters.csv
var files embed.FS

// Relations is an engine's SQL for the lines that it holds. Both results are whole select statements.
type Relations interface {
	// Lines gives a row per line charged in the period.
	Lines(basis bill.Basis, period bill.Period) (string, error)
	// Totals gives the same charges at any grain within a month. In place of date it has month (its first day),
	// days (a bill.Days of the days with lines), lines, weekend_quantity and peak, which no day's cost exceeds.
	// Selecting {{eachCost}} from it gives the date and cost of each line, and {{eachQuantity}} its quantity.
	// list_cost is a sum. Where additional_info changes with nearly every line, it is that of one of the row's lines:
	// its steady keys, such as ServiceType, hold for all of them, and Lines has the rest.
	Totals(basis bill.Basis, period bill.Period) (string, error)
}

// History is the SQL of an engine that also holds run history. Files read it as {{activityRuns PERIOD}}.
type History interface {
	// ActivityRuns gives the columns of the activity_runs view, for at least the runs under way in the period.
	ActivityRuns(period bill.Period) (string, error)
}

// Render fills in the named file. relations may be nil for a file that reads neither lines nor totals.
func Render(name string, data any, relations Relations) (string, error) {
	t := template.New(path.Base(name)).Funcs(functions(dialectOf(relations))).Funcs(columnFunctions())
	t.Funcs(template.FuncMap{
		"lines":        func(s Scope) (string, error) { return s.narrow(relations.Lines) },
		"totals":       func(s Scope) (string, error) { return s.narrow(relations.Totals) },
		"families":     func(trait string) string { return families(familyTraits[trait]) },
		"teamRule":     Scope.teamRule,
		"resold":       resold,
		"tagDimension": bill.Tag,
		"include":      func(name string, data any) (string, error) { return Render(name, data, relations) },
	})
	if history, ok := relations.(History); ok {
		t.Funcs(template.FuncMap{"activityRuns": history.ActivityRuns})
	}
	if _, err := t.ParseFS(files, name); err != nil {
		return "", fmt.Errorf("query %s: %w", name, err)
	}
	var sql strings.Builder
	if err := t.Execute(&sql, data); err != nil {
		return "", fmt.Errorf("query %s: %w", name, err)
	}
	return sql.String(), nil
}
