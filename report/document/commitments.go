package document

import (
	"fmt"

	"spend/internal/analysis/commitments"
	"spend/internal/bill"
	"spend/report"
)

const notKnown = "not known"

func (w writer) commitments() *section {
	h := w.Holdings
	if h == nil || h.Unused == nil {
		return nil
	}
	s := &section{title: "Reservations and savings plans",
		lead: fmt.Sprintf("They cost %s %s, and all of it was used.", w.money(*h.Cost), in(h.Period))}
	if h.Unused.Sign() > 0 {
		s.lead = fmt.Sprintf("They cost %s %s, of which %s (%s) was paid for and not used.", w.money(*h.Cost),
			in(h.Period), w.money(*h.Unused), share(*h.Unused, *h.Cost))
	}
	if h.Saving != nil && !h.Saving.IsZero() {
		s.lead += fmt.Sprintf(" Without them, the same usage would have cost %s %s.", w.money(h.Saving.Abs()),
			bySign(*h.Saving, "less", "more"))
	}
	if w.Basis == bill.Actual {
		s.lead += " These figures spread each purchase over its term (amortized cost), so they do not add to the others."
	}
	t := table("Commitment", "Cost", "Unused", "Share unused", "Saving", "Last day")
	var ending report.Items
	for _, c := range h.Commitments {
		if c.Cost == nil {
			continue
		}
		ends := notKnown
		if c.Ends != nil {
			ends = when(c.Estimated, "about ") + longDate(*c.Ends)
		}
		t.Add(w.commitmentCells(brief(c.Name), c.Figures, ends)...)
		if c.EndsSoon(w.Period.Last) && c.MonthlyOnDemand != nil && c.MonthlyCost != nil {
			ending = append(ending, report.Item{Lead: brief(fmt.Sprintf(
				"%s ends on %s. Unless it is renewed, what it covers will then cost about %s a month, against %s now.",
				c.Name, ends, w.roughly(*c.MonthlyOnDemand), w.roughly(*c.MonthlyCost)))})
		}
	}
	if len(t.Rows) > 1 {
		t.Total = w.commitmentCells("Total", h.Figures, "")
	}
	s.add(t)
	if len(ending) > 0 {
		s.add(ending)
	}
	return s
}

// commitmentCells needs a cost and an unused cost.
func (w writer) commitmentCells(name string, f commitments.Figures, ends string) []string {
	saving := notKnown
	if f.Saving != nil {
		saving = w.money(*f.Saving)
	}
	return []string{name, w.money(*f.Cost), w.money(*f.Unused), share(*f.Unused, *f.Cost), saving, ends}
}
