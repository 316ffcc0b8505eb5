package document

import (
	"fmt"
	"strings"

	"spend/internal/bill"
	"spend/internal/words"
	"spend/report"
)

// data is the closing note: what the figures rest on, and what they leave out.
func (w writer) data() *section {
	var items report.Items
	add := func(lead string, sentences ...string) {
		if text := strings.Join(nonEmpty(sentences...), " "); text != "" {
			items = append(items, report.Item{Lead: lead, Details: []string{brief(text)}})
		}
	}
	add("Status", w.status())
	add("Basis", map[bill.Basis]string{
		bill.Actual:    "Actual cost counts a reservation or savings plan when it is paid for, as the invoice does.",
		bill.Amortized: "Amortized cost spreads a reservation or savings plan over its term, so it differs from the invoice.",
	}[w.Basis])
	add("Forecast", w.forecastMethod())
	add("Invoice", w.invoice())
	add("Gaps", append(w.gaps(true), w.coarseness()...)...)
	add("Restatements", w.restatements()...)
	add("Left out", w.leftOut()...)
	add("Sources", w.sources())
	return &section{title: "About the data", body: []report.Block{items}}
}

func (w writer) status() string {
	switch w.State {
	case bill.Open:
		if w.Before.Len() > w.Period.Len() { // monthly totals cannot be cut to the same days
			return "The month is still open, and its days so far stand beside all of the month before."
		}
		return "The month is still open. Its last days are left out until their usage has arrived, and any comparison is with the same days of the month before."
	case bill.Provisional:
		return fmt.Sprintf("Provisional: Azure adds late charges until %s, and this data is older.",
			longDate(w.Month.Last()+5))
	default:
		return "Settled: the month has closed, though Azure can still restate it."
	}
}

func (w writer) invoice() string {
	i := w.Invoice
	if i == nil {
		return ""
	}
	difference := i.Total.Sub(i.Actual)
	if difference.IsZero() {
		return fmt.Sprintf("The invoice total of %s before tax matches the month's actual cost exactly.",
			w.money(i.Total))
	}
	return fmt.Sprintf(
		"The invoice total of %s before tax is %s%s %s than the month's actual cost of %s. The exports cannot explain the difference: look on the invoice for credits, support plans and rounding.",
		w.money(i.Total), w.money(difference.Abs()), aside(report.Percent(difference.Abs(), i.Actual)),
		bySign(difference, "less", "more"), w.money(i.Actual))
}

func (w writer) coarseness() (sentences []string) {
	if w.Monthly {
		sentences = append(sentences, "Some of the data holds monthly totals, so there are no daily figures.")
	}
	if w.Summary {
		sentences = append(sentences,
			"Some of the data is a summary that does not name every resource or subscription.")
	}
	return sentences
}

func (w writer) restatements() (sentences []string) {
	places := w.Currency.Places()
	for _, r := range w.Restatements {
		before, after := bill.MoneyOf(r.Before).Round(places), bill.MoneyOf(r.After).Round(places)
		sentences = append(sentences, fmt.Sprintf("%s was restated after it had closed, from %s to %s (%s).",
			r.Month.Name(), w.money(before), w.money(after), w.signed(after.Sub(before))))
	}
	return sentences
}

func (w writer) leftOut() []string {
	sentences := []string{
		"Azure's cost exports hold no tax and not every credit applied to the invoice, so their total need not equal it.",
	}
	var codes []string
	for _, c := range w.OtherCurrencies {
		codes = append(codes, string(c))
	}
	if len(codes) > 0 {
		sentences = append(sentences,
			fmt.Sprintf("Cost billed in %s is not in this report: currencies are never added together.",
				words.And(codes)))
	}
	return sentences
}

func (w writer) sources() string {
	const most = 6
	var names []string
	for _, s := range w.Sources[:min(len(w.Sources), most)] {
		name := "the file " + s.Name
		if s.Run != "" {
			name = fmt.Sprintf("run %s of the export “%s”", s.Run, s.Name)
		}
		names = append(names, fmt.Sprintf("%s (days %s, as of %s)", name, s.Days, longDate(s.AsOf)))
	}
	if more := len(w.Sources) - most; more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf("The figures for %s come from %s.", w.Month.Name(), words.And(names))
}
