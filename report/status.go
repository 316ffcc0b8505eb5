package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/words"
)

// Status shows what a store holds. With runs, it shows every run behind each month too.
func Status(inv analyze.Inventory, runs bool) Result {
	r := Result{Value: statusValue(inv, runs), Records: statusRecords(inv)}
	for _, damage := range inv.Damaged {
		r.Warnings = append(r.Warnings, damage.Error())
	}
	for _, basis := range []bill.Basis{bill.Actual, bill.Amortized} {
		months := slices.DeleteFunc(slices.Clone(inv.Months), func(s analyze.Stock) bool { return s.Basis != basis })
		var currencies []bill.Currency
		for _, m := range months {
			currencies = append(currencies, m.Currencies()...)
		}
		slices.Sort(currencies)
		for _, currency := range slices.Compact(currencies) {
			r.Page = append(r.Page, Title(fmt.Sprintf("%s cost in %s", Capital(string(basis)), currency)),
				stockTable(months, currency, inv.Damaged))
		}
	}
	if len(inv.Months) == 0 {
		r.Page = append(r.Page, Paragraph("No cost is loaded."))
	} else if runs {
		r.Page, r.Records = append(r.Page, Title("Runs"), runItems(inv.Months)), runRecords(inv)
	} else {
		r.Page = section(r.Page, "Overlaps", brief(overlapItems(inv.Months), "--runs"))
	}
	r.Page = section(r.Page, "Restated after closing", restatementItems(inv.Restatements))
	if runs {
		r.Page = section(r.Page, "Forgotten", itemsOf(inv.Forgotten, func(location string) string { return location }))
	}
	r.Page = append(r.Page, statusNotes(inv, runs)...)
	return r
}

func section(page []Block, title Title, items Items) []Block {
	if len(items) == 0 {
		return page
	}
	return append(page, title, items)
}

