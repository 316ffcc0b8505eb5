// Package engine names the abilities that only some engines have. Callers find them by type assertion, so each engine
// declares its own with var _: otherwise a changed signature would still compile, and the feature would vanish.
package engine

import (
	"context"

	"spend/internal/bill"
)

// RunHistory is an engine that can hold activity runs. It is a queries.History too.
type RunHistory interface {
	// HasActivityRuns reports whether a run may have been under way in the period.
	HasActivityRuns(period bill.Period) bool
}

// Restater is an engine that remembers how closed months changed.
type Restater interface {
	// Restatements lists those changes, oldest first.
	Restatements(ctx context.Context) ([]bill.Restatement, error)
}

// ManyClients is an engine that can hold more than one client's lines.
type ManyClients interface {
	// Caveats says what would make a total over its clients mislead.
	Caveats(basis bill.Basis, period bill.Period) []string
}

// Checker is an engine that can tell whether its files are as it wrote them.
type Checker interface {
	// Damage lists the months that it cannot answer for.
	Damage() []bill.Damage
}

// Reseller is an engine that can answer at a selling price.
type Reseller interface {
	// Unpriced lists the lines that have none, and count as nothing.
	Unpriced() []bill.Unpriced
}

// UnpricedIn lists those of one month, for any engine.
func UnpricedIn(e any, basis bill.Basis, month bill.Month, currency bill.Currency) (lines []bill.Unpriced) {
	if r, ok := e.(Reseller); ok {
		for _, u := range r.Unpriced() {
			if u.Basis == basis && u.Month == month && u.Currency == currency {
				lines = append(lines, u)
			}
		}
	}
	return lines
}

// Speaker is an engine whose SQL is not DuckDB's. D is queries.Dialect, whose package imports this one.
type Speaker[D any] interface {
	Dialect() D
}
