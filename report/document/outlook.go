package document

import (
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/analysis/horizon"
	"spend/internal/bill"
	"spend/internal/words"
	"spend/report"
)

var verdicts = map[analyze.Verdict]string{
	analyze.WithinBudget: "Within budget", analyze.AtRisk: "At risk", analyze.HeadingOver: "Heading over",
	analyze.OverBudget: "Over budget", analyze.DataIncomplete: "Data incomplete",
}

// roughly spells an estimate without the cents that it cannot know.
func (w writer) roughly(m bill.Money) string {
	if m.Abs().Float() < 100 {
		return w.money(m)
	}
	return w.bare(m.Round(0).Float())
}

func (w writer) budget() *section {
	s := &section{
		title: report.Capital(strings.Join(nonEmpty(when(len(w.Budgets) > 0, "budget"),
			when(w.Forecast != nil, "forecast")), " and ")),
	}
	if s.title == "" {
		return nil
	}
	if b, found := w.wholeBudget(); found {
		s.lead = w.position(b)
	}
	if len(w.Budgets) > 1 || len(w.Budgets) == 1 && s.lead == "" {
		s.add(w.budgetTable())
	}
	if w.Forecast != nil {
		s.say("%s", w.forecast())
	}
	return s
}

func (w writer) forecast() string {
	p := w.Forecast
	f, verb := horizon.Figures{Forecast: p.Forecast, Low: p.Low, High: p.High}, "end at"
	if w.Next != nil {
		f, verb = w.Next.Figures, "cost"
	}
	low, high := w.roughly(f.Low), w.roughly(f.High)
	return fmt.Sprintf("If nothing new happens after %s, %s will %s about %s%s.",
		w.Period.Last.Time().Format("2 January"), p.Month.Name(), verb, w.roughly(f.Forecast),
		when(low != high, ", and probably between "+low+" and "+high))
}

func (w writer) forecastMethod() string {
	if w.Forecast == nil {
		return ""
	}
	due := w.Forecast.Instalments
	if w.Next != nil {
		due = w.Next.Due
	}
	return fmt.Sprintf(
		"It is an estimate that carries on the weekly pattern and growth of usage up to %s, and foresees no purchases%s.",
		longDate(w.Period.Last), when(!due.IsZero(), " but the "+w.money(due)+" of regular payments that fall due"))
}

// ahead says how the month stands against its budget, and where the cost is heading.
func (w writer) ahead() *section {
	var sentences []string
	b, budgeted := w.wholeBudget()
	if budgeted {
		sentences = append(sentences, w.position(b))
	}
	if w.Forecast != nil {
		sentences = append(sentences, w.forecast())
	}
	if budgeted && w.Next != nil {
		left := b.Amount.Sub(w.Next.Forecast)
		sentences = append(sentences, fmt.Sprintf("That is about %s %s the same budget.", w.roughly(left.Abs()),
			bySign(left, "over", "under")))
	}
	if w.Year != nil {
		sentences = append(sentences, report.YearSentences(*w.Year, w.Currency))
	}
	if len(sentences) == 0 {
		return nil
	}
	return &section{title: "Where it is heading", minor: true, lead: strings.Join(sentences, " ")}
}

// partBudgets is the table of budgets, unless the first page has said all that it would.
func (w writer) partBudgets() *section {
	if !slices.ContainsFunc(w.Budgets, func(b review.Position) bool { return !b.Whole }) {
		return nil
	}
	return &section{title: "Budgets", body: []report.Block{w.budgetTable()}}
}

func (w writer) wholeBudget() (review.Position, bool) {
	if at := slices.IndexFunc(w.Budgets, func(b review.Position) bool { return b.Whole }); at >= 0 {
		return w.Budgets[at], true
	}
	return review.Position{}, false
}

