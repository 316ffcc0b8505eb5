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
	"spend/internal/receipt"
	"spend/internal/store"
	"spend/internal/words"
)

// Target names what to forget. One of Run, Source and Month is set.
type Target struct {
	// Run is a run's ID, or enough of its start.
	Run string
	// Source is the address of a file, folder or container, as ingest takes it.
	Source string
	Month  bill.Month
	// DryRun works out what would go and commits nothing. The writer must be closed after it.
	DryRun bool
}

var errNothingToForget = errors.New(
	"nothing that is loaded matches: spend status --runs lists the runs and where they came from")

// Forget takes runs or a month out of the store. Ingest leaves them out until they change or it is told Again.
// What a forgotten run had replaced counts once more.
func Forget(ctx context.Context, w *store.Writer, target Target, access blob.Access) (receipt.Removal, error) {
	b, err := openToCorrect(ctx, w)
	if err != nil {
		return receipt.Removal{}, err
	}
	var gone []receipt.RemovedRun
	switch {
	case target.Month != 0:
		gone = b.forgetMonth(target.Month)
	case target.Run != "":
		gone, err = b.forgetRun(target.Run)
	default:
		gone, err = b.forgetSource(ctx, target.Source, access)
	}
	switch {
	case err != nil:
	case len(gone)+b.receipt.History.Files+b.waived == 0:
		err = errNothingToForget
	case target.DryRun:
		_, err = b.balance(ctx)
	default:
		err = b.commit(ctx)
	}
	r := b.receipt
	return receipt.Removal{
		Runs: gone, Refused: b.waived, Months: r.Months, HistoryFiles: r.History.Files,
		ActivityRuns: r.History.Previous - r.History.Runs, Warnings: r.Warnings,
	}, err
}

// openToCorrect opens the books for a change that the user makes, and not Azure.
func openToCorrect(ctx context.Context, w *store.Writer) (*books, error) {
	b, err := openBooks(ctx, w, 0)
	if err != nil {
		return nil, err
	}
	b.changed, b.correcting = true, true
	return b, b.loadRuns(ctx)
}

func (b *books) forgetRun(prefix string) ([]receipt.RemovedRun, error) {
	prefix = strings.ToLower(prefix)
	named := slices.DeleteFunc(slices.Clone(b.runs), func(r *store.Run) bool {
		return !strings.HasPrefix(r.ID, prefix)
	})
	switch len(named) {
	case 0:
		return nil, errNothingToForget
	case 1:
		return b.forgetRuns(func(id, _ string) bool { return id == named[0].ID }), nil
	}
	return nil, fmt.Errorf("%d runs start with %q: give more of the ID", len(named), prefix)
}

func (b *books) forgetSource(ctx context.Context, address string, access blob.Access) ([]receipt.RemovedRun, error) {
	src, err := source.Open(address, access)
	if err != nil {
		return nil, err
	}
	root := rootOf(src.Location())
	matches := func(_, location string) bool { return within(root, location) }
	return b.forgetRuns(matches), b.forgetHistory(ctx, matches)
}

func (b *books) forgetRuns(matches func(id, location string) bool) (gone []receipt.RemovedRun) {
	ids := map[string]bool{}
	b.runs = slices.DeleteFunc(b.runs, func(run *store.Run) bool {
		if matches(run.ID, run.Location) {
			gone = append(gone, receipt.RemovedRun{Run: run.ID, Location: run.Location, Period: run.Period})
			ids[run.ID] = true
		}
		return ids[run.ID]
	})
	b.restatements = slices.DeleteFunc(b.restatements, func(r bill.Restatement) bool {
		return slices.ContainsFunc(r.Runs, func(id string) bool { return ids[id] })
	})
	b.leaveOut(func(seen store.Seen) bool { return matches(seen.Run, seen.Location) })
	b.reopen(gone)
	return gone
}

// leaveOut keeps later ingests from the runs that match.
func (b *books) leaveOut(matches func(store.Seen) bool) {
	for location, seen := range b.seen {
		if slices.Contains([]store.Outcome{store.Loaded, store.Superseded, store.Refused}, seen.Outcome) &&
			matches(seen) {
			if seen.Outcome == store.Refused {
				b.waived++
			}
			seen.Outcome = store.Forgotten
			b.seen[location] = seen
		}
	}
}

// reopen makes the next ingest look again at what the forgotten runs may have kept out.
func (b *books) reopen(gone []receipt.RemovedRun) {
	whole := map[string]bool{} // a thinned run has lost the lines that did not count
	for _, run := range b.runs {
		whole[run.ID] = !slices.ContainsFunc(run.Segments, func(s store.Segment) bool { return s.Thinned })
	}
	reopened := 0
	for location, seen := range b.seen {
		if (seen.Outcome == store.Loaded || seen.Outcome == store.Superseded) && !whole[seen.Run] &&
			slices.ContainsFunc(gone, func(r receipt.RemovedRun) bool { return r.Overlaps(seen.Period) }) {
			b.readAgain(location)
			reopened++
		}
	}
	if reopened > 0 {
		b.receipt.Warnings = append(b.receipt.Warnings,
			"these days may be short until the next ingest has looked again at "+words.Count(reopened, "other run")+
				" for them")
	}
}

// readAgain makes a location look changed, and keeps the hints that it was read with.
func (b *books) readAgain(location string) {
	if seen, known := b.seen[location]; known {
		seen.Version = ""
		b.seen[location] = seen
	}
}

// forgetMonth leaves a run that straddles months its other ones.
func (b *books) forgetMonth(month bill.Month) (gone []receipt.RemovedRun) {
	emptied := map[string]bool{}
	b.runs = slices.DeleteFunc(b.runs, func(run *store.Run) bool {
		before := len(run.Segments)
		run.Segments = slices.DeleteFunc(run.Segments, func(s store.Segment) bool { return s.Month == month })
		if len(run.Segments) < before {
			days := month.Period()
			if run.Period.Overlaps(days) {
				days = run.Period.In(month).Span(month)
			}
			gone = append(gone, receipt.RemovedRun{Run: run.ID, Location: run.Location, Period: days})
		}
		switch {
		case run.Period.First.Month() == month && run.Period.Last > month.Last():
			run.Period.First = month.Last() + 1
		case run.Period.Last.Month() == month && run.Period.First < month.First():
			run.Period.Last = month.First() - 1
		}
		emptied[run.ID] = len(run.Segments) == 0
		return emptied[run.ID]
	})
	b.leaveOut(func(seen store.Seen) bool {
		return emptied[seen.Run] || seen.Period.First.Month() == month && seen.Period.Last.Month() == month
	})
	b.restatements = slices.DeleteFunc(b.restatements, func(r bill.Restatement) bool { return r.Month == month })
	b.noteTrimmed() // the segments have moved
	return gone
}
