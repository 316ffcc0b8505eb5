package document

import (
	"fmt"

	"spend/internal/bill"
	"spend/internal/words"
	"spend/report"
)

func (w writer) services() *section {
	s := &section{title: "Where the money goes"}
	if len(w.Services.Lines) > 1 {
		s.add(w.comparison("Service", w.Services))
	}
	if len(w.Subscriptions.Lines) > 1 {
		s.add(w.comparison("Subscription", w.Subscriptions))
	}
	if len(s.body) == 0 {
		return nil
	}
	return s
}

func (w writer) owners() *section {
	o := w.Ownership
	if o == nil {
		return nil
	}
	s := &section{title: "Cost by " + o.Tag, lead: fmt.Sprintf("All of the cost carries the tag “%s”.", o.Tag)}
	if !o.Untagged.IsZero() {
		s.lead = fmt.Sprintf("%s%s is untagged: it has no “%s” tag to say whose it is.", w.money(o.Untagged),
			aside(share(o.Untagged, o.Total.Cost)), o.Tag)
	}
	var largest []string
	for _, resource := range o.Unowned {
		largest = append(largest, resource.Name+aside(w.money(resource.Cost)))
	}
	if len(largest) > 0 {
		s.lead += " The largest " + map[bool]string{true: "item is ", false: "items are "}[len(largest) == 1] +
			words.And(largest) + "."
	}
	s.add(w.comparison(report.Capital(o.Tag), o.Breakdown))
	return s
}

func (w writer) commitments() *section {
	c := w.Commitments
	if c == nil {
		return nil
	}
	s := &section{
		title: "Unused commitments",
		lead:  fmt.Sprintf("Reserved capacity worth %s was paid for and not used %s.", w.money(c.Unused), in(c.Period)),
	}
	if w.Basis == bill.Actual {
		s.lead += " These figures spread each purchase over its term (amortized cost), so they do not add to the others."
	}
	t := table("Commitment", "Cost", "Unused", "Share unused")
	for _, row := range c.Rows {
		name := "Reservation"
		if row.Model == "SavingsPlan" {
			name = "Savings plan"
		}
		if row.Meter != "" {
			name += " for " + row.Meter
		}
		t.Add(brief(name), w.money(row.Cost), w.money(row.Unused), share(row.Unused, row.Cost))
	}
	if len(c.Rows) > 1 {
		t.Total = []string{"Total", w.money(c.Cost), w.money(c.Unused), share(c.Unused, c.Cost)}
	}
	s.add(t)
	return s
}
