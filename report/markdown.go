package report

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// markup matches what some Markdown reader would act on. An underscore inside a word and a lone & are left
// alone, so that names such as pl_copy_orders and R&D read well as plain text.
var markup = regexp.MustCompile(
	"[\\\\`*|~\\[<>]|\\]\\(?|&#?\\w+;|[\\pL\\pN]_+[\\pL\\pN](?:[\\pL\\pN]*_+[\\pL\\pN])*|_|://|(?i:www)\\.|@| #|^[#=]|^[-+](?:[ -]|$)|^\\d+[.)](?: |$)")

// Escape makes text stay text, on one line, wherever in a Markdown document it stands.
func Escape(words string) string {
	return markup.ReplaceAllStringFunc(Plain(words), func(match string) string {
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
	})
}

// Plain puts text on one line, without the codes that would steer a terminal or turn a row of figures around.
func Plain(words string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, words)), " ")
}

func (t Title) markdown() string     { return "### " + Escape(string(t)) }
func (p Paragraph) markdown() string { return Escape(string(p)) }
func (n Note) markdown() string      { return Escape(string(n)) }

func (items Items) markdown() string {
	var lines []string
	for _, item := range items {
		if len(item.Details) == 0 {
			lines = append(lines, "- "+Escape(item.Lead))
			continue
		}
		lines = append(lines, "- **"+Escape(item.Lead)+"**")
		for _, detail := range item.Details {
			lines = append(lines, "  - "+Escape(detail))
		}
	}
	return strings.Join(lines, "\n")
}

// markdown writes the table padded, so that it also reads well as plain text.
func (t Table) markdown() string {
	escaped := func(cells []string, emphasis string) []string {
		row := make([]string, len(t.Columns))
		for i, cell := range cells {
			row[i] = Escape(cell)
			if row[i] != "" {
				row[i] = emphasis + row[i] + emphasis
			}
		}
		return row
	}
	rows := [][]string{escaped(t.header(), "")}
	for _, row := range t.Rows {
		rows = append(rows, escaped(row.Cells, ""))
	}
	if t.Total != nil {
		rows = append(rows, escaped(t.Total, "**"))
	}
	rule := make([]string, len(t.Columns))
	// The default follows the locale, and a file's bytes must not.
	measure := runewidth.Condition{StrictEmojiNeutral: true}
	for i, column := range t.Columns {
		width := len("---")
		for _, row := range rows {
			width = max(width, measure.StringWidth(row[i]))
		}
		fill := measure.FillRight
		if column.Figure {
			fill = measure.FillLeft
		}
		for _, row := range rows {
			row[i] = fill(row[i], width)
		}
		rule[i] = strings.Repeat("-", width)
		if column.Figure {
			rule[i] = rule[i][1:] + ":"
		}
	}
	var lines []string
	for _, row := range slices.Insert(rows, 1, rule) {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}
