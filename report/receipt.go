package report

import (
	"fmt"
	"slices"
	"strconv"

	"spend/internal/bill"
)

// Receipt shows what an ingest loaded, replaced and skipped. The caller logs the refusals.
func Receipt(r bill.Receipt) Result {
	counts := []string{"Loaded " + bill.Count(len(r.Loaded), "run")}
	for _, c := range []struct {
		n    int
		what string
	}{
		{len(r.Replaced), "replaced"}, {r.Unchanged, "unchanged"}, {r.Superseded, "superseded"},
		{r.Forgotten, "forgotten"}, {len(r.Skipped), "skipped"}, {len(r.Refused), "refused"},
	} {
		if c.n > 0 {
			counts = append(counts, fmt.Sprint(c.n, " ", c.what))
		}
	}
	result := Result{Page: []Block{Paragraph(bill.And(counts) + ".")}, Value: r, Warnings: r.Warnings}
	result.Records = [][]string{{"month", "basis", "currency", "lines", "cost", "previous"}}
	months := Table{Columns: slices.Concat(texts("Month", "Basis", "Currency"), figures("Lines", "Cost", "Was"))}
	for _, m := range r.Months {
		months.Add(m.Month.String(), string(m.Basis), string(m.Currency), bill.Grouped(strconv.Itoa(m.Lines)), m.Currency.Figure(m.Cost), m.Currency.Figure(m.Previous))
		result.Records = append(result.Records, []string{m.Month.String(), string(m.Basis), string(m.Currency), strconv.Itoa(m.Lines), datum(m.Cost), datum(m.Previous)})
	}
	if len(r.Months) > 0 {
		result.Page = append(result.Page, months)
	}
	return result
}
