package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/store"
	"spend/internal/words"
)

// renew reads unchanged runs again where their stored lines are damaged or lack columns. Only their files are swapped:
// each run keeps its place among the others, and a month that was forgotten stays out. It commits before anything new
// is loaded, so that it is never taken for a restatement.
func (j *job) renew(ctx context.Context, found []*delivery) error {
	lacking := slices.ContainsFunc(found, func(d *delivery) bool { return lacksColumns(j.seen[d.run.Location]) })
	if !lacking && !j.writer.Outdated() && j.writer.Intact() {
		return nil
	}
	if err := j.loadRuns(ctx); err != nil {
		return err
	}
	j.changed, j.correcting = true, true
	damage := j.writer.Damage()
	j.dropDamaged(damage)
	if err := j.reread(ctx, j.toRenew(found)); err != nil {
		return err
	}
	if err := j.commit(ctx); err != nil {
		return err
	}
	for _, d := range damage {
		m := find(j.writer.Months(), store.Month{Coverage: bill.Coverage{Basis: d.Basis, Month: d.Month}})
		if d.Basis != "" && !j.damaged(m.Files) {
			j.receipt.Warnings = append(j.receipt.Warnings,
				fmt.Sprintf("the %s cost of %s was damaged in the store (%s), and is restored", d.Basis,
					d.Month, d.Cause))
		}
	}
	j.correcting, j.opening, j.receipt.Months = false, j.writer.Months(), nil
	return nil
}

func lacksColumns(seen store.Seen) bool {
	return seen.Outcome == store.Loaded && seen.Columns < len(bill.Columns)
}

// dropDamaged lets go of the damaged files that need no source to be made again, and of damaged run history, which
// does not record its sources and so has all of them read again.
func (j *job) dropDamaged(damage []bill.Damage) {
	for _, s := range j.segments() {
		if j.damaged(s.Trimmed) {
			delete(j.trimmedFor, s)
		}
	}
	for _, d := range damage {
		if d.Basis != "" {
			continue
		}
		j.writer.DropHistory(d.Month)
		for location, seen := range j.seen {
			if seen.Outcome == store.History {
				j.readAgain(location)
			}
		}
		j.receipt.Warnings = append(j.receipt.Warnings,
			fmt.Sprintf("the run history of %s was damaged in the store (%s), "+
				"and is read anew: it lacks the runs of any source that is not ingested again", d.Month, d.Cause))
	}
}

// toRenew returns copies of the deliveries that may hold a run to renew.
func (j *job) toRenew(found []*delivery) (deliveries []*delivery) {
	for _, d := range found {
		seen := j.seen[d.run.Location]
		run := j.runWithID(seen.Run)
		switch {
		case seen.Outcome != store.Loaded || j.options.Again:
		case run != nil && slices.ContainsFunc(run.Segments, func(s store.Segment) bool {
			return j.needsRestoring(s) || lacksColumns(seen) && canRefill(s)
		}):
			again := *d
			again.parts, again.listedSiblings = slices.Clone(d.parts), false
			deliveries = append(deliveries, &again)
		default:
			j.noteColumns(d)
		}
	}
	return deliveries
}

func (b *books) runWithID(id string) *store.Run {
	if at := slices.IndexFunc(b.runs, func(run *store.Run) bool { return run.ID == id }); at >= 0 {
		return b.runs[at]
	}
	return nil
}

func (b *books) needsRestoring(s store.Segment) bool {
	some, _ := s.Live()
	return some && b.damaged(s.Files)
}

// canRefill is false for a thinned month, whose source can no longer be compared with it.
func canRefill(s store.Segment) bool {
	some, _ := s.Live()
	return some && !s.Thinned
}

// noteColumns records that a delivery has no more columns to give.
func (j *job) noteColumns(d *delivery) {
	seen := j.seen[d.run.Location]
	seen.Columns = len(bill.Columns)
	j.seen[d.run.Location], j.changed = seen, true
}

