package ingest

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"spend/ingest/internal/winner"
	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/store"
)

// undoDays is how long the lines of a run are kept after its own export has replaced them.
const undoDays = 30

// books is a store's catalog while it is being changed.
type books struct {
	writer *store.Writer
	today  bill.Day
	seen   map[string]store.Seen // by location
	// forgotten holds the IDs of forgotten runs, so that a copy of one stays out too.
	forgotten map[string]bool
	// opening is the months as they were, which is what a receipt compares with however many commits follow.
	opening []store.Month
	changed bool
	receipt receipt.Receipt
	// stage holds the activity runs read since the last commit.
	stage *store.HistoryStage

	// These are loaded on first need: a night with nothing new has none.
	runs         []*store.Run
	restatements []bill.Restatement
	// trimmedFor holds the holdings that each segment's Trimmed files were written for.
	trimmedFor map[*store.Segment][]store.Holding
	// thin holds the months that are kept as monthly totals.
	thin map[bill.Month]bool
	// correcting is set when the user takes lines out, which is no restatement by Azure.
	correcting bool
	// waived counts the refused runs that the user has told ingest to stop trying.
	waived int
}

func openBooks(ctx context.Context, w *store.Writer, today bill.Day) (*books, error) {
	seen, err := w.Seen(ctx)
	b := &books{
		writer: w, today: today, opening: w.Months(), seen: map[string]store.Seen{}, forgotten: map[string]bool{},
		thin: map[bill.Month]bool{},
	}
	for _, s := range seen {
		b.seen[s.Location] = s
		if s.Outcome == store.Forgotten {
			b.forgotten[s.Run] = true
		}
	}
	for _, m := range b.opening {
		b.thin[m.Month] = b.thin[m.Month] || m.Thinned
	}
	b.receipt.History = receipt.HistoryReceipt{Runs: activityRuns(w), Previous: activityRuns(w)}
	return b, err
}

// close drops run history that was read and not committed.
func (b *books) close() {
	if b.stage != nil {
		_ = b.stage.Close() // the writer clears its staging folder anyway
	}
}

func (b *books) loadRuns(ctx context.Context) (err error) {
	if b.runs, err = b.writer.Runs(ctx); err != nil {
		return err
	}
	b.noteTrimmed()
	b.restatements, err = b.writer.Restatements(ctx)
	return err
}

// noteTrimmed must run before anything is decided anew.
func (b *books) noteTrimmed() {
	b.trimmedFor = map[*store.Segment][]store.Holding{}
	for _, s := range b.segments() {
		if len(s.Trimmed) > 0 {
			b.trimmedFor[s] = slices.Clone(s.Holdings)
		}
	}
}

// segments lists every segment with its run.
func (b *books) segments() iter.Seq2[*store.Run, *store.Segment] {
	return func(yield func(*store.Run, *store.Segment) bool) {
		for _, run := range b.runs {
			for i := range run.Segments {
				if !yield(run, &run.Segments[i]) {
					return
				}
			}
		}
	}
}

// commit decides which lines count, makes files of exactly those, and records it all.
func (b *books) commit(ctx context.Context) error {
	if !b.changed || ctx.Err() != nil {
		return ctx.Err()
	}
	catalog, err := b.balance(ctx)
	if err != nil {
		return err
	}
	b.changed = false
	return b.writer.Commit(ctx, catalog)
}

// balance does all of a commit but its last step, and fills in the receipt.
func (b *books) balance(ctx context.Context) (store.Catalog, error) {
	if err := b.commitHistory(ctx); err != nil {
		return store.Catalog{}, err
	}
	slices.SortFunc(b.runs, winner.Compare)
	verdicts := b.decide()
	for run, s := range b.segments() {
		b.release(run, s, verdicts[s])
		if err := b.materialize(ctx, s); err != nil {
			return store.Catalog{}, err
		}
	}
	months, err := b.months(ctx, verdicts)
	if err == nil {
		err = b.compare(ctx, months, verdicts)
	}
	// A run with no say and no lines kept is only remembered as seen.
	all := slices.Clone(b.runs)
	b.runs = slices.DeleteFunc(b.runs, func(run *store.Run) bool {
		return !slices.ContainsFunc(run.Segments, func(s store.Segment) bool {
			return len(s.Files) > 0
		}) && winner.Superseded(run, all)
	})
	return store.Catalog{
		Months: months, Runs: b.runs, Restatements: slices.Concat(b.restatements, b.receipt.Restatements),
		Seen: slices.SortedFunc(maps.Values(b.seen), func(a, b store.Seen) int {
			return strings.Compare(a.Location, b.Location)
		}),
	}, err
}

// decide finds the winners. A segment that would win again after its files went is given up, for the next ingest to
// read anew.
func (b *books) decide() map[*store.Segment]winner.Verdict {
	for {
		verdicts, again := winner.Decide(b.runs), false
		for run, s := range b.segments() {
			if some, _ := s.Live(); some && len(s.Files) == 0 {
				s.Holdings, again = nil, true
				b.readAgain(run.Location)
				b.receipt.Warnings = append(b.receipt.Warnings,
					fmt.Sprintf(
						"%s would count again for %s, but its lines are no longer kept: ingest its source again",
						receipt.ShortLocation(run.Location), s.Month))
			}
		}
		if !again {
			return verdicts
		}
	}
}

// release lets go of lines that no longer count. They stay a while, and only as long as their replacement counts,
// so that forgetting that run undoes it at once.
func (b *books) release(run *store.Run, s *store.Segment, verdict winner.Verdict) {
	if some, _ := s.Live(); some {
		s.Replaced = 0
		return
	}
	s.Trimmed, s.Replaced = nil, cmp.Or(s.Replaced, b.today)
	if b.thin[s.Month] || !slices.ContainsFunc(verdict.Takers, counts) ||
		b.today-s.Replaced > undoDays && winner.Superseded(run, b.runs) {
		s.Files = nil
	}
}

// materialize gives a segment files of exactly the lines that count.
func (b *books) materialize(ctx context.Context, s *store.Segment) (err error) {
	some, all := s.Live()
	switch {
	case !some:
		return nil
	case all:
		s.Trimmed = nil
	case len(s.Trimmed) > 0 && slices.Equal(b.trimmedFor[s], s.Holdings):
	case b.damaged(s.Files):
		s.Trimmed = []string{store.Pending}
	default:
		s.Trimmed, err = b.writer.Trim(ctx, *s)
		b.trimmedFor[s] = slices.Clone(s.Holdings)
	}
	if err != nil || s.Thinned || !b.thin[s.Month] || b.damaged(s.Counted()) {
		return err
	}
	s.Files, err = b.writer.Thin(ctx, s.Month, s.Counted())
	s.Trimmed, s.Thinned = nil, true
	for i := range s.Holdings {
		s.Holdings[i].Days = s.Holdings[i].Live
	}
	return err
}

func (b *books) damaged(files []string) bool { return b.writer.Fault(files...) != "" }

func counts(run *store.Run) bool {
	return slices.ContainsFunc(run.Segments, func(s store.Segment) bool { some, _ := s.Live(); return some })
}
