package report

import (
	"fmt"

	"spend/internal/bill"
)

// Forgot shows what forget took out or, on a trial, would.
func Forgot(r bill.Removal, trial bool) Result {
	r.Runs, r.Months, r.Warnings = append([]bill.RemovedRun{}, r.Runs...), append([]bill.MonthChange{}, r.Months...), append([]string{}, r.Warnings...)
	result := Result{Records: changeRecords(r.Months), Warnings: fewWarnings(r.Warnings), Value: struct {
		bill.Removal
		Trial bool `json:"dry_run"`
	}{r, trial}}
	var what []string
	if len(r.Runs) > 0 {
		what = append(what, bill.Count(len(r.Runs), "run"))
	}
	if r.Refused > 0 {
		what = append(what, bill.Count(r.Refused, "refused run"))
	}
	if r.HistoryFiles > 0 {
		what = append(what, fmt.Sprintf("%s of run history (%s)", bill.Count(r.HistoryFiles, "file"), bill.Count(r.ActivityRuns, "activity run")))
	}
	verb, note := "Forgot ", Note("This stays out from now on, unless it is exported anew or ingest is given --again.")
	if trial {
		verb, note = "Would forget ", "Nothing was changed."
	}
	result.Page = []Block{Paragraph(verb + bill.And(what) + ".")}
	if len(r.Months) > 0 {
		result.Page = append(result.Page, changeTable(r.Months))
	}
	if len(r.Runs) > 0 {
		result.Page = append(result.Page, brief(itemsOf(r.Runs, func(run bill.RemovedRun) string {
			return fmt.Sprintf("%s: %s", runName(run.Run, run.Location), run.Period)
		}), "--format json"))
	}
	result.Page = append(result.Page, note)
	return result
}
