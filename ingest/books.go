package ingest

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"spend/ingest/internal/winner"
	"spend/internal/bill"
	"spend/internal/store"
)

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
	receipt bill.Receipt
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
}

func openBooks(ctx context.Context, w *store.Writer, today bill.Day) (*books, error) {
	seen, err := w.Seen(ctx)
	b := &books{writer: w, today: today, opening: w.Months(), seen: map[string]store.Seen{}, forgotten: map[string]bool{}, thin: map[bill.Month]bool{}}
	for _, s := range seen {
		b.seen[s.Location] = s
		if s.Outcome == store.Forgotten {
			b.forgotten[s.Run] = true
		}
	}
	for _, m := range b.opening {
		b.thin[m.Month] = b.thin[m.Month] || m.Thinned
	}
	b.receipt.History = bill.HistoryReceipt{Runs: activityRuns(w), Previous: activityRuns(w)}
	return b, err
}

func (b *books) loadRuns(ctx context.Context) (err error) {
	if b.trimmedFor != nil {
		return nil
	}
	if b.runs, err = b.writer.Runs(ctx); err != nil {
		return err
	}
	b.trimmedFor = map[*store.Segment][]store.Holding{}
	for _, s := range b.segments() {
		if len(s.Trimmed) > 0 {
			b.trimmedFor[s] = slices.Clone(s.Holdings)
		}
	}
	b.restatements, err = b.writer.Restatements(ctx)
	return err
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
	if !b.changed {
		return nil
	}
	if err := b.commitHistory(ctx); err != nil {
		return err
	}
	slices.SortFunc(b.runs, winner.Compare)
	verdicts := b.decide()
	for _, s := range b.segments() {
		if err := b.materialize(ctx, s, verdicts[s]); err != nil {
			return err
		}
	}
	months, err := b.months(ctx, verdicts)
	if err != nil {
		return err
	}
	restated, err := b.compare(ctx, months, verdicts)
	if err != nil {
		return err
	}
	// A run with no say and no lines kept is only remembered as seen.
	all := slices.Clone(b.runs)
	b.runs = slices.DeleteFunc(b.runs, func(run *store.Run) bool {
		return !slices.ContainsFunc(run.Segments, func(s store.Segment) bool { return len(s.Files) > 0 }) && winner.Superseded(run, all)
	})
	b.changed = false
	return b.writer.Commit(ctx, store.Catalog{
		Months: months, Runs: b.runs, Restatements: slices.Concat(b.restatements, restated),
		Seen: slices.SortedFunc(maps.Values(b.seen), func(a, b store.Seen) int { return strings.Compare(a.Location, b.Location) }),
	})
}

// decide finds the winners. A segment that would win again after its files went is given up, for the next ingest to read anew.
func (b *books) decide() map[*store.Segment]winner.Verdict {
	for {
		verdicts, again := winner.Decide(b.runs), false
		for run, s := range b.segments() {
			if some, _ := s.Live(); some && len(s.Files) == 0 {
				s.Holdings, again = nil, true
				delete(b.seen, run.Location)
				b.receipt.Warnings = append(b.receipt.Warnings, fmt.Sprintf("%s would count again for %s, but its lines are no longer kept: ingest its source again",
					bill.ShortLocation(run.Location), s.Month))
			}
		}
		if !again {
			return verdicts
		}
	}
}

// materialize brings a segment's files in line with its verdict.
func (b *books) materialize(ctx context.Context, s *store.Segment, verdict winner.Verdict) (err error) {
	some, all := s.Live()
	switch {
	case !some:
		// The lines stay while their replacement counts, so that forgetting that run undoes it at once.
		if s.Trimmed = nil; b.thin[s.Month] || !slices.ContainsFunc(verdict.Takers, counts) {
			s.Files = nil
		}
	case all:
		s.Trimmed = nil
	case len(s.Trimmed) == 0 || !slices.Equal(b.trimmedFor[s], s.Holdings):
		s.Trimmed, err = b.writer.Trim(ctx, *s)
		b.trimmedFor[s] = slices.Clone(s.Holdings)
	}
	if err != nil || !some || s.Thinned || !b.thin[s.Month] {
		return err
	}
	s.Files, err = b.writer.Thin(ctx, s.Month, s.Counted())
	s.Trimmed, s.Thinned = nil, true
	for i := range s.Holdings {
		s.Holdings[i].Days = s.Holdings[i].Live
	}
	return err
}

func counts(run *store.Run) bool {
	return slices.ContainsFunc(run.Segments, func(s store.Segment) bool { some, _ := s.Live(); return some })
}
