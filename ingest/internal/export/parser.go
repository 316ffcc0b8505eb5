package export

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"spend/ingest/internal/cell"
	"spend/ingest/internal/delimited"
	"spend/internal/bill"
	"spend/internal/store"
	"spend/internal/words"
)

// row is a parsed record, still without its series.
type row struct {
	store.Line
	// key is a hash of the record less its per-line columns. Records with one key are one series,
	// so only the first of them is ever split whole, checked and described.
	key        xxh3.Uint128
	info       info
	start, end int32
	line       int32
	skipped    bool
	why        remark
}

// parser reads the per-line columns of records: their day and amounts.
type parser struct {
	*layout
	dialect delimited.Dialect
	style   convention
	// byRecord counts records, not lines, for a table that was turned into text.
	byRecord bool
	// perLine marks the columns up to the last one that differs from line to line.
	perLine []bool
	// isDetail marks those of them that a series keeps too, so that they stay in its key.
	isDetail []bool
	// cells are still quoted, and starts says where each is in its record.
	starts []int
	cells  [][]byte
	key    []byte
	dates  map[string]parsedDate
	days   map[bill.Day]cell.Evidence
	block  *block
}

type parsedDate struct {
	day      bill.Day
	evidence cell.Evidence
}

func newParser(l *layout, dialect delimited.Dialect, style convention, byRecord bool) *parser {
	p := &parser{
		layout: l, dialect: dialect, style: style, byRecord: byRecord, dates: map[string]parsedDate{},
		days: map[bill.Day]cell.Evidence{},
	}
	columns := slices.Concat(l.columns[:ignored+1]...)
	p.perLine, p.cells = make([]bool, slices.Max(columns)+1), make([][]byte, slices.Max(columns)+1)
	p.isDetail, p.starts = make([]bool, len(p.perLine)), make([]int, len(p.perLine))
	for _, column := range columns {
		p.perLine[column], p.isDetail[column] = true, slices.Contains(slices.Concat(l.details...), column)
	}
	return p
}

func (p *parser) parseBlock(b *block) {
	p.block = b
	for rest := b.text; len(rest) > 0; {
		record, after, lines := p.dialect.Record(rest)
		rest = after
		if p.byRecord {
			lines = 1
		}
		if len(record) > 0 {
			start := int32(cap(b.text) - cap(record))
			b.rows = append(b.rows, row{start: start, end: start + int32(len(record)), line: int32(b.lines)})
			row := &b.rows[len(b.rows)-1]
			if err := p.parse(record, row); err != nil {
				row.why, b.err = p.excuse(record, err)
				if b.err != nil {
					b.rows = b.rows[:len(b.rows)-1]
					return
				}
				row.skipped = true
				if row.why == blankRow {
					b.rows = b.rows[:len(b.rows)-1]
				}
			}
		}
		b.lines += lines
	}
}

func (p *parser) parse(record []byte, row *row) error {
	key, start, kept := p.key[:0], 0, 0
	for column, perLine := range p.perLine {
		if start > len(record) {
			return errFieldCount(column, len(p.headings))
		}
		end := p.dialect.FieldEnd(record, start)
		if perLine {
			if err := delimited.Check(record[start:end]); err != nil {
				return err
			}
			p.cells[column], p.starts[column] = record[start:end], start
			if !p.isDetail[column] {
				key, kept = append(key, record[kept:start]...), end
			}
		}
		start = end + 1
	}
	key = append(key, record[kept:]...)
	p.key, row.key = key, xxh3.Hash128(key)
	p.lineDetails(row)
	return p.measure(&row.Line)
}

func (p *parser) measure(line *store.Line) (err error) {
	if bytes.EqualFold(p.cell(costStatus), []byte("forecast")) {
		return errForecast
	}
	if line.Cost[0], err = p.number(cost); err != nil {
		return err
	}
	if p.has(amortizedCost) {
		if line.Cost[1], err = p.number(amortizedCost); err != nil {
			return err
		}
	}
	if line.Quantity, err = p.quantity(); err != nil {
		return err
	}
	line.Day, err = p.day()
	return err
}

func (p *parser) cell(f field) []byte {
	if !p.has(f) {
		return nil
	}
	return delimited.Unquote(p.cells[p.columns[f][0]])
}

