package testkit

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// AccountScope is the scope of an export of the whole Account.
const AccountScope = "/providers/Microsoft.Billing/billingAccounts/" + Account

// Run is one run of an export. Empty fields take defaults that make it the whole month of its first line, closed.
type Run struct {
	Lines []Line
	// First and Last are the days that it covers, as YYYY-MM-DD.
	First, Last string
	// Submitted is the day on which Azure made it: the 6th of the month after Last.
	// With Last on the same day, the run is month to date.
	Submitted string
	Type      string // ActualCost, or FocusCost in that layout; AmortizedCost writes each line's Amortized
	Scope     string // AccountScope
	Export    string // daily
	Layout    Layout
	Parts     int // 1
	Gzip      bool
	// Edit may change the manifest's JSON before it is written.
	Edit func(manifest map[string]any)
}

// MonthToDate returns the run that a daily export makes on that day, which leaves the month open.
func MonthToDate(day string, lines ...[]Line) Run {
	return Run{Lines: slices.Concat(lines...), First: Day(day).Month().First().String(), Last: day, Submitted: day}
}

// Closed returns a run for each month that the lines fall in, oldest first, made after that month closed.
func Closed(lines ...[]Line) []Run {
	byMonth := map[string][]Line{}
	for _, line := range slices.Concat(lines...) {
		month := Day(line.Date).Month().String()
		byMonth[month] = append(byMonth[month], line)
	}
	var runs []Run
	for _, month := range slices.Sorted(maps.Keys(byMonth)) {
		runs = append(runs, Run{Lines: byMonth[month]})
	}
	return runs
}

func (r Run) filled() Run {
	if r.First == "" {
		r.First = Day(r.Lines[0].Date).Month().First().String()
	}
	r.Last = cmp.Or(r.Last, Day(r.First).Month().Last().String())
	r.Submitted = cmp.Or(r.Submitted, (Day(r.Last).Month().Last() + 6).String())
	if r.Layout == FOCUS {
		r.Type = cmp.Or(r.Type, "FocusCost")
	}
	r.Type = cmp.Or(r.Type, "ActualCost")
	r.Scope = cmp.Or(r.Scope, AccountScope)
	r.Export = cmp.Or(r.Export, "daily")
	r.Parts = max(r.Parts, 1)
	return r
}

func (r Run) id() string { return guid(r.Export, r.Type, r.Scope, r.First, r.Last, r.Submitted) }

// Folder returns where Azure would put the run, from the container's root.
func (r Run) Folder() string {
	r = r.filled()
	month := Day(r.First).Month()
	return fmt.Sprintf("costs/%s/%s-%s/%s", r.Export, month.First().Time().Format("20060102"),
		month.Last().Time().Format("20060102"), r.id())
}

// Files returns the run's parts and manifest by their paths from the container's root.
func (r Run) Files() map[string][]byte {
	r = r.filled()
	parts := make([][]Line, r.Parts)
	for i, line := range r.Lines {
		if r.Type == "AmortizedCost" {
			line.Cost = line.filled().Amortized
		}
		parts[i%r.Parts] = append(parts[i%r.Parts], line)
	}
	files, blobs := map[string][]byte{}, []map[string]any{}
	for i, lines := range parts {
		name, content := fmt.Sprintf("%s/part_%d_0001.csv", r.Folder(), i), CSV(r.Layout, lines)
		if r.Gzip {
			name, content = name+".gz", Gzip(content)
		}
		files[name] = content
		blobs = append(blobs, map[string]any{"blobName": name, "byteCount": len(content), "dataRowCount": len(lines)})
	}
	timeFrame := "Custom"
	if r.Submitted == r.Last {
		timeFrame = "MonthToDate"
	}
	manifest := map[string]any{
		"manifestVersion": "2024-04-01", "blobCount": r.Parts, "dataRowCount": len(r.Lines), "blobs": blobs,
		"exportConfig": map[string]any{
			"exportName": r.Export, "resourceId": r.Scope + "/providers/Microsoft.CostManagement/exports/" + r.Export,
			"type": r.Type, "timeFrame": timeFrame, "granularity": "Daily",
		},
		"runInfo": map[string]any{
			"executionType": "Scheduled", "runId": r.id(), "submittedTime": r.Submitted + "T09:30:00.0000000Z",
			"startDate": r.First + "T00:00:00", "endDate": r.Last + "T00:00:00+00:00",
		},
	}
	if r.Edit != nil {
		r.Edit(manifest)
	}
	files[r.Folder()+"/manifest.json"] = must(json.MarshalIndent(manifest, "", " "))
	return files
}

// Write puts the run below root and returns its folder.
func (r Run) Write(t testing.TB, root string) string {
	t.Helper()
	for name, content := range r.Files() {
		WriteFile(t, filepath.Join(root, name), content)
	}
	return filepath.Join(root, r.Folder())
}

// WriteFile writes a file, making its folders, and returns its path.
func WriteFile(t testing.TB, path string, content []byte) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, content, 0o666))
	return path
}

// Gzip packs content.
func Gzip(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(content) // a buffer takes everything
	_ = w.Close()
	return packed.Bytes()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
