package export

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"spend/ingest/internal/cell"
	"spend/ingest/internal/delimited"
	"spend/internal/bill"
)

// No total depends on a detail, so one that cannot be read is left out, and never refuses a file.

var detailColumns = bill.ColumnsFrom(bill.Detail)

// detailReader reads the details of a file's series.
type detailReader struct {
	// known holds each store.Series.Details by the cells that gave it: series share most of them.
	known map[string]string
	key   []byte
	// latest holds, by series, the additional_info of its last line, which the next most often repeats.
	latest []heldInfo
}

type heldInfo struct {
	hash   uint64
	number int32
}

// read returns a record's store.Series.Details.
func (r *detailReader) read(l *layout, fields [][]byte, mark byte) string {
	r.key = r.key[:0]
	for _, columns := range l.details {
		for _, column := range columns {
			r.key = append(append(r.key, fields[column]...), 0)
		}
	}
	details, ok := r.known[string(r.key)]
	if ok {
		return details
	}
	for i, columns := range l.details {
		value := ""
		for _, column := range columns {
			value = cmp.Or(value, tidyDetail(detailColumns[i], fields[column], mark))
		}
		details += value + "\x00"
	}
	r.known[string(r.key)] = details
	return details
}

// frequencies spells FOCUS's frequencies as EA exports do. Keys are folded.
var frequencies = map[string]string{"usagebased": "UsageBased", "onetime": "OneTime", "recurring": "Recurring"}

func tidyDetail(column bill.Column, field []byte, mark byte) string {
	text := strings.ReplaceAll(norm.NFC.String(detailText(field)), "\u00a0", " ")
	switch {
	case text == "":
		return ""
	case column.Type == bill.DecimalType:
		amount, _, err := cell.Number([]byte(text), mark)
		if err != nil {
			return ""
		}
		return decimal.NewFromBigInt(amount.BigInt(), -bill.StoredPlaces).String()
	case column.Type == bill.MonthsType:
		return months(text)
	case column.Name == "frequency":
		return cmp.Or(frequencies[cell.Fold(text)], text)
	}
	return cutNames(text, "\x00")
}

// detailText returns a field as valid text, and "" for Azure's many ways to say none.
func detailText(field []byte) string {
	text := delimited.Text(field)
	if !utf8.ValidString(text) { // which is much quicker than mending
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	return unless(strings.TrimSpace(strings.ReplaceAll(text, "\x00", "")), nones...)
}

var term = regexp.MustCompile(`(?i)^p?([1-9]\d{0,2})(?:[.,]0+)? ?(?:(y|years?)|m|months?)?$`)

// months reads a term, which is written as 36, 3 Years or P3Y.
func months(text string) string {
	parts := term.FindStringSubmatch(text)
	if parts == nil {
		return ""
	}
	n, _ := strconv.Atoi(parts[1]) // it matched digits
	if parts[2] != "" {
		n *= 12
	}
	return strconv.Itoa(n)
}

// info is where a record has its additional_info. It is copied only if the series' last line had another.
type info struct {
	start, end int32
	hash       uint64
}

// lineDetails reads the details that differ from line to line.
func (p *parser) lineDetails(row *row) {
	if text := p.cell(listCost); !blank(text) {
		amount, _, err := cell.Number(text, p.style.mark)
		row.ListCost, row.Listed = amount, err == nil
	}
	for _, column := range p.columns[additionalInfo] {
		if field := p.cells[column]; !blank(bytes.Trim(field, `"`)) {
			start := int32(p.starts[column])
			row.info = info{start, start + int32(len(field)), xxh3.Hash(field)}
			return
		}
	}
}

// infoOf returns the loader's number for the additional_info of a row whose series is known.
func (d *describer) infoOf(row *row, record []byte) int32 {
	if row.info == (info{}) {
		return 0
	}
	for int(row.Series) >= len(d.details.latest) {
		d.details.latest = append(d.details.latest, heldInfo{})
	}
	latest := &d.details.latest[row.Series]
	if latest.hash != row.info.hash {
		*latest = heldInfo{row.info.hash, d.loader.Info(detailText(record[row.info.start:row.info.end]))}
	}
	return latest.number
}