func (w writer) position(b review.Position) string {
	budget, left := w.money(b.Amount), b.Amount.Sub(b.Spent)
	switch {
	case b.Forecast == nil && b.Verdict == analyze.DataIncomplete:
		return fmt.Sprintf(
			"The data shows %s of the %s budget as spent, but it is incomplete, so the month may have gone over.",
			w.money(b.Spent), budget)
	case b.Forecast == nil && left.IsZero():
		return fmt.Sprintf("%s came in exactly on its budget of %s.", w.Month.Name(), budget)
	case b.Forecast == nil:
		return fmt.Sprintf("%s came in %s%s %s its budget of %s%s.", w.Month.Name(), w.money(left.Abs()),
			aside(report.Percent(left.Abs(), b.Amount)), bySign(left, "over", "under"), budget,
			when(left.Sign() > 0 && left.Add(w.Refunds).Sign() < 0, ", but only because of refunds and credits"))
	}
	left = b.Amount.Sub(*b.Forecast)
	return fmt.Sprintf("%s%s of the %s budget was spent by %s, and the month should end about %s %s it%s.",
		w.money(b.Spent), aside(report.Percent(b.Spent, b.Amount)),
		budget, longDate(w.Period.Last), w.roughly(left.Abs()), bySign(left, "over", "under"),
		when(b.Verdict == analyze.AtRisk, ", though it could go over")+
			when(b.Verdict == analyze.DataIncomplete, ", though the data is incomplete and it could go over"))
}

func (w writer) budgetTable() report.Table {
	t := table("Budget for", "Budget", "Spent", "Left")
	if w.Partial() {
		t = table("Budget for", "Budget", "Spent so far", "Forecast")
	}
	t.Columns = append(t.Columns, report.Column{Name: "Status"})
	for _, b := range w.Budgets {
		last, status := w.money(b.Amount.Sub(b.Spent)), verdicts[b.Verdict]
		if b.Forecast != nil {
			last = w.roughly(*b.Forecast)
		}
		t.Add(brief(b.Name), w.money(b.Amount), w.money(b.Spent), last, status)
	}
	return t
}

// thirdFigure completes the headline with what matters most after the total and the change.
func (w writer) thirdFigure() (name, figure string) {
	b, budgeted := w.wholeBudget()
	switch left := b.Amount.Sub(b.Spent); {
	case w.Partial() && w.Forecast != nil:
		return "Forecast for the month", w.roughly(w.Forecast.Forecast)
	case w.Partial() || w.Short() || b.Verdict == analyze.DataIncomplete:
		return "", ""
	case budgeted:
		return bySign(left, "Over budget", "Under budget"), w.money(left.Abs())
	case w.Next != nil:
		return "Forecast for " + w.Next.Month.Name(), w.roughly(w.Next.Forecast)
	}
	return "", ""
}

// unusual reports whether a day is one of a spike, or the first of a rise that lasted.
func (w writer) unusual(day bill.Day) bool {
	return w.Anomalies != nil && slices.ContainsFunc(w.Anomalies.Anomalies, func(a analyze.Anomaly) bool {
		return day == a.Date && a.Kind != analyze.Creep || a.Kind == analyze.Spike && a.Date < day && day <= a.Last
	})
}

func (w writer) anomalies(s *section) {
	found := w.Anomalies
	if found == nil {
		return
	}
	if len(found.Anomalies) == 0 {
		// A rise under the floor is no anomaly, and can still be an event.
		s.lead += when(len(w.Happened.Events) == 0, " No day was unusually high.")
		return
	}
	// The larger ones have been told as events.
	var items report.Items
	for _, a := range found.Anomalies {
		if !slices.ContainsFunc(w.Happened.Events, func(e analyze.Event) bool { return e.Text == a.Text }) {
			items = append(items, report.Item{Lead: brief(a.Text)})
		}
	}
	if len(items) > 0 {
		s.say("Smaller rises that stood out:")
		s.add(items)
	}
	if found.Others > 0 {
		s.figure.caption += fmt.Sprintf(" The largest %d of %s are marked.", len(found.Anomalies),
			words.Count(len(found.Anomalies)+found.Others, "rise"))
	}
}
