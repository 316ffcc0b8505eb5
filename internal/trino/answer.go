package trino

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"spend/internal/receipt"
)

var (
	numberType = regexp.MustCompile(`^(DECIMAL|(TINY|SMALL|BIG)INT|INTEGER|REAL|DOUBLE)$`)
	jsonType   = regexp.MustCompile(`^(BOOLEAN$|JSON$|MAP|ARRAY|ROW)`)
)

// Answer runs a user's query, in Trino's dialect, against the views. Values are spelt as a store spells them.
func (e *Engine) Answer(ctx context.Context, query string) (receipt.Answer, error) {
	rows, err := e.selectRows(ctx, query) //nolint:rowserrcheck // TextRows does
	if err != nil {
		return receipt.Answer{}, err
	}
	columns, err := rows.ColumnTypes()
	if err != nil {
		return receipt.Answer{}, e.cluster.explain(ctx, err)
	}
	var answer receipt.Answer
	for _, column := range columns {
		field := receipt.Field{Name: column.Name(), Kind: receipt.MomentKind(column.DatabaseTypeName())}
		if kind := column.DatabaseTypeName(); numberType.MatchString(kind) {
			field.Kind = receipt.NumberField
		} else if jsonType.MatchString(kind) {
			field.Kind = receipt.JSONField
		}
		answer.Fields = append(answer.Fields, field)
	}
	answer.Rows = func(yield func([]*string, error) bool) {
		defer rows.Close()
		for rows.Next() {
			if cells, err := scanText(rows, columns); !yield(cells, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, e.cluster.explain(ctx, err))
		}
	}
	return answer, nil
}

func scanText(rows *sql.Rows, columns []*sql.ColumnType) ([]*string, error) {
	values, into := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		into[i] = &values[i]
	}
	if err := rows.Scan(into...); err != nil {
		return nil, err
	}
	cells := make([]*string, len(columns))
	for i, value := range values {
		switch value := value.(type) {
		case nil:
		case time.Time:
			cells[i] = new(value.Format(timeLayout(columns[i].DatabaseTypeName())))
		case float64:
			cells[i] = new(floatText(value))
		case []byte:
			cells[i] = new(fmt.Sprintf("%x", value))
		case map[string]any, []any, driver.Row:
			var text strings.Builder
			encoder := json.NewEncoder(&text)
			encoder.SetEscapeHTML(false)
			if err := encoder.Encode(nested(value)); err != nil {
				return nil, fmt.Errorf("spell the column %s: %w: cast it to varchar", columns[i].Name(), err)
			}
			cells[i] = new(strings.TrimSpace(text.String()))
		default:
			cells[i] = new(fmt.Sprint(value))
		}
	}
	return cells, nil
}

// floatText uses an exponent where DuckDB does.
func floatText(value float64) string {
	if size := math.Abs(value); size == 0 || size >= 1e-4 && size < 1e16 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(value, 'e', -1, 64), "+"))
}

func timeLayout(kind string) string {
	kind, zoned := strings.CutSuffix(kind, " WITH TIME ZONE")
	layout := map[string]string{
		"DATE": time.DateOnly, "TIME": "15:04:05.999999999", "TIMESTAMP": "2006-01-02 15:04:05.999999999",
	}[kind]
	if zoned {
		layout += "-07:00"
	}
	return layout
}

// nested turns the driver's rows, at any depth, into maps, which JSON can spell.
func nested(value any) any {
	switch value := value.(type) {
	case driver.Row:
		fields := map[string]any{}
		for i := range value.Len() {
			fields[value.Name(i)] = nested(value.Value(i))
		}
		return fields
	case map[string]any:
		for key, member := range value {
			value[key] = nested(member)
		}
	case []any:
		for i, member := range value {
			value[i] = nested(member)
		}
	}
	return value
}