// reread reads with books of its own, so that nothing is remembered, refused or warned of a second time.
func (j *job) reread(ctx context.Context, deliveries []*delivery) error {
	reader := &job{
		books:   &books{writer: j.writer, today: j.today, seen: map[string]store.Seen{}},
		options: Options{Again: true, Watch: j.options.Watch},
	}
	defer reader.close()
	deliveries = slices.DeleteFunc(reader.prepare(ctx, deliveries), func(d *delivery) bool {
		seen := j.seen[d.run.Location]
		return seen.Version != d.version() || seen.Run != d.run.ID || j.runWithID(d.run.ID) == nil
	})
	reader.fetcher = reader.plan(deliveries)
	defer reader.fetcher.ahead.Stop()
	committed := time.Now()
	for _, d := range deliveries {
		_ = json.Unmarshal([]byte(cmp.Or(j.seen[d.run.Location].Options, "{}")), &d.hints) // ingest wrote it
		if err := reader.read(ctx, d); err != nil {
			return err
		}
		if d.content == nil {
			continue
		}
		if err := j.swapFiles(ctx, d); err != nil {
			return err
		}
		if time.Since(committed) > cmp.Or(j.options.checkpoint, checkpointEvery) {
			if err := j.commit(ctx); err != nil {
				return err
			}
			committed = time.Now()
		}
	}
	for _, failure := range reader.receipt.Refused {
		j.receipt.Warnings = append(j.receipt.Warnings, fmt.Sprintf("%s could not be read again, so its stored lines "+
			"stay as they are: %s", receipt.ShortLocation(failure.Location), failure.Reason))
	}
	return nil
}

// swapFiles gives a run the files just read. Lines that are whole give way only to the same lines.
func (j *job) swapFiles(ctx context.Context, d *delivery) error {
	run, refill := j.runWithID(d.run.ID), lacksColumns(j.seen[d.run.Location])
	if run == nil {
		return nil
	}
	var refilled, differs bool
	for i := range run.Segments {
		s := &run.Segments[i]
		at := slices.IndexFunc(d.run.Segments, func(f store.Segment) bool {
			return f.Basis == s.Basis && f.Month == s.Month
		})
		switch {
		case at < 0:
		case j.needsRestoring(*s) && !s.Thinned && sameOwners(*s, d.run.Segments[at]):
			s.Files, s.Trimmed = d.run.Segments[at].Files, nil
		case j.needsRestoring(*s):
			*s = d.run.Segments[at]
		case refill && canRefill(*s):
			same, err := j.sameLines(ctx, *s, d.run.Segments[at])
			if err != nil {
				return err
			}
			if same {
				s.Files, s.Trimmed = d.run.Segments[at].Files, nil
			}
			refilled, differs = refilled || same, differs || !same
		}
	}
	if refilled {
		j.receipt.Refilled++
	}
	if differs {
		j.warn(d, "this spend reads it differently from the one that loaded it, so its lines stay as they are, "+
			"without the newer columns: ingest it with --again to take today's reading")
	}
	j.noteColumns(d)
	return nil
}

// sameLines reports whether two segments have the same owners, and each subscription the same days, lines and cost.
func (j *job) sameLines(ctx context.Context, old, fresh store.Segment) (bool, error) {
	if !sameOwners(old, fresh) {
		return false, nil
	}
	before, beforeErr := j.writer.Subtotals(ctx, old.Files)
	after, afterErr := j.writer.Subtotals(ctx, fresh.Files)
	return slices.EqualFunc(before, after, func(a, b bill.Subtotal) bool {
		return a.Currency == b.Currency && a.Cost.Equal(b.Cost) && a.Lines == b.Lines && a.Charged == b.Charged
	}), cmp.Or(beforeErr, afterErr)
}

func sameOwners(a, b store.Segment) bool {
	owners := map[store.Owner]bool{}
	for _, h := range a.Holdings {
		owners[h.Owner] = true
	}
	return len(a.Holdings) == len(b.Holdings) &&
		!slices.ContainsFunc(b.Holdings, func(h store.Holding) bool { return !owners[h.Owner] })
}

// checkStore warns of the months that are still damaged, and of files that may hold a month which the catalog lacks.
func (j *job) checkStore() {
	for _, damage := range j.writer.Damage() {
		j.receipt.Warnings = append(j.receipt.Warnings, damage.Error())
	}
	if unlisted, _ := j.writer.Unlisted(); len(unlisted) > 0 { // a folder that cannot be listed shows as damage
		j.receipt.Warnings = append(j.receipt.Warnings, fmt.Sprintf(
			"the store's catalog does not list %s, such as %s, so those lines do not count: if the catalog came from "+
				"a backup, restore a newer one or ingest those months again; spend never deletes such files",
			words.Count(len(unlisted), "file"), unlisted[0]))
	}
}
