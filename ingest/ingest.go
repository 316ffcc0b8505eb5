// Package ingest finds export runs in folders and containers, decides which count, and commits them to a store.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"spend/ingest/internal/export"
	"spend/ingest/internal/winner"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/receipt"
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
	// Watch, when not nil, is told often how the work is going, by one goroutine at a time.
	Watch func(Progress)
	// checkpoint is the time between commits, when not checkpointEvery.
	checkpoint time.Duration
}

// job is one ingest.
type job struct {
	*books
	options Options
	fetcher *fetcher
	// roots are the locations of the sources that could be listed.
	roots []string
	// prepaid are the months of the runs just loaded that have usage at no cost under a commitment.
	prepaid []bill.Month
}

// Run loads what is new in the sources. A source or run that fails is listed in the receipt and stops no other.
// An error means that the store could not be written, or that ctx ended; what was committed before stays.
func Run(ctx context.Context, w *store.Writer, sources []string, options Options) (receipt.Receipt, error) {
	b, err := openBooks(ctx, w, options.Today)
	if err != nil {
		return receipt.Receipt{}, err
	}
	defer b.close()
	j := &job{books: b, options: options}
	found := j.find(ctx, sources)
	if err := j.renew(ctx, found); err != nil {
		return j.receipt, cmp.Or(ctx.Err(), err)
	}
	if deliveries := j.prepare(ctx, found); len(deliveries) > 0 {
		err = j.load(ctx, deliveries)
	}
	j.checkStore()
	j.checkSources()
	j.checkPrepaid()
	j.checkPieces()
	return j.receipt, cmp.Or(ctx.Err(), err)
}

func (j *job) load(ctx context.Context, deliveries []*delivery) error {
	if err := j.loadRuns(ctx); err != nil {
		return err
	}
	// Newest first, so that the runs it restates need not be fetched.
	slices.SortStableFunc(deliveries, func(a, b *delivery) int { return winner.Compare(&b.run, &a.run) })
	j.fetcher = j.plan(deliveries)
	defer j.fetcher.ahead.Stop()
	var summaries []*delivery
	committed := time.Now()
	for _, d := range deliveries {
		if err := j.read(ctx, d); err != nil {
			return err
		}
		if d.content != nil && d.run.Summary {
			summaries = append(summaries, d) // where they clash with detail, they are the ones to refuse
		} else if d.content != nil {
			j.enter(d)
		}
		if time.Since(committed) > cmp.Or(j.options.checkpoint, checkpointEvery) {
			if err := j.commit(ctx); err != nil {
				return err
			}
			committed = time.Now()
		}
	}
	for _, d := range summaries {
		j.enter(d)
	}
	j.announce("Saving")
	return j.commit(ctx)
}

func (j *job) staysOut(d *delivery) bool { return j.forgotten[d.run.ID] && !j.options.Again }

// read fetches a delivery unless it has no say. Only an error that must end the whole ingest is returned.
func (j *job) read(ctx context.Context, d *delivery) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case j.staysOut(d):
		j.receipt.Forgotten++
		j.remember(d, store.Forgotten)
		return nil
	case winner.Superseded(&d.run, j.runs):
		j.receipt.Superseded++
		j.remember(d, store.Superseded)
		return nil
	case d.awaitsManifest(j.runs):
		j.reject(d,
			fmt.Errorf(
				"%s: the parts have no manifest, though other runs of this export do, so Azure may still be writing them: "+
					"ingest again later; if the manifest is lost, copy the parts to a folder of their own",
				d.run.Location))
		return nil
	}
	settled, err := false, d.fault
	if err == nil {
		settled, err = j.readCosts(ctx, d, export.Options{
			Currency: d.hints.Currency, DateOrder: export.DateOrder(d.hints.DateOrder),
			DecimalMark: d.hints.DecimalMark, Encoding: d.hints.Encoding, Horizon: d.horizon(j.today),
		})
	}
	if settled {
		return cmp.Or(err, ctx.Err())
	}
	// A full disk is no fault of the run, and every other one would meet it too.
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Op != "read" && j.writer.Holds(failed.Path) {
		return fmt.Errorf("write to the store in %s, which stays as it was: %w: make room there, then ingest again",
			j.writer.Dir(), failed.Err)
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
		j.remember(d, map[bool]store.Outcome{true: store.NotCosts, false: store.Stray}[other.Known])
	case notCosts:
		j.reject(d, fmt.Errorf("%w, so it is not a cost export that spend knows", err))
	case err != nil:
		j.reject(d, err)
	case d.content.Rows == 0:
		j.warn(d, "has no rows, so it replaces nothing")
		j.receipt.Empty++
		j.remember(d, store.Empty)
	default:
		for _, warning := range slices.Concat(d.content.Warnings, d.describe(j.today)) {
			j.warn(d, warning)
		}
		return
	}
	d.discard()
}

// enter puts a run that was read into the books, unless its overlap with others cannot be decided.
func (j *job) enter(d *delivery) {
	run := d.run
	if err := j.admit(&run); err != nil {
		j.reject(d, fmt.Errorf("%s: %w", run.Location, err))
		d.discard()
		return
	}
	j.remember(d, store.Loaded)
	if j.forgotten[run.ID] { // it is wanted again, so its copies elsewhere are forgotten no longer
		maps.DeleteFunc(j.seen, func(_ string, s store.Seen) bool {
			return s.Run == run.ID && s.Outcome == store.Forgotten
		})
	}
	j.receipt.Loaded = append(j.receipt.Loaded, receipt.LoadedRun{
		Run: run.ID, Location: run.Location, Bases: run.Bases, Period: run.Period, Lines: d.content.Rows,
	})
	if d.content.Prepaid {
		j.prepaid = append(j.prepaid, run.Period.Months()...)
	}
	d.content = nil
}

func (j *job) remember(d *delivery, outcome store.Outcome) {
	j.seen[d.run.Location] = store.Seen{
		Location: d.run.Location, Version: d.version(), Run: d.run.ID, Options: d.options(), Outcome: outcome,
		Period: d.run.Period, Columns: len(bill.Columns),
	}
	j.changed = true
}

func (j *job) skip(location, reason string) {
	j.receipt.Skipped = append(j.receipt.Skipped, receipt.Skip{Location: location, Reason: reason})
}

func (j *job) refuse(location string, err error) {
	j.receipt.Refused = append(j.receipt.Refused,
		receipt.Skip{Location: blob.Redact(location), Reason: blob.Redact(err.Error())})
}

// reject refuses a delivery, and notes it so that the user can forget one that will never load.
func (j *job) reject(d *delivery, err error) {
	j.refuse(d.run.Location, err)
	old, known := j.seen[d.run.Location]
	if !known || (old.Outcome == store.Refused || old.Outcome == store.Forgotten) && old.Version != d.version() {
		d.hints = Hints{} // they may be the cause
		j.remember(d, store.Refused)
	}
}

func (j *job) warn(d *delivery, warning string) {
	j.receipt.Warnings = append(j.receipt.Warnings, receipt.ShortLocation(d.run.Location)+": "+warning)
}
