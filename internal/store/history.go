package store

import (
	"context"
	"database/sql"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"spend/internal/bill"
	"spend/queries"
)

// HistoryMonth is the one file of the activity runs that started in a month. It keeps a run once for each
// source file that held it, and marks the copy that counts, so that forgetting one source loses no other's runs.
type HistoryMonth struct {
	Month bill.Month `json:"month"`
	File  string     `json:"file"`
	Runs  int        `json:"runs"`
}

// History lists the months that have run history, oldest first.
func (s *Store) History() []HistoryMonth { return s.history }

// ActivityCounts gives the number of activity runs in each month that has any.
func (s *Store) ActivityCounts() map[bill.Month]int {
	counts := map[bill.Month]int{}
	if s.resale != nil && len(s.resale.Where) > 0 { // they count everybody's runs
		return counts
	}
	for _, m := range s.history {
		if m.Runs > 0 {
			counts[m.Month] = m.Runs
		}
	}
	return counts
}

// HasActivityRuns reports whether a run may have been under way in the period.
func (s *Store) HasActivityRuns(period bill.Period) bool { return len(s.historyOf(period)) > 0 }

// ActivityRuns implements queries.History.
func (s *Store) ActivityRuns(period bill.Period) (string, error) {
	var names []string
	for _, m := range s.historyOf(period) {
		if err := s.checkHistory(m); err != nil {
			return "", err
		}
		names = append(names, m.File)
	}
	runs, err := queries.Render("store/activity_runs.sql", s.paths(names), nil)
	if err != nil {
		return "", err
	}
	return s.resoldRuns(runs, period)
}

func (s *Store) historyOf(period bill.Period) []HistoryMonth {
	return slices.DeleteFunc(slices.Clone(s.history), func(m HistoryMonth) bool {
		return m.Runs == 0 || m.Month < period.First.Month()-1 || m.Month > period.Last.Month()
	})
}

// HistoryStage collects the runs of any number of source files in one file on disk, until they are merged.
type HistoryStage struct {
	file *os.File
	rows *csv.Writer
	// accepted is the file's length after the last source that was read whole.
	accepted        int64
	months, pending map[bill.Month]bool
	row             []string
	count           int
}

// NewHistoryStage starts an empty stage. MergeHistory ends it.
func (w *Writer) NewHistoryStage() (*HistoryStage, error) {
	file, err := os.CreateTemp(w.Staging(), "runs-*.csv")
	if err != nil {
		return nil, fmt.Errorf("write to the store: %w", err)
	}
	return &HistoryStage{
		file: file, rows: csv.NewWriter(file), months: map[bill.Month]bool{}, pending: map[bill.Month]bool{},
	}, nil
}

// Add stages a run of the source file called origin. queries/store/history_staged.sql lists the columns.
func (h *HistoryStage) Add(origin string, r *bill.ActivityRun) error {
	h.count++
	h.pending[bill.DayOf(r.Start).Month()] = true
	if r.Record == bill.StartRecord { // its activities may start in the next month
		h.pending[bill.DayOf(r.End).Month()] = true
	}
	h.row = append(h.row[:0], strconv.Itoa(h.count), origin, r.ID, strconv.FormatBool(r.MadeID), r.Resource, r.Pipeline,
		r.PipelineRun, r.Activity,
		r.Type, string(r.Status), micros(r.Start), micros(r.End), r.Runtime, r.Source, r.Sink, r.Pool,
		r.BilledAs, r.Tier, string(r.Record), r.Trigger, r.Parent, r.ParentRun, r.Session, r.Table,
		strconv.FormatBool(r.Replaces), strconv.FormatBool(r.TimedOut))
	for i, text := range h.row {
		h.row[i] = strings.Map(printable, text)
	}
	for _, n := range []*float64{
		r.Billed, r.StagedHours, r.DIUs, r.Rows, r.Bytes, r.CopySeconds, r.QueueSeconds, r.Cores, r.StartupSeconds,
		r.SinkSeconds, r.SinkPartitions,
	} {
		h.row = append(h.row, "")
		if n != nil {
			h.row[len(h.row)-1] = strconv.FormatFloat(*n, 'g', -1, 64)
		}
	}
	return h.rows.Write(h.row)
}

