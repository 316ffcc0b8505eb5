package ingest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spend/ingest/internal/source"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/store"
)

// Target names what to forget. Exactly one field is set.
type Target struct {
	// Run is a run's ID, or enough of its start.
	Run string
	// Source is the address of a file, folder or container, as ingest takes it.
	Source string
	Month  bill.Month
}

var errNothingToForget = errors.New("nothing that is loaded matches: `spend status --runs` lists the runs and where they came from")

// Forget takes runs or a month out of the store. Ingest leaves them out until they change or it is told Again.
// What a forgotten run had replaced counts once more.
func Forget(ctx context.Context, w *store.Writer, target Target, access blob.Access) (bill.Receipt, error) {
	b, err := openBooks(ctx, w, 0)
	if err == nil {
		err = b.loadRuns(ctx)
	}
	if err != nil {
		return bill.Receipt{}, err
	}
	switch {
	case target.Month != 0:
		err = b.forgetMonth(target.Month)
	case target.Run != "":
		err = b.forgetRun(target.Run)
	default:
		err = b.forgetSource(ctx, target.Source, access)
	}
	if err == nil {
		b.changed, b.correcting = true, true
		err = b.commit(ctx)
	}
	return b.receipt, err
}

func (b *books) forgetRun(prefix string) error {
	matches := func(id, _ string) bool { return strings.HasPrefix(id, strings.ToLower(prefix)) }
	if n := len(slices.DeleteFunc(slices.Clone(b.runs), func(r *store.Run) bool { return !matches(r.ID, "") })); n > 1 {
		return fmt.Errorf("%d runs start with %q: give more of the ID", n, prefix)
	}
	return b.forgetRuns(matches)
}

func (b *books) forgetSource(ctx context.Context, address string, access blob.Access) error {
	src, err := source.Open(address, access, "")
	if err != nil {
		return err
	}
	root := src.Location()
	if isPart(root) || isManifest(root) {
		root = folderOf(root)
	}
	within := func(_, location string) bool { return location == root || strings.HasPrefix(location, root+"/") }
	if err := b.forgetHistory(ctx, within); err != nil {
		return err
	}
	return b.forgetRuns(within)
}

func (b *books) forgetRuns(matches func(id, location string) bool) error {
	var gone []bill.Period
	b.runs = slices.DeleteFunc(b.runs, func(run *store.Run) bool {
		if matches(run.ID, run.Location) {
			gone = append(gone, run.Period)
		}
		return matches(run.ID, run.Location)
	})
	if b.receipt.Forgotten = len(gone); len(gone) == 0 && b.receipt.History.Files == 0 {
		return errNothingToForget
	}
	rereading := 0
	for location, seen := range b.seen {
		kept := slices.ContainsFunc(b.runs, func(run *store.Run) bool { return run.ID == seen.Run })
		switch {
		case seen.Outcome != store.Loaded && seen.Outcome != store.Superseded:
		case matches(seen.Run, location):
			seen.Outcome = store.Forgotten
			b.seen[location] = seen
		case !kept && slices.ContainsFunc(gone, seen.Period.Overlaps):
			delete(b.seen, location)
			rereading++
		}
	}
	if rereading > 0 {
		b.receipt.Warnings = append(b.receipt.Warnings, "the next ingest will look again at "+bill.Count(rereading, "older run")+" of the same days")
	}
	return nil
}

// forgetMonth leaves a run that straddles months its other ones.
func (b *books) forgetMonth(month bill.Month) error {
	b.runs = slices.DeleteFunc(b.runs, func(run *store.Run) bool {
		before := len(run.Segments)
		run.Segments = slices.DeleteFunc(run.Segments, func(s store.Segment) bool { return s.Month == month })
		if len(run.Segments) < before {
			b.receipt.Forgotten++
		}
		switch {
		case run.Period.First.Month() == month && run.Period.Last > month.Last():
			run.Period.First = month.Last() + 1
		case run.Period.Last.Month() == month && run.Period.First < month.First():
			run.Period.Last = month.First() - 1
		}
		return len(run.Segments) == 0
	})
	if b.receipt.Forgotten == 0 {
		return errNothingToForget
	}
	for location, seen := range b.seen {
		if seen.Period.First.Month() == month && seen.Period.Last.Month() == month {
			seen.Outcome = store.Forgotten
			b.seen[location] = seen
		}
	}
	b.restatements = slices.DeleteFunc(b.restatements, func(r bill.Restatement) bool { return r.Month == month })
	clear(b.trimmedFor) // the segments have moved
	return nil
}
