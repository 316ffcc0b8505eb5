package report

import (
	"fmt"
	"slices"
	"strconv"

	"spend/analyze"
	"spend/internal/bill"
)

// Forecast shows where a month is heading, and how that stands against a budget, which may be nil.
func Forecast(p analyze.Projection, budget *bill.Money) Result {
	data := forecastData{Projection: p.Rounded(bill.DataPlaces)}
	shown := p.Rounded(p.Currency.Places())
	page := []Block{heading("Forecast, "+p.Month.Name(), p.Heading), Paragraph(outlookSentence(shown))}
	if budget != nil {
		data.Budget = new(data.Against(*budget))
		page = append(page, Paragraph(standingSentence(shown, shown.Against(*budget))))
	}
	if p.Estimated {
		page = append(page, forecastTable(shown),
			Note("The forecast is an estimate from the weekly pattern, growth and steps of up to three months. "+
				"Its range is meant to hold four outcomes in five, if nothing new happens. One-offs are not repeated."))
	}
	return Result{
		Page: page, Value: data, Records: data.records(), Warnings: p.Warnings,
		Next: "spend forecast --months 3 looks further ahead.",
	}
}

type forecastData struct {
	analyze.Projection
	Budget *analyze.Standing `json:"budget"`
}

func outlookSentence(p analyze.Projection) string {
	money := p.Currency.Format
	sentence := fmt.Sprintf("%s cost %s. No day is left to forecast.", p.Month.Name(), money(p.Forecast))
	if p.Short && !p.Estimated {
		return fmt.Sprintf("The data for %s shows %s, and is incomplete.", p.Month.Name(), money(p.Forecast))
	}
	if p.Estimated && p.Complete {
		sentence = fmt.Sprintf("With its missing days estimated, %s cost about %s, likely between %s and %s.",
			p.Month.Name(), money(p.Forecast), money(p.Low), money(p.High))
	} else if p.Estimated {
		sentence = fmt.Sprintf("%s is heading for about %s, likely between %s and %s.", p.Month.Name(),
			money(p.Forecast), money(p.Low), money(p.High))
	}
	if p.Previous != nil && p.Previous.Sign() > 0 {
		sentence += fmt.Sprintf(" That is %s on %s (%s).", Growth(p.Forecast, *p.Previous), (p.Month - 1).Name(),
			money(*p.Previous))
	}
	return sentence
}

func standingSentence(p analyze.Projection, s analyze.Standing) string {
	budget, gap := p.Currency.Format(s.Amount), p.Currency.Format(s.Left.Abs())
	switch {
	case s.Verdict == analyze.DataIncomplete && p.Complete:
		return fmt.Sprintf(
			"The data shows %s of the %s budget as spent, but it is incomplete, so the month may have gone over.",
			p.Currency.Format(p.Spent), budget)
	case s.Verdict == analyze.DataIncomplete && !p.Estimated:
		return fmt.Sprintf("So far it has spent %s of the %s budget, and the rest cannot be forecast.",
			p.Currency.Format(p.Spent), budget)
	case s.Verdict == analyze.DataIncomplete:
		return fmt.Sprintf(
			"It should end about %s under the budget of %s, but the data is incomplete, so it may go over.",
			gap, budget)
	case !p.Estimated && s.Verdict == analyze.OverBudget:
		return fmt.Sprintf("It is %s over the budget of %s.", gap, budget)
	case !p.Estimated:
		return fmt.Sprintf("It is %s under the budget of %s.", gap, budget)
	case s.Verdict == analyze.OverBudget:
		return fmt.Sprintf("The budget of %s was passed on %s, and the month should end about %s over it.", budget,
			s.Passed.Short(), gap)
	case s.Verdict == analyze.HeadingOver:
		return fmt.Sprintf("It should pass the budget of %s around %s, and end about %s over it.", budget,
			s.Passed.Short(), gap)
	case s.Verdict == analyze.AtRisk:
		return fmt.Sprintf("It should end about %s under the budget of %s, but the top of the range is over it.",
			gap, budget)
	}
	return fmt.Sprintf("It should end about %s under the budget of %s.", gap, budget)
}

func forecastTable(p analyze.Projection) Table {
	table, figure := Table{Columns: slices.Concat(texts("Part"), figures("Cost"))}, p.Currency.Figure
	if p.Len() > 0 {
		table.Add("Usage, "+columnName(p.Period), figure(p.Spent.Sub(p.Purchases)))
	}
	if !p.Purchases.IsZero() {
		table.Add("Purchases and refunds, "+columnName(p.Period), figure(p.Purchases))
	}
	if !p.Pending.IsZero() {
		table.Add("Billed so far for unsettled days", figure(p.Pending))
	}
	table.Add("Usage still expected", figure(p.Remaining.Sub(p.Instalments)))
	if !p.Instalments.IsZero() {
		table.Add("Monthly payments still due", figure(p.Instalments))
	}
	table.Total = []string{"Forecast", figure(p.Forecast)}
	return table
}

func (d forecastData) records() [][]string {
	var settled, previous, budget, verdict string
	if d.Len() > 0 {
		settled = d.Last.String()
	}
	if d.Previous != nil {
		previous = datum(*d.Previous)
	}
	if d.Budget != nil {
		budget, verdict = datum(d.Budget.Amount), string(d.Budget.Verdict)
	}
	return [][]string{
		{
			"month", "settled_to", "estimated", "currency", "basis", "spent", "purchases", "pending", "remaining",
			"forecast", "low", "high", "previous", "budget", "verdict",
		},
		{
			d.Month.String(), settled, strconv.FormatBool(d.Estimated), string(d.Currency), string(d.Basis),
			datum(d.Spent), datum(d.Purchases),
			datum(d.Pending), datum(d.Remaining), datum(d.Forecast), datum(d.Low), datum(d.High), previous,
			budget, verdict,
		},
	}
}
