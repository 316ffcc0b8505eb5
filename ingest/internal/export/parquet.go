package export

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"spend/ingest/internal/delimited"
	"spend/ingest/internal/unpack"
)

const (
	// maxPage bounds a page once unpacked. Spark writes pages of 1 MiB, and DuckDB of up to 100.
	maxPage = 128 << 20
	// freeRows is how many rows a file may claim whatever its size. Past that, each needs a byte.
	freeRows = 1 << 24
)

var errParquetTooLarge = errors.New(
	"it unpacks to more than the limit of 1 MiB a row, a row for each byte, or 64 GiB: no export does, so check what the file is")

// parquetAsText writes a Parquet file's wanted columns as CSV.
func parquetAsText(staged *os.File, size int64, out io.Writer) error {
	properties := parquet.NewReaderProperties(memory.DefaultAllocator)
	properties.BufferedStreamEnabled = true // a page at a time, however large the row groups
	properties.MaxCompressedPageSize, properties.MaxUncompressedPageSize = maxPage, maxPage
	table, err := file.NewParquetReader(staged, file.WithReadProps(properties))
	if err != nil {
		return damagedParquet(err)
	}
	rows := int64(0)
	for i := range table.NumRowGroups() {
		group := table.MetaData().RowGroup(i)
		rows += group.NumRows()
		if group.TotalByteSize()/delimited.MaxRecord > group.NumRows() || rows > max(freeRows, size) {
			return errParquetTooLarge
		}
	}
	if rows != table.NumRows() {
		return damagedParquet(fmt.Errorf("its row groups hold %d of its %d rows", rows, table.NumRows()))
	}
	headings, fields := wantedFields(table.MetaData().Schema.Root())
	text := rowWriter{out: out, text: appendRow(nil, headings)}
	for i := 0; i < table.NumRowGroups() && fields != nil; i++ {
		if err := text.group(table.RowGroup(i), table.MetaData().Schema, fields); err != nil {
			return err
		}
	}
	return text.flush()
}

func damagedParquet(cause error) error {
	return fmt.Errorf("it is cut off or damaged (%w): fetch it again or re-run the export", cause)
}

// wantedFields picks the columns to decode. For a file that is no cost export it returns all headings and no fields.
func wantedFields(root *schema.GroupNode) (headings []string, fields []schema.Node) {
	for i := range root.NumFields() {
		headings = append(headings, root.Field(i).Name())
	}
	l := bind(headings)
	if l.check() != nil {
		return headings, nil
	}
	headings = nil
	for _, column := range l.used() {
		headings, fields = append(headings, l.headings[column]), append(fields, root.Field(column))
	}
	return headings, fields
}

// rowWriter gathers rows and passes them on in pieces.
type rowWriter struct {
	out     io.Writer
	text    []byte
	written int64
}

func (w *rowWriter) group(group *file.RowGroupReader, columns *schema.Schema, fields []schema.Node) (err error) {
	cells := make([]appender, len(fields))
	for i, field := range fields {
		if cells[i], err = openField(group, columns, field); err != nil {
			return damagedParquet(err)
		}
	}
	for range group.NumRows() {
		for _, cell := range cells {
			if w.text, err = cell.appendNext(w.text); err != nil {
				return damagedParquet(err)
			}
			w.text = append(w.text, ',')
		}
		w.text[len(w.text)-1] = '\n'
		if len(w.text) > delimited.BlockSize/4 {
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	for _, cell := range cells {
		if cell.more() {
			return damagedParquet(errors.New("a column has more values than the file has rows"))
		}
	}
	return nil
}

func (w *rowWriter) flush() error {
	w.written += int64(len(w.text))
	if w.written > unpack.MaxSize {
		return errParquetTooLarge
	}
	_, err := w.out.Write(w.text)
	w.text = w.text[:0]
	return err
}
