// Package report turns answers into tables, Markdown, CSV and JSON. It never queries.
//
// Each command has a function here that builds a Result from its answer, and Write renders any Result.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// Format is a way of writing a result.
type Format string

// The formats.
const (
	Terminal Format = "table"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	JSON     Format = "json"
)

// ParseFormat reads a format in any letter case.
func ParseFormat(text string) (Format, error) {
	switch f := Format(strings.ToLower(text)); f {
	case Terminal, Markdown, CSV, JSON:
		return f, nil
	case "md":
		return Markdown, nil
	default:
		return "", fmt.Errorf("%q is not a format: use table, markdown, csv or json", text)
	}
}

// DefaultWidth is the widest that a table gets, and its width in a pipe.
const DefaultWidth = 100

// Style says how to write.
type Style struct {
	Format Format
	// Width and Color concern only Terminal. Width defaults to DefaultWidth.
	Width int
	Color bool
}

// Result is one answer in its three shapes. All text in it is plain: Write escapes it.
type Result struct {
	// Page is for people: the table and Markdown formats.
	Page []Block
	// Records is the CSV, header first.
	Records [][]string
	// Value is marshalled as the JSON, and holds its own warnings.
	Value any
	// Warnings close the Markdown, which gets pasted elsewhere. The caller also logs them.
	Warnings []string
	// Next suggests a command. Only a terminal shows it, since the other formats are passed on.
	Next string
}

// Block is a part of a page.
type Block interface {
	terminal(Style) string
	markdown() string
}

// The blocks of text.
type (
	// Title heads a page or a part of it.
	Title string
	// Paragraph is running text.
	Paragraph string
	// Note is running text that matters less.
	Note string
	// Items is a list.
	Items []Item
)

// Item is an entry of a list: a lead, and any lines of detail under it.
type Item struct {
	Lead    string
	Details []string
}

// Table is rows under named columns.
type Table struct {
	Columns []Column
	Rows    []Row
	// Total, when not nil, closes the table.
	Total []string
}

// Column heads a table's cells. Figures are set right and never wrapped.
type Column struct {
	Name   string
	Figure bool
	// Spare is a last column that a terminal leaves out rather than show in a table of its own.
	Spare bool
}

// Row is a line of a table.
type Row struct {
	Cells []string
	Tone  Tone
}

// Tone colours a row on a terminal. It adds no information that the cells lack.
type Tone string

// The tones, as the terminal's codes.
const (
	Rise  Tone = "31"
	Fall  Tone = "32"
	Faint Tone = "2"
	bold  Tone = "1"
)

// Add appends a plain row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, Row{Cells: cells}) }

func texts(names ...string) (columns []Column) {
	for _, name := range names {
		columns = append(columns, Column{Name: name})
	}
	return columns
}

func figures(names ...string) (columns []Column) {
	for _, name := range names {
		columns = append(columns, Column{Name: name, Figure: true})
	}
	return columns
}

// Write renders a result.
func Write(w io.Writer, r Result, style Style) error {
	var parts []string
	switch style.Format {
	case JSON:
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r.Value)
	case CSV:
		return writeRecords(w, r.Records)
	case Markdown:
		for _, block := range r.Page {
			parts = append(parts, block.markdown())
		}
		for _, warning := range r.Warnings {
			parts = append(parts, "> **Warning:** "+Escape(warning)+".")
		}
	default:
		if style.Width == 0 {
			style.Width = DefaultWidth
		}
		for _, block := range r.Page {
			parts = append(parts, block.terminal(style))
		}
		if r.Next != "" {
			parts = append(parts, Note("Next: "+r.Next).terminal(style))
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n\n")+"\n")
	return err
}
