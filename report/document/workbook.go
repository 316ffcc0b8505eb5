package document

import (
	"bytes"
	"cmp"
	"strings"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/bill"
	"spend/report"
	"spend/report/internal/xlsx"
)

// workbook gives the report's figures to calculate with. No sheet has a row of totals, so each column can be summed.
func workbook(r *review.Review, design Design) ([]byte, error) {
	b := book{writer{Review: r}}
	var out bytes.Buffer
	err := xlsx.Write(&out, b.summarySheet(design), b.eventsSheet(), b.teamsSheet(),
		b.listing("Services", r.Listings.Services, "Service"),
		b.listing("Resources", r.Listings.Resources, "Resource"), b.actionsSheet())
	return out.Bytes(), err
}

type book struct{ w writer }

type cells = []xlsx.Cell

// textCell keeps a cell within what a sheet holds, so that one long name cannot cost the client its report.
func textCell(value string) xlsx.Cell {
	const most = 16000 // characters, each of which may count twice
	if letters := []rune(value); len(letters) > most {
		value = string(letters[:most]) + "…"
	}
	return xlsx.Text(report.Plain(value))
}

func (b book) amount(m bill.Money) xlsx.Cell {
	return xlsx.Amount(m.Round(b.w.Currency.Places()).Decimal(), b.w.Currency.Places())
}

func (b book) known(m *bill.Money) xlsx.Cell {
	if m == nil {
		return xlsx.Cell{}
	}
	return b.amount(*m)
}

// in heads a column of money.
func (b book) in(name string) string { return name + " (" + string(b.w.Currency) + ")" }

func (b book) summarySheet(design Design) xlsx.Sheet {
	w := b.w
	var rows []cells
	add := func(name string, value xlsx.Cell) { rows = append(rows, cells{textCell(name), value}) }
	add("Report", textCell(title(w.Review, design)))
	add("Currency", textCell(string(w.Currency)))
	add("Basis", textCell(string(w.Basis)))
	for _, filter := range w.Where {
		add("Only lines with", textCell(filter.String()))
	}
	if w.Period.Len() > 0 {
		add("From", xlsx.Date(w.Period.First.Time()))
		add("To", xlsx.Date(w.Period.Last.Time()))
		add("Cost", b.amount(w.Total.Cost).Bold())
	}
	if w.Compared {
		add("Previous cost", b.amount(w.Total.Previous))
		add("Change", b.amount(w.Total.Change()))
		add("Previous from", xlsx.Date(w.Before.First.Time()))
		add("Previous to", xlsx.Date(w.Before.Last.Time()))
	}
	forecast := func(month bill.Month, cost, low, high bill.Money) {
		add("Forecast for "+month.Name(), b.amount(cost))
		add("Low end of the forecast", b.amount(low))
		add("High end of the forecast", b.amount(high))
	}
	if next := w.Next; next != nil {
		forecast(next.Month, next.Forecast, next.Low, next.High)
	} else if p := w.Forecast; p != nil {
		forecast(p.Month, p.Forecast, p.Low, p.High)
	}
	for _, budget := range w.Budgets {
		add("Budget: "+budget.Name, b.amount(budget.Amount))
	}
	for _, c := range w.Corrections {
		add("Correction to "+c.Now.Month.Name(), b.amount(c.Change()))
	}
	add("Data as of", xlsx.Date(w.AsOf.Time()))
	add("Status", textCell(w.status()))
	for _, gap := range w.Gaps {
		add("Gap", textCell(w.gap(gap)))
	}
	if len(w.Unpriced) > 0 {
		add("Gap", textCell(w.unpriced()))
	}
	add("Left out", textCell(strings.Join(w.leftOut(), " ")))
	add("In short", textCell(w.summaryText()))
	return xlsx.Sheet{Name: "Summary", Heading: []string{"Item", "Value"}, Rows: xlsx.Rows(rows...)}
}

