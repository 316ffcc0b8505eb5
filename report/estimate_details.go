package report

import (
	"fmt"
	"slices"
	"strings"

	"spend/analyze/platform/estimate"
	"spend/internal/words"
)

// estimateDetails shows what the month's total does not: single runs, what is left out, and advice.
func estimateDetails(e estimate.Estimate) (page []Block) {
	if runs := unstartedRuns(e); len(runs.Rows) > 0 {
		page = append(page, Title("Pipelines that nothing starts in the month"), runs)
	}
	var unpriced, advice Items
	for _, u := range e.Unpriced {
		unpriced = append(unpriced, Item{Lead: fmt.Sprintf("The %s %s: %s.", u.Kind, u.Name, u.Reason)})
	}
	for _, a := range e.Advice {
		item := Item{fmt.Sprintf("%s (%s)", a.Title, a.Rule), []string{a.Evidence}}
		if a.Saving != nil {
			item.Lead += ": about " + e.Currency.Format(*a.Saving) + " a month"
		}
		advice = append(advice, item)
	}
	for i, items := range []Items{unpriced, advice} {
		if more := len(items) - estimateRows; more > 0 {
			items = append(items[:estimateRows],
				Item{Lead: fmt.Sprintf("and %d more, which --format json lists", more)})
		}
		if len(items) > 0 {
			page = append(page, Title([]string{"Not priced", "Advice"}[i]), items)
		}
	}
	return page
}

// unstartedRuns prices a run of each pipeline that has no monthly cost. A comparison keeps those that changed.
func unstartedRuns(e estimate.Estimate) Table {
	t := Table{Columns: slices.Concat(texts("Pipeline"), figures("A run"))}
	before := map[string]string{}
	if e.Vs != nil {
		t.Columns = slices.Concat(texts("Pipeline"), figures("A run before", "A run after"))
		for _, r := range e.Vs.PerRun {
			before[strings.ToLower(r.Pipeline)] = e.Currency.Rate(r.Cost)
		}
	}
	for _, r := range e.PerRun {
		was, is := before[strings.ToLower(r.Pipeline)], e.Currency.Rate(r.Cost)
		switch {
		case was == is, slices.ContainsFunc(e.Pipelines, func(p estimate.Pipeline) bool {
			return p.Name == r.Pipeline
		}):
		case e.Vs != nil:
			t.Add(r.Pipeline, was, is)
		default:
			t.Add(r.Pipeline, is)
		}
	}
	if more := len(t.Rows) - estimateRows; more > 0 {
		t.Rows = append(t.Rows[:estimateRows], Row{[]string{words.Count(more, "other"), ""}, Faint})
	}
	return t
}
