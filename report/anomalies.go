package report

import (
	"fmt"
	"slices"
	"strconv"

	"spend/analyze"
	"spend/internal/analysis/events"
	"spend/internal/bill"
	"spend/internal/words"
)

// Anomalies shows a month's events that raised cost.
func Anomalies(f analyze.Findings) Result {
	r := Result{Value: f, Records: anomalyRecords(f), Warnings: f.Warnings}
	period := f.Period
	if period.Len() == 0 {
		period = f.Month.Period()
	}
	r.Page = []Block{heading("Anomalies, "+period.String(), f.Heading)}
	floor := f.Currency.Format(f.Floor)
	switch {
	case !f.Judged:
		r.Page = append(r.Page, Paragraph("No day could be judged."))
	case len(f.Anomalies) == 0:
		r.Page = append(r.Page,
			Paragraph(fmt.Sprintf("No spike, step, creep or new spend of %s a day or more.", floor)))
	default:
		r.Page = append(r.Page, anomalyTable(f), anomalyTexts(f), Note(fmt.Sprintf(
			"Cost and expected are the first day's; excess covers all its days in the month. Expected and excess are estimates. Rises under %s a day are left out.",
			floor)))
		r.Next = fmt.Sprintf("spend top --month %s sets these beside what fell.", f.Month)
	}
	return r
}

func anomalyTable(f analyze.Findings) Table {
	table := Table{
		Columns: slices.Concat(texts("When", "Kind", "Resource", "Meter"), figures("Cost", "Expected", "Excess")),
	}
	places, figure := f.Currency.Places(), f.Currency.Figure
	total := f.Excess.Round(places)
	rest, excesses := f.Excess, []*bill.Money{}
	for _, a := range f.Anomalies {
		rest, excesses = rest.Sub(a.Excess), append(excesses, &a.Excess)
	}
	bill.Apportion(total, places, append(excesses, &rest)...)
	for i, a := range f.Anomalies {
		table.Add(anomalyDays(a), string(a.Kind), anomalyPlace(a), a.MeterLabel, figure(a.Cost), figure(a.Expected),
			figure(*excesses[i]))
	}
	if f.Others > 0 {
		table.Rows = append(table.Rows, Row{
			Cells: []string{
				fmt.Sprintf("%s more", words.Grouped(strconv.Itoa(f.Others))), "", "", "", "", "", figure(rest),
			}, Tone: Faint,
		})
	}
	if len(table.Rows) > 1 {
		table.Total = []string{"Total", "", "", "", "", "", figure(total)}
	}
	return table
}

func anomalyPlace(a analyze.Anomaly) string {
	if bill.IsCommitmentOrder(a.Resource) { // its name is a GUID
		return "a commitment"
	}
	if len(a.Resources) > 1 {
		return events.Few(a.Event, a.Resources, 0)
	}
	return a.ResourceLabel
}

func anomalyTexts(f analyze.Findings) (items Items) {
	for _, a := range f.Anomalies {
		items = append(items, Item{Lead: a.Text, Details: knownAs(a.Note)})
	}
	return items
}

func anomalyDays(a analyze.Anomaly) string {
	if a.Ongoing {
		return "from " + a.Date.Short()
	}
	return columnName(bill.Period{First: a.Date, Last: a.Last})
}

func anomalyRecords(f analyze.Findings) [][]string {
	records := [][]string{
		{
			"date", "last", "kind", "ongoing", "currency", "basis", "subscription", "resource", "service",
			"subcategory", "meter", "cost", "expected", "excess", "event", "text",
		},
	}
	for _, a := range f.Anomalies {
		records = append(records, []string{
			a.Date.String(), a.Last.String(), string(a.Kind), strconv.FormatBool(a.Ongoing), string(f.Currency),
			string(f.Basis),
			a.Subscription, a.Resource, a.Service, a.Subcategory, a.Meter, datum(a.Cost), datum(a.Expected),
			datum(a.Excess), string(a.Event), a.Text,
		})
	}
	return records
}
