package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spend/internal/analysis/budget"
	"spend/internal/bill"
	"spend/internal/overview"
)

// Portfolio shows all clients on one page: their figures, and then what happened to each.
func Portfolio(rows []overview.Row) Result {
	data := overview.Of(rows, func(bill.Currency) int32 { return bill.DataPlaces })
	shown := overview.Of(rows, bill.Currency.Places)
	state := Table{Columns: slices.Concat(texts("Client", "Budget"), figures("Open savings"), texts("Last export"))}
	var news Items
	for _, r := range shown.Clients {
		item := Item{Lead: r.Client}
		if r.Error != nil {
			item.Details = []string{"Failed: " + *r.Error + "."}
		} else {
			state.Add(stateCells(r)...)
		}
		if r.Event != nil {
			item.Details = append(item.Details, r.Event.Text)
		}
		for _, warning := range r.Warnings {
			item.Details = append(item.Details, "Warning: "+warning+".")
		}
		if len(item.Details) > 0 {
			news = append(news, item)
		}
	}
	page := []Block{Title("All clients"), portfolioTable(shown)}
	if len(state.Rows) > 0 {
		page = append(page, state)
	}
	if len(news) > 0 {
		page = append(page, news)
	}
	note := "Change is against the same days of the month before. Open savings are estimates for a month."
	if slices.ContainsFunc(rows, func(r overview.Row) bool { return r.PartOf != nil || r.Price != nil }) {
		note += " A total counts a part's cost once. Cost and change are at your buying price; " +
			"events, budgets and savings are at the client's."
	}
	return Result{Page: append(page, Note(note)), Value: data, Records: portfolioRecords(data)}
}

func portfolioTable(o overview.Overview) Table {
	t := Table{Columns: slices.Concat(texts("Client", "Period", "Basis"), figures("Cost", "Change", "Price", "Margin"))}
	if !slices.ContainsFunc(o.Clients, func(r overview.Row) bool { return r.Price != nil }) {
		t.Columns = t.Columns[:len(t.Columns)-2]
	}
	add := func(name, period string, basis bill.Basis, c bill.Currency, a overview.Amounts, price *bill.Money) {
		t.Add([]string{
			name, period, string(basis), spelt(a.Cost, c.Format), Signed(spelt(a.Change, c.Format)),
			spelt(price, c.Format), spelt(a.Margin, c.Format),
		}[:len(t.Columns)]...)
	}
	for _, r := range o.Clients {
		name := r.Client
		if r.PartOf != nil {
			name += " (in " + *r.PartOf + ")"
		}
		switch {
		case r.Error != nil:
			add(name, "failed", "", "", r.Amounts, nil)
		case r.Period.Len() == 0:
			add(name, "none settled", *r.Basis, *r.Currency, overview.Amounts{}, nil)
		default:
			add(name, columnName(*r.Period), *r.Basis, *r.Currency, r.Amounts, r.Price)
		}
	}
	for _, total := range o.Totals {
		add("Total "+string(total.Currency), total.Month.Short(), total.Basis, total.Currency, total.Amounts, nil)
		t.Rows[len(t.Rows)-1].Tone = bold
	}
	return t
}

func stateCells(r overview.Row) []string {
	var standings []string
	if b := r.Budget; b != nil {
		standings = append(standings,
			fmt.Sprintf("%s: %s", r.Currency.Whole(b.Amount), verdictWords[budget.Verdict(b.Verdict)]))
	}
	if y := r.Year; y != nil {
		standings = append(standings,
			fmt.Sprintf("%s a year: %s", r.Currency.Whole(*y.Budget), verdictWords[*y.Verdict]))
	}
	standing, export := strings.Join(standings, "; "), r.AsOf.String()
	if r.Stale {
		export += ", next overdue"
	}
	return []string{r.Client, standing, spelt(r.Savings, r.Currency.Whole), export}
}

// spelt is empty for what is not known.
func spelt[T any](value *T, spell func(T) string) string {
	if value == nil {
		return ""
	}
	return spell(*value)
}

func portfolioRecords(o overview.Overview) [][]string {
	records := [][]string{{
		"client", "name", "part_of", "month", "complete", "currency", "basis", "cost", "previous", "change", "price",
		"margin", "budget", "verdict", "open_savings", "as_of", "stale", "largest_event", "error",
	}}
	same := func(text string) string { return text }
	for _, r := range o.Clients {
		var amount, verdict, event, currency, basis string
		if r.Budget != nil {
			amount, verdict = datum(r.Budget.Amount), string(r.Budget.Verdict)
		}
		if r.Event != nil {
			event = r.Event.Text
		}
		if r.Error == nil {
			currency, basis = string(*r.Currency), string(*r.Basis)
		}
		records = append(records, []string{
			r.Client, r.Name, spelt(r.PartOf, same), spelt(r.Month, bill.Month.String), strconv.FormatBool(r.Complete),
			currency, basis, spelt(r.Cost, datum), spelt(r.Previous, datum), spelt(r.Change, datum),
			spelt(r.Price, datum), spelt(r.Margin, datum), amount, verdict, spelt(r.Savings, datum),
			spelt(r.AsOf, bill.Day.String), strconv.FormatBool(r.Stale), event, spelt(r.Error, same),
		})
	}
	return records
}
