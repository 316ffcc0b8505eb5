package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/words"
	"spend/report"
)

// leadingEvents is how many events the summary tells, and mostEvents how many the report does.
const leadingEvents, mostEvents = 4, 15

// summary gives the total, the change and the largest things that happened.
func (w writer) summary() *section {
	s := &section{lead: w.paid().lead}
	if h := w.happened(); h != nil {
		s.lead, s.body = s.lead+" "+cmp.Or(h.lead, "What happened:"), h.body
	}
	return s
}

func (w writer) paid() *section {
	s := &section{title: "What we paid", minor: true}
	switch {
	case w.Period.Len() == 0:
		s.lead = fmt.Sprintf(
			"No day of %s has settled yet, so there is no figure to give: usage reaches the bill up to two days late.",
			w.Month.Name())
	case w.Compared:
		s.lead = strings.Join(nonEmpty(w.totalSentence(), w.changeSentence(), w.unrefunded()), " ")
	default:
		s.lead = strings.Join(nonEmpty(w.totalSentence(), w.changeSentence(), w.largestSentence()), " ")
	}
	return s
}

func (w writer) happened() *section {
	if w.Period.Len() == 0 || !w.Compared {
		return nil
	}
	s := &section{title: "What happened", minor: true, lead: w.causeSentence()}
	if events := len(w.Happened.Events); events > 0 {
		s.add(w.eventItems()[:min(events, leadingEvents)])
		if events <= leadingEvents {
			s.say("%s", report.Rest(w.Happened, events))
		}
		if slices.ContainsFunc(w.Happened.Events, func(e analyze.Event) bool {
			return e.Monthly != nil && !e.Monthly.IsZero()
		}) {
			s.add(report.Note("An amount “from now on” is against the time before the event, not on top of this month."))
		}
	}
	return s
}

// summaryText is the summary as running text.
func (w writer) summaryText() string {
	sentences := []string{w.summary().lead}
	for _, item := range w.eventItems()[:min(len(w.Happened.Events), leadingEvents)] {
		sentences = append(sentences, item.Lead)
	}
	return strings.Join(sentences, " ")
}

func (w writer) eventItems() report.Items {
	items := report.Events(w.Happened, mostEvents)
	for i := range items {
		item := &items[i]
		item.Lead = brief(item.Lead)
		// A note follows its sentence, where a detail under it would set that in bold above the unexplained ones.
		if note := w.Happened.Events[i].Note; note != nil {
			item.Lead, item.Details = item.Lead+" Its owner's note: “"+*note+"”", item.Details[:len(item.Details)-1]
		}
	}
	return items
}

// events tells those that the summary has no room for.
func (w writer) events() *section {
	if len(w.Happened.Events) <= leadingEvents {
		return nil
	}
	s := &section{title: "What else happened", body: []report.Block{w.eventItems()[leadingEvents:]}}
	s.say("%s", report.Rest(w.Happened, mostEvents))
	return s
}

func (w writer) totalSentence() string {
	var qualifier string
	subject := "Azure"
	if len(w.Where) > 0 {
		subject = "This part of the Azure bill"
	}
	switch {
	case w.Short():
		qualifier = ", as far as the data goes"
	case w.Partial():
		qualifier = ", which is still open"
	case w.Total.Cost.Sign() < 0:
		qualifier = ", because credits and refunds were larger than the charges"
	default:
		bought := w.OneOffs.Sub(w.Refunds)
		parts := nonEmpty(when(w.material(bought), "including "+w.money(bought)+" of purchases"),
			when(w.material(w.Refunds), "after "+w.money(w.Refunds.Neg())+" of refunds and credits"))
		qualifier = when(len(parts) > 0, ", "+words.And(parts))
	}
	return fmt.Sprintf("%s cost %s %s%s.", subject, w.money(w.Total.Cost), in(w.Period), qualifier)
}

// material reports whether an amount is worth a finance reader's attention: from 5% of the total.
func (w writer) material(m bill.Money) bool {
	return !m.IsZero() && m.Abs().Float() >= w.Total.Cost.Abs().Float()/20
}

func (w writer) changeSentence() string {
	change := w.Total.Change()
	switch {
	case w.OtherCurrency:
		return fmt.Sprintf("%s was billed in another currency, so the two are not compared.", (w.Month - 1).Name())
	case !w.Compared:
		return fmt.Sprintf("There is no data for %s to compare it with.", (w.Month - 1).Name())
	case change.IsZero():
		return fmt.Sprintf("That is the same as %s.", in(w.Before))
	}
	doubt := when(w.Doubtful(), ", but the two figures are not like for like")
	return fmt.Sprintf("That is %s%s %s than the %s of %s%s.", w.money(change.Abs()),
		aside(report.Percent(change.Abs(), w.Total.Previous)),
		bySign(change, "less", "more"), w.money(w.Total.Previous), days(w.Before), doubt)
}

// unrefunded gives the change that refunds in either month hide.
func (w writer) unrefunded() string {
	if w.Partial() || w.Doubtful() || len(w.Months) < 2 {
		return ""
	}
	earlier := w.Months[len(w.Months)-2].Refunds
	previous := w.Total.Previous.Sub(earlier)
	change := w.Total.Cost.Sub(w.Refunds).Sub(previous)
	if !w.material(w.Refunds.Sub(earlier)) {
		return ""
	}
	if change.IsZero() {
		return "Without refunds and credits, the two months cost the same."
	}
	return fmt.Sprintf("Without refunds and credits, it is %s%s %s.", w.money(change.Abs()),
		aside(report.Percent(change.Abs(), previous)), bySign(change, "less", "more"))
}

func (w writer) largestSentence() string {
	if rows := w.Movers.Rows; len(rows) > 0 && rows[0].Cost.Sign() > 0 {
		return fmt.Sprintf("The largest item is %s, at %s%s.", rows[0].Label, w.money(rows[0].Cost),
			aside(share(rows[0].Cost, w.Total.Cost)))
	}
	return ""
}

// causeSentence is empty where the events speak for themselves.
func (w writer) causeSentence() string {
	change, calendar := w.Total.Change(), w.Movers.Total.Effects.Calendar
	switch events := len(w.Happened.Events); {
	case events > leadingEvents:
		var others bill.Money
		for _, e := range w.Happened.Events[leadingEvents:] {
			others = others.Add(e.Change)
		}
		return fmt.Sprintf("These are the largest %d of %d events. The rest, told further on, come to %s.",
			leadingEvents, events, w.signed(others))
	case events > 0:
		return ""
	case w.Doubtful():
		return "Where both periods have data, nothing happened that changed the bill materially."
	case change.IsZero():
		return "Nothing happened that changed the bill materially."
	case calendar.Sign() == change.Sign() && calendar.Add(calendar).Abs().Cmp(change.Abs()) > 0:
		return fmt.Sprintf(
			"The main cause is the number of days (%s), which %s; beyond that, nothing changed materially.",
			w.calendar(), bySign(calendar, "took off ", "added ")+w.money(calendar.Abs()))
	}
	return "The change is spread over small items, and no single event stands out."
}

// calendar says how the periods differ in their days.
func (w writer) calendar() string {
	if w.Period.Len() != w.Before.Len() {
		return fmt.Sprintf("%d days against %d", w.Period.Len(), w.Before.Len())
	}
	weekdays := func(p bill.Period) int { return (p.In(p.First.Month()) &^ p.First.Month().Weekends()).Len() }
	if weekdays(w.Period) != weekdays(w.Before) {
		return fmt.Sprintf("%s against %d", words.Count(weekdays(w.Period), "weekday"), weekdays(w.Before))
	}
	return "months of different length"
}
