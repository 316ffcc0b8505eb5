// Package xlsx writes typed tables as a workbook. Numbers and dates can be calculated with, text is never read as
// anything else, and the same tables give the same bytes.
package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// Sheet is a table under one heading row, which stays in view.
type Sheet struct {
	Name    string
	Heading []string
	// Rows is read once.
	Rows iter.Seq2[[]Cell, error]
}

// Rows gives a sheet rows that are already at hand.
func Rows(rows ...[]Cell) iter.Seq2[[]Cell, error] {
	return func(yield func([]Cell, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	}
}

// Write makes a workbook of one sheet or more. What a sheet cannot hold is an error, and is never cut.
func Write(w io.Writer, sheets ...Sheet) error {
	b := book{excelize.NewFile(), map[look]int{}}
	defer b.Close()
	for i, sheet := range sheets {
		if err := b.add(sheet, i == 0); err != nil {
			return err
		}
	}
	packed, err := b.WriteToBuffer()
	if err != nil {
		return err
	}
	return writeSorted(w, packed.Bytes())
}

// writeSorted puts an archive's parts in order, since excelize packs streamed sheets in any.
func writeSorted(w io.Writer, packed []byte) error {
	in, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return err
	}
	slices.SortFunc(in.File, func(a, b *zip.File) int { return cmp.Compare(a.Name, b.Name) })
	out := zip.NewWriter(w)
	for _, part := range in.File {
		if err := out.Copy(part); err != nil {
			return err
		}
	}
	return out.Close()
}

type book struct {
	*excelize.File
	styles map[look]int
}

// sampled is how many rows set the columns' widths, which a file gives before any row.
const sampled = 200

func (b book) add(sheet Sheet, first bool) (err error) {
	if first {
		err = b.SetSheetName(b.GetSheetName(0), sheet.Name)
	} else {
		_, err = b.NewSheet(sheet.Name)
	}
	if err != nil {
		return fmt.Errorf("the sheet %q: %w", sheet.Name, err)
	}
	stream, err := b.NewStreamWriter(sheet.Name)
	if err != nil {
		return err
	}
	var heading []Cell
	for _, name := range sheet.Heading {
		heading = append(heading, Text(name).Bold())
	}
	out := sheetWriter{book: b, stream: stream, waiting: [][]Cell{heading}}
	for row, err := range sheet.Rows {
		if err != nil {
			return err
		}
		out.waiting = append(out.waiting, row)
		if len(out.waiting) == sampled {
			if err := out.drain(); err != nil {
				return err
			}
		}
	}
	if err := out.drain(); err != nil {
		return err
	}
	return stream.Flush()
}

type sheetWriter struct {
	book
	stream  *excelize.StreamWriter
	waiting [][]Cell
	written int
}

func (s *sheetWriter) drain() error {
	if s.written == 0 {
		if err := s.layOut(); err != nil {
			return err
		}
	}
	for _, row := range s.waiting {
		if err := s.write(row); err != nil {
			return err
		}
	}
	s.waiting = s.waiting[:0]
	return nil
}

func (s *sheetWriter) layOut() error {
	const least, most, margin = 8, 60, 2
	for column := range s.waiting[0] {
		width := least
		for _, row := range s.waiting {
			if column < len(row) {
				width = max(width, row[column].width)
			}
		}
		if err := s.stream.SetColWidth(column+1, column+1, float64(min(width, most)+margin)); err != nil {
			return err
		}
	}
	return s.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

func (s *sheetWriter) write(row []Cell) error {
	s.written++
	if s.written > excelize.TotalRows {
		return fmt.Errorf("a sheet holds %d rows, and there are more: ask for fewer, or use CSV", excelize.TotalRows)
	}
	values := make([]any, len(row))
	for i, cell := range row {
		text, _ := cell.value.(string)
		if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
			return fmt.Errorf("row %d, column %d is longer than the %d characters that a cell holds: use CSV",
				s.written,
				i+1, excelize.TotalCellChars)
		}
		style, err := s.style(cell.look)
		if err != nil {
			return err
		}
		if cell.value != nil {
			values[i] = excelize.Cell{Value: cell.value, StyleID: style}
		}
	}
	return s.stream.SetRow(fmt.Sprint("A", s.written), values)
}

func (b book) style(l look) (id int, err error) {
	id, known := b.styles[l]
	if known || l == (look{}) {
		return id, nil
	}
	var style excelize.Style
	if l.bold {
		style.Font = &excelize.Font{Bold: true}
	}
	if l.format != "" {
		style.CustomNumFmt = &l.format
	}
	b.styles[l], err = b.NewStyle(&style)
	return b.styles[l], err
}
