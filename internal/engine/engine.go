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

// Speaker is an engine whose SQL is not DuckDB's. D is queries.Dialect, whose package imports this one.
type Speaker[D any] interface {
	Dialect() D
}
