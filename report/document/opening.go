package document

import (
	"fmt"
	"strings"

	"spend/analyze/review"
	"spend/internal/bill"
	"spend/report"
)

func title(r *review.Review, design Design) string {
	if client := report.Plain(design.Client); client != "" {
		return client + ": Azure cost report, " + r.Month.Name()
	}
	return "Azure cost report, " + r.Month.Name()
}

// about says what the figures are: their days, scopes, basis, currency, age and state.
func about(r *review.Review, design Design) string {
	dates := r.Month.Name()
	if r.Period.Len() > 0 {
		dates = when(r.Period.Len() > 1, "1-") + longDate(r.Period.Last)
	}
	var filters []string
	for _, f := range r.Where {
		if f.Dimension != bill.Subscription { // the scopes name them
			filters = append(filters, f.String())
		}
	}
	only := when(len(filters) > 0, "Only "+strings.Join(filters, ", "))
	state := map[bill.State]string{
		bill.Open: "Provisional (month still open)", bill.Provisional: "Provisional", bill.Settled: "Settled",
	}[r.State]
	basis := fmt.Sprintf("%s cost in %s", report.Capital(string(r.Basis)), r.Currency)
	return brief(strings.Join(nonEmpty(dates, basis, state, "Data as of "+longDate(r.AsOf), scopes(r.Scopes), only,
		when(design.Firm.Name != "", "Prepared by "+design.Firm.Name)),
		" · "))
}

func scopes(names []string) string {
	return when(len(names) > 0, "Subscription"+when(len(names) > 1, "s")+": "+some(names))
}

// headline is a row of the figures that a reader looks for first. The page knows it by its centred columns.
func (w writer) headline() string {
	var names, rules, figures string
	add := func(name, figure string) {
		width := max(len([]rune(name)), len([]rune(figure)))
		names, figures = names+fmt.Sprintf("| %-*s ", width, name), figures+fmt.Sprintf("| %-*s ", width, figure)
		rules += "|:" + strings.Repeat("-", width) + ":"
	}
	add("Cost, "+w.period()+when(w.Short(), " (incomplete)"), w.money(w.Total.Cost))
	if w.Compared && !w.Doubtful() {
		add("Change from "+w.Before.String(), w.signed(w.Total.Change()))
	}
	if name, figure := w.thirdFigure(); name != "" {
		add(name, figure)
	}
	return names + "|\n" + rules + "|\n" + figures + "|"
}

func (w writer) corrections() *section {
	if len(w.Corrections) == 0 {
		return nil
	}
	s := &section{title: "Correction", callout: true}
	for _, c := range w.Corrections {
		basis, meter := "", ""
		if c.Stated.Basis != w.Basis {
			basis = " of " + string(c.Stated.Basis) + " cost"
		}
		if !c.Meter.Cost.IsZero() {
			meter = fmt.Sprintf(" The largest change is in %s, %s.", c.Meter.Name, w.signed(c.Meter.Cost))
		}
		cause := "Azure's data has"
		if c.MayBeOurs {
			cause = "The data, or the prices and rules that we apply to it, have"
		}
		s.say("We reported %s%s for %s. %s changed since, and the month now stands at %s, which is %s %s.%s",
			w.money(c.Stated.Cost), basis, c.Stated.Month.Name(), cause, w.money(c.Now.Cost), w.money(c.Change().Abs()),
			bySign(c.Change(), "less", "more"), meter)
	}
	return s
}
