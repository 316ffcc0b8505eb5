package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/analysis/advice"
	"spend/internal/analysis/budget"
	"spend/internal/analysis/events"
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
		[]string{w.overspend(), w.unexplained()}, w.lapses(), w.bestActions(),
		[]string{w.renewals(), w.unusedCover(), w.slipped()})...) {
		items = append(items, report.Item{Lead: brief(text)})
	}
	switch {
	case len(items) > 0:
		s.add(items)
		s.add(w.glossary(items)...)
	case w.Doubtful() || len(w.Unpriced) > 0:
		s.lead = "Have the doubts about the data cleared up before you act on these figures."
	default:
		s.lead = "The bill shows nothing that needs a decision."
	}
	return s
}

// overspend names the nearest overrun that can still be stopped, or else the one that has happened.
func (w writer) overspend() string {
	cut := func(amount bill.Money, when string) string {
		return fmt.Sprintf("Cut about %s %s, or raise the budget.", w.roughly(amount), when)
	}
	b, budgeted := w.wholeBudget()
	switch {
	case budgeted && b.Verdict == analyze.HeadingOver && b.Forecast != nil:
		return cut(b.Forecast.Sub(b.Amount), "from the rest of "+w.Month.Name())
	case budgeted && w.Next != nil && w.Next.Forecast.Cmp(b.Amount) > 0:
		return cut(w.Next.Forecast.Sub(b.Amount), "a month")
	case budgeted && b.Verdict == analyze.OverBudget:
		return fmt.Sprintf("Approve the overspend of %s, and check whether the budget still fits.", w.Month.Name())
	case w.Year != nil && *w.Year.Verdict == budget.HeadingOver:
		return cut(w.Year.Forecast.Sub(*w.Year.Budget), "from the rest of the year")
	case w.Year != nil && *w.Year.Verdict == budget.Over:
		return "Approve the year's overspend, and check whether its budget still fits."
	}
	var names []string
	for _, b := range w.Budgets {
		if b.Verdict == analyze.OverBudget || b.Verdict == analyze.HeadingOver {
			names = append(names, b.Name)
		}
	}
	return when(len(names) > 0, "Cut spending or raise the budget for "+some(names)+".")
}

// open reports whether an event goes on raising cost, and no owner has put a note to it.
func open(e analyze.Event) bool {
	return e.Note == nil && e.Monthly != nil && e.Monthly.Sign() > 0 && e.Change.Sign() > 0
}

// rises lists the open events that the client could reverse, as it cannot a price.
func (w writer) rises() []analyze.Event {
	chosen := []events.Kind{
		events.Resize, events.Move, events.Replace, events.Added, events.Step, events.Creep, events.SubscriptionAdded,
	}
	return slices.DeleteFunc(slices.Clone(w.Happened.Events), func(e analyze.Event) bool {
		return !open(e) || !slices.Contains(chosen, e.Kind) || e.Kind == events.Creep && w.takenBack(e)
	})
}

// takenBack reports whether a larger fall of the same resources outweighs a rise.
func (w writer) takenBack(rise analyze.Event) bool {
	return slices.ContainsFunc(w.Happened.Events, func(e analyze.Event) bool {
		return e.Monthly != nil && e.Monthly.Add(*rise.Monthly).Sign() <= 0 && slices.Equal(e.Resources, rise.Resources)
	})
}

func (w writer) unexplained() string {
	const mostNamed = 3
	rises := w.rises()
	var monthly bill.Money
	for _, e := range rises {
		monthly = monthly.Add(*e.Monthly)
	}
	switch {
	case !w.material(monthly):
		return ""
	case len(rises) == 1:
		return fmt.Sprintf("Accept or reverse the rise in %s, about %s a month.",
			subject(rises[0]), w.Currency.Whole(monthly))
	}
	slices.SortStableFunc(rises, func(a, b analyze.Event) int { return b.Monthly.Cmp(*a.Monthly) })
	var names []string
	for _, e := range rises {
		names = append(names, subject(e)+aside(w.roughly(*e.Monthly)))
	}
	return fmt.Sprintf("Accept or reverse %d lasting rises, together about %s a month%s: %s.",
		len(rises), w.roughly(monthly), when(len(rises) > mostNamed, ". The largest are"),
		strings.Join(names[:min(len(names), mostNamed)], "; "))
}

