package report

import (
	"fmt"

	"spend/internal/receipt"
	"spend/internal/words"
)

// Forgot shows what forget took out or, on a trial, would.
func Forgot(r receipt.Removal, trial bool) Result {
	r.Runs = append([]receipt.RemovedRun{}, r.Runs...)
	r.Months = append([]receipt.MonthChange{}, r.Months...)
	r.Warnings = append([]string{}, r.Warnings...)
	result := Result{Records: changeRecords(r.Months), Warnings: fewWarnings(r.Warnings), Value: struct {
		receipt.Removal
		Trial bool `json:"dry_run"`
	}{r, trial}}
	var what []string
	if len(r.Runs) > 0 {
		what = append(what, words.Count(len(r.Runs), "run"))
	}
	if r.Refused > 0 {
		what = append(what, words.Count(r.Refused, "refused run"))
	}
	if r.HistoryFiles > 0 {
		what = append(what, fmt.Sprintf("%s of run history (%s)", words.Count(r.HistoryFiles, "file"),
			words.Count(r.ActivityRuns, "activity run")))
	}
	verb, note := "Forgot ", Note("This stays out from now on, unless it is exported anew or ingest is given --again.")
	if trial {
		verb, note = "Would forget ", "Nothing was changed."
	}
	result.Page = []Block{Paragraph(verb + words.And(what) + ".")}
	if len(r.Months) > 0 {
		result.Page = append(result.Page, changeTable(r.Months))
	}
	if len(r.Runs) > 0 {
		result.Page = append(result.Page, brief(itemsOf(r.Runs, func(run receipt.RemovedRun) string {
			return fmt.Sprintf("%s: %s", runName(run.Run, run.Location), run.Period)
		}), "--format json"))
	}
	result.Page = append(result.Page, note)
	return result
}
