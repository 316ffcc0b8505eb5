package export

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"os"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
)

const (
	parquetBatch = 4096
	// maxRowBytes refuses, from the footer alone, a file whose rows unpack past the limit on a line.
	maxRowBytes = 1 << 20
)

// parquetAsText writes a Parquet file's wanted columns as CSV.
func parquetAsText(ctx context.Context, staged *os.File, out io.Writer) error {
	properties := parquet.NewReaderProperties(memory.DefaultAllocator)
	properties.BufferedStreamEnabled = true // a page at a time, however large the row groups
	footer, err := file.NewParquetReader(staged, file.WithReadProps(properties))
	if err != nil {
		return fmt.Errorf("it is cut off or damaged (%w): fetch it again or re-run the export", err)
	}
	for i := range footer.NumRowGroups() {
		if group := footer.MetaData().RowGroup(i); group.TotalByteSize() > (group.NumRows()+1)*maxRowBytes {
			return errors.New("its rows are longer than the limit of 1 MiB: check what the file is")
		}
	}
	reader, err := pqarrow.NewFileReader(footer, pqarrow.ArrowReadProperties{BatchSize: parquetBatch}, memory.DefaultAllocator)
	if err != nil {
		return err
	}
	headings, leaves := wantedColumns(reader.Manifest.Fields)
	if _, err := out.Write(appendRow(nil, headings)); err != nil || leaves == nil {
		return err
	}
	batches, err := reader.GetRecordReader(ctx, leaves, nil)
	if err != nil {
		return err
	}
	defer batches.Release()
	var text []byte
	rows := int64(0)
	for batches.Next() {
		text = appendBatch(text[:0], batches.RecordBatch())
		if _, err := out.Write(text); err != nil {
			return err
		}
		rows += batches.RecordBatch().NumRows()
	}
	if err := batches.Err(); err != nil || rows != footer.NumRows() {
		return errors.Join(fmt.Errorf("it is damaged after %d of its %d rows: fetch it again", rows, footer.NumRows()), err)
	}
	return nil
}

// wantedColumns picks the columns to decode. For a file that is no cost export it returns all headings and no leaves.
func wantedColumns(fields []pqarrow.SchemaField) (headings []string, leaves []int) {
	for _, f := range fields {
		headings = append(headings, f.Field.Name)
	}
	l := bind(headings)
	if l.check() != nil {
		return headings, nil
	}
	var collect func(f pqarrow.SchemaField)
	collect = func(f pqarrow.SchemaField) {
		if f.IsLeaf() {
			leaves = append(leaves, f.ColIndex)
		}
		for _, child := range f.Children {
			collect(child)
		}
	}
	headings = nil
	for _, column := range l.used() {
		headings = append(headings, fields[column].Field.Name)
		collect(fields[column])
	}
	return headings, leaves
}

func appendBatch(text []byte, batch arrow.RecordBatch) []byte {
	for row := range int(batch.NumRows()) {
		for _, column := range batch.Columns() {
			if column.IsValid(row) {
				text = appendValue(text, column, row)
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
}

func appendValue(text []byte, column arrow.Array, row int) []byte {
	switch c := column.(type) {
	case *array.String:
		return appendQuoted(text, c.Value(row))
	case *array.Binary:
		return appendQuoted(text, c.ValueString(row))
	case *array.Decimal128:
		return appendDecimal(text, c.Value(row), c.DataType().(*arrow.Decimal128Type).Scale)
	case *array.Float64:
		return strconv.AppendFloat(text, c.Value(row), 'f', -1, 64)
	case *array.Timestamp:
		return c.Value(row).ToTime(c.DataType().(*arrow.TimestampType).Unit).AppendFormat(text, "2006-01-02")
	case *array.Map:
		members := map[string]string{}
		for i, end := c.ValueOffsets(row); i < end; i++ {
			members[c.Keys().ValueStr(int(i))] = unless(c.Items().ValueStr(int(i)), array.NullValueStr)
		}
		tags, _ := json.Marshal(members) // a map of strings always encodes
		return appendQuoted(text, string(tags))
	}
	return appendQuoted(text, column.ValueStr(row))
}

// appendDecimal spares the usual scales the big-number arithmetic of Num.ToString.
func appendDecimal(text []byte, n decimal128.Num, scale int32) []byte {
	abs, unit := n.Abs(), decimal128.GetScaleMultiplier(int(max(0, min(scale, 19)))).LowBits()
	if scale < 1 || scale > 18 || uint64(abs.HighBits()) >= unit {
		return append(text, n.ToString(scale)...)
	}
	if n.Sign() < 0 {
		text = append(text, '-')
	}
	whole, fraction := bits.Div64(uint64(abs.HighBits()), abs.LowBits(), unit)
	text = strconv.AppendUint(text, whole, 10)
	point := len(text)
	text = strconv.AppendUint(text, unit+fraction, 10) // the leading 1 keeps the zeros, and makes room for the point
	text[point] = '.'
	return bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte("."))
}

func appendQuoted(text []byte, value string) []byte {
	text = append(text, '"')
	for {
		before, after, found := strings.Cut(value, `"`)
		if text, value = append(append(text, before...), '"'), after; !found {
			return text
		}
		text = append(text, '"')
	}
}

func appendRow(text []byte, values []string) []byte {
	for i, value := range values {
		if i > 0 {
			text = append(text, ',')
		}
		text = appendQuoted(text, value)
	}
	return append(text, '\n')
}
