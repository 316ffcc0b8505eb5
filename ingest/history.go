package ingest

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"spend/ingest/internal/cell"
	"spend/ingest/internal/export"
	"spend/ingest/internal/history"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/store"
)

// activityFile is what came of reading a file as run history.
type activityFile struct {
	history.Summary
	err error
	// storeErr is a failure to write, which ends the ingest.
	storeErr error
}

// readCosts reads a delivery as cost data. A single file that is none is read on as run history, from the same stream.
// It reports whether that settled the delivery.
func (j *job) readCosts(ctx context.Context, d *delivery, options export.Options) (settled bool, err error) {
	var file *activityFile
	reading := history.Options{
		Location: d.run.Location, DayFirst: options.DateOrder == export.DayFirst, OrderGiven: options.DateOrder != "",
	}
	if !d.partitioned {
		options.Otherwise = func(text *bufio.Reader) { file = j.stageHistory(ctx, text, reading) }
	}
	d.content, err = export.Read(ctx, j.writer, j.fetcher.files(ctx, d), options)
	if file != nil && errors.Is(file.err, cell.ErrOtherOrder) && options.DateOrder == "" {
		reading.DayFirst, file = true, nil
		d.content, err = export.Read(ctx, j.writer, j.fetcher.files(ctx, d), options)
	}
	switch {
	case errors.Is(err, blob.ErrChanged) && strings.HasSuffix(d.run.Location, "/PT1H.json"):
		j.skip(d.run.Location, "Azure is still adding to this log: the next ingest reads it")
	case file == nil || errors.Is(file.err, history.ErrNotHistory):
		return false, err
	case file.storeErr != nil:
		return true, file.storeErr
	case errors.Is(file.err, history.ErrNoActivities):
		return false, &export.NotCostsError{What: file.err.Error(), Known: true}
	case errors.Is(file.err, history.ErrLoneOutput):
		return false, &export.NotCostsError{What: file.err.Error()}
	case file.err != nil:
		j.reject(d, file.err)
	default:
		for _, warning := range file.Warnings {
			j.warn(d, warning)
		}
		j.receipt.History.Files++
		j.receipt.History.Read += file.Runs
		j.remember(d, store.History)
	}
	return true, nil
}

// stageHistory keeps all of a file's runs for the next commit, or none.
func (j *job) stageHistory(ctx context.Context, text *bufio.Reader, options history.Options) *activityFile {
	file, origin := &activityFile{}, digest(options.Location)
	file.Summary, file.err = history.Read(text, options, func(run *bill.ActivityRun) error {
		if j.stage == nil {
			j.stage, file.storeErr = j.writer.NewHistoryStage()
		}
		if file.storeErr == nil {
			file.storeErr = cmp.Or(ctx.Err(), j.stage.Add(origin, run))
		}
		return file.storeErr
	})
	if j.stage != nil {
		file.storeErr = cmp.Or(file.storeErr, j.stage.Settle(file.err == nil))
	}
	return file
}

// commitHistory merges the staged runs into the store's months.
func (b *books) commitHistory(ctx context.Context) (err error) {
	if b.stage != nil {
		err = errors.Join(b.writer.MergeHistory(ctx, b.stage), b.stage.Close())
		b.stage = nil
	}
	b.receipt.History.Runs = activityRuns(b.writer)
	return err
}

func activityRuns(w *store.Writer) (runs int) {
	for _, m := range w.History() {
		runs += m.Runs
	}
	return runs
}

// forgetHistory takes out the run history of the locations that match.
func (b *books) forgetHistory(ctx context.Context, matches func(id, location string) bool) error {
	var origins []string
	for location, seen := range b.seen {
		if seen.Outcome == store.History && matches(seen.Run, location) {
			seen.Outcome = store.Forgotten
			b.seen[location], origins = seen, append(origins, digest(location))
		}
	}
	b.receipt.History.Files = len(origins)
	if len(origins) == 0 {
		return nil
	}
	if err := b.writer.ForgetHistory(ctx, origins); err != nil {
		return fmt.Errorf("forget run history: %w", err)
	}
	return nil
}
