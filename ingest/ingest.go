// Package ingest finds export runs in folders and containers, decides which count, and commits them to a store.
package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"spend/ingest/internal/export"
	"spend/ingest/internal/source"
	"spend/ingest/internal/winner"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/store"
)

// checkpointEvery bounds the work that a kill can lose.
const checkpointEvery = 20 * time.Second

// Options steer an ingest.
type Options struct {
	Access blob.Access
	Hints  Hints
	// Again reads runs even if they are unchanged or were forgotten.
	Again bool
	Today bill.Day
	// Watch, when not nil, may wrap each file's stream to show progress.
	Watch func(location string, size int64, r io.ReadCloser) io.ReadCloser
}

// job is one ingest.
type job struct {
	*books
	options   Options
	committed time.Time
}

// Run loads what is new in the sources. A source or run that fails is listed in the receipt and stops no other.
// An error means that the store could not be written, or that ctx ended; what was committed before stays.
func Run(ctx context.Context, w *store.Writer, sources []string, options Options) (bill.Receipt, error) {
	b, err := openBooks(ctx, w, options.Today)
	if err != nil {
		return bill.Receipt{}, err
	}
	j := &job{books: b, options: options, committed: time.Now()}
	deliveries := j.prepare(ctx, j.find(ctx, sources))
	// Newest first, so that the runs it restates need not be fetched.
	slices.SortStableFunc(deliveries, func(a, b *delivery) int { return winner.Compare(&b.run, &a.run) })
	var summaries []*delivery
	for _, d := range deliveries {
		if err := j.read(ctx, d); err != nil {
			return j.receipt, err
		}
		if d.content != nil && d.run.Summary {
			summaries = append(summaries, d) // where they clash with detail, they are the ones to refuse
		} else if d.content != nil {
			j.enter(d)
		}
		if time.Since(j.committed) > checkpointEvery {
			if err := j.commit(ctx); err != nil {
				return j.receipt, err
			}
			j.committed = time.Now()
		}
	}
	for _, d := range summaries {
		j.enter(d)
	}
	err = cmp.Or(ctx.Err(), j.commit(ctx))
	return j.receipt, err
}

// find lists every source and groups its files. A run that two sources share is taken once.
func (j *job) find(ctx context.Context, addresses []string) []*delivery {
	var deliveries []*delivery
	found := map[string]bool{}
	for _, address := range addresses {
		src, err := source.Open(address, j.options.Access, j.writer.Dir())
		if err != nil {
			j.refuse(address, fmt.Errorf("%s: %w", address, err))
			continue
		}
		grouped, err := discover(ctx, src)
		if err != nil {
			j.refuse(src.Location(), fmt.Errorf("%s: %w", src.Location(), err))
		}
		for _, d := range grouped {
			if !found[d.run.Location] {
				found[d.run.Location], deliveries = true, append(deliveries, d)
			}
		}
	}
	return deliveries
}

// isNew reports whether a delivery needs a look, and counts it if not. It settles the delivery's hints.
func (j *job) isNew(d *delivery) bool {
	seen, known := j.seen[d.run.Location]
	if d.hints = j.options.Hints; d.hints == (Hints{}) && !j.options.Again {
		_ = json.Unmarshal([]byte(seen.Options), &d.hints) // empty when never seen
	}
	switch {
	case !known || seen.Version != d.version() || j.options.Again:
		return true
	case seen.Outcome == store.Forgotten:
		j.receipt.Forgotten++
	case seen.Outcome == store.NotCosts && !d.named && seen.Options == d.options():
		j.skip(d.run.Location, "not cost data")
	case seen.Outcome == store.NotCosts, (seen.Outcome == store.Loaded || seen.Outcome == store.History) && seen.Options != d.options():
		return true
	default:
		j.receipt.Unchanged++
	}
	return false
}

