package ingest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"spend/ingest/internal/export"
	"spend/ingest/internal/source"
	"spend/internal/store"
)

// A FinOps hub keeps DATASET/yyyy/mm/SCOPE/ID__NAME.parquet. The files with one ID are one run, which replaces the
// folder's earlier runs.

// hubScope starts the scope of a hub's run; its folder follows.
const hubScope = "hub:"

var hubDataset = regexp.MustCompile(
	`(?i)/(costs|prices|commitmentdiscountusage|recommendations|transactions)/\d{4}/\d\d/(?:\d\d/){0,2}(?:providers|subscriptions)/`)

// hubRun returns the ID of the run that a hub's file belongs to, or "" for any other file.
func hubRun(location string) string {
	id, name, _ := strings.Cut(path.Base(location), "__")
	if partName.MatchString(name) || path.Ext(name) == ".parquet" && hubDataset.MatchString(location) {
		return id
	}
	return ""
}

func fromHub(r *store.Run) bool { return strings.HasPrefix(r.Scope, hubScope) }

// isLoosePartOf reports whether old is one file of a hub's run, which earlier releases loaded each by itself.
func isLoosePartOf(run, old *store.Run) bool {
	return fromHub(run) && strings.HasPrefix(old.Location, run.Location+"__")
}

// groupHub makes a delivery of each of a hub's runs in a folder, and returns the other files. The manifest there only
// starts the hub's next step, and says nothing true of the files beside it.
func groupHub(src source.Source, folder string, objects []source.Object) (runs []*delivery, rest []source.Object) {
	parts := map[string][]part{}
	for _, o := range objects {
		if id := hubRun(o.Location); id != "" {
			parts[id] = append(parts[id], part{Object: o})
		} else {
			rest = append(rest, o)
		}
	}
	dataset := hubDataset.FindStringSubmatch(folder + "/")
	for _, id := range slices.Sorted(maps.Keys(parts)) {
		d := &delivery{
			source: src, partitioned: true, parts: parts[id], fault: checkNumbering(folder, parts[id]),
			run: store.Run{Location: folder + "/" + id, Scope: hubScope + folder},
		}
		if dataset != nil && !strings.EqualFold(dataset[1], "costs") {
			d.fault = &export.NotCostsError{What: "a FinOps hub's " + dataset[1], Known: true}
		}
		runs = append(runs, d)
	}
	exported := slices.ContainsFunc(rest, func(o source.Object) bool { return isPart(o.Location) })
	if !exported && (runs != nil || dataset != nil && len(rest) == 1) {
		rest = slices.DeleteFunc(rest, func(o source.Object) bool { return isManifest(o.Location) })
	}
	return runs, rest
}