func stockTable(months []analyze.Stock, currency bill.Currency, damaged []bill.Damage) Table {
	table := Table{
		Columns: slices.Concat(texts("Month", "State", "Days", "Missing", "As of"), figures("Lines", "Cost"),
			texts("From")),
	}
	for i := 0; i < len(months); i++ {
		m := months[i]
		switch {
		case m.State == "":
			name := m.Month.String()
			for i+1 < len(months) && months[i+1].State == "" {
				i++
				name = m.Month.String() + " to " + months[i].Month.String()
			}
			table.Rows = append(table.Rows, Row{[]string{name, "not loaded", "", "all", "", "", "", ""}, Rise})
		case m.Lines(currency) > 0:
			row := Row{Cells: []string{
				m.Month.String(), stateName(m), m.Covered.String(), m.Missing.String(), m.AsOf.String(),
				grouped(m.Lines(currency)), currency.Figure(m.Cost(currency)), origins(m.Runs),
			}}
			if m.Missing != 0 {
				row.Tone = Rise
			}
			if slices.ContainsFunc(damaged, func(d bill.Damage) bool {
				return d.Month == m.Month && d.Basis == m.Basis
			}) {
				row.Cells[1], row.Tone = "damaged", Rise
			}
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

func stateName(m analyze.Stock) string {
	switch {
	case m.Thinned:
		return string(m.State) + ", thinned"
	case m.Monthly:
		return string(m.State) + ", monthly"
	}
	return string(m.State)
}

// origins names the exports or files whose lines count.
func origins(shares []bill.Share) string {
	var names []string
	for _, s := range shares {
		if name := origin(s.Location); s.Counted != 0 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return few(names, 2)
}

// origin is the name of a run's export, or else of its file.
func origin(location string) string {
	name, _, _ := strings.Cut(receipt.ShortLocation(location), "/")
	return name
}

func runName(id, location string) string { return fmt.Sprintf("%s (%s)", id, origin(location)) }

func winners(s bill.Share, shares []bill.Share) string {
	names := slices.Clone(s.LostTo)
	for _, other := range shares {
		if at := slices.Index(names, other.Run); at >= 0 {
			names[at] = runName(other.Run, other.Location)
		}
	}
	return few(names, 3)
}

// overlapItems leaves out a run that its own export replaced, which happens every day.
func overlapItems(months []analyze.Stock) (items Items) {
	for _, m := range slices.Backward(months) {
		for _, s := range m.Runs {
			routine := s.Counted == 0 && slices.ContainsFunc(m.Runs, func(other bill.Share) bool {
				return slices.Contains(s.LostTo, other.Run) && other.Scope == s.Scope &&
					origin(other.Location) == origin(s.Location)
			})
			if s.Lost != 0 && !routine {
				items = append(items, Item{Lead: fmt.Sprintf("%s %s, %s: %s wins over %s",
					m.Month, m.Basis, dayWords(s.Lost.String()), winners(s, m.Runs), runName(s.Run, s.Location))})
			}
		}
	}
	return items
}

func dayWords(days string) string {
	if strings.ContainsAny(days, "-,") {
		return "days " + days
	}
	return "day " + days
}

func runItems(months []analyze.Stock) (items Items) {
	for _, m := range months {
		for _, s := range slices.Backward(m.Runs) {
			var part []string
			if s.Counted != 0 {
				part = append(part, "counts on "+dayWords(s.Counted.String()))
			}
			if s.Lost != 0 {
				part = append(part, fmt.Sprintf("gives way to %s on %s", few(s.LostTo, 3), dayWords(s.Lost.String())))
			}
			details := []string{s.Location, "as of " + s.AsOf.String()}
			if s.Scope != "" {
				details[1] += ", scope " + s.Scope
			}
			items = append(items, Item{fmt.Sprintf("%s %s: %s %s", m.Month, m.Basis, s.Run, words.And(part)), details})
		}
	}
	return items
}

func restatementItems(restatements []bill.Restatement) Items {
	return itemsOf(restatements, func(r bill.Restatement) string {
		return fmt.Sprintf("%s %s, loaded %s: %s", r.Month, r.Basis, r.On,
			restated(r.Currency, bill.MoneyOf(r.Before), bill.MoneyOf(r.After), r.Meters))
	})
}

func restated(c bill.Currency, before, after bill.Money, meters []bill.MeterChange) string {
	var moves []string
	for _, m := range meters {
		name := strings.Trim(m.Service+" / "+m.Meter, " /")
		moves = append(moves, strings.TrimSpace(name+" "+Signed(c.Format(bill.MoneyOf(m.Change)))))
	}
	if len(moves) > 3 {
		moves = append(moves[:3], "others")
	}
	return fmt.Sprintf("from %s to %s (%s), on %s", c.Format(before), c.Format(after),
		Signed(c.Format(after.Sub(before))), words.And(moves))
}

func statusNotes(inv analyze.Inventory, runs bool) (notes []Block) {
	if months := slices.Sorted(maps.Keys(inv.Activity)); len(months) > 0 {
		total := 0
		for _, n := range inv.Activity {
			total += n
		}
		span := bill.Period{First: months[0].First(), Last: months[len(months)-1].Last()}
		notes = append(notes, Paragraph(fmt.Sprintf("Run history: %s, %s.", words.Count(total, "activity run"), span)))
	}
	var parts []string
	has := func(state bill.State) bool {
		return slices.ContainsFunc(inv.Months, func(m analyze.Stock) bool { return m.State == state })
	}
	if has(bill.Open) {
		parts = append(parts, "An open month has days whose usage is still to arrive.")
	}
	if has(bill.Provisional) {
		parts = append(parts,
			"A provisional month is whole, but was exported before the 5th, up to which Azure adds late charges.")
	}
	if len(inv.Forgotten) > 0 {
		parts = append(parts, fmt.Sprintf("Ingest leaves out %s unless it is given --again.",
			words.Count(len(inv.Forgotten), "forgotten run")))
	}
	if !runs {
		parts = append(parts, "Add --runs to see every run, with the ID that spend forget takes.")
	}
	if len(parts) > 0 {
		notes = append(notes, Note(strings.Join(parts, " ")))
	}
	return notes
}
