package history

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"spend/ingest/internal/cell"
	"spend/internal/bill"
)

const (
	// maxName is several times the longest name that Azure allows.
	maxName = 1024
	// maxRun is the longest timeout that an activity can have, with room to spare.
	maxRun = 45 * 24 * time.Hour
)

// field is something that a record may say, under one of several names.
type field int

const (
	none field = iota
	runID
	pipelineRun
	pipeline
	activity
	kind
	status
	operation // "NAME - STATUS", which some diagnostic logs give in place of a status
	start
	end
	resource
	path // the run's own resource ID, which starts with its factory's
	pool
	ownerName // the factory's or workspace's name alone
	ownRun    // a pipeline run's own ID
	category
	application
	session
	submitted
	ended // a Spark application's
	input // from here on, a value may be JSON
	output
	failure
	userProperties
	invokedBy
	livy
	scheduler
	fieldCount
)

// fieldNamed knows the folded names of JSON keys and column headings. Azure's own names are exact;
// the others are what people call the columns of a log table.
func fieldNamed(name string) (f field, exact bool) {
	switch name {
	case "activityrunid":
		return runID, true
	case "pipelinerunid":
		return pipelineRun, true
	case "pipelinename":
		return pipeline, true
	case "activityname":
		return activity, true
	case "activitytype":
		return kind, true
	case "status":
		return status, true
	case "operationname":
		return operation, true
	case "start", "activityrunstart", "runstart":
		return start, true
	case "end", "activityrunend", "runend":
		return end, true
	case "resourceid":
		return resource, true
	case "id":
		return path, true
	case "input":
		return input, true
	case "output":
		return output, true
	case "error", "errorcode":
		return failure, true
	case "userproperties":
		return userProperties, true
	case "invokedby", "predecessors":
		return invokedBy, true
	case "runid":
		return ownRun, true
	case "category":
		return category, true
	case "datafactoryname", "workspacename":
		return ownerName, true
	case "pipeline":
		return pipeline, false
	case "activity", "notebook", "notebookname":
		return activity, false
	case "type":
		return kind, false
	case "state", "result", "runstatus":
		return status, false
	case "starttime", "started", "startedat", "startdate", "startdatetime", "startutc", "starttimeutc", "activitystart",
		"activitystarttime":
		return start, false
	case "endtime", "ended", "endedat", "enddate", "enddatetime", "endutc", "endtimeutc", "activityend",
		"activityendtime", "finished", "finishedat":
		return end, false
	case "resource", "factory", "factoryname", "datafactory", "workspace":
		return resource, false
	case "pool", "sparkpool", "sparkpoolname":
		return pool, false
	}
	return none, false
}

// record is one row or object, still as text.
type record [fieldCount]string

