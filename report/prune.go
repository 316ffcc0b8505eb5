package report

import (
	"fmt"
	"slices"
	"strconv"

	"spend/analyze"
	"spend/internal/bill"
)

type thinnedJSON struct {
	Month    bill.Month    `json:"month"`
	Basis    bill.Basis    `json:"basis"`
	Currency bill.Currency `json:"currency"`
	Lines    int           `json:"lines"`
	Cost     bill.Money    `json:"cost"`
}

// Pruning says what goes when months are thinned, before it does.
func Pruning(p analyze.Pruning, trial bool) Result {
	r := Result{Records: [][]string{{"month", "basis", "currency", "lines", "cost"}}, Warnings: []string{}}
	table := Table{Columns: slices.Concat(texts("Month", "Basis", "Currency"), figures("Lines", "Cost"))}
	months := []thinnedJSON{}
	for _, c := range p.Thin {
		for _, currency := range c.Currencies() {
			lines, cost := c.Lines(currency), c.Cost(currency)
			months = append(months, thinnedJSON{c.Month, c.Basis, currency, lines, cost})
			table.Add(c.Month.String(), string(c.Basis), string(currency), grouped(lines), currency.Figure(cost))
			r.Records = append(r.Records, []string{
				c.Month.String(), string(c.Basis), string(currency), strconv.Itoa(lines), datum(cost),
			})
		}
	}
	for _, month := range p.Spared {
		r.Warnings = append(r.Warnings,
			fmt.Sprintf("%s keeps its days, because it is open or has gaps that a monthly total would hide", month))
	}
	r.Value = struct {
		Months   []thinnedJSON `json:"months"`
		Trial    bool          `json:"dry_run"`
		Warnings []string      `json:"warnings"`
	}{months, trial, r.Warnings}
	if len(months) == 0 {
		r.Page = []Block{Paragraph("No month needs thinning.")}
		return r
	}
	r.Page = []Block{
		Title("Months to thin to one line for each resource and meter"), table,
		Paragraph(
			"Their totals stay. Their days go, and with them daily trends, anomalies and ranges that cut a month."),
	}
	if trial {
		r.Page = append(r.Page, Note("Nothing was changed."))
	}
	return r
}
