package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/digest"
	"spend/internal/words"
)

// mostOfAKind bounds the findings of one kind that a page lists for a client. JSON and CSV hold all.
const mostOfAKind = 5

var statusWords = map[digest.Status]string{
	digest.Quiet: "quiet", digest.Look: "to look at", digest.Partial: "done in part", digest.Failed: "failed",
}

// Digest shows a nightly run: a line for each client, and then what needs attention.
func Digest(d digest.Digest) Result {
	r := Result{Value: d, Records: [][]string{{"date", "client", "status", "kind", "message"}}}
	table := Table{
		Columns: slices.Concat(texts("Client", "Status"), figures("New runs"), texts("Period", "Basis"),
			figures("Spent", "Forecast")),
	}
	var items Items
	for _, e := range d.Clients {
		table.Rows = append(table.Rows, digestRows(e)...)
		item, record := Item{Lead: clientName(e)}, []string{d.Date.String(), e.ID, string(e.Status)}
		for _, group := range findings(e) {
			for i, message := range group.messages {
				r.Records = append(r.Records, append(slices.Clone(record), group.kind, message))
				if i < mostOfAKind {
					item.Details = append(item.Details, Capital(group.kind)+": "+strings.TrimSuffix(message, ".")+".")
				}
			}
			if more := len(group.messages) - mostOfAKind; more > 0 {
				item.Details = append(item.Details,
					fmt.Sprintf("And %d more: see spend %s --client %s.", more, group.command, e.ID))
			}
		}
		if len(item.Details) > 0 {
			items = append(items, item)
		} else {
			r.Records = append(r.Records, append(record, "", ""))
		}
	}
	r.Page = []Block{Title("Night of " + d.Date.String() + ": " + digestSummary(d)), table}
	if len(items) > 0 {
		r.Page = append(r.Page, items)
	}
	return r
}

func digestSummary(d digest.Digest) string {
	var parts []string
	for _, status := range []digest.Status{digest.Failed, digest.Partial, digest.Look} {
		n := len(slices.DeleteFunc(slices.Clone(d.Clients), func(e digest.Entry) bool { return e.Status != status }))
		if n > 0 {
			parts = append(parts, words.Count(n, "client")+" "+statusWords[status])
		}
	}
	if len(parts) == 0 {
		return "nothing to look at"
	}
	return strings.Join(parts, ", ")
}

func clientName(e digest.Entry) string {
	if e.Name == e.ID {
		return e.ID
	}
	return e.Name + " (" + e.ID + ")"
}

func digestRows(e digest.Entry) []Row {
	first := Row{Cells: []string{e.ID, statusWords[e.Status], fmt.Sprint(e.Loaded)}}
	if e.Status != digest.Quiet {
		first.Tone = Rise
	}
	rows := []Row{first}
	for i, m := range e.Months {
		if i > 0 {
			rows = append(rows, Row{Cells: make([]string, len(first.Cells))})
		}
		period, forecast := columnName(m.Settled), "about "+m.Currency.Format(m.Forecast)
		if m.Settled.Len() == 0 {
			period, forecast = "none settled", ""
		} else if m.Complete || !m.Estimated {
			forecast = ""
		}
		rows[i].Cells = append(rows[i].Cells, period, string(m.Basis), m.Currency.Format(m.Spent), forecast)
	}
	return rows
}

// findingGroup is a client's findings of one kind, with the command that shows them all.
type findingGroup struct {
	kind, command string
	messages      []string
}

func findings(e digest.Entry) []findingGroup {
	anomalies := slices.Clone(e.Anomalies)
	slices.SortStableFunc(anomalies, func(a, b digest.Anomaly) int {
		return cmp.Or(cmp.Compare(a.Currency, b.Currency), b.Excess.Cmp(a.Excess))
	})
	var months []string
	for _, a := range anomalies[min(len(anomalies), mostOfAKind):] {
		months = append(months, "--month "+a.Date.Month().String())
	}
	slices.Sort(months)
	return []findingGroup{
		{"failed", "ingest", e.Failures},
		{"stale", "status", worded(e.Stale, staleWords)},
		{"gap", "top", worded(e.Gaps, func(g digest.Gap) string { return g.Message })},
		{"restated", "status", worded(e.Restatements, restatementWords)},
		{
			"anomaly", "anomalies " + strings.Join(slices.Compact(months), " and "),
			worded(anomalies, func(a digest.Anomaly) string { return a.Text }),
		},
		{"budget", "report", worded(e.Budgets, budgetWords)},
		{"budget", "forecast --year", worded(e.Years, func(y digest.Year) string {
			return strings.TrimSuffix(YearSentences(y.Year, y.Currency), ".")
		})},
		{"commitment", "commitments", worded(e.Commitments, commitmentWords)},
		{"slipped", "savings", worded(e.Slips, func(s digest.Slip) string { return slipWords(s.Saving, s.Currency) })},
		{"note", "status", e.Warnings},
	}
}

func worded[T any](items []T, words func(T) string) (messages []string) {
	for _, item := range items {
		messages = append(messages, words(item))
	}
	return messages
}

var scopeWords = map[string]string{
	"billingaccounts": "billing account ", "billingprofiles": "billing profile ", "subscriptions": "subscription ",
	"resourcegroups": "resource group ", "managementgroups": "management group ",
}

func staleWords(s digest.Stale) string {
	if s.LastRun == nil {
		return "no export has arrived yet: check the client's sources, and the export's run history in Azure"
	}
	of := ""
	if s.Scope != "" {
		kind := path.Base(path.Dir(strings.ToLower(s.Scope)))
		of = " of " + scopeWords[kind] + bill.ResourceName(s.Scope)
	}
	return fmt.Sprintf(
		"no new export%s since %s (%s cost), and one was due by %s: check the export's run history in Azure", of,
		s.LastRun, bill.BasisNames(s.Bases), s.Due)
}

func restatementWords(r digest.Restatement) string {
	c := r.Currency
	before, after := r.Previous.Round(c.Places()), r.Cost.Round(c.Places())
	words := fmt.Sprintf("%s moved by %s, from %s to %s (%s)", r.Month.Name(), Signed(c.Format(after.Sub(before))),
		c.Format(before), c.Format(after), r.Basis)
	if r.Meter != "" {
		words += ", most on " + r.Meter
	}
	if r.Final {
		words += ". Its report is final, so the next one opens with the correction"
	}
	return words
}

func budgetWords(b digest.Budget) string {
	c, subject := b.Currency, b.Month.Month.Name()
	if b.Name != "" {
		subject = b.Name + " in " + subject
	}
	switch {
	case b.Complete:
		return fmt.Sprintf("%s ended at %s, over its %s", subject, c.Format(b.Spent), c.Format(b.Amount))
	case !b.Estimated:
		return fmt.Sprintf("%s is already over its %s", subject, c.Format(b.Amount))
	case b.Verdict == analyze.OverBudget:
		return fmt.Sprintf("%s is already over its %s, and heading for about %s", subject, c.Format(b.Amount),
			c.Format(b.Forecast))
	}
	return fmt.Sprintf("%s is heading for about %s, over its %s", subject, c.Format(b.Forecast), c.Format(b.Amount))
}