// take hands on the run that a record describes, if it has finished. Azure logs a run once for each of its states.
func (r *reader) take(rec *record) error {
	for f := range input {
		rec[f] = strings.TrimSpace(strings.Map(plainSpace, rec[f]))
		if len(rec[f]) > maxName {
			return r.locate(fmt.Errorf("a name or time is longer than the limit of %d bytes", maxName))
		} else if rec[f] == "NULL" || f == end && rec[f] == "None" {
			rec[f] = ""
		}
	}
	if strings.Contains(strings.ToLower(rec[path]+rec[resource]), "/microsoft.trident/") {
		r.activities, r.fabric = r.activities+1, r.fabric+1
		return nil
	}
	switch {
	case rec[activity] != "":
	case rec[invokedBy] != "":
		return r.takeStart(rec)
	case rec[session] != "":
		return r.takeApplication(rec)
	case rec[category] != "" && rec[runID] == "":
		return nil // AzureDiagnostics holds every kind of log
	}
	r.activities++
	state, final := finalState(cmp.Or(rec[status], strings.TrimPrefix(rec[operation], rec[activity]+" - ")))
	if !final || never(rec[end]) {
		return nil
	}
	run := bill.ActivityRun{
		ID: strings.ToLower(rec[runID]), Pipeline: rec[pipeline],
		PipelineRun: strings.ToLower(cmp.Or(rec[pipelineRun], rec[ownRun])),
		Activity:    rec[activity],
		Type:        rec[kind], Status: state, Pool: rec[pool],
		Resource: r.ownerOf(rec),
		TimedOut: state != bill.Succeeded && (strings.Contains(rec[failure], "ActionTimedOut") ||
			strings.HasPrefix(cell.Fold(rec[status]), "time")),
	}
	if err := r.time(&run, rec); err != nil {
		return r.locate(err)
	}
	if run.Pipeline == "" {
		return r.locate(errors.New("the run has no pipeline: fill it in or remove the row"))
	}
	run.MadeID = run.ID == ""
	if run.MadeID {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %d %d",
			strings.ToLower(run.Resource+"\n"+run.Pipeline+"\n"+run.Activity+"\n"+run.PipelineRun),
			run.Start.Unix(), run.End.Unix()))
		run.ID = fmt.Sprintf("%x", sum[:12])
	}
	readInput(&run, rec[input], rec[userProperties])
	if !readOutput(&run, rec[output]) {
		r.cutOutputs++
	}
	run.Pool = strings.ToLower(run.Pool)
	r.summary.Runs++
	if err := r.keep(&run); err != nil {
		return err
	}
	return r.takeCall(&run, rec[output])
}

func (r *reader) ownerOf(rec *record) string {
	return cmp.Or(owner(rec[resource]), owner(rec[path]), strings.ToLower(cmp.Or(rec[resource], rec[ownerName])),
		r.resource)
}

// never reports whether a time is one of the ways to say that there is none yet.
func never(time string) bool {
	return time == "" || strings.Contains(time, "1601-") || strings.Contains(time, "/1601") ||
		strings.HasPrefix(time, "0001-") || strings.HasPrefix(time, "/Date(-")
}

// plainSpace lets a pasted or padded name match the bill's.
func plainSpace(r rune) rune {
	if r == 0 || r == '\u00a0' {
		return ' '
	}
	return r
}

func (r *reader) time(run *bill.ActivityRun, rec *record) (err error) {
	if run.Start, err = r.clock.read(rec[start], r.line); err != nil {
		return fmt.Errorf("the start %q %w", rec[start], err)
	}
	if run.End, err = r.clock.read(rec[end], r.line); err != nil {
		return fmt.Errorf("the end %q %w", rec[end], err)
	}
	switch length := run.End.Sub(run.Start); {
	case length < 0 && length > -time.Minute:
		run.End = run.Start // two machines' clocks
	case length < 0 || length > maxRun:
		return r.clock.suspect(
			fmt.Errorf(
				"the run starts at %q and ends at %q, but a run lasts from 0 to 45 days: correct or remove the row",
				rec[start], rec[end]))
	}
	return nil
}

// finalState takes a log's silence, and words that it does not know, as success: the run has an end.
func finalState(text string) (state bill.RunStatus, final bool) {
	switch strings.ReplaceAll(strings.ToLower(text), " ", "") {
	case "queued", "inprogress", "running", "started", "pending", "canceling", "cancelling", "skipped", "inactive":
		return "", false
	case "failed", "failure", "fail", "error", "timedout", "timeout":
		return bill.Failed, true
	case "cancelled", "canceled", "aborted", "killed":
		return bill.Cancelled, true
	}
	return bill.Succeeded, true
}

var ownerID = regexp.MustCompile(
	`^/subscriptions/[^/]+/resourcegroups/[^/]+/providers/microsoft\.(?:datafactory|synapse)/[^/]+/[^/]+`)

// owner returns the factory's or workspace's ID within a longer one or a path.
func owner(id string) string {
	id = strings.ToLower(id)
	if at := strings.LastIndex(id, "/subscriptions/"); at >= 0 {
		return ownerID.FindString(id[at:])
	}
	return ""
}
