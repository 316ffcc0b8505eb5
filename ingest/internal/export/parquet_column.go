package export

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"

	"spend/ingest/internal/delimited"
	"spend/internal/bill"
)

// appender gives a column's values in turn, each as a CSV field.
type appender interface {
	appendNext(text []byte) ([]byte, error)
	more() bool
}

func openField(group *file.RowGroupReader, columns *schema.Schema, field schema.Node) (appender, error) {
	open := func(leaf schema.Node) (file.ColumnChunkReader, error) {
		return group.Column(columns.ColumnIndexByNode(leaf))
	}
	outer, nested := field.(*schema.GroupNode)
	if !nested {
		column, err := open(field)
		if err != nil {
			return nil, err
		}
		return openLeaf(column), nil
	}
	pair, ok := outer.Field(0).(*schema.GroupNode)
	if ok && outer.NumFields() == 1 && pair.NumFields() == 2 && isText(pair.Field(0)) && isText(pair.Field(1)) {
		keys, keysErr := open(pair.Field(0))
		values, valuesErr := open(pair.Field(1))
		if err := cmp.Or(keysErr, valuesErr); err != nil {
			return nil, err
		}
		return &textMap{keys: jsonStrings(keys), values: jsonStrings(values)}, nil
	}
	return unreadable{}, nil
}

func isText(node schema.Node) bool {
	leaf, ok := node.(*schema.PrimitiveNode)
	return ok && leaf.PhysicalType() == parquet.Types.ByteArray
}

// openLeaf picks the spelling for a column's physical and logical type.
func openLeaf(column file.ColumnChunkReader) appender {
	logical := column.Descriptor().LogicalType()
	switch c := column.(type) {
	case *file.BooleanColumnChunkReader:
		return newCursor(c, c.ReadBatch, strconv.AppendBool)
	case *file.Int32ColumnChunkReader:
		format := integerFormat(logical)
		if integer, ok := logical.(schema.IntLogicalType); ok && !integer.IsSigned() {
			return newCursor(c, c.ReadBatch, func(text []byte, n int32) []byte {
				return format(text, int64(uint32(n)))
			})
		}
		return newCursor(c, c.ReadBatch, func(text []byte, n int32) []byte { return format(text, int64(n)) })
	case *file.Int64ColumnChunkReader:
		return newCursor(c, c.ReadBatch, integerFormat(logical))
	case *file.Int96ColumnChunkReader:
		format := dayFormat(24 * 60 * 60)
		return newCursor(c, c.ReadBatch, func(text []byte, t parquet.Int96) []byte {
			return format(text, t.ToTime().Unix())
		})
	case *file.Float32ColumnChunkReader:
		return newCursor(c, c.ReadBatch, func(text []byte, n float32) []byte {
			return strconv.AppendFloat(text, float64(n), 'f', -1, 32)
		})
	case *file.Float64ColumnChunkReader:
		return newCursor(c, c.ReadBatch, appendFloat)
	case *file.ByteArrayColumnChunkReader:
		return newCursor(c, c.ReadBatchInPage, bytesFormat[parquet.ByteArray](logical))
	case *file.FixedLenByteArrayColumnChunkReader:
		return newCursor(c, c.ReadBatchInPage, bytesFormat[parquet.FixedLenByteArray](logical))
	}
	return unreadable{}
}

func integerFormat(logical schema.LogicalType) func([]byte, int64) []byte {
	switch t := logical.(type) {
	case schema.DecimalLogicalType:
		return func(text []byte, n int64) []byte { return appendDecimal(text, decimal128.FromI64(n), t.Scale()) }
	case schema.DateLogicalType:
		return dayFormat(1)
	case schema.TimestampLogicalType:
		tick := map[schema.TimeUnitType]time.Duration{
			schema.TimeUnitMillis: time.Millisecond, schema.TimeUnitMicros: time.Microsecond,
		}[t.TimeUnit()]
		return dayFormat(int64(24 * time.Hour / cmp.Or(tick, time.Nanosecond)))
	}
	return func(text []byte, n int64) []byte { return strconv.AppendInt(text, n, 10) }
}

