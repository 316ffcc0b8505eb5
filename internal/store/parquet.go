package store

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"spend/internal/bill"
)

// linesPerRowGroup is the least that a question about one meter must read.
const linesPerRowGroup = 1 << 16

// seriesPerRowGroup bounds the memory that writing and reading their texts takes.
const seriesPerRowGroup = 1 << 14

var detailColumns = bill.ColumnsFrom(bill.Detail)

// textColumns ties the bill.Core columns that hold names to their fields.
var textColumns = []struct {
	name string
	of   func(*held) string
}{
	{"currency", func(s *held) string { return s.kind.Currency }},
	{"service", func(s *held) string { return s.kind.Service }},
	{"subcategory", func(s *held) string { return s.kind.Subcategory }},
	{"meter", func(s *held) string { return s.kind.Meter }},
	{"meter_id", func(s *held) string { return s.kind.MeterID }},
	{"unit", func(s *held) string { return s.kind.Unit }},
	{"product", func(s *held) string { return s.kind.Product }},
	{"resource_id", func(s *held) string { return s.resourceID }},
	{"resource_group", func(s *held) string { return s.kind.ResourceGroup }},
	{"subscription", func(s *held) string { return s.kind.Subscription }},
	{"subscription_name", func(s *held) string { return s.kind.SubscriptionName }},
	{"region", func(s *held) string { return s.kind.Region }},
	{"charge_type", func(s *held) string { return s.kind.ChargeType }},
	{"pricing_model", func(s *held) string { return s.kind.PricingModel }},
	{"commitment", func(s *held) string { return s.kind.Commitment }},
	{"customer", func(s *held) string { return s.kind.Customer }},
	{"cost_center", func(s *held) string { return s.kind.CostCenter }},
	{"billing_account", func(s *held) string { return s.kind.Account }},
	{"billing_profile", func(s *held) string { return s.kind.Profile }},
	{"layout", func(s *held) string { return s.kind.Layout }},
}

func seriesSchema() *schema.GroupNode {
	required := parquet.Repetitions.Required
	leaf := func(name string, logical schema.LogicalType, physical parquet.Type, size int) schema.Node {
		return schema.Must(schema.NewPrimitiveNodeLogical(name, required, logical, physical, size, -1))
	}
	text := func(name string) schema.Node {
		return leaf(name, schema.StringLogicalType{}, parquet.Types.ByteArray, -1)
	}
	date := func(name string) schema.Node { return leaf(name, schema.DateLogicalType{}, parquet.Types.Int32, -1) }
	amount := func(name string) schema.Node {
		return leaf(name, schema.NewDecimalLogicalType(38, bill.StoredPlaces), parquet.Types.FixedLenByteArray, 16)
	}
	list := func(n schema.Node) schema.Node { return schema.Must(schema.ListOf(n, required, -1)) }
	fields := schema.FieldList{date("month")}
	for _, column := range textColumns {
		fields = append(fields, text(column.name))
	}
	fields = append(fields, schema.Must(schema.MapOf("tags", text("key"), text("value"), required, -1)),
		amount("exchange_rate"),
		schema.NewInt32Node("lines", required, -1), schema.NewInt32Node("days", required, -1),
		amount("cost"), amount("quantity"), amount("weekend_quantity"),
		list(date("dates")), list(amount("costs")), list(amount("quantities")))
	for _, column := range detailColumns {
		fields = append(fields, text(column.Name))
	}
	listCost := schema.Must(schema.NewPrimitiveNodeLogical("list_costs", parquet.Repetitions.Optional,
		schema.NewDecimalLogicalType(38, bill.StoredPlaces), parquet.Types.FixedLenByteArray, 16, -1))
	fields = append(fields, list(listCost), text("additional_info"), list(text("additional_infos")))
	return schema.MustGroup(schema.NewGroupNode("series", required, fields, -1))
}

// writeFile writes groups of one month, taking each line's cost at the given index.
func (l *Loader) writeFile(path string, groups []*group, cost int) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 1<<18)
	if err = errors.Join(l.encode(buffered, groups, cost), buffered.Flush()); err == nil {
		err = out.Sync()
	}
	if err = errors.Join(err, out.Close()); err != nil {
		return fmt.Errorf("write to the store: %w", err)
	}
	return nil
}

func (l *Loader) encode(out *bufio.Writer, groups []*group, cost int) error {
	properties := []parquet.WriterProperty{
		parquet.WithCompression(compress.Codecs.Zstd), parquet.WithCompressionLevel(1),
		parquet.WithBatchSize(linesPerRowGroup),
		parquet.WithDictionaryDefault(false), parquet.WithStats(false), parquet.WithStatsFor("meter_id", true),
	}
	// With a dictionary, DuckDB folds, compares and groups each distinct text once.
	for _, column := range textColumns {
		properties = append(properties, parquet.WithDictionaryFor(column.name, column.name != "resource_id"))
	}
	properties = append(properties, parquet.WithDictionaryFor("tags.key_value.key", true))
	for _, column := range detailColumns {
		properties = append(properties, parquet.WithDictionaryFor(column.Name, true))
	}
	writer, err := file.NewParquetWriterWithError(out, seriesSchema(),
		file.WithWriterProps(parquet.NewWriterProperties(properties...)))
	if err != nil {
		return err
	}
	var columns columnWriter
	for len(groups) > 0 {
		n, lines := 0, 0
		for ; n < len(groups) && lines < linesPerRowGroup && n < seriesPerRowGroup; n++ {
			lines += len(groups[n].lines)
		}
		if columns.rowGroup, err = writer.AppendRowGroupChecked(); err != nil {
			return err
		}
		columns.descriptions(groups[:n])
		l.writeMeasures(&columns, groups[:n], cost)
		columns.details(groups[:n])
		l.writeListCosts(&columns, groups[:n])
		l.writeInfos(&columns, groups[:n])
		if columns.err != nil {
			return columns.err
		}
		groups = groups[n:]
	}
	return writer.Close()
}