func micros(t time.Time) string { return strconv.FormatInt(t.UnixMicro(), 10) }

// printable replaces control characters; strings.Map itself replaces what is not UTF-8.
func printable(r rune) rune {
	if r < ' ' {
		return ' '
	}
	return r
}

// Settle keeps or drops all that was added since it was last called.
func (h *HistoryStage) Settle(keep bool) (err error) {
	defer clear(h.pending)
	h.rows.Flush()
	if h.rows.Error() != nil {
		return fmt.Errorf("write to the store: %w", h.rows.Error())
	}
	if !keep {
		_, err = h.file.Seek(h.accepted, io.SeekStart)
		return errors.Join(err, h.file.Truncate(h.accepted))
	}
	for month := range h.pending {
		h.months[month] = true
	}
	h.accepted, err = h.file.Seek(0, io.SeekCurrent)
	return err
}

// Close drops the stage.
func (h *HistoryStage) Close() error { return errors.Join(h.file.Close(), os.Remove(h.file.Name())) }

// historyRewrite is the data of store/write_history.sql.
type historyRewrite struct {
	Month        bill.Period
	From, Staged []string
	// Without lists the origins to leave out.
	Without []string
	To      string
}

// MergeHistory writes anew the months that a stage has runs for. The next commit records them.
func (w *Writer) MergeHistory(ctx context.Context, h *HistoryStage) error {
	if len(h.months) == 0 {
		return nil
	}
	staged := filepath.Join(w.Staging(), "runs.parquet")
	defer os.Remove(staged)
	if err := w.exec(ctx, "store/history_staged.sql", struct{ From, To string }{h.file.Name(), staged}); err != nil {
		return fmt.Errorf("write run history to the store: %w", err)
	}
	for month := range h.months {
		if err := w.rewriteHistory(ctx, month, historyRewrite{Staged: []string{staged}}); err != nil {
			return err
		}
	}
	return nil
}

// ForgetHistory drops the runs that only the given origins held. The next commit records that.
func (w *Writer) ForgetHistory(ctx context.Context, origins []string) error {
	for _, m := range slices.Clone(w.history) {
		if err := w.rewriteHistory(ctx, m.Month, historyRewrite{Without: origins}); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) rewriteHistory(ctx context.Context, month bill.Month, job historyRewrite) error {
	at, found := slices.BinarySearchFunc(w.history, month, func(m HistoryMonth, month bill.Month) int {
		return int(m.Month - month)
	})
	if found {
		if err := w.checkHistory(w.history[at]); err != nil {
			return err
		}
		job.From = w.paths([]string{w.history[at].File})
	}
	next := HistoryMonth{Month: month, File: w.newName("runs-" + month.String())}
	job.Month, job.To = month.Period(), w.paths([]string{next.File})[0]
	if err := w.exec(ctx, "store/write_history.sql", job); err != nil {
		return fmt.Errorf("write the run history of %s to the store: %w", month, err)
	}
	runs, err := w.countRuns(ctx, next.File)
	records, errRecords := w.count(ctx, "store/history_records.sql", next.File)
	if err = errors.Join(err, errRecords, syncFile(job.To)); err != nil {
		return err
	}
	if found {
		w.history = slices.Delete(w.history, at, at+1)
	}
	next.Runs = runs
	if records > 0 { // pipeline runs may come before their activities
		w.history = slices.Insert(w.history, at, next)
	}
	return nil
}

func (s *Store) countRuns(ctx context.Context, file string) (int, error) {
	return s.count(ctx, "store/history_count.sql", file)
}

func (s *Store) count(ctx context.Context, query, file string) (int, error) {
	counts, err := queries.Collect(ctx, s, query, s.paths([]string{file}),
		func(rows *sql.Rows, n *int) error { return rows.Scan(n) })
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// DropHistory takes out a month's run history, so that it can be read anew. The next commit records that.
func (w *Writer) DropHistory(month bill.Month) {
	w.history = slices.DeleteFunc(w.history, func(m HistoryMonth) bool { return m.Month == month })
}

func (w *Writer) historyNames() []string {
	var names []string
	for _, m := range w.history {
		names = append(names, m.File)
	}
	return names
}
