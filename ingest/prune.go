package ingest

import (
	"context"
	"slices"

	"spend/internal/bill"
	"spend/internal/store"
)

// Prunable lists the months, on each basis, that are older than the newest keep and not yet thinned.
func Prunable(coverage []bill.Coverage, keep int) []bill.Coverage {
	var newest bill.Month
	for _, c := range coverage {
		newest = max(newest, c.Month)
	}
	return slices.DeleteFunc(coverage, func(c bill.Coverage) bool { return c.Thinned || int(newest-c.Month) < keep })
}

// Prune thins the given months to one line per resource and meter. Later runs for them are thinned as they arrive.
func Prune(ctx context.Context, w *store.Writer, months []bill.Coverage) (bill.Receipt, error) {
	b, err := openBooks(ctx, w, 0)
	if err == nil {
		err = b.loadRuns(ctx)
	}
	if err != nil {
		return bill.Receipt{}, err
	}
	for _, c := range months {
		b.thin[c.Month], b.changed, b.correcting = true, true, true
	}
	err = b.commit(ctx)
	return b.receipt, err
}