func (c *columnWriter) descriptions(groups []*group) {
	months, rates := make([]int32, len(groups)), make([]Amount, len(groups))
	texts := make([]parquet.ByteArray, len(groups))
	first := int32(groups[0].month.First())
	for i, g := range groups {
		months[i], rates[i] = first, g.series.kind.ExchangeRate
	}
	writeColumn(c, months, levels{})
	for _, column := range textColumns {
		for i, g := range groups {
			texts[i] = readOnly(column.of(g.series))
		}
		writeColumn(c, texts, levels{})
	}
	c.tags(groups, 0)
	c.tags(groups, 1)
	c.amounts(rates, levels{})
}

// tags writes the keys, or with half 1 the values. It takes a few rows at a time, since each can have fifty.
func (c *columnWriter) tags(groups []*group, half int) {
	const rows = 512
	var texts []parquet.ByteArray
	var lists levels
	c.next()
	for some := range slices.Chunk(groups, rows) {
		texts, lists = texts[:0], levels{lists.definition[:0], lists.repetition[:0]}
		for _, g := range some {
			before := len(texts)
			for rest := g.series.tags; rest != ""; {
				var pair [2]string
				pair[0], rest, _ = strings.Cut(rest, "\x00")
				pair[1], rest, _ = strings.Cut(rest, "\x00")
				texts = append(texts, readOnly(pair[half]))
			}
			lists.add(len(texts) - before)
		}
		writeBatch(c, texts, lists)
	}
}

// readOnly lends a string's bytes to the encoder, which only copies them.
func readOnly(text string) parquet.ByteArray { return unsafe.Slice(unsafe.StringData(text), len(text)) }

func (l *Loader) writeMeasures(c *columnWriter, groups []*group, cost int) {
	counts, days := make([]int32, len(groups)), make([]int32, len(groups))
	costs, quantities, weekends := make([]Amount, len(groups)), make([]Amount, len(groups)), make([]Amount, len(groups))
	first, weekendDays := groups[0].month.First(), groups[0].month.Weekends()
	lines := &c.lines
	lines.dates, lines.costs, lines.quantities = lines.dates[:0], lines.costs[:0], lines.quantities[:0]
	lines.levels = levels{lines.levels.definition[:0], lines.levels.repetition[:0]}
	for i, g := range groups {
		counts[i], days[i] = int32(len(g.lines)), int32(g.days)
		lines.levels.add(len(g.lines))
		for _, at := range g.lines {
			line := l.line(at)
			lines.dates = append(lines.dates, int32(line.Day))
			lines.costs = append(lines.costs, line.Cost[cost])
			lines.quantities = append(lines.quantities, line.Quantity)
			costs[i], quantities[i] = costs[i].Add(line.Cost[cost]), quantities[i].Add(line.Quantity)
			if weekendDays.Has(int(line.Day-first) + 1) {
				weekends[i] = weekends[i].Add(line.Quantity)
			}
		}
	}
	writeColumn(c, counts, levels{})
	writeColumn(c, days, levels{})
	c.amounts(costs, levels{})
	c.amounts(quantities, levels{})
	c.amounts(weekends, levels{})
	writeColumn(c, lines.dates, lines.levels)
	c.amounts(lines.costs, lines.levels)
	c.amounts(lines.quantities, lines.levels)
}

// levels are Parquet's record of where each row's list starts, and whether it is empty.
type levels struct{ definition, repetition []int16 }

func (l *levels) add(length int) {
	l.definition, l.repetition = append(l.definition, int16(min(length, 1))), append(l.repetition, 0)
	for range length - 1 {
		l.definition, l.repetition = append(l.definition, 1), append(l.repetition, 1)
	}
}

// columnWriter writes a row group's columns in schema order, keeps the first error, and reuses its buffers.
type columnWriter struct {
	rowGroup file.SerialRowGroupWriter
	column   file.ColumnChunkWriter
	err      error
	bytes    []byte
	values   []parquet.FixedLenByteArray
	lines    struct {
		dates             []int32
		costs, quantities []Amount
		levels            levels
	}
}

func (c *columnWriter) amounts(amounts []Amount, l levels) {
	c.bytes, c.values = c.bytes[:0], c.values[:0]
	for _, a := range amounts {
		c.bytes = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(c.bytes, uint64(a.HighBits())),
			a.LowBits())
	}
	for i := range amounts {
		c.values = append(c.values, c.bytes[i*16:i*16+16])
	}
	writeColumn(c, c.values, l)
}

func writeColumn[T any](c *columnWriter, values []T, l levels) {
	c.next()
	writeBatch(c, values, l)
}

func (c *columnWriter) next() {
	if c.err == nil {
		c.column, c.err = c.rowGroup.NextColumn()
	}
}

// writeBatch adds whole rows to the present column.
func writeBatch[T any](c *columnWriter, values []T, l levels) {
	if c.err != nil {
		return
	}
	_, c.err = c.column.(interface {
		WriteBatch(values []T, definition, repetition []int16) (int64, error)
	}).WriteBatch(values, l.definition, l.repetition)
}