// lapses asks about the commitments that have ended.
func (w writer) lapses() (texts []string) {
	for _, e := range w.Happened.Events {
		if name, net := events.Lapse(e.Event); name != "" && open(e) {
			if at := slices.IndexFunc(w.Actions, func(a advice.Action) bool { return reserves(a, e) }); at >= 0 {
				name += fmt.Sprintf(" (action %d includes that)", at+1)
			}
			texts = append(texts, fmt.Sprintf("Replace %s, or go on paying about %s a month more without it%s.", name,
				w.roughly(*e.Monthly), when(!net, ". That is before the price of a new one")))
		}
	}
	return texts
}

// reserves reports whether an action would commit to some of an event's resources.
func reserves(a advice.Action, e analyze.Event) bool {
	return slices.ContainsFunc(a.Cases, func(c advice.Case) bool {
		return c.Discount != nil &&
			slices.ContainsFunc(c.Resources, func(id string) bool { return slices.Contains(e.Resources, id) })
	})
}

func (w writer) bestActions() (texts []string) {
	const most = 3
	for i, a := range w.Actions[:min(len(w.Actions), most)] {
		worth := ""
		if a.Saving != nil {
			worth = fmt.Sprintf(" That would save %s %s a month", bound(a), w.roughly(*a.Saving)) +
				when(len(a.Overlaps) > 0, ", partly on the same spend as an action above") + "."
		}
		if w.unexplained() != "" &&
			slices.ContainsFunc(w.rises(), func(e analyze.Event) bool { return reserves(a, e) }) {
			worth += " Some of these machines are in a rise above, so settle that first."
		}
		texts = append(texts, fmt.Sprintf("%s (%s; see action %d).%s", a.Title, a.ResourceName, i+1, worth))
	}
	return texts
}

func (w writer) renewals() string {
	var names []string
	for _, c := range w.Ending {
		names = append(names, c.Name)
	}
	if len(names) == 1 {
		c := w.Ending[0]
		return fmt.Sprintf("Renew %s, or let it run out %s %s.", c.Name,
			map[bool]string{false: "on", true: "about"}[c.Estimated], longDate(*c.Ends))
	}
	return when(len(names) > 0, "Renew "+some(names)+", or let them run out soon.")
}

// unusedCover asks about the commitments of which a tenth or more goes unused.
func (w writer) unusedCover() string {
	if w.Holdings == nil {
		return ""
	}
	var names []string
	var unused bill.Money
	for _, c := range w.Holdings.Commitments {
		if monthly := c.GoingUnused(); monthly != nil {
			names, unused = append(names, c.Name), unused.Add(*monthly)
		}
	}
	return when(len(names) > 0 && unused.Float() >= w.Total.Cost.Float()/100, fmt.Sprintf(
		"Find a use for %s, or ask for an exchange: about %s a month goes unused.", some(names), w.roughly(unused)))
}

// glossary explains the one term of Azure's that the first page cannot do without.
func (w writer) glossary(decisions report.Items) []report.Block {
	told := slices.Concat(w.eventItems()[:min(len(w.Happened.Events), leadingEvents)], decisions)
	if !slices.ContainsFunc(told, func(item report.Item) bool { return commitmentWords.MatchString(item.Lead) }) {
		return nil
	}
	return []report.Block{
		report.Note("A reservation or savings plan is a promise to pay for one or three years, in return for a discount."),
	}
}

var commitmentWords = regexp.MustCompile(`\b(Reserve|reservations?|savings plans?)\b`)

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
