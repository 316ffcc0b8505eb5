package xlsx

import (
	"strings"
	"time"

	"github.com/mattn/go-runewidth"
	"github.com/shopspring/decimal"
)

// Cell is one typed value. The zero Cell is blank.
type Cell struct {
	value any // as excelize takes it
	look
	width int
}

type look struct {
	format string
	bold   bool
}

// Text stays text, even if it looks like a formula, a number or a date, and even once someone edits it.
func Text(text string) Cell { return Cell{text, look{format: "@"}, runewidth.StringWidth(text)} }

// digits is the precision of a spreadsheet's numbers.
const digits = 15

// Number shows the decimals that it has. One whose whole part would lose digits, such as an ID, is kept as text.
func Number(n decimal.Decimal) Cell {
	whole := n.Abs().Truncate(0).String()
	if len(whole) > digits {
		return Text(n.String())
	}
	c := Cell{value: n.InexactFloat64(), width: min(len(n.String()), digits)}
	if n.IsInteger() {
		c.format = "0" // the general format gives long ones an exponent
	}
	return c
}

// Amount shows a number with so many decimals and its thousands apart. It rounds only what is shown.
func Amount(n decimal.Decimal, places int32) Cell {
	format := strings.TrimSuffix("#,##0."+strings.Repeat("0", int(places)), ".")
	return Cell{n.InexactFloat64(), look{format: format}, len(n.StringFixed(places)) * 4 / 3}
}

// Date shows a day.
func Date(t time.Time) Cell { return moment(t, "yyyy-mm-dd", time.DateOnly) }

// Time shows a day and the time of it.
func Time(t time.Time) Cell { return moment(t, "yyyy-mm-dd hh:mm:ss", time.DateTime) }

func moment(t time.Time, format, layout string) Cell {
	if t.Year() <= 1900 { // spreadsheets count from then, and disagree about its leap day
		return Text(t.Format(layout))
	}
	return Cell{t, look{format: format}, len(layout)}
}

// Bold returns the cell in bold.
func (c Cell) Bold() Cell {
	c.bold = true
	return c
}
