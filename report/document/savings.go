package document

import (
	"fmt"

	"spend/internal/analysis/savings"
	"spend/internal/bill"
)

var stateWords = map[savings.State]string{
	savings.Holding: "Holding", savings.Slipped: "Slipped", savings.TooEarly: "Too early to tell",
}

func (w writer) savings() *section {
	r := w.Savings
	if r == nil {
		return nil
	}
	s := &section{title: "Saved to date",
		lead: "Each figure is an estimate, against the same weekdays in the four weeks before the change."}
	if r.Saved != nil && r.Saved.Sign() > 0 {
		s.lead = fmt.Sprintf("These changes had saved about %s by %s. %s", w.roughly(*r.Saved),
			longDate(r.AsOf), s.lead)
	}
	ifKnown := func(m *bill.Money, otherwise string) string {
		if m == nil {
			return otherwise
		}
		return w.money(*m)
	}
	t := table("Change", "Expected a month", "Lately a month", "Saved so far", "State")
	for _, one := range r.Savings {
		state := "Cannot tell"
		if one.State != nil {
			state = stateWords[*one.State]
		}
		t.Add(brief(one.Name+", from "+longDate(one.Date)), ifKnown(one.Expected, ""), ifKnown(one.Monthly, notKnown),
			ifKnown(one.Saved, notKnown), state)
		s.lead += when(one.Within != "",
			fmt.Sprintf(" “%s” is also in the figures of “%s”, so it is left out of the total.", one.Name, one.Within))
	}
	s.add(t)
	return s
}
