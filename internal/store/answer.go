package store

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"spend/internal/receipt"
	"spend/queries"
)

var (
	numberType = regexp.MustCompile(`^(DECIMAL\([\d, ]+\)|U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE)$`)
	jsonType   = regexp.MustCompile(`^(BOOLEAN|JSON|(MAP|STRUCT)\(.*|.*\])$`)
)

// Answer runs a user's query against the views.
func (s *Store) Answer(ctx context.Context, query string) (receipt.Answer, error) {
	if err := s.prepareSelect(ctx, query); err != nil {
		return receipt.Answer{}, err
	}
	var asJSON []bool
	fields, err := queries.Collect(ctx, s, "store/result_fields.sql", query,
		func(rows *sql.Rows, f *receipt.Field) error {
			var kind string
			err := rows.Scan(&f.Name, &kind)
			f.Kind = receipt.MomentKind(kind)
			if numberType.MatchString(kind) {
				f.Kind = receipt.NumberField
			} else if jsonType.MatchString(kind) {
				f.Kind = receipt.JSONField
			}
			asJSON = append(asJSON, f.Kind == receipt.JSONField)
			return err
		})
	if err != nil {
		return receipt.Answer{}, ownError(err)
	}
	rows, err := s.Query(ctx, "store/result_text.sql", struct { //nolint:rowserrcheck // TextRows does
		Query  string
		AsJSON []bool
	}{query, asJSON})
	return receipt.Answer{Fields: fields, Rows: queries.TextRows(rows, len(fields))}, ownError(err)
}

var excerpt = regexp.MustCompile(`(?s)^run \S+: |\s*LINE \d+:.*`)

// ownError drops the excerpt of the query that wraps the user's, which they never wrote.
func ownError(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return errors.New(excerpt.ReplaceAllString(err.Error(), ""))
}

// WriteParquet writes the result of a user's query as a Parquet file.
func (s *Store) WriteParquet(ctx context.Context, query string, to io.Writer) error {
	return s.viaParquet(ctx, query, func(result *os.File) error {
		_, err := io.Copy(to, result)
		return err
	})
}

// WriteArrow writes the result of a user's query as an Arrow IPC file.
// DuckDB's own Arrow interface would need a build tag.
func (s *Store) WriteArrow(ctx context.Context, query string, to io.Writer) error {
	return s.viaParquet(ctx, query, func(result *os.File) error {
		parquet, err := file.NewParquetReader(result)
		if err != nil {
			return err
		}
		reader, err := pqarrow.NewFileReader(parquet, pqarrow.ArrowReadProperties{BatchSize: 1 << 14},
			memory.DefaultAllocator)
		if err != nil {
			return err
		}
		batches, err := reader.GetRecordReader(ctx, nil, nil)
		if err != nil {
			return err
		}
		defer batches.Release()
		out, err := ipc.NewFileWriter(to, ipc.WithSchema(batches.Schema()))
		if err != nil {
			return err
		}
		for err == nil && batches.Next() {
			err = out.Write(batches.RecordBatch())
		}
		return errors.Join(err, batches.Err(), out.Close())
	})
}

func (s *Store) viaParquet(ctx context.Context, query string, use func(*os.File) error) error {
	if err := s.prepareSelect(ctx, query); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "spend-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "result.parquet")
	if err := s.exec(ctx, "store/write_result.sql", struct{ Query, To string }{query, path}); err != nil {
		return ownError(err)
	}
	result, err := os.Open(path)
	if err != nil {
		return err
	}
	defer result.Close()
	return use(result)
}
