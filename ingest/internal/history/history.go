// Package history reads the activity runs of Data Factory and Synapse from JSON, diagnostic logs and tables.
package history

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"spend/ingest/internal/delimited"
	"spend/internal/bill"
	"spend/internal/words"
)

var (
	// ErrNotHistory says that a file is something else.
	ErrNotHistory = errors.New("not run history")
	// ErrNoActivities says that a file is Azure's, but has nothing to cost.
	ErrNoActivities = errors.New("run history with no activity run, pipeline run or Spark application")
	// ErrLoneOutput is for what the portal shows as an activity's output.
	ErrLoneOutput = errors.New("an activity's output alone names no pipeline and no time (save whole activity runs)")
)

// Options supply what a file does not say.
type Options struct {
	// Location is where the file is. A diagnostic blob's path names its factory.
	Location string
	// DayFirst says how to read 04/05/2022, and OrderGiven that the user said so.
	DayFirst, OrderGiven bool
}

// Summary says what a file held.
type Summary struct {
	// Runs counts the finished runs.
	Runs     int
	Warnings []string
}

var (
	namesRuns       = regexp.MustCompile(`(?i)"(activity_?run_?id|activity_?name|pipeline_?name)(_[sg])?"\s*:\s*"`)
	namesActivities = regexp.MustCompile(`(?i)"activity_?run_?(id|start)"\s*:\s*"`)
	namesSpark      = regexp.MustCompile(`(?i)"spark_?jobs"\s*:\s*\[|"(spark_?pool_?name|livy_?info)"\s*:\s*["{]`)
	namesColumns    = regexp.MustCompile(`(?i)"(name|columnname)"\s*:\s*"(activity|pipeline)name(_s)?"`)
	emptyPage       = regexp.MustCompile(
		`(?i)^\{\s*("continuation_?token"\s*:\s*null\s*,\s*)?("(from|total)"\s*:\s*\d+\s*,\s*)*"(value|sessions)"\s*:\s*\[\s*\]`)
)

// Read recognises run history by its first bytes and hands each finished run to keep, which must not retain it.
// text must buffer delimited.HeaderWindow. An error names the file and line.
func Read(text *bufio.Reader, options Options, keep func(*bill.ActivityRun) error) (Summary, error) {
	window, err := text.Peek(delimited.HeaderWindow)
	if err != nil && err != io.EOF { //nolint:errorlint // only a clean end is no failure
		return Summary{}, fmt.Errorf("%s: %w", options.Location, err)
	}
	r := &reader{
		options: options, keep: keep, clock: clock{dayFirst: options.DayFirst}, resource: owner(options.Location),
	}
	if start := bytes.TrimSpace(window); opensJSON(start) {
		if !namesRuns.Match(window) && !namesSpark.Match(window) && !namesColumns.Match(window) &&
			!emptyPage.Match(start) {
			if bytes.Contains(window, []byte(`"billingReference"`)) {
				return Summary{}, ErrLoneOutput
			}
			return Summary{}, ErrNotHistory
		}
		surely := namesActivities.Match(window)
		if err = r.readJSON(text); err != nil && !surely && r.activities == 0 {
			return Summary{}, ErrNotHistory
		}
	} else {
		err = r.readTable(text)
	}
	if err == nil {
		err = r.finish()
	}
	return r.summary, err
}

// opensJSON tells JSON from a table whose first heading is in brackets.
func opensJSON(start []byte) bool {
	start = bytes.TrimLeft(start, "[] \t\r\n")
	return len(start) > 0 && start[0] == '{'
}

// reader turns one file's records into runs.
type reader struct {
	options  Options
	keep     func(*bill.ActivityRun) error
	clock    clock
	resource string
	summary  Summary
	// line returns the line that is being read.
	line func() int
	// activities counts the records of runs and applications, finished or not.
	activities int
	// cutOutputs counts the outputs that were not whole JSON.
	cutOutputs int
	// partial is set while the last page read points to another.
	partial bool
	// truncated is set when Log Analytics says that its answer is not whole.
	truncated bool
	// fabric counts the runs that a Fabric capacity pays for.
	fabric int
}

func (r *reader) locate(err error) error {
	return fmt.Errorf("%s, line %d: %w", r.options.Location, r.line(), err)
}

func (r *reader) finish() error {
	if r.activities == 0 {
		return ErrNoActivities
	}
	warn := func(format string, args ...any) {
		r.summary.Warnings = append(r.summary.Warnings, fmt.Sprintf(format, args...))
	}
	if example := r.clock.unproven(); example != "" && !r.options.OrderGiven {
		if !r.clock.american {
			return fmt.Errorf(
				"%s, line %d: the time %q could be month first or day first, and no other in the file says which: "+
					"add --date-order dmy or --date-order mdy", r.options.Location, r.clock.exampleLine, example)
		}
		warn(
			"times such as %q were read month first; if that is wrong, `spend forget` the file and ingest it --again with --date-order dmy",
			example)
	}
	if r.cutOutputs > 0 {
		warn("the output of %s is cut off, so their cost can only be estimated from their duration",
			words.Count(r.cutOutputs, "run"))
	}
	if r.fabric > 0 {
		warn("left out %s of Fabric, which its capacity pays for and no factory does", words.Count(r.fabric, "run"))
	}
	if r.truncated {
		warn("Log Analytics cut this answer short (PartialError), so runs are missing: ask for fewer days at a time")
	}
	if r.partial {
		warn(
			"ends with a continuationToken, so Azure has more runs: fetch the following pages too, unless other files hold them")
	}
	return nil
}
