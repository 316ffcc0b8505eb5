package analyze

import (
	"context"
	"slices"

	"spend/internal/bill"
)

// ForecastNext predicts the usage of the month after the question's, which must be whole and have daily cost.
// It reads nothing later than the question's month, so the answer does not change as the next one is loaded.
func ForecastNext(ctx context.Context, e Engine, q Question) (Projection, error) {
	f, err := Resolve(ctx, e, q)
	if err != nil {
		return Projection{}, err
	}
	f.Ledger.months = slices.DeleteFunc(slices.Clone(f.Ledger.months), func(c bill.Coverage) bool {
		return c.Month > f.Month
	})
	f.Month, f.Complete = f.Month+1, false
	f.Period = bill.Period{First: f.Month.First(), Last: f.Month.First() - 1}
	return f.project(ctx, e, f.Period.Last)
}
