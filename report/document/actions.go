package document

import (
	"fmt"
	"slices"
	"strconv"

	"spend/analyze/review"
	"spend/internal/analysis/advice"
	"spend/internal/words"
	"spend/report"
)

func (w writer) actions() *section {
	if len(w.Actions) == 0 {
		return nil
	}
	s := &section{title: "What to do next"}
	if w.Actions[0].Saving != nil {
		s.lead = "Savings are estimates for a whole month, at the bill's own rates."
	}
	var items report.Items
	overlapping := false
	for i, a := range w.Actions {
		item := report.Item{Lead: brief(fmt.Sprintf("Action %d: %s", i+1, a.Title))}
		assumption := "Assumption: "
		if a.Saving == nil {
			assumption = "Why there is no figure: "
		}
		for _, detail := range []string{
			w.worth(a), "Evidence: " + a.Evidence, assumption + a.Assumption, "Risk: " + a.Risk,
		} {
			item.Details = append(item.Details, brief(detail))
		}
		items, overlapping = append(items, item), overlapping || len(a.Overlaps) > 0
	}
	s.lead += when(overlapping, " Some save on the same spend, so do not add them up.")
	s.add(items)
	return s
}

// worth says where an action applies, and what it would save there.
func (w writer) worth(a advice.Action) string {
	spend := fmt.Sprintf("It concerns about %s in %s, for the whole of %s.", w.roughly(a.Cost), a.ResourceName,
		w.Month.Name())
	if a.Saving == nil {
		return spend
	}
	var others []string
	for i, above := range w.Actions {
		if slices.Contains(a.Overlaps, above.ID) {
			others = append(others, strconv.Itoa(i+1))
		}
	}
	overlap := when(len(others) > 0, " It overlaps with action"+when(len(others) > 1, "s")+" "+words.And(others)+".")
	return fmt.Sprintf("Saving: %s %s a month. %s%s", bound(a), w.roughly(*a.Saving), spend, overlap)
}

func bound(a advice.Action) string {
	if a.AtMost {
		return "up to"
	}
	return "about"
}

func (w writer) followUp() *section {
	f := w.FollowUp
	if f == nil {
		return nil
	}
	s := &section{title: "What came of the last report's actions",
		lead: fmt.Sprintf(
			"This is the daily cost of what each action in our report for %s concerned. It shows whether the cost moved, and not why: actions on the same spend move together.",
			f.Month.Name())}
	t := table("Action", f.Month.Name(), w.period(), "Outcome")
	for _, o := range f.Outcomes {
		now := "no data"
		if o.Now != nil {
			now = w.money(*o.Now)
		}
		t.Add(brief(o.Title+aside(o.Resource)), w.money(o.Before), now, outcome(o))
	}
	s.add(t)
	return s
}

// outcome takes a change of under 5% for none: the mix of weekdays alone can do that.
func outcome(o review.Outcome) string {
	if o.Now == nil {
		return "Cannot tell"
	}
	change := o.Now.Sub(o.Before)
	switch {
	case change.IsZero() || change.Abs().Float() < o.Before.Float()/20:
		return "Unchanged"
	case o.Now.IsZero():
		return "Stopped"
	}
	return bySign(change, "Down ", "Up ") + report.Percent(change.Abs(), o.Before)
}
