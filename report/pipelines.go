package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"spend/analyze/platform"
	"spend/internal/bill"
	"spend/internal/words"
)

// mostShifts bounds the changes in duration that a page lists.
const mostShifts = 5

// Pipelines shows the bill by pipeline or activity.
func Pipelines(a platform.Attribution) Result {
	data, shown := a.Rounded(bill.DataPlaces), a.Rounded(a.Currency.Places())
	r := Result{Value: pipelinesValue(data), Records: pipelinesRecords(data), Warnings: a.Warnings}
	r.Page = []Block{heading("Pipelines, "+comparisonName(a.Comparison), a.Heading)}
	if a.Listed { // the usual heading would call it "actual cost"
		r.Page = []Block{
			Title(fmt.Sprintf("Pipelines, %s: estimated at list prices in %s", a.Month.Name(), a.Currency)),
		}
	}
	switch {
	case a.Period.Len() == 0:
		r.Page = append(r.Page, Paragraph("No day has settled yet."))
		return r
	case len(a.Rows)+len(a.Remainder) == 0:
		r.Page = append(r.Page,
			Paragraph("The bill has no cost for Data Factory, or for Synapse pipelines, data flows or Spark."))
		return r
	}
	r.Page = append(r.Page, Paragraph(attributionHeadline(shown)))
	if !a.Listed {
		r.Next = fmt.Sprintf("spend advise --month %s prices the fixes.", a.Month)
	}
	if len(a.Rows) > 0 {
		r.Page = append(r.Page, pipelinesTable(shown), Note(pipelinesLegend(shown)))
	}
	if len(a.Shifts) > 0 {
		r.Page = append(r.Page, Title("Faster or slower"), shiftItems(a))
	}
	if items := Unattributed(shown); len(items) > 0 {
		r.Page = append(r.Page, Title("Unattributed"), items)
	}
	return r
}

func attributionHeadline(a platform.Attribution) string {
	c := a.Currency
	if a.Listed {
		return "No bill is loaded. At list prices, the loaded runs come to about " + c.Format(a.Billed) + "."
	}
	line := c.Format(a.Billed) + " billed"
	if change := a.Billed.Sub(a.PreviousBilled); a.TotalsCompare && !change.IsZero() {
		direction := map[int]string{1: "up", -1: "down"}[change.Sign()]
		line += fmt.Sprintf(", %s %s from %s", direction, c.Format(change.Abs()), c.Format(a.PreviousBilled))
	}
	switch traced := a.Billed.Sub(a.Unattributed); {
	case traced.IsZero():
		line += ". None of it can be traced to a pipeline."
	case a.Unattributed.IsZero():
		line += ". All of it is traced to pipelines."
	case a.Unattributed.Sign() > 0 && traced.Sign() > 0:
		line += fmt.Sprintf(". %s (%s) is traced to pipelines.", c.Format(traced), Percent(traced, a.Billed))
	default:
		line += fmt.Sprintf(". %s is traced to pipelines, before refunds.", c.Format(traced))
	}
	if !a.Complete {
		line += " The period is still open: only its settled days count."
	}
	return line
}

