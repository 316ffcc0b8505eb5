package report

import (
	"fmt"
	"slices"
	"strings"

	"spend/internal/analysis/savings"
	"spend/internal/bill"
)

// Savings shows what each recorded change has saved, and whether it holds.
func Savings(s savings.Record) Result {
	r := Result{Value: s, Warnings: s.Warnings, Records: [][]string{{
		"as_of", "currency", "basis", "name", "date", "expected", "monthly_saving", "saved", "state", "within", "note",
	}}}
	r.Page = []Block{heading("Savings to "+s.AsOf.String(), s.Heading)}
	if len(s.Savings) == 0 {
		r.Page = append(r.Page, Paragraph(
			"No change is recorded. Add a [[clients.ID.savings]] table with name, date and where to the settings that spend init writes, and ask with --client ID."))
		return r
	}
	t := Table{Columns: slices.Concat(texts("Change", "Since"), figures("Expected", "Lately", "Saved"), texts("State"))}
	var notes Items
	for _, one := range s.Savings {
		var state, expected string
		if one.State != nil {
			state = string(*one.State)
		}
		if one.Expected != nil {
			expected = s.Currency.Figure(*one.Expected)
		}
		r.Records = append(r.Records, []string{s.AsOf.String(), string(s.Currency), string(one.Basis), one.Name,
			one.Date.String(), datumIfKnown(one.Expected), datumIfKnown(one.Monthly), datumIfKnown(one.Saved), state,
			one.Within, one.Note})
		if state == "" {
			state = unknown
		}
		t.Add(one.Name, one.Date.String(), expected, figureIfKnown(s.Currency, one.Monthly),
			figureIfKnown(s.Currency, one.Saved), strings.ReplaceAll(state, "-", " "))
		if one.Is(savings.Slipped) {
			t.Rows[len(t.Rows)-1].Tone = Rise
			notes = append(notes, Item{Lead: slipWords(one, s.Currency) + "."})
		}
		if one.Within != "" {
			notes = append(notes, Item{Lead: fmt.Sprintf(
				"%s is also in the figures of %s, so it is left out of the total.", one.Name, one.Within)})
		}
		if one.Basis != s.Basis {
			notes = append(notes, Item{
				Lead: one.Name + " is measured in amortized cost, since a commitment covers it.",
			})
		}
	}
	summary := "Expected and Lately are for a month. Savings are estimates, against the same weekdays in the four weeks before each change."
	if s.Saved != nil && s.Saved.Sign() > 0 {
		summary = fmt.Sprintf("About %s is saved so far. %s", s.Currency.Format(*s.Saved), summary)
	}
	r.Page = append(r.Page, t, Paragraph(summary))
	if len(notes) > 0 {
		r.Page = append(r.Page, notes)
	}
	return r
}

// slipWords needs a saving that has slipped.
func slipWords(s savings.Saving, c bill.Currency) string {
	text := fmt.Sprintf("%s now saves about %s a month", s.Name, c.Format(*s.Monthly))
	if s.Monthly.Round(c.Places()).Sign() <= 0 {
		text = s.Name + " saves nothing now"
	}
	if s.AtFirst.Sign() > 0 && s.AtFirst.Round(c.Places()).Cmp(s.Monthly.Round(c.Places())) > 0 {
		text += ", down from " + c.Format(*s.AtFirst) + " a month at first"
	}
	if s.Expected != nil {
		text += "; " + c.Format(*s.Expected) + " was expected"
	}
	return text
}
