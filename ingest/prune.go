package ingest

import (
	"context"
	"slices"

	"spend/internal/bill"
	"spend/internal/store"
)

// Prune thins the given months to one line per resource and meter. Later runs for them are thinned as they arrive.
func Prune(ctx context.Context, w *store.Writer, months []bill.Coverage) error {
	b, err := openToCorrect(ctx, w)
	if err != nil {
		return err
	}
	for _, damage := range w.Damage() {
		if damage.Basis != "" && slices.ContainsFunc(months, func(c bill.Coverage) bool {
			return c.Month == damage.Month
		}) {
			return damage
		}
	}
	for _, c := range months {
		b.thin[c.Month] = true
	}
	return b.commit(ctx)
}
