package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spend/internal/analysis/advice"
	"spend/internal/bill"
	"spend/internal/words"
)

// explained is how many actions a page explains unless asked for all.
const explained = 5

// Advice shows ranked actions and explains the first. With explain, it explains all and lists their cases.
func Advice(a advice.Advice, explain bool) Result {
	r := Result{Value: a, Records: adviceRecords(a), Warnings: a.Warnings}
	r.Page = []Block{heading("Advice, "+a.Month.Name(), a.Heading)}
	switch {
	case a.Period.Len() == 0:
		r.Page = append(r.Page, Paragraph("No day could be judged."))
		return r
	case len(a.Actions) == 0:
		r.Page = append(r.Page,
			Paragraph("No rule found anything to act on. A bill shows no CPU or memory use, so sizes are not judged."))
		r.Page = append(r.Page, dismissedAdvice(a)...)
		return r
	}
	r.Page = append(r.Page, adviceTable(a), Paragraph(adviceSummary(a)))
	r.Next = "once a fix is in, spend top --around YYYY-MM-DD measures it."
	for i, action := range a.Actions {
		if i == explained && !explain {
			r.Page = append(r.Page,
				Note(
					fmt.Sprintf(
						"--explain gives the evidence for the other %d, and lists the cases behind each action.",
						len(a.Actions)-i)))
			break
		}
		r.Page = append(r.Page, adviceDetail(a, i))
		if explain && len(action.Cases) > 1 {
			r.Page = append(r.Page, caseTable(a.Currency, action))
		}
	}
	r.Page = append(r.Page, dismissedAdvice(a)...)
	return r
}

func dismissedAdvice(a advice.Advice) []Block {
	if len(a.Dismissed) == 0 {
		return nil
	}
	t := Table{Columns: texts("Dismissed", "Resource", "Reason")}
	for _, d := range a.Dismissed {
		t.Add(d.Title, d.ResourceName, d.Reason)
	}
	return []Block{t}
}

func adviceTable(a advice.Advice) Table {
	t := Table{Columns: slices.Concat(figures("No."), texts("Action", "Resource"), figures("Spend", "Saving"))}
	for i, action := range a.Actions {
		saving := "not priced"
		if action.Saving != nil {
			saving = upTo(action) + a.Currency.Figure(*action.Saving)
		}
		t.Add(strconv.Itoa(i+1), action.Title, action.ResourceName, a.Currency.Figure(action.Cost), saving)
	}
	return t
}

func upTo(action advice.Action) string {
	if action.AtMost {
		return "up to "
	}
	return ""
}

func adviceSummary(a advice.Advice) string {
	summary := "Figures are for a month, and savings are estimates at the bill's own rates."
	if !a.Complete {
		summary = fmt.Sprintf(
			"Figures are for a whole month, going by %s, and savings are estimates at the bill's own rates.", a.Period)
	}
	combined := "about " + a.Currency.Format(a.Combined)
	if slices.ContainsFunc(a.Actions, func(action advice.Action) bool { return action.AtMost }) {
		combined = "at most " + a.Currency.Format(a.Combined)
	}
	switch {
	case a.More > 0 && a.Combined.Sign() > 0:
		summary += fmt.Sprintf(" With the %d not shown, and each spend counted once, they come to %s.",
			a.More, combined)
	case a.More > 0:
		summary += fmt.Sprintf(" --limit leaves out %d more.", a.More)
	case slices.ContainsFunc(a.Actions, func(action advice.Action) bool { return len(action.Overlaps) > 0 }):
		summary += fmt.Sprintf(
			" Some save on the same spend, so do not add them up: the best for each resource or pipeline come to %s.",
			combined)
	case len(a.Actions) > 1 && a.Actions[1].Saving != nil:
		summary += fmt.Sprintf(" They come to %s.", combined)
	}
	return summary
}

func adviceDetail(a advice.Advice, i int) Items {
	action := a.Actions[i]
	item := Item{
		Lead:    fmt.Sprintf("No. %d, %s: %s (%s)", i+1, action.ResourceName, action.Title, action.Rule),
		Details: []string{"Evidence: " + action.Evidence},
	}
	if action.Saving == nil {
		item.Details = append(item.Details, "Not priced: "+action.Assumption)
	} else {
		saving := fmt.Sprintf("Saving: %s%s a month", upTo(action), a.Currency.Format(*action.Saving))
		var others []string
		for n, above := range a.Actions[:i] {
			if slices.Contains(action.Overlaps, above.ID) {
				others = append(others, fmt.Sprintf("no. %d", n+1))
			}
		}
		if len(others) > 0 {
			saving += ", on spend that it shares with " + words.And(others)
		}
		item.Details = append(item.Details, saving+".", "Assumption: "+action.Assumption)
	}
	item.Details = append(item.Details, "Risk: "+action.Risk)
	return Items{item}
}

func caseTable(c bill.Currency, action advice.Action) Table {
	if action.Saving == nil {
		t := Table{Columns: texts("Evidence")}
		for _, one := range action.Cases {
			t.Add(one.Evidence)
		}
		return t
	}
	t := Table{
		Columns: slices.Concat(texts("Evidence"), figures("Saving")),
		Total:   []string{"Total", c.Figure(*action.Saving)},
	}
	savings := make([]*bill.Money, len(action.Cases))
	for i, one := range action.Cases {
		savings[i] = new(bill.Money)
		if one.Saving != nil {
			*savings[i] = *one.Saving
		}
	}
	bill.Apportion(action.Saving.Round(c.Places()), c.Places(), savings...)
	for i, one := range action.Cases {
		if one.Saving == nil {
			t.Add(one.Evidence, "not priced")
		} else {
			t.Add(one.Evidence, c.Figure(*savings[i]))
		}
	}
	return t
}

func adviceRecords(a advice.Advice) [][]string {
	records := [][]string{{
		"month", "currency", "basis", "id", "rule", "resource", "pipelines", "action", "monthly_cost", "monthly_saving",
		"at_most", "overlaps",
		"evidence", "assumption", "risk", "resources",
	}}
	for _, action := range a.Actions {
		saving := ""
		if action.Saving != nil {
			saving = datum(*action.Saving)
		}
		records = append(records, []string{
			a.Month.String(), string(a.Currency), string(a.Basis), action.ID, action.Rule, action.Resource,
			strings.Join(action.Spend.Pipelines, "; "),
			action.Title, datum(action.Cost), saving, strconv.FormatBool(action.AtMost),
			strings.Join(action.Overlaps, "; "),
			action.Evidence, action.Assumption, action.Risk, strings.Join(action.Resources, "; "),
		})
	}
	return records
}
