package document

import (
	"fmt"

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
