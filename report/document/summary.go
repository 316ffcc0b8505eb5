package document

import (
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/words"
	"spend/report"
)

// summary is three sentences: the total, the change and its main cause.
func (w writer) summary() *section {
	if w.Period.Len() == 0 {
		return &section{
			lead: fmt.Sprintf(
				"No day of %s has settled yet, so there is no figure to give: usage reaches the bill up to two days late.",
				w.Month.Name()),
		}
	}
	return &section{lead: strings.Join(nonEmpty(w.totalSentence(), w.changeSentence(), w.causeSentence()), " ")}
}

func (w writer) totalSentence() string {
	subject, qualifier := "Azure", ""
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
	case w.material(w.OneOffs):
		qualifier = bySign(w.OneOffs, ", after %s of refunds and credits", ", including %s of purchases")
		qualifier = fmt.Sprintf(qualifier, w.money(w.OneOffs.Abs()))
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

func (w writer) causeSentence() string {
	if !w.Compared {
		if rows := w.Movers.Rows; len(rows) > 0 && rows[0].Cost.Sign() > 0 {
			return fmt.Sprintf("The largest item is %s, at %s%s.", rows[0].Label, w.money(rows[0].Cost),
				aside(share(rows[0].Cost, w.Total.Cost)))
		}
		return ""
	}
	change, calendar := w.Total.Change(), w.Movers.Total.Effects.Calendar
	driver, found := w.leadingDriver()
	still := "no meter moved materially"
	if by := w.Movers.By; by != nil && !slices.Contains(by, bill.Meter) {
		still = "no item moved materially"
	}
	beyond := still
	if found {
		beyond = "the largest change is " + w.cause(driver)
	}
	// outweighs reports whether an amount pulls the way of the whole change, and harder than the leading driver.
	outweighs := func(m bill.Money) bool {
		return m.Sign() == change.Sign() && (driver.Change.Sign() != change.Sign() ||
			m.Abs().Cmp(driver.Change.Sub(driver.Effects.Calendar).Abs()) > 0)
	}
	main := w.Movers.Total.Effects.Main(false)
	switch {
	case w.Doubtful():
		return "Where both periods have data, " + beyond + "."
	case change.IsZero() && !found:
		return report.Capital(still) + "."
	case change.IsZero():
		return "Within that, " + beyond + "."
	case main.Effect == analyze.Calendar && outweighs(calendar):
		return fmt.Sprintf("The main cause is the calendar (%s), which %s; beyond that, %s.", w.calendar(),
			w.moved(calendar), beyond)
	case found && driver.Change.Sign() == change.Sign():
		return "The main cause is " + w.cause(driver) + "."
	case found:
		return "It is spread over many small items, against which " + beyond + "."
	}
	return "It is spread over small items, of which none moved materially."
}

// leadingDriver prefers one that pulls the way of the whole change.
func (w writer) leadingDriver() (analyze.Row, bool) {
	for _, anyWay := range []bool{false, true} {
		for _, row := range w.Movers.Rows {
			if row.Flagged && (anyWay || row.Change.Sign() == w.Movers.Total.Change.Sign()) {
				return row, true
			}
		}
	}
	return analyze.Row{}, false
}

func (w writer) moved(change bill.Money) string {
	return bySign(change, "took off ", "added ") + w.money(change.Abs())
}

// cause words a driver as a noun phrase.
func (w writer) cause(row analyze.Row) string {
	what := row.Label
	if resources := named(row.Driver.Resources); len(resources) == 1 {
		what += " in " + resources[0].Name
	}
	beyondCalendar := row.Change.Sub(row.Effects.Calendar)
	phrase := "a change in %s"
	switch row.Cause() {
	case analyze.Volume:
		phrase = bySign(beyondCalendar, "less use of %s", "more use of %s")
		if beyondCalendar.Sign() < 0 && w.passed(*row.Driver) {
			phrase = "the end of a burst of %s"
		}
	case analyze.Rate:
		phrase = bySign(beyondCalendar, "a lower", "a higher") + " effective rate for %s"
	case analyze.FX:
		phrase = "the exchange rate on %s"
	case analyze.Commitment:
		phrase = "a change in how far reservations or savings plans cover %s"
	case analyze.New:
		phrase = bySign(row.Cost, "a new credit for %s", "the start of %s")
	case analyze.Stopped:
		phrase = bySign(row.Previous, "the end of a credit for %s", "the end of %s")
	case analyze.Purchases:
		if row.Previous.Abs().Cmp(row.Cost.Abs()) > 0 {
			return fmt.Sprintf("that %s had %s more of %s for %s%s", (w.Month - 1).Name(), w.money(row.Change.Abs()),
				bySign(row.Previous, "refunds and credits", "purchases"), what,
				bySign(row.Previous, "", ", which is no saving on usage"))
		}
		phrase = bySign(row.Cost, "a refund or credit for %s", "a purchase of %s")
	default:
	}
	if beyondCalendar.Sign() != row.Change.Sign() {
		return fmt.Sprintf(phrase+", which %s", what, w.moved(beyondCalendar))
	}
	return fmt.Sprintf(phrase+", which %s", what, w.moved(row.Change))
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
