package document

import (
	"fmt"

	"spend/analyze/review"
	"spend/internal/words"
	"spend/report"
)

func (w writer) owners() *section {
	var s *section
	switch {
	case w.Ownership != nil:
		s = w.byTag()
	case w.Teams != nil:
		s = w.byRules()
	default:
		return nil
	}
	if t := w.Teams; t != nil && t.Basis != w.Basis {
		s.lead += fmt.Sprintf(" These figures are %s cost%s, so they need not add up to the others.", t.Basis,
			when(t.Basis == "amortized", ", which spreads each reservation over its term and its users"))
	}
	return s
}

func (w writer) byTag() *section {
	o := w.Ownership
	s := &section{title: "Cost by " + o.Tag, lead: fmt.Sprintf("All of the cost carries the tag “%s”.", o.Tag)}
	if !o.Untagged.IsZero() {
		s.lead = fmt.Sprintf("%s%s is untagged: it has no “%s” tag to say whose it is.", w.money(o.Untagged),
			aside(share(o.Untagged, o.Total.Cost)), o.Tag) + w.largest(o.Unowned) + w.nameless()
	}
	s.add(w.onTeamsBasis().comparison(report.Capital(o.Tag), o.Breakdown))
	return s
}

// onTeamsBasis returns a writer for the teams' figures, whose basis may be loaded for other days than the report's.
func (w writer) onTeamsBasis() writer {
	if w.Teams == nil {
		return w
	}
	own, c := *w.Review, w.Teams.Direct.Comparison
	own.Basis, own.Period, own.Before, own.Compared = c.Basis, c.Period, c.Before, c.Compared
	return writer{&own, w.firm}
}

func (w writer) byRules() *section {
	const mostNamed = 3
	t := w.Teams
	s := &section{title: "Cost by team", lead: "All of the cost belongs to a team."}
	switch {
	case !t.Unallocated.IsZero():
		var items []review.Line
		for _, item := range t.Largest {
			if len(items) < mostNamed && item.Resource != "" && item.Cost.Sign() > 0 {
				items = append(items, review.Line{Name: item.Name, Cost: item.Cost})
			}
		}
		s.lead = fmt.Sprintf("%s%s belongs to no team yet.", w.money(t.Unallocated),
			aside(share(t.Unallocated, t.Cost))) + w.largest(items) + w.nameless()
	case len(t.Rows) == 1 && len(t.Pools) > 0 && len(t.Where) > 0:
		s.lead = fmt.Sprintf("With its part of the shared cost, which the rest of this report leaves out, %s cost %s.",
			t.Rows[0].Team, w.money(t.Cost))
	}
	if pools := report.PoolsSentence(*t); pools != "" {
		s.lead += " " + pools
	}
	s.add(report.TeamsTable(*t, w.money))
	return s
}

// nameless tells of the cost without an owner that has no resource either, where that is its largest part.
func (w writer) nameless() string {
	if w.Teams == nil || len(w.Teams.Largest) == 0 || w.Teams.Largest[0].Resource != "" {
		return ""
	}
	return fmt.Sprintf(" Charges that name no resource come to %s.", w.money(w.Teams.Largest[0].Cost))
}

func (w writer) largest(items []review.Line) string {
	var names []string
	for _, item := range items {
		names = append(names, item.Name+aside(w.money(item.Cost)))
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return " The largest resource in that is " + names[0] + "."
	}
	return " The largest resources in that are " + words.And(names) + "."
}
