package document

import (
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/analyze/review"
	"spend/internal/bill"
	"spend/report"
)

// mostScopes bounds the subscriptions that are named under the title.
const mostScopes = 4

func title(r *review.Review, design Design) string {
	if client := report.Plain(design.Client); client != "" {
		return client + ": Azure cost report, " + r.Month.Name()
	}
	return "Azure cost report, " + r.Month.Name()
}

// about says what the figures are: their days, scopes, basis, currency, age and state.
func about(r *review.Review) string {
	days := r.Month.Name()
	if r.Period.Len() > 0 {
		days = when(r.Period.Len() > 1, "1-") + longDate(r.Period.Last)
	}
	var filters []string
	for _, f := range r.Where {
		if f.Dimension != bill.Subscription { // the scopes name them
			filters = append(filters, f.String())
		}
	}
	only := when(len(filters) > 0, "Only "+strings.Join(filters, ", "))
	state := map[bill.State]string{bill.Open: "Provisional: the month is still open", bill.Provisional: "Provisional", bill.Settled: "Settled"}[r.State]
	basis := fmt.Sprintf("%s cost in %s", report.Capital(string(r.Basis)), r.Currency)
	return brief(strings.Join(nonEmpty(days, scopes(r.Scopes), only, basis, "Data as of "+longDate(r.AsOf), state), " · "))
}

func scopes(names []string) string {
	switch n := len(names); {
	case n == 0:
		return ""
	case n == 1:
		return "Subscription " + names[0]
	case n > mostScopes:
		names = append(slices.Clone(names[:mostScopes-1]), fmt.Sprintf("%d more", n-mostScopes+1))
	}
	return "Subscriptions " + bill.And(names)
}

// headline is a row of the figures that a reader looks for first. The page knows it by its centred columns.
func (w writer) headline() string {
	var names, rules, figures string
	add := func(name, figure string) {
		width := max(len([]rune(name)), len([]rune(figure)))
		names, figures = names+fmt.Sprintf("| %-*s ", width, name), figures+fmt.Sprintf("| %-*s ", width, figure)
		rules += "|:" + strings.Repeat("-", width) + ":"
	}
	add("Cost, "+w.period(), w.money(w.Total.Cost))
	if w.Compared && !w.Doubtful() {
		add("Change from "+w.Before.String(), w.signed(w.Total.Change()))
	}
	if name, figure := w.thirdFigure(); name != "" {
		add(name, figure)
	}
	return names + "|\n" + rules + "|\n" + figures + "|"
}

func (w writer) corrections() *section {
	if len(w.Corrections) == 0 {
		return nil
	}
	s := &section{title: "Correction", callout: true}
	for _, c := range w.Corrections {
		basis, meter := "", ""
		if c.Stated.Basis != w.Basis {
			basis = " of " + string(c.Stated.Basis) + " cost"
		}
		if !c.Meter.Cost.IsZero() {
			meter = fmt.Sprintf(" The largest change is in %s, %s.", c.Meter.Name, w.signed(c.Meter.Cost))
		}
		s.say("We reported %s%s for %s. Azure's data has changed since, and the month now stands at %s, which is %s %s.%s",
			w.money(c.Stated.Cost), basis, c.Stated.Month.Name(), w.money(c.Now.Cost), w.money(c.Change().Abs()), bySign(c.Change(), "less", "more"), meter)
	}
	return s
}

// summary is three sentences: the total, the change and its main cause.
func (w writer) summary() *section {
	if w.Period.Len() == 0 {
		return &section{lead: fmt.Sprintf("No day of %s has settled yet, so there is no figure to give: usage reaches the bill up to two days late.", w.Month.Name())}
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
	case w.Total.Cost.Sign() < 0:
		qualifier = ", because credits and refunds were larger than the charges"
	case w.Partial():
		qualifier = ", the days of the month whose usage has all arrived"
	case w.material(w.OneOffs.Cost):
		qualifier = bySign(w.OneOffs.Cost, ", after %s of refunds and credits", ", including %s of purchases and other charges that are not usage")
		qualifier = fmt.Sprintf(qualifier, w.money(w.OneOffs.Cost.Abs()))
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
	case !w.Compared:
		return fmt.Sprintf("There is no data in %s for %s to compare it with.", w.Currency, (w.Month - 1).Name())
	case change.IsZero():
		return fmt.Sprintf("That is the same as %s.", in(w.Before))
	}
	doubt := when(w.Doubtful(), ", but the two figures are not like for like")
	return fmt.Sprintf("That is %s%s %s than the %s of %s%s.", w.money(change.Abs()), aside(report.Percent(change.Abs(), w.Total.Previous)),
		bySign(change, "less", "more"), w.money(w.Total.Previous), w.Before, doubt)
}

