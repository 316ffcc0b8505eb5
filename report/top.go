package report

import (
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/analysis/events"
	"spend/internal/bill"
	"spend/internal/words"
)

// Top shows what moved. With explain, it adds every row's effects, and the quantities and rates of each driver.
func Top(m analyze.Movers, explain bool) Result {
	data, shown := m.Rounded(bill.DataPlaces), m.Rounded(m.Currency.Places())
	r := Result{Value: topValue(data), Records: topRecords(data), Warnings: m.Warnings}
	r.Page = []Block{heading(comparisonName(m.Comparison), m.Heading)}
	if m.Period.Len() == 0 {
		r.Page = append(r.Page, Paragraph("No day has settled yet."))
		return r
	}
	if !m.Compared {
		r.Page = append(r.Page, Paragraph(m.Currency.Format(shown.Total.Cost)+", with nothing earlier to compare with."+
			openNote(m)), costTable(shown))
		return r
	}
	r.Page = append(r.Page, Paragraph(headline(shown)))
	r.Page = append(r.Page, happened(shown)...)
	r.Page = append(r.Page, moversTable(shown))
	// Meter by meter, what was resized or moved both stops and is new, which would contradict its event.
	swapped := slices.ContainsFunc(m.Events, func(e analyze.Event) bool { return len(events.Sides(e.Event)) > 0 })
	if split := splitLine(shown); split != "" && (explain || !swapped) {
		r.Page = append(r.Page, Paragraph(split))
	}
	if explain {
		r.Page = append(r.Page, Title("Effects"), effectsTable(shown))
	}
	r.Page = append(r.Page, drivers(shown, explain)...)
	r.Next = fmt.Sprintf("spend report --month %s writes the month up, and spend advise prices what to cut.", m.Month)
	return r
}

func comparisonName(c analyze.Comparison) string {
	switch {
	case c.Period.Len() == 0:
		return c.Month.Name()
	case !c.Compared:
		return c.Period.String()
	}
	return c.Period.String() + " against " + c.Before.String()
}

func headline(m analyze.Movers) string {
	c, t := m.Currency, m.Total
	line := c.Format(t.Cost) + ", the same as before."
	if !t.Change.IsZero() {
		share := ""
		if p := Percent(t.Change.Abs(), t.Previous); p != "" {
			share = " (" + p + ")"
		}
		direction := map[int]string{1: "up", -1: "down"}[t.Change.Sign()]
		line = fmt.Sprintf("%s, %s %s%s from %s.", c.Format(t.Cost), direction, c.Format(t.Change.Abs()), share,
			c.Format(t.Previous))
	}
	line += openNote(m)
	if !t.Absent.IsZero() {
		line += fmt.Sprintf(" Not like for like: %s of the change is subscriptions found in only one period.",
			Signed(c.Format(t.Absent)))
	}
	if saving := m.MonthlySaving; saving != nil {
		verb := map[bool]string{true: "saves", false: "adds"}[saving.Sign() >= 0]
		line += fmt.Sprintf(" At this pace that %s an estimated %s a month.", verb, c.Format(saving.Abs()))
	}
	return line
}

func openNote(m analyze.Movers) (note string) {
	if !m.Complete {
		note = " The period is still open: only its settled days count."
	}
	if m.MissingDays > 0 {
		note += " Not whole: there is no data for " + words.Count(m.MissingDays, "day") + "."
	}
	return note
}

// withRest lists the rows and then, labelled with its size, the rest.
func withRest(m analyze.Movers) []analyze.Row {
	if m.Rest == nil {
		return m.Rows
	}
	rest := *m.Rest
	rest.Label = fmt.Sprintf("%s (%s)", rest.Label, words.Grouped(fmt.Sprint(m.Others)))
	return append(slices.Clone(m.Rows), rest)
}

func costTable(m analyze.Movers) Table {
	t := Table{Columns: append(texts(dimensionsName(m.By)), figures(columnName(m.Period), "Share")...)}
	for _, row := range withRest(m) {
		t.Add(row.Label, m.Currency.Figure(row.Cost), Percent(row.Cost, m.Total.Cost))
	}
	t.Total = []string{m.Total.Label, m.Currency.Figure(m.Total.Cost)}
	return t
}