// pipelinesTable leaves out the columns that no row has a figure for.
func pipelinesTable(a platform.Attribution) Table {
	c := a.Currency
	name := map[bool]string{false: "Pipeline", true: "Pipeline / activity"}[a.ByActivity]
	withOwner := !a.ByActivity && slices.ContainsFunc(a.Rows, func(r platform.Row) bool {
		return r.Resource != a.Rows[0].Resource
	})
	if a.Group != "" {
		name = strings.ToUpper(string(a.Group[:1])) + string(a.Group[1:])
	}
	if withOwner {
		name = "Resource / " + strings.ToLower(name)
	}
	t := Table{Columns: slices.Concat(texts(name), figures("Cost"))}
	if a.Compared {
		t.Columns = append(t.Columns, figures("Change")...)
	}
	logged := slices.ContainsFunc(a.Rows, func(r platform.Row) bool { return r.Runs != nil })
	if logged {
		t.Columns = append(t.Columns, figures("Runs", "Failed", "Typical", "Per run")...)
	}
	t.Columns = append(t.Columns, texts("Method")...)
	cells := func(label string, cost bill.Money, previous *bill.Money) []string {
		switch {
		case !a.Compared:
			return []string{label, c.Figure(cost)}
		case previous == nil:
			return []string{label, c.Figure(cost), "?"}
		}
		return []string{label, c.Figure(cost), Signed(c.Figure(cost.Sub(*previous)))}
	}
	for _, row := range a.Rows {
		if withOwner {
			row.Label = bill.ResourceName(row.Resource) + " / " +
				cmp.Or(row.Group, row.Pipeline, "(no "+string(a.Group)+" known)")
		}
		line := cells(row.Label, row.Cost, row.Previous)
		if logged {
			line = append(line, runCells(row.Runs, c)...)
		}
		t.Add(append(line, string(row.Method))...)
	}
	if a.Others > 0 {
		t.Rows = append(t.Rows, Row{
			cells(fmt.Sprintf("Everything else (%s)", words.Grouped(fmt.Sprint(a.Others))), a.Rest, a.PreviousRest),
			Faint,
		})
	}
	if !a.Unattributed.IsZero() || !a.PreviousUnattributed.IsZero() {
		t.Rows = append(t.Rows, Row{cells("Unattributed", a.Unattributed, &a.PreviousUnattributed), Faint})
	}
	t.Total = cells(map[bool]string{false: "Billed", true: "Estimated"}[a.Listed], a.Billed, previousBilled(a))
	return t
}

func previousBilled(a platform.Attribution) *bill.Money {
	if !a.TotalsCompare {
		return nil
	}
	return &a.PreviousBilled
}

func runCells(r *platform.Runs, c bill.Currency) []string {
	if r == nil {
		return make([]string, 4)
	}
	failed := ""
	if r.Failed > 0 {
		failed = words.Grouped(fmt.Sprint(r.Failed))
	}
	return []string{
		words.Grouped(fmt.Sprint(r.Count)), failed, Lasting(r.Seconds),
		words.Grouped(r.Each.Decimal().StringFixed(c.Places() + 2)),
	}
}

// Lasting spells a duration in its two largest units: "24s", "6m 06s" or "2h 30m".
func Lasting(seconds float64) string {
	switch s := int(math.Round(seconds)); {
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm %02ds", s/60, s%60)
	default:
		minutes := (s + 30) / 60
		return fmt.Sprintf("%dh %02dm", minutes/60, minutes%60)
	}
}

func pipelinesLegend(a platform.Attribution) string {
	var notes []string
	for _, m := range []struct {
		method platform.Method
		words  string
	}{
		{platform.ByBill, "bill: the bill names the pipeline."},
		{platform.ByRuns, "runs: what Azure metered for each run, at that day's rate."},
		{platform.ByEstimate, "estimate: worked out from how long its runs took."},
	} {
		if slices.ContainsFunc(a.Rows, func(r platform.Row) bool { return r.Method == m.method }) {
			notes = append(notes, m.words)
		}
	}
	if a.Compared && (a.Others > 0 && a.PreviousRest == nil || slices.ContainsFunc(a.Rows, func(r platform.Row) bool {
		return r.Previous == nil
	})) {
		notes = append(notes, "?: the cost is not known for all of both periods, so a change would mislead.")
	}
	if slices.ContainsFunc(a.Rows, func(r platform.Row) bool {
		return r.Runs != nil && r.Runs.Each.Float()*float64(r.Runs.Count) < r.Cost.Float()*0.95-0.01
	}) {
		notes = append(notes, "Runs are counted only on the days that have run history.")
	}
	return strings.Join(notes, " ")
}

func shiftItems(a platform.Attribution) (items Items) {
	for _, row := range a.Shifts[:min(len(a.Shifts), mostShifts)] {
		was, is := row.PreviousRuns, row.Runs
		mark := map[bool]string{true: "▲", false: "▼"}[is.Seconds > was.Seconds]
		items = append(items, Item{Lead: fmt.Sprintf("%s %s: from %s to %s, and from %s to %s a run", mark, row.Label,
			Lasting(was.Seconds), Lasting(is.Seconds), a.Currency.Rate(was.Each), a.Currency.Rate(is.Each))})
	}
	if more := len(a.Shifts) - mostShifts; more > 0 {
		items = append(items, Item{Lead: fmt.Sprintf("and %d more, which --by activity --format csv shows", more)})
	}
	return items
}
