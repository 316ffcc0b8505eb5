package report

import (
	"fmt"
	"slices"
	"strconv"

	"spend/internal/analysis/budget"
	"spend/internal/analysis/horizon"
	"spend/internal/bill"
	"spend/internal/words"
)

// Horizon shows the months ahead and the financial year. monthly is a budget for each month, and may be nil.
func Horizon(o horizon.Outlook, monthly *bill.Money) Result {
	data, shown := o.Rounded(bill.DataPlaces), o.Rounded(o.Currency.Places())
	months := shown.Months
	span := bill.Period{First: months[0].Month.First(), Last: months[len(months)-1].Month.Last()}
	page := []Block{heading("Forecast, "+span.String(), o.Heading)}
	if y := shown.Year; y != nil {
		page = []Block{
			heading("Forecast, "+y.String(), o.Heading), Paragraph(YearSentences(*y, o.Currency)),
			monthsTable(y.Months, &y.Figures, monthly, o.Currency),
		}
		months = slices.DeleteFunc(slices.Clone(months), func(m horizon.Month) bool { return y.Has(m.Month.First()) })
	}
	if len(months) > 0 {
		page = append(page, monthsTable(months, nil, monthly, o.Currency))
	}
	var assumptions Items
	for _, sentence := range o.Assumptions {
		assumptions = append(assumptions, Item{Lead: sentence})
	}
	if len(assumptions) > 0 {
		page = append(page, assumptions)
	}
	if slices.ContainsFunc(o.Months, func(m horizon.Month) bool { return m.Estimated }) {
		page = append(page, Note("Usage goes on from its latest level and growth. Monthly payments run to the end of "+
			"their term, and one-offs are not repeated. A range is meant to hold four outcomes in five."))
	}
	value := struct {
		horizon.Outlook
		MonthlyBudget *bill.Money `json:"monthly_budget"`
	}{data, monthly}
	return Result{Page: page, Value: value, Records: horizonRecords(data), Warnings: o.Warnings}
}

// YearSentences says where a financial year is heading, and how that stands against its budget.
func YearSentences(y horizon.Year, c bill.Currency) string {
	subject := "The year from " + y.First.Month().Name()
	if len(y.Missing) > 0 {
		subject += fmt.Sprintf(", without its %s that the data lacks,", words.Count(len(y.Missing), "month"))
	}
	text := fmt.Sprintf("%s cost %s.", subject, c.Format(y.Forecast))
	if y.Estimated {
		text = fmt.Sprintf("%s is heading for about %s, likely between %s and %s.", subject, c.Whole(y.Forecast),
			c.Whole(y.Low), c.Whole(y.High))
	}
	if y.Estimated && !y.Spent.IsZero() {
		text += fmt.Sprintf(" So far it has cost %s.", c.Format(y.Spent))
	}
	if y.Short && len(y.Missing) == 0 {
		text += " Gaps in the data make these figures too low."
	}
	if y.Budget == nil {
		return text
	}
	amount, gap := c.Format(*y.Budget), c.Whole(y.Budget.Sub(y.Forecast).Abs())
	switch verdict := y.Against(*y.Budget); {
	case verdict == budget.Incomplete:
		return text + fmt.Sprintf(" With data missing, it cannot be compared with the budget of %s.", amount)
	case verdict == budget.Over && y.Estimated:
		return text + fmt.Sprintf(" It has passed the budget of %s, and should end about %s over it.", amount, gap)
	case verdict == budget.Over:
		return text + fmt.Sprintf(" That is %s over the budget of %s.", gap, amount)
	case verdict == budget.HeadingOver:
		return text + fmt.Sprintf(" It should end about %s over the budget of %s.", gap, amount)
	case verdict == budget.AtRisk:
		return text +
			fmt.Sprintf(" It should end about %s under the budget of %s, but the top of the range is over it.",
				gap, amount)
	case y.Estimated:
		return text + fmt.Sprintf(" It should end about %s under the budget of %s.", gap, amount)
	}
	return text + fmt.Sprintf(" That is %s under the budget of %s.", gap, amount)
}

var verdictWords = map[budget.Verdict]string{
	budget.Within: "within", budget.AtRisk: "at risk", budget.HeadingOver: "heading over", budget.Over: "over",
	budget.Incomplete: "cannot tell",
}

func monthsTable(months []horizon.Month, total *horizon.Figures, monthly *bill.Money, c bill.Currency) Table {
	t := Table{Columns: slices.Concat(texts("Month"), figures("Spent", "Forecast", "Low", "High"))}
	if monthly != nil {
		t.Columns = append(t.Columns, Column{Name: "Budget of " + c.Whole(*monthly)})
	}
	cells := func(name string, f horizon.Figures) []string {
		row := []string{name, c.Figure(f.Spent), c.Figure(f.Forecast), "", ""}
		if f.Estimated {
			row[3], row[4] = c.Figure(f.Low), c.Figure(f.High)
		}
		if f.Estimated && f.Spent.IsZero() {
			row[1] = ""
		}
		return row
	}
	for _, m := range months {
		row := cells(m.Month.Short(), m.Figures)
		if monthly != nil {
			row = append(row, verdictWords[m.Against(*monthly)])
		}
		t.Add(row...)
	}
	if total != nil {
		t.Total = append(cells("Year", *total), "")[:len(t.Columns)]
	}
	return t
}

func horizonRecords(o horizon.Outlook) [][]string {
	records := [][]string{
		{"month", "currency", "basis", "estimated", "short", "spent", "instalments", "forecast", "low", "high"},
	}
	months := o.Months
	if y := o.Year; y != nil {
		months = append(slices.Clone(y.Months),
			slices.DeleteFunc(slices.Clone(months), func(m horizon.Month) bool { return y.Has(m.Month.First()) })...)
	}
	for _, m := range months {
		records = append(records, []string{
			m.Month.String(), string(o.Currency), string(o.Basis), strconv.FormatBool(m.Estimated),
			strconv.FormatBool(m.Short), datum(m.Spent), datum(m.Due), datum(m.Forecast), datum(m.Low), datum(m.High),
		})
	}
	return records
}
