package demo

import (
	"bytes"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

// encodeParquet does not compress, because Snappy's output may differ from one processor to another.
func encodeParquet(lines []line) ([]byte, error) {
	fields := []arrow.Field{{Name: dateHeading, Type: arrow.FixedWidthTypes.Date32}}
	for _, name := range numberHeadings() {
		fields = append(fields, arrow.Field{
			Name: name, Type: &arrow.Decimal128Type{Precision: 38, Scale: bill.StoredPlaces},
		})
	}
	firstText := len(fields)
	for _, name := range textHeadings() {
		fields = append(fields, arrow.Field{Name: name, Type: arrow.BinaryTypes.String})
	}
	rows := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))
	defer rows.Release()
	spelt := texts{}
	for _, l := range lines {
		rows.Field(0).(*array.Date32Builder).Append(arrow.Date32(l.day))
		for i, n := range []decimal.Decimal{l.quantity, l.cost, l.meter.price} {
			rows.Field(1 + i).(*array.Decimal128Builder).Append(
				decimal128.FromBigInt(n.Shift(bill.StoredPlaces).BigInt()))
		}
		for i, text := range spelt.of(l) {
			rows.Field(firstText + i).(*array.StringBuilder).Append(text)
		}
	}
	batch := rows.NewRecordBatch()
	defer batch.Release()

	var out bytes.Buffer
	w, err := pqarrow.NewFileWriter(batch.Schema(), &out, parquet.NewWriterProperties(), pqarrow.DefaultWriterProps())
	if err != nil {
		return nil, err
	}
	err = errors.Join(w.Write(batch), w.Close())
	return out.Bytes(), err
}
