package document

import (
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/bill"
	"spend/report"
	"spend/report/internal/chart"
)

// step is a part of the way from the earlier total to this one.
type step struct {
	name, meaning string
	amount        bill.Money
}

var effectWords = map[analyze.Effect]step{
	analyze.Volume:     {name: "Usage", meaning: "More or less used per day, at the earlier rates"},
	analyze.Rate:       {name: "Effective rate", meaning: "Cost per unit, which prices, tiers and discounts all move"},
	analyze.FX:         {name: "Exchange rate", meaning: "Prices converted to the billing currency at another rate"},
	analyze.Commitment: {name: "Commitments", meaning: "More or less usage covered by reservations or savings plans"},
	analyze.New:        {name: "New", meaning: "Not used in the earlier period"},
	analyze.Stopped:    {name: "Stopped", meaning: "Used only in the earlier period"},
	analyze.Purchases:  {name: "Purchases, refunds", meaning: "Charges and credits that are not usage, so a fall is no saving"},
	analyze.Other:      {name: "Other", meaning: "Items whose quantities cannot be compared"},
}

func (w writer) steps() (steps []step) {
	for _, effect := range w.Movers.Total.Effects.List() {
		s := effectWords[effect.Effect]
		if effect.Effect == analyze.Calendar {
			s = step{name: "Calendar", meaning: "The same daily usage over " + w.calendar()}
			if slices.ContainsFunc(w.Gaps, func(g review.Gap) bool { return g.Kind == analyze.MissingDays }) {
				s = step{name: "Calendar, gaps", meaning: "The same daily usage over the days that have data"}
			}
		}
		s.amount = effect.Amount
		steps = append(steps, s)
	}
	if w.Apart != nil {
		steps = append(steps, step{"Not like for like", "Subscriptions that have data for only one of the periods", w.Apart.Change()})
	}
	return slices.DeleteFunc(steps, func(s step) bool { return s.amount.IsZero() })
}

func (w writer) bridge() *section {
	steps := w.steps()
	if !w.Compared || len(steps) == 0 {
		return nil
	}
	bar := func(name, figure string, amount bill.Money, tone chart.Tone) chart.Bar {
		return chart.Bar{Name: name, Figure: figure, Value: amount.Float(), Tone: tone}
	}
	from, to := w.Total.Previous, w.Total.Cost
	fall := chart.Waterfall{From: bar(w.Before.String(), w.money(from), from, chart.Plain), To: bar(w.period(), w.money(to), to, chart.Strong)}
	t := report.Table{Columns: []report.Column{{Name: "Step"}, {Name: "What it means"}, {Name: "Amount", Figure: true}}}
	t.Add(w.Before.String(), "", w.money(from))
	for _, s := range steps {
		tone := chart.Rise
		if s.amount.Sign() < 0 {
			tone = chart.Fall
		}
		fall.Steps = append(fall.Steps, bar(s.name, w.signed(s.amount), s.amount, tone))
		t.Add(s.name, s.meaning, w.signed(s.amount))
	}
	t.Total = []string{w.period(), "", w.money(to)}
	caption := "Orange steps raised the cost, and green ones lowered it."
	if fall.Shortened() {
		caption += " The bars of the two totals are cut short."
	}
	description := fmt.Sprintf("Waterfall from %s %s to %s %s", w.money(from), in(w.Before), w.money(to), in(w.Period))
	return &section{title: "What changed", figure: &figure{name: changeChart, description: description, caption: caption, chart: fall}, body: []report.Block{t}}
}

// meters is the table of drivers, closed so that it adds up to the total.
func (w writer) meters() review.Breakdown {
	b := review.Breakdown{Total: w.Total}
	rows := w.Movers.Rows
	if w.Movers.Rest != nil {
		rows = append(slices.Clone(rows), *w.Movers.Rest)
	}
	for _, row := range rows {
		b.Lines = append(b.Lines, review.Line{Name: row.Label, Cost: row.Cost, Previous: row.Previous})
	}
	if w.Apart != nil {
		b.Lines = append(b.Lines, *w.Apart)
	}
	return b
}

func (w writer) drivers() *section {
	if len(w.Movers.Rows) == 0 {
		return nil
	}
	t := w.comparison("Meter", w.meters())
	if !w.Compared {
		return &section{title: "Largest items", lead: "Azure bills by meter: one for each kind of usage.", body: []report.Block{t}}
	}
	s := &section{title: "Top drivers", lead: "Azure bills by meter: one for each kind of usage. These moved most.", body: []report.Block{t}}
	var stories report.Items
	for _, row := range w.Movers.Rows {
		if row.Flagged {
			stories = append(stories, report.Item{Lead: brief(row.Label) + ", " + w.signed(row.Change), Details: []string{w.story(row)}})
		}
	}
	if len(stories) == 0 {
		s.say("None of them moved materially, once the length of the month is allowed for.")
		return s
	}
	s.add(stories)
	if len(stories) < len(w.Movers.Rows) {
		s.say("The others moved little, once the length of the month is allowed for.")
	}
	return s
}

func (w writer) story(row analyze.Row) string {
	if row.Driver == nil {
		return ""
	}
	driver := *row.Driver
	driver.Resources, row.Driver = named(driver.Resources), &driver
	return brief(strings.Join(report.Story(row, w.Currency), " "))
}

// named leaves out the resources that have only a GUID, as reservation orders do.
func named(resources []analyze.Contributor) []analyze.Contributor {
	return slices.DeleteFunc(slices.Clone(resources), func(c analyze.Contributor) bool { return guid.FindString(c.Name) == c.Name })
}
