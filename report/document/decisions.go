package document

import (
	"fmt"
	"slices"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/analysis/savings"
	"spend/internal/bill"
	"spend/internal/words"
	"spend/report"
)

// decisions closes the first page with what its reader is asked to decide.
func (w writer) decisions() *section {
	s := &section{title: "What to decide", minor: true}
	var items report.Items
	for _, text := range nonEmpty(slices.Concat(
		[]string{w.overspend(), w.unexplained()}, w.bestActions(), []string{w.renewals(), w.slipped()})...) {
		items = append(items, report.Item{Lead: brief(text)})
	}
	switch {
	case len(items) > 0:
		s.add(items)
	case w.Doubtful() || len(w.Unpriced) > 0:
		s.lead = "Have the doubts about the data cleared up before you act on these figures."
	default:
		s.lead = "The bill shows nothing that needs a decision."
	}
	return s
}

func (w writer) overspend() string {
	var names []string
	for _, b := range w.Budgets {
		over := b.Verdict == analyze.OverBudget || b.Verdict == analyze.HeadingOver
		if p := w.Forecast; b.Whole && p != nil && p.Month != w.Month && p.Forecast.Cmp(b.Amount) > 0 {
			over = true
		}
		if over && b.Whole {
			return "Cut spending, or raise the budget."
		} else if over {
			names = append(names, b.Name)
		}
	}
	return when(len(names) > 0, "Cut spending or raise the budget for "+some(names)+".")
}

// unexplained asks about the lasting rises that no owner has put a note to.
func (w writer) unexplained() string {
	var monthly bill.Money
	rises := 0
	for _, e := range w.Happened.Events {
		if e.Note == nil && e.Monthly != nil && e.Monthly.Sign() > 0 && e.Change.Sign() > 0 {
			monthly, rises = monthly.Add(*e.Monthly), rises+1
		}
	}
	switch {
	case !w.material(monthly):
		return ""
	case rises == 1:
		return fmt.Sprintf("Accept or reverse the lasting rise of about %s a month: no owner has explained it yet.",
			w.Currency.Whole(monthly))
	}
	return fmt.Sprintf(
		"Accept or reverse the %d lasting rises that no owner has explained yet. Together they add about %s a month.",
		rises, w.roughly(monthly))
}

func (w writer) bestActions() (texts []string) {
	const most = 3
	for i, a := range w.Actions[:min(len(w.Actions), most)] {
		worth := ""
		if a.Saving != nil {
			worth = fmt.Sprintf(" That would save %s %s a month", bound(a), w.roughly(*a.Saving)) +
				when(len(a.Overlaps) > 0, ", partly on the same spend as an action above") + "."
		}
		texts = append(texts, fmt.Sprintf("%s (%s; see action %d).%s", a.Title, a.ResourceName, i+1, worth))
	}
	return texts
}

func (w writer) renewals() string {
	if w.Holdings == nil {
		return ""
	}
	var names []string
	for _, c := range w.Holdings.Commitments {
		if c.EndsSoon(w.Holdings.Period.Last) {
			names = append(names, c.Name)
		}
	}
	return when(len(names) > 0,
		"Renew "+some(names)+", or let "+map[bool]string{true: "it", false: "them"}[len(names) == 1]+" run out soon.")
}

func (w writer) slipped() string {
	if w.Savings == nil {
		return ""
	}
	var names []string
	for _, one := range w.Savings.Savings {
		if one.State != nil && *one.State == savings.Slipped {
			names = append(names, "“"+one.Name+"”")
		}
	}
	return when(len(names) > 0, "Restore or give up the saving from "+words.Some(names, 3)+", which has slipped.")
}

// ahead says how the month stands against its budget, and where the cost is heading.
func (w writer) ahead() *section {
	s := &section{title: "Where it is heading", minor: true}
	b, budgeted := w.wholeBudget()
	if budgeted {
		s.lead = w.position(b)
	}
	if p := w.Forecast; p != nil {
		s.lead += when(budgeted, " ") + w.forecast()
		if left := b.Amount.Sub(p.Forecast); p.Month != w.Month && budgeted {
			s.lead += fmt.Sprintf(" That is about %s %s the same budget.", w.roughly(left.Abs()),
				bySign(left, "over", "under"))
		}
		if p.Month != w.Month && w.OneOffs.Sign() > 0 {
			s.lead += fmt.Sprintf(" Purchases, such as payments for reservations, come on top: in %s they were %s.",
				w.Month.Name(), w.money(w.OneOffs))
		}
	}
	if s.lead == "" {
		return nil
	}
	return s
}

// partBudgets is the table of budgets, unless the first page has said all that it would.
func (w writer) partBudgets() *section {
	if !slices.ContainsFunc(w.Budgets, func(b review.Position) bool { return !b.Whole }) {
		return nil
	}
	return &section{title: "Budgets", body: []report.Block{w.budgetTable()}}
}
