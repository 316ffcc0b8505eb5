package ingest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"spend/ingest/internal/source"
	"spend/internal/store"
)

// find lists every source and groups its files. A run that two sources share is taken once.
func (j *job) find(ctx context.Context, addresses []string) []*delivery {
	var deliveries []*delivery
	found := map[string]bool{}
	for _, address := range addresses {
		src, err := source.Open(address, j.options.Access)
		if err != nil {
			address, _, _ = strings.Cut(address, "?")
			j.refuse(address, fmt.Errorf("%s: %w", address, err))
			continue
		}
		j.announce("Listing " + src.Location())
		grouped, err := j.discover(ctx, src)
		if err != nil {
			j.refuse(src.Location(), fmt.Errorf("%s: %w", src.Location(), err))
			continue
		}
		j.roots = append(j.roots, rootOf(src.Location()))
		for _, d := range grouped {
			if !found[d.run.Location] {
				found[d.run.Location], deliveries = true, append(deliveries, d)
			}
		}
	}
	return deliveries
}

// rootOf returns the location at or below which a source's runs are.
func rootOf(location string) string {
	if namesRun(location) {
		return folderOf(location)
	}
	return location
}

func within(root, location string) bool {
	rest, found := strings.CutPrefix(location, strings.TrimSuffix(root, "/"))
	return found && (rest == "" || rest[0] == '/')
}

const folderMarker = "empty, or a folder marker"

// isNew reports whether a delivery needs a look, and counts it if not. It settles the delivery's hints.
func (j *job) isNew(d *delivery) bool {
	if !d.named && !d.partitioned && d.parts[0].Size == 0 {
		j.skip(d.run.Location, folderMarker)
		return false
	}
	seen, known := j.seen[d.run.Location]
	d.hints = j.options.Hints
	if d.hints == (Hints{}) && seen.Options != "" && !j.options.Again {
		_ = json.Unmarshal([]byte(seen.Options), &d.hints) // ingest wrote it
	}
	skipped := seen.Outcome == store.NotCosts || seen.Outcome == store.Stray
	switch {
	case !known || seen.Outcome == store.Refused || seen.Version != d.version() || j.options.Again:
		return true
	case seen.Outcome == store.Forgotten:
		j.receipt.Forgotten++
	case seen.Options != d.options() && seen.Outcome != store.Superseded, skipped && d.named:
		return true
	case skipped:
		j.skip(d.run.Location, "not cost data")
	default:
		j.receipt.Unchanged++
	}
	return false
}
