package history

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"spend/ingest/internal/cell"
	"spend/ingest/internal/delimited"
	"spend/internal/words"
)

var errColumns = errors.New(
	"run history needs the columns pipeline, activity, start and end: add the one that is missing")

// columns gives each field's place in a row, counted from 1; 0 is absent.
type columns [fieldCount]int

// bind prefers Azure's names: Log Analytics has a Type column beside ActivityType.
func bind(headings []string) columns {
	var bound columns
	var exactly [fieldCount]bool
	for i, heading := range headings {
		for _, name := range cell.Names(untyped(heading)) {
			f, exact := fieldNamed(name)
			if f != none && (bound[f] == 0 || exact && (!exactly[f] || strings.HasPrefix(heading, "_"))) {
				bound[f], exactly[f] = i+1, exact
			}
		}
	}
	return bound
}

// isHeader accepts a header with one column missing, which must be refused and not skipped.
func (c columns) isHeader() bool {
	if c[pipeline] == 0 {
		return c[runID] != 0 && c[activity] != 0
	}
	return c[start] != 0 && c[end] != 0 || c[activity] != 0 && c[start]+c[end]+c[runID] != 0
}

// readTable reads a Log Analytics download or a team's own log table.
func (r *reader) readTable(text *bufio.Reader) error {
	header, err := delimited.FindHeader(text, func(names []string) bool { return bind(names).isHeader() })
	if err != nil {
		return ErrNotHistory
	}
	line := header.Line
	r.line = func() int { return line }
	l := layoutOf(header.Names)
	bound := l.bound
	switch {
	case bound[activity]+bound[invokedBy] == 0:
		return ErrNoActivities
	case bound[pipeline] == 0 || bound[start] == 0 || bound[end] == 0:
		return r.locate(errColumns)
	}
	line++
	blocks, buffer := header.Blocks(text), make([]byte, delimited.BlockSize)
	var fields [][]byte
	for {
		block, err := blocks.Next(buffer)
		if err == io.EOF { //nolint:errorlint // only a clean end is no failure
			return nil
		} else if err != nil {
			return r.locate(err)
		}
		for len(block) > 0 {
			row, rest, lines := header.Record(block)
			if fields, err = header.Split(fields[:0], row); err != nil {
				return r.locate(err)
			}
			if err := r.takeRow(fields, l); err != nil {
				return err
			}
			block, line = rest, line+lines
		}
	}
}

func (r *reader) takeRow(fields [][]byte, l *layout) error {
	headings, bound := l.headings, &l.bound
	filled := func(field []byte) bool { return len(bytes.Trim(field, "\" \t\x1a")) > 0 }
	if !slices.ContainsFunc(fields, filled) {
		return nil
	}
	if len(fields) < max(bound[pipeline], bound[activity], bound[start], bound[end]) ||
		slices.ContainsFunc(fields[min(len(fields), len(headings)):], filled) {
		return r.locate(fmt.Errorf(
			"it has %s but the header has %d: quote the values that hold the separator, or remove the line",
			words.Count(len(fields), "field"), len(headings)))
	}
	rec, err := l.record(len(fields), func(i int) string { return string(delimited.Unquote(fields[i])) })
	if err != nil {
		return r.locate(err)
	}
	if rec[kind] == "" && bound[activity] != 0 &&
		strings.Contains(strings.ToLower(headings[bound[activity]-1]), "notebook") {
		rec[kind] = "SynapseNotebook"
	}
	switch {
	case bound[activity] == 0 && rec[invokedBy] == "":
		return nil
	case rec[start] == headings[bound[start]-1]:
		return nil // files joined end to end repeat their header
	case !utf8.ValidString(rec[pipeline] + rec[activity]):
		return r.locate(errors.New("it is not UTF-8: name its character set, as in --encoding windows-1252"))
	}
	return r.take(&rec)
}
