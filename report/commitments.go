package report

import (
	"fmt"
	"slices"
	"strconv"

	"spend/internal/analysis/commitments"
	"spend/internal/bill"
	"spend/internal/digest"
)

const unknown = "unknown"

// Commitments shows each reservation and savings plan: its cost, use, saving and last day.
func Commitments(h commitments.Holdings) Result {
	r := Result{Value: h, Records: commitmentRecords(h), Warnings: h.Warnings}
	r.Page = []Block{heading("Commitments, "+h.Period.String(), h.Heading)}
	if h.Period.Len() == 0 {
		r.Page = []Block{heading("Commitments, "+h.Month.Name(), h.Heading), Paragraph("No day could be judged.")}
		return r
	}
	if len(h.Commitments) == 0 {
		r.Page = append(r.Page,
			Paragraph("The month has no reservation or savings plan. spend advise says whether one would pay."))
		return r
	}
	cells := func(f commitments.Figures) []string {
		return []string{figureIfKnown(h.Currency, f.Cost), shareIfKnown(f.Utilization),
			figureIfKnown(h.Currency, f.Unused), figureIfKnown(h.Currency, f.Saving)}
	}
	t := Table{Columns: slices.Concat(texts("Commitment", "Kind"), figures("Cost", "Used", "Unused", "Saving", "Ends"))}
	var news Items
	h = h.Rounded(h.Currency.Places())
	for _, c := range h.Commitments {
		ends := unknown
		if c.Ends != nil {
			ends = about(c.Estimated) + c.Ends.String()
		}
		t.Add(slices.Concat([]string{c.Name, string(c.Kind)}, cells(c.Figures), []string{ends})...)
		if c.EndsSoon(h.Period.Last) {
			news = append(news, Item{Lead: endWords(c, h.Currency) + "."})
		}
		if c.Fall != nil {
			news = append(news, Item{Lead: fallWords(c, h.Currency) + "."})
		}
	}
	if len(h.Commitments) > 1 {
		t.Total = slices.Concat([]string{"Total", ""}, cells(h.Figures), []string{""})
	}
	r.Page = append(r.Page, t)
	r.Next = fmt.Sprintf("spend advise --month %s says whether another would pay.", h.Month)
	if h.Coverage != nil {
		r.Page = append(r.Page, Paragraph(fmt.Sprintf(
			"They cover %s of the eligible usage, by its on-demand value. Eligible are machines other than Spot, and any meter that was covered.",
			shareIfKnown(h.Coverage))))
	}
	if len(news) > 0 {
		r.Page = append(r.Page, news)
	}
	r.Page = append(r.Page, Note("Saving is the covered usage at the on-demand price, less the cost, used or not."))
	return r
}

func about(estimated bool) string {
	if estimated {
		return "about "
	}
	return ""
}

func commitmentWords(c digest.Commitment) string {
	if c.Ending {
		return endWords(c.Commitment, c.Currency)
	}
	return fallWords(c.Commitment, c.Currency)
}

func endWords(c commitments.Commitment, currency bill.Currency) string {
	text := fmt.Sprintf("%s ends on %s%s", c.Name, about(c.Estimated), c.Ends)
	if c.MonthlyOnDemand == nil {
		return text + ", and the bill does not say what its usage will then cost on demand"
	}
	text += fmt.Sprintf(". Unless it is renewed, what it covers will then cost about %s a month on demand",
		currency.Format(*c.MonthlyOnDemand))
	switch {
	case c.MonthlyCost != nil:
		text += ", against " + currency.Format(*c.MonthlyCost) + " now"
	case c.Instalment != nil:
		text += ", against an instalment of " + currency.Format(*c.Instalment)
	}
	return text
}

func fallWords(c commitments.Commitment, currency bill.Currency) string {
	return fmt.Sprintf("%s was %s used in the last week, down from %s, which leaves about %s a month unused",
		c.Name, shareIfKnown(&c.Fall.To), shareIfKnown(&c.Fall.From), currency.Format(c.Fall.Unused))
}

func figureIfKnown(c bill.Currency, m *bill.Money) string {
	if m == nil {
		return unknown
	}
	return c.Figure(*m)
}

func shareIfKnown(share *float64) string {
	if share == nil {
		return unknown
	}
	return fmt.Sprintf("%.1f%%", 100**share)
}

func datumIfKnown(m *bill.Money) string {
	if m == nil {
		return ""
	}
	return datum(*m)
}

func commitmentRecords(h commitments.Holdings) [][]string {
	records := [][]string{{"month", "currency", "basis", "id", "name", "kind", "cost", "unused", "utilization",
		"on_demand_value", "saving", "ends", "ends_estimated"}}
	for _, c := range h.Commitments {
		var utilization, ends string
		if c.Utilization != nil {
			utilization = strconv.FormatFloat(*c.Utilization, 'f', -1, 64)
		}
		if c.Ends != nil {
			ends = c.Ends.String()
		}
		records = append(records, []string{h.Month.String(), string(h.Currency), string(h.Basis), c.ID, c.Name,
			string(c.Kind), datumIfKnown(c.Cost), datumIfKnown(c.Unused), utilization, datumIfKnown(c.OnDemand),
			datumIfKnown(c.Saving), ends, strconv.FormatBool(c.Estimated)})
	}
	return records
}