func (w writer) causeSentence() string {
	if !w.Compared {
		if rows := w.Movers.Rows; len(rows) > 0 && rows[0].Cost.Sign() > 0 {
			return fmt.Sprintf("The largest item is %s, at %s%s.", rows[0].Label, w.money(rows[0].Cost), aside(share(rows[0].Cost, w.Total.Cost)))
		}
		return ""
	}
	change, calendar := w.Total.Change(), w.Movers.Total.Effects.Calendar
	driver, found := w.leadingDriver()
	beyond := "no meter moved materially"
	if found {
		beyond = "the largest change is " + w.cause(driver)
	}
	// outweighs reports whether an amount pulls the way of the whole change, and harder than the leading driver.
	outweighs := func(m bill.Money) bool {
		return m.Sign() == change.Sign() && (driver.Change.Sign() != change.Sign() || m.Abs().Cmp(driver.Change.Sub(driver.Effects.Calendar).Abs()) > 0)
	}
	main := w.Movers.Total.Effects.Main(false)
	switch {
	case w.Doubtful():
		return "Where both periods have data, " + beyond + "."
	case change.IsZero():
		return "Within that, " + beyond + "."
	case main.Effect == analyze.Calendar && outweighs(calendar):
		return fmt.Sprintf("The main cause is the calendar (%s), which %s; beyond that, %s.", w.calendar(), w.moved(calendar), beyond)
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
			return fmt.Sprintf("a %s of %s for %s %s, %s", bySign(row.Previous, "refund or credit", "purchase"), w.money(row.Change.Abs()), what, in(w.Before),
				bySign(row.Previous, "which did not recur", "whose absence now is no saving on usage"))
		}
		phrase = bySign(row.Cost, "a refund or credit for %s", "a purchase of %s")
	default:
	}
	if beyondCalendar.Sign() != row.Change.Sign() {
		return fmt.Sprintf(phrase+", which %s", what, w.moved(beyondCalendar))
	}
	return fmt.Sprintf(phrase+", whose cost %s by %s", what, bySign(row.Change, "fell", "rose"), w.money(row.Change.Abs()))
}

// calendar says how the periods differ in their days.
func (w writer) calendar() string {
	if w.Period.Len() != w.Before.Len() {
		return fmt.Sprintf("%d days against %d", w.Period.Len(), w.Before.Len())
	}
	weekdays := func(p bill.Period) int { return (p.In(p.First.Month()) &^ p.First.Month().Weekends()).Len() }
	if weekdays(w.Period) != weekdays(w.Before) {
		return fmt.Sprintf("%s against %d", bill.Count(weekdays(w.Period), "weekday"), weekdays(w.Before))
	}
	return "months of different length"
}

// caveats holds the gaps that make the figures unreliable. The lesser ones wait for the note on the data.
func (w writer) caveats() *section {
	if !w.Doubtful() {
		return nil
	}
	s := &section{title: "Incomplete data", callout: true}
	if !slices.ContainsFunc(w.Gaps, func(g review.Gap) bool { return !g.Minor && !w.newcomer(g) }) {
		s.title = "Not like for like"
	}
	s.say("%s", strings.Join(w.gaps(false), " "))
	return s
}

func (w writer) newcomer(g review.Gap) bool {
	return g.Kind == analyze.AbsentSubscription && g.Month != w.Month
}

func (w writer) gaps(minor bool) (sentences []string) {
	const most = 5
	for _, g := range w.Gaps {
		if g.Minor == minor {
			sentences = append(sentences, w.gap(g))
		}
	}
	if more := len(sentences) - most; more > 1 {
		return append(sentences[:most], fmt.Sprintf("There are %d more gaps of these kinds.", more))
	}
	return sentences
}

func (w writer) gap(g review.Gap) string {
	days := g.Days.String() + " " + g.Month.Name()
	switch {
	case w.newcomer(g):
		return fmt.Sprintf("Subscription %s (%s) has no data for %s: either it is new, or its earlier export is missing.", g.Owner.Name, w.money(g.Owner.Cost), w.Before)
	case g.Kind == analyze.AbsentSubscription:
		return fmt.Sprintf("Subscription %s cost %s %s and is missing from %s: that is no saving unless it was closed.", g.Owner.Name, w.money(g.Owner.Previous), in(w.Before), w.Period)
	case g.Subscription != "":
		return fmt.Sprintf("Subscription %s is missing data for %s, so its cost is too low.", g.Owner.Name, days)
	case g.Kind == analyze.EarlyDays:
		return fmt.Sprintf("The data for %s was exported before all usage had arrived, so that month's cost may be too low.", days)
	case g.Kind == analyze.SilentDays:
		return fmt.Sprintf("There are no charges at all for %s, which is no saving unless everything was switched off.", days)
	}
	return fmt.Sprintf("Data is missing for %s, so that month's cost is too low.", days)
}
