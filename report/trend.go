package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"spend/analyze"
	"spend/internal/bill"
)

// Trend shows cost over time.
func Trend(t analyze.Timeline) Result {
	data := t.Rounded(bill.DataPlaces)
	r := Result{Value: data, Records: trendRecords(data), Warnings: t.Warnings}
	r.Page = []Block{heading(fmt.Sprint(t.Period), t.Heading), trendTable(t.Rounded(t.Currency.Places()))}
	if slices.ContainsFunc(t.Columns, func(c analyze.Column) bool { return c.Loaded && !c.Complete }) {
		r.Page = append(r.Page, Note("* Not a whole month, and left out of the shape."))
	}
	r.Next = fmt.Sprintf("spend top --month %s says what happened.", t.Last.Month())
	return r
}

func trendTable(t analyze.Timeline) Table {
	table := Table{Columns: texts(dimensionsName(t.By), "Shape")}
	totals := make([]bill.Money, len(t.Columns))
	for i, c := range t.Columns {
		name := c.First.Month().Short()
		if t.Daily {
			name = c.First.Time().Format("Mon 2")
			if i == 0 || c.First.Number() == 1 {
				name = c.First.Time().Format("Mon 2 Jan")
			}
		} else if c.Loaded && !c.Complete {
			name += "*"
		}
		table.Columns, totals[i] = append(table.Columns, figures(name)...), c.Cost
	}
	table.Columns = append(table.Columns, Column{Name: "Total", Figure: true, Spare: true})
	cells := func(line analyze.Line) []string {
		cells := []string{line.Label, sparkline(line.Costs, t.Columns)}
		for i, cost := range line.Costs {
			if t.Columns[i].Loaded {
				cells = append(cells, t.Currency.Figure(cost))
			} else {
				cells = append(cells, "no data")
			}
		}
		return append(cells, t.Currency.Figure(line.Cost))
	}
	for _, line := range t.Lines() {
		table.Add(cells(line)...)
	}
	table.Total = cells(analyze.Line{Label: "Total", Costs: totals, Cost: t.Cost})
	table.Columns[1].Figure = true // so that it never wraps
	return table
}

// sparkline starts at zero, so that noise looks flat. A period that is not whole would pass for a fall, and gets a dot.
func sparkline(costs []bill.Money, columns []analyze.Column) string {
	bars, highest := []rune("▁▂▃▄▅▆▇█"), 0.0
	for i, cost := range costs {
		if columns[i].Complete {
			highest = max(highest, cost.Float())
		}
	}
	line := make([]rune, len(costs))
	for i, cost := range costs {
		switch {
		case !columns[i].Complete:
			line[i] = '·'
		case cost.Sign() <= 0:
			line[i] = bars[0]
		default:
			line[i] = bars[int(math.Round(cost.Float()/highest*float64(len(bars)-1)))]
		}
	}
	return string(line)
}

// trendRecords has a line for each row and period, which suits a pivot table.
func trendRecords(t analyze.Timeline) [][]string {
	by := analyze.KeyDimensions(t.By)
	records := [][]string{
		slices.Concat([]string{"period", "from", "to", "complete", "currency", "basis"}, dimensionHeader(by),
			[]string{"cost"}),
	}
	for i, c := range t.Columns {
		about := []string{
			c.Name, c.First.String(), c.Last.String(), strconv.FormatBool(c.Complete), string(t.Currency),
			string(t.Basis),
		}
		for _, line := range t.Lines() {
			if c.Loaded {
				records = append(records, slices.Concat(about, keyRecord(line.Key, by), []string{datum(line.Costs[i])}))
			}
		}
	}
	return records
}