// read fetches a delivery unless it has no say. Only an error that must end the whole ingest is returned.
func (j *job) read(ctx context.Context, d *delivery) error {
	if err := cmp.Or(ctx.Err(), j.loadRuns(ctx)); err != nil {
		return err
	}
	switch {
	case j.forgotten[d.run.ID] && !j.options.Again:
		j.receipt.Forgotten++
		j.remember(d, store.Forgotten)
		return nil
	case winner.Superseded(&d.run, j.runs):
		j.receipt.Superseded++
		j.remember(d, store.Superseded)
		return nil
	case d.awaitsManifest(j.runs):
		j.refuse(d.run.Location, fmt.Errorf("%s: the parts have no manifest, though other runs of this export do, so Azure may still be writing them: "+
			"ingest again later; if the manifest is lost, copy the parts to a folder of their own", d.run.Location))
		return nil
	}
	settled, err := false, d.fault
	if err == nil {
		settled, err = j.readCosts(ctx, d, export.Options{
			Currency: d.hints.Currency, DateOrder: export.DateOrder(d.hints.DateOrder), DecimalMark: d.hints.DecimalMark, Encoding: d.hints.Encoding,
		})
	}
	if settled {
		return cmp.Or(err, ctx.Err())
	}
	if err == nil {
		err = d.checkRows()
	}
	j.settleRead(d, err)
	return ctx.Err()
}

// settleRead keeps a delivery's content only if there is something to enter.
func (j *job) settleRead(d *delivery, err error) {
	other, notCosts := errors.AsType[*export.NotCostsError](err)
	switch {
	case notCosts && (other.Known || !d.named && !d.partitioned):
		j.skip(d.run.Location, other.What)
		j.remember(d, store.NotCosts)
	case notCosts:
		j.refuse(d.run.Location, fmt.Errorf("%w, so it is not a cost export that spend knows", err))
	case err != nil:
		j.refuse(d.run.Location, err)
	case d.content.Rows == 0:
		j.warn(d, "has no rows, so it replaces nothing")
		j.remember(d, store.Empty)
	default:
		for _, warning := range slices.Concat(d.content.Warnings, d.describe()) {
			j.warn(d, warning)
		}
		return
	}
	d.discard()
}

func (j *job) files(ctx context.Context, d *delivery) []export.File {
	var files []export.File
	for _, p := range d.parts {
		files = append(files, export.File{Name: p.Location, Rows: p.rows, Open: func() (io.ReadCloser, error) {
			r, err := d.source.Open(ctx, p.Object)
			if err == nil && j.options.Watch != nil {
				r = j.options.Watch(p.Location, p.Size, r)
			}
			return r, err
		}})
	}
	return files
}

// enter puts a run that was read into the books, unless its overlap with others cannot be decided.
func (j *job) enter(d *delivery) {
	run := d.run
	if err := j.admit(&run); err != nil {
		j.refuse(run.Location, fmt.Errorf("%s: %w", run.Location, err))
		d.discard()
		return
	}
	j.remember(d, store.Loaded)
	j.receipt.Loaded = append(j.receipt.Loaded, bill.LoadedRun{
		Run: run.ID, Location: run.Location, Bases: run.Bases, Period: run.Period, Lines: d.content.Rows,
	})
	d.content = nil
}

func (j *job) remember(d *delivery, outcome store.Outcome) {
	j.seen[d.run.Location] = store.Seen{
		Location: d.run.Location, Version: d.version(), Run: d.run.ID, Options: d.options(), Outcome: outcome, Period: d.run.Period,
	}
	j.changed = true
}

func (j *job) skip(location, reason string) {
	j.receipt.Skipped = append(j.receipt.Skipped, bill.Skip{Location: location, Reason: reason})
}

func (j *job) refuse(location string, err error) {
	j.receipt.Refused = append(j.receipt.Refused, bill.Skip{Location: blob.Redact(location), Reason: blob.Redact(err.Error())})
}

func (j *job) warn(d *delivery, warning string) {
	j.receipt.Warnings = append(j.receipt.Warnings, bill.ShortLocation(d.run.Location)+": "+warning)
}
