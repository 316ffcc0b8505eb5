package history

import (
	"cmp"
	"encoding/json"
	"strings"

	"spend/internal/bill"
)

// byHand stands for the trigger of a run that a person or a program started.
const byHand = "(manual)"

// takeStart hands on what started a pipeline run. That is known before the run ends.
func (r *reader) takeStart(rec *record) error {
	type starter struct{ Name, InvokedByType, PipelineName, PipelineRunID string }
	var by starter
	var several []starter // diagnostic logs give a list
	text := strings.NewReplacer("invoked_by_type", "invokedByType", "pipeline_name", "pipelineName",
		"pipeline_run_id", "pipelineRunId").Replace(rec[invokedBy])
	if json.Unmarshal([]byte(text), &several) == nil && len(several) > 0 {
		by = several[0]
	} else {
		decode(text, &by)
	}
	id := strings.ToLower(cmp.Or(rec[ownRun], rec[pipelineRun]))
	if id == "" || never(rec[start]) || by == (starter{}) {
		return nil
	}
	r.activities++
	run := bill.ActivityRun{
		Record: bill.StartRecord, ID: "start " + id, PipelineRun: id, Pipeline: rec[pipeline], Resource: r.ownerOf(rec),
		Status: bill.Succeeded,
	}
	switch kind := strings.ToLower(cmp.Or(by.InvokedByType, by.Name)); {
	case by.PipelineRunID != "" || kind == "pipelineactivity":
		run.Parent, run.ParentRun = bounded(by.PipelineName), bounded(strings.ToLower(by.PipelineRunID))
	case kind == "manual" || kind == "sandbox":
		run.Trigger = byHand
	default:
		run.Trigger = bounded(by.Name)
	}
	if never(rec[end]) {
		rec[end] = rec[start]
	}
	if err := r.time(&run, rec); err != nil {
		return r.locate(err)
	}
	return r.keep(&run)
}

// takeCall hands on the start of the run that an Execute Pipeline activity reports.
func (r *reader) takeCall(call *bill.ActivityRun, output string) error {
	var child struct{ PipelineName, PipelineRunID string }
	if !strings.EqualFold(call.Type, "ExecutePipeline") || !decode(output, &child) || child.PipelineRunID == "" {
		return nil
	}
	id := bounded(strings.ToLower(child.PipelineRunID))
	return r.keep(&bill.ActivityRun{
		Record: bill.StartRecord, ID: "call " + id, PipelineRun: id, Pipeline: bounded(child.PipelineName),
		Resource: call.Resource, Status: bill.Succeeded, Start: call.Start, End: call.End,
		Parent: call.Pipeline, ParentRun: call.PipelineRun,
	})
}

// bounded drops what is too long to be a name.
func bounded(name string) string {
	if len(name) > maxName {
		return ""
	}
	return strings.TrimSpace(name)
}
