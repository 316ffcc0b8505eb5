package queries

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"

	"spend/internal/bill"
)

// Runner runs a named file with the data that it needs.
type Runner interface {
	Query(ctx context.Context, name string, data any) (*sql.Rows, error)
}

// Collect runs a named file and scans each of its rows into a new Row.
func Collect[Row any](
	ctx context.Context, r Runner, name string, data any, scan func(*sql.Rows, *Row) error,
) ([]Row, error) {
	rows, err := r.Query(ctx, name, data)
	if damage, ok := errors.AsType[bill.Damage](err); ok {
		return nil, damage // it is no fault of the query
	}
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", name, err)
	}
	defer rows.Close()
	var all []Row
	for rows.Next() {
		var row Row
		if err := scan(rows, &row); err != nil {
			return nil, fmt.Errorf("read the result of %s: %w", name, err)
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// TextRows reads rows of so many columns as text, and closes them. A nil cell is null.
func TextRows(rows *sql.Rows, columns int) iter.Seq2[[]*string, error] {
	return func(yield func([]*string, error) bool) {
		defer rows.Close()
		cells, into := make([]*string, columns), make([]any, columns)
		for i := range cells {
			into[i] = &cells[i]
		}
		for rows.Next() {
			if err := rows.Scan(into...); !yield(cells, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, err)
		}
	}
}
