package report

import (
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"
)

const (
	gutter = 2
	// narrowest is the least width to which a column of text is wrapped.
	narrowest = 24
)

func (s Style) paint(tone Tone, line string) string {
	if !s.Color || tone == "" {
		return line
	}
	return "\x1b[" + string(tone) + "m" + line + "\x1b[0m"
}

func wrap(words string, width int) []string {
	lines := strings.Split(text.WrapSoft(Plain(words), max(width, 1)), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

// flow wraps running text. Its first line starts with head, and the others are indented as far.
func (s Style) flow(head, words string) string {
	indent := text.StringWidth(head)
	return head + strings.Join(wrap(words, s.Width-indent), "\n"+strings.Repeat(" ", indent))
}

func (t Title) terminal(s Style) string     { return s.paint(bold, s.flow("", string(t))) }
func (p Paragraph) terminal(s Style) string { return s.flow("", string(p)) }
func (n Note) terminal(s Style) string      { return s.paint(Faint, s.flow("", string(n))) }

func (items Items) terminal(s Style) string {
	var lines []string
	for _, item := range items {
		if len(item.Details) == 0 {
			lines = append(lines, s.flow("• ", item.Lead))
			continue
		}
		lines = append(lines, s.paint(bold, s.flow("• ", item.Lead)))
		for _, detail := range item.Details {
			lines = append(lines, s.flow("  ", detail))
		}
	}
	return strings.Join(lines, "\n")
}

// terminal never cuts a cell: long text wraps, and columns that do not fit go on below, beside the first one again.
func (t Table) terminal(s Style) string {
	natural := t.widths()
	least := func(i int) int {
		if t.Columns[i].Figure {
			return natural[i]
		}
		return min(natural[i], narrowest)
	}
	var parts []string
	for next := 1; next < len(t.Columns) || len(parts) == 0; {
		if len(parts) > 0 && t.Columns[next].Spare {
			break
		}
		shown, used := []int{0}, least(0)
		for ; next < len(t.Columns) && (len(shown) == 1 || used+gutter+least(next) <= s.Width); next++ {
			shown, used = append(shown, next), used+gutter+least(next)
		}
		widths := make([]int, len(t.Columns))
		for _, i := range shown {
			widths[i] = least(i)
		}
		for grew := true; grew; { // share what is left among the columns that wrap
			grew = false
			for _, i := range shown {
				if used < s.Width && widths[i] < natural[i] {
					widths[i], used, grew = widths[i]+1, used+1, true
				}
			}
		}
		parts = append(parts, t.draw(s, shown, widths, used))
	}
	return strings.Join(parts, "\n\n")
}

func (t Table) header() (names []string) {
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return names
}

func (t Table) widths() []int {
	widths := make([]int, len(t.Columns))
	for _, row := range slices.Concat(t.Rows, []Row{{Cells: t.header()}, {Cells: t.Total}}) {
		for i, cell := range row.Cells {
			widths[i] = max(widths[i], text.StringWidth(Plain(cell)))
		}
	}
	return widths
}

func (t Table) draw(s Style, shown, widths []int, width int) string {
	rule := s.paint(Faint, strings.Repeat("─", width))
	lines := append(t.lines(s, Row{t.header(), bold}, shown, widths), rule)
	for _, row := range t.Rows {
		lines = append(lines, t.lines(s, row, shown, widths)...)
	}
	if t.Total != nil {
		lines = append(append(lines, rule), t.lines(s, Row{t.Total, bold}, shown, widths)...)
	}
	return strings.Join(lines, "\n")
}

// lines draws one row, which may leave out its last cells.
func (t Table) lines(s Style, row Row, shown, widths []int) []string {
	cells, height := make([][]string, len(t.Columns)), 1
	for _, i := range shown {
		if i < len(row.Cells) {
			cells[i] = wrap(row.Cells[i], widths[i])
			height = max(height, len(cells[i]))
		}
	}
	lines := make([]string, height)
	for n := range lines {
		var parts []string
		for _, i := range shown {
			part := ""
			if n < len(cells[i]) {
				part = cells[i][n]
			}
			parts = append(parts, t.Columns[i].pad(part, widths[i]))
		}
		lines[n] = s.paint(row.Tone, strings.TrimRight(strings.Join(parts, strings.Repeat(" ", gutter)), " "))
	}
	return lines
}

func (c Column) pad(cell string, width int) string {
	space := strings.Repeat(" ", max(0, width-text.StringWidth(cell)))
	if c.Figure {
		return space + cell
	}
	return cell + space
}
