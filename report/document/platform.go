package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spend/analyze/platform"
	"spend/analyze/review"
	"spend/internal/tariff"
	"spend/internal/words"
	"spend/report"
)

var reasonWords = map[platform.Reason]string{
	platform.NoHistory:    "arose on days for which we have no run history",
	platform.Unexplained:  "was billed beyond what the recorded runs used, as for debugging or idle clusters",
	platform.FactoryLines: "is billed to the factory, with no pipeline named",
	platform.Triggers:     "is billed to triggers, which can each start several pipelines",
	platform.Overhead:     "is for things that no run causes, such as SSIS or monitoring",
	platform.NotUsage:     "is purchases and refunds",
}

func (w writer) platform() *section {
	p := w.Platform
	if p == nil {
		return nil
	}
	total := p.Families.Total
	s := &section{title: "Data platform", lead: "The data platform cost " + w.money(total.Cost)}
	if part := share(total.Cost, w.Total.Cost); part != "" && total.Cost.Cmp(w.Total.Cost) != 0 {
		s.lead += ", which is " + part + " of the total"
	}
	s.lead += "."
	families := review.Breakdown{Total: total}
	for _, line := range p.Families.Lines {
		line.Name = cmp.Or(tariff.Family(line.Name).Traits().Label, line.Name)
		families.Lines = append(families.Lines, line)
	}
	if len(families.Lines) == 1 {
		s.lead += " All of it is for one kind of work: " + families.Lines[0].Name + "."
	} else {
		s.add(w.comparison("Kind of work", families))
	}
	if slices.ContainsFunc(w.Services.Lines, func(l review.Line) bool { return l.Name == "Virtual Machines" }) {
		s.lead += " Virtual machines, such as those that Databricks starts, are not counted here."
	}
	if p.Pipelines != nil {
		w.pipelines(s, *p.Pipelines)
	}
	return s
}

func (w writer) pipelines(s *section, p review.Pipelines) {
	opening := "Data Factory, with Synapse's pipelines, data flows and Spark, accounts for " + w.money(p.Total.Cost) +
		" of that."
	if p.Total.Cost.Cmp(w.Platform.Families.Total.Cost) == 0 {
		opening = ""
	}
	left := p.Unattributed.Cost
	traced := fmt.Sprintf("%s%s cannot be traced to a pipeline.", w.money(left),
		aside(share(left, p.Total.Cost)))
	switch {
	case left.Cmp(p.Total.Cost) == 0:
		traced = "None of it can be traced to a pipeline."
	case left.IsZero():
		traced = "All of it is traced to pipelines."
	}
	s.say("%s", strings.Join(nonEmpty(opening, traced), " "))
	if len(p.Rows) > 0 {
		w.pipelineTable(s, p)
	}
	if len(p.Reasons) > 0 {
		item := report.Item{Lead: "Why " + w.money(left) + " is not traced"}
		for _, r := range p.Reasons {
			amount := when(len(p.Reasons) > 1, w.money(r.Cost))
			item.Details = append(item.Details,
				brief(cmp.Or(amount, "It")+" "+reasonWords[r.Reason]+aside(some(r.Resources))+"."))
		}
		s.add(append(report.Items{item}, w.shifts(p.Shifts)...))
	} else if shifts := w.shifts(p.Shifts); len(shifts) > 0 {
		s.add(shifts)
	}
}

// pipelineLines closes the list of pipelines, so that it adds up to its total.
func pipelineLines(p review.Pipelines) (lines []review.Line) {
	for _, row := range p.Rows {
		lines = append(lines, row.Line)
	}
	for _, line := range []review.Line{p.Others, p.Unattributed} {
		if !line.Cost.IsZero() || p.Compared && !line.Previous.IsZero() {
			lines = append(lines, line)
		}
	}
	return lines
}

func (w writer) pipelineTable(s *section, p review.Pipelines) {
	b, estimated := review.Breakdown{Lines: pipelineLines(p), Total: p.Total}, false
	for i, row := range p.Rows {
		if row.Method == platform.ByEstimate {
			b.Lines[i].Name, estimated = row.Name+" (estimate)", true
		}
	}
	if last := &b.Lines[len(b.Lines)-1]; len(b.Lines) > len(p.Rows) && last.Name == p.Unattributed.Name {
		last.Name = "Not traced"
	}
	if !p.Compared {
		s.add(w.shares("Pipeline", b))
	} else {
		s.add(w.comparison("Pipeline", b))
	}
	if notes := nonEmpty(
		when(estimated,
			"An estimate shares a pool's cost, idle time included, among its pipelines by how long they ran."),
		when(w.Compared && !p.Compared,
			"The cost of these pipelines is not known for all of both periods, so no change is shown."),
	); len(notes) > 0 {
		s.say("%s", strings.Join(notes, " "))
	}
}

func (w writer) shifts(rows []platform.Row) report.Items {
	const most = 3
	if len(rows) == 0 {
		return nil
	}
	item := report.Item{Lead: "Runs that became faster or slower"}
	for _, row := range rows[:min(len(rows), most)] {
		was, is := row.PreviousRuns, row.Runs
		item.Details = append(item.Details,
			brief(fmt.Sprintf("%s went from %s to %s, and from %s to %s a run.", row.Label,
				report.Lasting(was.Seconds), report.Lasting(is.Seconds), w.Currency.Rate(was.Each),
				w.Currency.Rate(is.Each))))
	}
	if more := len(rows) - most; more > 0 {
		item.Details = append(item.Details,
			fmt.Sprintf("The running time of %s changed too.", words.Count(more, "other")))
	}
	return report.Items{item}
}

// some names the first few of a list, and counts the rest.
func some(names []string) string { return words.Some(names, 4) }