func (b book) eventsSheet() xlsx.Sheet {
	var rows []cells
	for _, e := range b.w.Happened.Events {
		var date xlsx.Cell
		if e.Date != nil {
			date = xlsx.Date(e.Date.Time())
		}
		rows = append(rows, cells{
			date, textCell(string(e.Kind)), b.amount(e.Change), b.known(e.Monthly), textCell(e.Text),
		})
	}
	if b.w.Compared {
		rows = append(rows, cells{
			{}, textCell("remainder"), b.amount(b.w.Happened.Remainder()), {},
			textCell("The number of days, and small changes."),
		})
	}
	heading := []string{"Date", "Kind", b.in("Change"), b.in("Each month from now"), "What happened"}
	return xlsx.Sheet{Name: "Events", Heading: heading, Rows: xlsx.Rows(rows...)}
}

func (b book) teamsSheet() xlsx.Sheet {
	var rows []cells
	add := func(team string, direct, shared bill.Money, basis bill.Basis) {
		rows = append(rows,
			cells{
				textCell(team), b.amount(direct), b.amount(shared), b.amount(direct.Add(shared)),
				textCell(string(basis)),
			})
	}
	if t := b.w.Teams; t != nil {
		for _, row := range t.Rows {
			add(row.Team, row.Direct, row.Shared, t.Basis)
		}
		if !t.Unallocated.IsZero() {
			add(bill.Team.Blank(), t.Unallocated, bill.Money{}, t.Basis)
		}
	} else if b.w.Period.Len() > 0 {
		add(bill.Team.Blank(), b.w.Total.Cost, bill.Money{}, b.w.Basis)
	}
	heading := []string{"Team", b.in("Direct"), b.in("Shared"), b.in("Cost"), "Basis"}
	return xlsx.Sheet{Name: "Teams", Heading: heading, Rows: xlsx.Rows(rows...)}
}

// listing gives a row for each service or resource, and the latter's group and ID.
func (b book) listing(name string, m analyze.Movers, subject string) xlsx.Sheet {
	heading := []string{subject, b.in("Cost"), b.in("Previous"), b.in("Change")}
	if len(m.By) > 1 {
		heading = append(heading, "Resource group", "ID")
	}
	var rows []cells
	add := func(label string, r analyze.Row) {
		row := cells{textCell(label), b.amount(r.Cost), {}, {}}
		if m.Compared {
			row[2], row[3] = b.amount(r.Previous), b.amount(r.Cost.Sub(r.Previous))
		}
		if len(r.Key) > 1 {
			row = append(row, textCell(r.Key[1].Value), textCell(r.Key[0].Value))
		}
		rows = append(rows, row)
	}
	for _, r := range m.Rows {
		label := cmp.Or(r.Key[0].Name, m.By[0].Blank())
		if bill.IsCommitmentOrder(r.Key[0].Value) {
			label = "Reservation or savings plan"
		}
		add(label, r)
	}
	if m.Rest != nil {
		add(m.Rest.Label, analyze.Row{Cost: m.Rest.Cost, Previous: m.Rest.Previous})
	}
	return xlsx.Sheet{Name: name, Heading: heading, Rows: xlsx.Rows(rows...)}
}

func (b book) actionsSheet() xlsx.Sheet {
	var rows []cells
	for _, a := range b.w.Actions {
		rows = append(rows, cells{
			textCell(a.Title), textCell(a.ResourceName), b.amount(a.Cost), b.known(a.Saving), textCell(b.w.worth(a)),
			textCell(a.Evidence), textCell(a.Assumption), textCell(a.Risk),
		})
	}
	heading := []string{
		"Action", "Resource", b.in("Monthly cost"), b.in("Estimated monthly saving"), "Worth", "Evidence", "Assumption",
		"Risk",
	}
	return xlsx.Sheet{Name: "Actions", Heading: heading, Rows: xlsx.Rows(rows...)}
}
