package document

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// Markdown is text that is ready for the report: whatever came from the bill has been escaped.
type Markdown string

// markup matches what some Markdown reader would act on. An underscore inside a word and a lone & are left
// alone, so that names such as pl_copy_orders and R&D read well as plain text.
var markup = regexp.MustCompile("[\\\\`*|~\\[<>]|\\]\\(?|&#?\\w+;|[\\pL\\pN]_+[\\pL\\pN](?:_+[\\pL\\pN])*|_|://|(?i:www)\\.|@| #|^[#=]|^[-+](?:[ -]|$)|^\\d+[.)](?: |$)")

// escape makes text stay text, on one line, wherever in a document it stands.
func escape(text string) Markdown {
	return Markdown(markup.ReplaceAllStringFunc(oneLine(text), func(match string) string {
		at := strings.IndexFunc(match, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) })
		switch {
		case match == "<":
			return "&lt;"
		case match == "](":
			return `\]\(`
		case at > 0 && match[at] == '_':
			return match
		}
		return match[:at] + `\` + match[at:]
	}))
}

// oneLine drops what cannot be seen, such as the marks that would turn a row of figures around.
func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)), " ")
}

func bold(text Markdown) Markdown {
	if text == "" {
		return ""
	}
	return "**" + text + "**"
}

// Table prints as a Markdown table whose columns line up in plain text.
type Table struct {
	Header []Markdown
	Rows   [][]Markdown
	// align holds l, r or c for each column.
	align string
}

func newTable(align string, header ...string) *Table {
	return &Table{Header: escapeAll(header), align: align}
}

func escapeAll(texts []string) []Markdown {
	escaped := make([]Markdown, len(texts))
	for i, text := range texts {
		escaped[i] = escape(text)
	}
	return escaped
}

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, escapeAll(cells)) }

func (t *Table) total(cells ...string) {
	t.add(cells...)
	row := t.Rows[len(t.Rows)-1]
	for i := range row {
		row[i] = bold(row[i])
	}
}

// String leaves out the columns that are empty in every row.
func (t *Table) String() string {
	const widest = 60 // one long name should not pad every row
	measure := runewidth.Condition{StrictEmojiNeutral: true} // the default follows the locale, and bytes must not
	lines := make([]string, len(t.Rows)+2)
	for column, header := range t.Header {
		cells, width := []string{string(header), ""}, 0
		for _, row := range t.Rows {
			cells = append(cells, string(row[column]))
			width = max(width, measure.StringWidth(string(row[column])))
		}
		if width == 0 {
			continue
		}
		width = min(max(width, measure.StringWidth(cells[0]), 3), widest)
		fill, dashes := measure.FillRight, strings.Repeat("-", width-2)
		switch t.align[column] {
		case 'r':
			fill, cells[1] = measure.FillLeft, "-"+dashes+":"
		case 'c':
			cells[1] = ":" + dashes + ":"
		default:
			cells[1] = "-" + dashes + "-"
		}
		for i, cell := range cells {
			lines[i] += "| " + fill(cell, width) + " "
		}
	}
	return strings.Join(lines, "|\n") + "|"
}