// dayFormat spells ticks since 1970 as their day in UTC. Neighbouring rows mostly share it.
func dayFormat(ticksPerDay int64) func([]byte, int64) []byte {
	last, spelt := int64(0), bill.Day(0).String()
	return func(text []byte, ticks int64) []byte {
		if ticks != last {
			last, spelt = ticks, bill.Day(ticks/ticksPerDay).String()
		}
		return append(text, spelt...)
	}
}

func bytesFormat[T ~[]byte](logical schema.LogicalType) func([]byte, T) []byte {
	switch t := logical.(type) {
	case schema.DecimalLogicalType:
		return func(text []byte, value T) []byte { return appendBigEndian(text, value, t.Scale()) }
	case schema.UUIDLogicalType:
		return func(text []byte, value T) []byte { return append(text, uuid.UUID(value).String()...) }
	}
	return func(text []byte, value T) []byte {
		return appendQuoted(text, value[:min(len(value), delimited.BlockSize)])
	}
}

// cursor walks a leaf column in batches. Its values may point into the current page.
type cursor[T any] struct {
	column                   file.ColumnChunkReader
	read                     func(batch int64, values []T, definition, repetition []int16) (int64, int, error)
	format                   func([]byte, T) []byte
	values                   []T
	definition, repetition   []int16
	defined                  int16
	level, levels, nextValue int
	err                      error
}

func newCursor[T any](
	column file.ColumnChunkReader, read func(int64, []T, []int16, []int16) (int64, int, error),
	format func([]byte, T) []byte,
) *cursor[T] {
	const batch = 1024
	return &cursor[T]{
		column: column, read: read, format: format, defined: column.Descriptor().MaxDefinitionLevel(),
		values: make([]T, batch), definition: make([]int16, batch), repetition: make([]int16, batch),
	}
}

func (c *cursor[T]) more() bool {
	if c.level == c.levels && c.err == nil && c.column.HasNext() {
		var levels int64
		levels, _, c.err = c.read(int64(len(c.values)), c.values, c.definition, c.repetition)
		c.level, c.levels, c.nextValue = 0, int(levels), 0
	}
	return c.level < c.levels && c.err == nil
}

func (c *cursor[T]) appendNext(text []byte) ([]byte, error) {
	if c.level == c.levels && !c.more() {
		return text, cmp.Or(c.err, c.column.Err(), errors.New("a column has fewer values than the file has rows"))
	}
	c.level++
	if c.definition[c.level-1] < c.defined {
		return text, nil // null
	}
	c.nextValue++
	return c.format(text, c.values[c.nextValue-1]), nil
}

// textMap spells a map of texts as the members of a JSON object, which is how Azure's own files hold tags.
type textMap struct {
	keys, values *cursor[parquet.ByteArray]
	members      []byte
}

func jsonStrings(column file.ColumnChunkReader) *cursor[parquet.ByteArray] {
	texts, _ := column.(*file.ByteArrayColumnChunkReader) // isText vouches for the type
	return newCursor(column, texts.ReadBatchInPage, func(text []byte, value parquet.ByteArray) []byte {
		text, _ = jsontext.AppendQuote(text, value) // bad UTF-8 is replaced
		return text
	})
}

func (m *textMap) more() bool { return m.keys.more() }

func (m *textMap) appendNext(text []byte) (_ []byte, err error) {
	m.members = m.members[:0]
	for {
		if m.members, err = m.keys.appendNext(m.members); err != nil {
			return text, err
		}
		keyEnd := len(m.members)
		if m.members, err = m.values.appendNext(append(m.members, ':')); err != nil || keyEnd == 0 {
			return text, err // with no key, the map is empty
		}
		if len(m.members) == keyEnd+1 {
			m.members = append(m.members, "null"...)
		}
		if !m.keys.more() || m.keys.repetition[m.keys.level] == 0 || len(m.members) > delimited.BlockSize {
			return appendQuoted(text, m.members), nil
		}
		m.members = append(m.members, ',')
	}
}

// unreadable stands for a column of any other shape. As an amount or date it is refused, and as tags it is warned of.
type unreadable struct{}

func (unreadable) appendNext(text []byte) ([]byte, error) { return append(text, "(nested)"...), nil }
func (unreadable) more() bool                             { return false }