func moversTable(m analyze.Movers) Table {
	t := Table{
		Columns: slices.Concat(texts(dimensionsName(m.By)),
			figures(columnName(m.Before), columnName(m.Period), "Change", "%"), texts("Why")),
	}
	cells := func(row analyze.Row, why string) []string {
		c := m.Currency
		return []string{
			row.Label, c.Figure(row.Previous), c.Figure(row.Cost), Signed(c.Figure(row.Change)), RowGrowth(row), why,
		}
	}
	for i, row := range withRest(m) {
		switch mark, tone := direction(row); {
		case i == len(m.Rows):
			t.Rows = append(t.Rows, Row{cells(row, ""), Faint})
		case row.Flagged:
			t.Rows = append(t.Rows, Row{cells(row, mark+" "+why(row)), tone})
		default:
			t.Add(cells(row, why(row))...)
		}
	}
	t.Total = cells(m.Total, "")
	return t
}

// RowGrowth is Growth, and nothing for what cost nothing before only because it was reserved.
func RowGrowth(row analyze.Row) string {
	if row.Previous.IsZero() && !row.Effects.Commitment.IsZero() {
		return ""
	}
	return Growth(row.Cost, row.Previous)
}

// why is Reason, which calls a row new or stopped even if only some of its meters are.
func why(row analyze.Row) string {
	reason := Reason(row)
	if reason == "new" && !row.Previous.IsZero() || reason == "stopped" && !row.Cost.IsZero() {
		return "partly " + reason
	}
	return reason
}

// direction is that of the change less the calendar, which is what flags a row.
func direction(row analyze.Row) (mark string, tone Tone) {
	if row.Change.Sub(row.Effects.Calendar).Sign() < 0 {
		return "▼", Fall
	}
	return "▲", Rise
}

func splitLine(m analyze.Movers) string {
	var parts []string
	for _, share := range m.Total.Effects.List() {
		if !share.Amount.IsZero() {
			parts = append(parts, EffectName(share.Effect)+" "+Signed(m.Currency.Figure(share.Amount)))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	line := "The change by cause, meter by meter: " + strings.Join(parts, ", ") + "."
	if !m.Total.Effects.Commitment.IsZero() && m.Basis == bill.Actual {
		line += " To see commitments spread over their usage, add --basis amortized."
	}
	return line
}

// effectsTable has no total row: the total's split is by meter, and differs from a sum over other rows.
func effectsTable(m analyze.Movers) Table {
	rows := withRest(m)
	t := Table{Columns: texts(dimensionsName(m.By))}
	for _, row := range rows {
		t.Add(row.Label)
	}
	add := func(name string, amount func(analyze.Row) bill.Money) {
		t.Columns = append(t.Columns, figures(name)...)
		for i, row := range rows {
			cell := ""
			if !amount(row).IsZero() || name == "Change" {
				cell = Signed(m.Currency.Figure(amount(row)))
			}
			t.Rows[i].Cells = append(t.Rows[i].Cells, cell)
		}
	}
	for i, share := range m.Total.Effects.List() {
		amount := func(row analyze.Row) bill.Money { return row.Effects.List()[i].Amount }
		if slices.ContainsFunc(rows, func(row analyze.Row) bool { return !amount(row).IsZero() }) {
			add(strings.Replace(Capital(string(share.Effect)), "Fx", "FX", 1), amount)
		}
	}
	add("Change", func(row analyze.Row) bill.Money { return row.Change })
	return t
}

// drivers tells the flagged rows that no event does, or with all every one.
func drivers(m analyze.Movers, all bool) []Block {
	var items Items
	for _, row := range m.Rows {
		if row.Driver != nil && (all || !row.Driver.Told) {
			items = append(items, Item{
				row.Label + ", " + Signed(m.Currency.Format(row.Change)), Story(row, m.Currency),
			})
		}
	}
	if len(items) == 0 {
		return nil
	}
	return []Block{Title("Drivers (▲ ▼): material changes beyond the calendar"), items}
}
