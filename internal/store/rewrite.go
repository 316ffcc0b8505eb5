package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"spend/internal/bill"
	"spend/queries"
)

// Trim writes the lines of s that fall on its holdings' live days, and returns the new files.
func (w *Writer) Trim(ctx context.Context, s Segment) ([]string, error) {
	holdings, err := json.Marshal(s.Holdings)
	if err != nil {
		return nil, err
	}
	return w.rewrite(ctx, "store/write_trimmed.sql", s.Month, s.Files, string(holdings))
}

// Thin writes files again with one line per series, and returns the new files.
func (w *Writer) Thin(ctx context.Context, month bill.Month, files []string) ([]string, error) {
	return w.rewrite(ctx, "store/write_thinned.sql", month, files)
}

// rewrite takes a file at a time, which bounds its memory.
func (w *Writer) rewrite(
	ctx context.Context, query string, month bill.Month, files []string, args ...any,
) ([]string, error) {
	var written []string
	for _, file := range files {
		name := w.newName(month.String())
		paths := w.paths([]string{file, name})
		job := struct {
			From []string
			To   string
		}{paths[:1], paths[1]}
		if err := w.exec(ctx, query, job, args...); err != nil {
			return nil, fmt.Errorf("rewrite the lines of %s: %w", month, err)
		}
		if err := syncFile(job.To); err != nil {
			return nil, err
		}
		written = append(written, name)
	}
	return written, nil
}

// Subtotals sums files by currency and subscription. Covered is left for the caller.
func (s *Store) Subtotals(ctx context.Context, files []string) ([]bill.Subtotal, error) {
	return queries.Collect(ctx, s, "store/subtotals.sql", s.paths(files), func(rows *sql.Rows, t *bill.Subtotal) error {
		return rows.Scan(&t.Currency, &t.Subscription, &t.Name, &t.Cost, &t.Lines, &t.Charged)
	})
}

// MeterChanges lists the meters that differ most between two sets of files.
func (s *Store) MeterChanges(
	ctx context.Context, before, after []string, currency bill.Currency,
) ([]bill.MeterChange, error) {
	sets := struct {
		Before, After []string
		Currency      bill.Currency
	}{s.paths(before), s.paths(after), currency}
	return queries.Collect(ctx, s, "store/restated_meters.sql", sets, func(rows *sql.Rows, c *bill.MeterChange) error {
		return rows.Scan(&c.Service, &c.Meter, &c.Change)
	})
}