func (p *parser) number(f field) (store.Amount, error) {
	amount, evidence, err := cell.Number(p.cell(f), p.style.mark)
	if err != nil {
		return amount, p.cellError(f, err)
	}
	p.block.numbers.add(evidence, p.cell(f), p.block.lines)
	return amount, nil
}

// quantity takes, of FOCUS's two, the one that the price applies to: some exports divide the other by a block size.
func (p *parser) quantity() (store.Amount, error) {
	priced, consumed := p.cell(quantity), p.cell(consumedQuantity)
	switch {
	case blank(priced) && blank(consumed):
		return store.Amount{}, nil
	case blank(priced):
		return p.number(consumedQuantity)
	case blank(consumed) || bytes.Equal(priced, consumed):
		return p.number(quantity)
	}
	float := func(f field) float64 {
		amount, _, _ := cell.Number(p.cell(f), p.style.mark) // unreadable is as good as absent here
		return float64(amount.HighBits())*0x1p64/1e18 + float64(amount.LowBits())/1e18
	}
	price, total := float(effectivePrice), float(amortizedCost)
	if price == 0 || total == 0 { // the list price comes second, because it is 0 on reserved hours
		price, total = float(listPrice), float(listCost)
	}
	miss := func(f field) float64 { return math.Abs(float(f)*price - total) }
	if miss(consumedQuantity) < 0.01*math.Abs(total) && miss(quantity) > 0.1*math.Abs(total) {
		return p.number(consumedQuantity)
	}
	return p.number(quantity)
}

func (p *parser) day() (bill.Day, error) {
	text := p.cell(date)
	parsed, ok := p.dates[string(text)]
	if !ok {
		var err error
		if parsed.day, parsed.evidence, err = cell.Date(string(text), p.style.dayFirst); err != nil {
			return 0, p.cellError(date, err)
		}
		if len(p.dates) > 10_000 {
			clear(p.dates) // times of day can make every text differ
		}
		p.dates[string(text)], p.days[parsed.day] = parsed, p.days[parsed.day]|parsed.evidence
	}
	p.block.dates.add(parsed.evidence, text, p.block.lines)
	return parsed.day, nil
}

func (p *parser) cellError(f field, err error) error {
	heading := p.headings[p.columns[f][0]]
	if blank(p.cell(f)) {
		return fmt.Errorf("%s is empty: fill it in or remove the line", heading)
	}
	if errors.Is(err, cell.ErrOtherOrder) || errors.Is(err, cell.ErrOtherMark) {
		return fmt.Errorf("%s %.40q %w", heading, p.cell(f), err) // Read knows the remedy
	}
	return fmt.Errorf("%s %.40q %w: correct it or export the file again", heading, p.cell(f), err)
}

var errForecast = errors.New("it is a forecast")

var totalLabel = regexp.MustCompile(
	`(?i)^\s*(grand )?(totals?|sum|summe|gesamt(summe|ergebnis)?|totaal|totale|total général)\s*:?\s*$`)

// excuse looks at a record that failed to parse. It returns why it may be skipped, or the plainest cause.
func (p *parser) excuse(record []byte, cause error) (remark, error) {
	fields, err := p.dialect.Strings(record)
	if err != nil {
		return 0, err
	}
	dated := p.columns[date][0]
	first := slices.IndexFunc(fields, func(text string) bool { return !blank([]byte(text)) })
	switch {
	case first < 0:
		return blankRow, nil
	case slices.EqualFunc(fields, p.headings, strings.EqualFold):
		return repeatedHeader, nil
	case totalLabel.MatchString(fields[first]) &&
		(dated <= first || len(fields) <= dated || blank([]byte(fields[dated]))):
		return totalRow, nil
	case len(fields) != len(p.headings):
		return 0, errFieldCount(len(fields), len(p.headings))
	case blank(p.cell(cost)) && !blank(p.cell(forecastCost)), errors.Is(cause, errForecast):
		return forecastRow, nil
	}
	return 0, cause
}

func errFieldCount(got, want int) error {
	return fmt.Errorf("it has %s where the header has %d: the file is cut off, or a separator is missing or not quoted",
		words.Count(got, "field"), want)
}

func blank(text []byte) bool {
	text = bytes.TrimSpace(text)
	return len(text) == 0 || string(text) == "NULL" || string(text) == "null" ||
		string(text) == "\x1a" // DOS's end of file
}
