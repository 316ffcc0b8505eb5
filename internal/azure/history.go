package azure

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"spend/internal/bill"
)

// HistoryDays is how long Azure keeps runs.
const HistoryDays = 45

// Bookmark is where a pull of run history ended.
type Bookmark struct {
	// Day is that of the last whole pull. The next starts a little before it, since runs are listed late.
	Day bill.Day `json:"day"`
	// Done holds the day of each finished run that the next pull will list again, and need not look into.
	Done map[string]bill.Day `json:"done"`
}

// History is one pull of a factory's or workspace's runs.
type History struct {
	Scope Scope
	Today bill.Day
	// File receives Azure's records, and is made only if there are any. They can hold secrets.
	File string
	// Watch is told how many of the pipeline runs have been looked into.
	Watch func(done, all int)
	// Bookmark moves on over what was fetched, even if the rest fails.
	Bookmark Bookmark
	Warnings []string

	api     *api
	root    string
	version string
	mu      sync.Mutex
	out     *os.File
}

// Runs fetches what is new since the bookmark.
func (c *Client) Runs(ctx context.Context, h *History) (err error) {
	h.api, h.root, h.version = c.management, string(h.Scope), "?api-version=2018-06-01"
	if h.Scope.isWorkspace() {
		h.root, h.version = "", "?api-version=2020-12-01"
		if h.api, err = c.workspace(ctx, h.Scope); err != nil {
			return h.Scope.advise(err)
		}
	}
	if h.Bookmark.Done == nil {
		h.Bookmark.Done = map[string]bill.Day{}
	}
	if h.Bookmark.Day != 0 && h.Bookmark.Day < h.Today-HistoryDays {
		h.Warnings = append(h.Warnings, fmt.Sprintf("it was last pulled on %s and Azure keeps %d days, "+
			"so its runs from then until %s are lost", h.Bookmark.Day, HistoryDays, h.Today-HistoryDays))
	}
	if err = h.pipelineRuns(ctx); err == nil {
		h.Bookmark.Day = h.Today
		maps.DeleteFunc(h.Bookmark.Done, func(_ string, day bill.Day) bool { return day < h.Today-1 })
	}
	if err == nil && h.Scope.isWorkspace() {
		err = h.applications(ctx)
	}
	if h.out != nil {
		err = cmp.Or(err, h.out.Close())
	}
	return h.Scope.advise(err)
}

type pipelineRun struct {
	RunID, PipelineName, Status string
	RunStart, LastUpdated       time.Time
}

func (h *History) pipelineRuns(ctx context.Context) error {
	var runs []pipelineRun
	oldest := (h.Today - HistoryDays).Time()
	since := max(h.Today-HistoryDays, min(h.Bookmark.Day, h.Today)).Time().Add(-time.Hour)
	err := h.query(ctx, h.root+"/queryPipelineRuns", since, func(record json.RawMessage) error {
		var run pipelineRun
		if json.Unmarshal(record, &run) != nil || run.RunID == "" {
			return errors.New("a pipeline run is not as Azure documents it")
		}
		if _, done := h.Bookmark.Done[run.RunID]; done {
			return nil
		}
		runs = append(runs, run)
		return h.save("value", record)
	})
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i, run := range runs {
		if ctx.Err() != nil {
			return cmp.Or(group.Wait(), context.Cause(ctx))
		}
		h.Watch(i, len(runs))
		group.Go(func() error { return h.activityRuns(ctx, run, cmp.Or(run.RunStart, oldest).Add(-time.Hour)) })
	}
	return group.Wait()
}

func (h *History) activityRuns(ctx context.Context, run pipelineRun, since time.Time) error {
	path := h.root
	if h.Scope.isWorkspace() {
		path = "/pipelines/" + url.PathEscape(run.PipelineName)
	}
	err := h.query(ctx, path+"/pipelineruns/"+url.PathEscape(run.RunID)+"/queryActivityruns", since,
		func(record json.RawMessage) error { return h.save("value", record) })
	// A run that is still going is listed again when it ends.
	if err == nil && slices.Contains([]string{"Succeeded", "Failed", "Cancelled"}, run.Status) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.Bookmark.Done[run.RunID] = bill.DayOf(run.LastUpdated)
	}
	return err
}

// query follows a list of runs through all its pages.
func (h *History) query(ctx context.Context, path string, since time.Time, take func(json.RawMessage) error) error {
	body := map[string]string{
		"lastUpdatedAfter":  since.UTC().Format(time.RFC3339),
		"lastUpdatedBefore": (h.Today + 1).Time().Format(time.RFC3339),
	}
	for followed := (trail{}); ; {
		var page struct {
			Value             []json.RawMessage
			ContinuationToken string
		}
		if _, err := h.api.call(ctx, path+h.version, body, &page); err != nil {
			return err
		}
		for _, record := range page.Value {
			if err := take(record); err != nil {
				return err
			}
		}
		if page.ContinuationToken == "" {
			return nil
		}
		if err := followed.add(page.ContinuationToken); err != nil {
			return err
		}
		body["continuationToken"] = page.ContinuationToken
	}
}

// save writes a record as a page of its own, under the name that its list had.
func (h *History) save(list string, record json.RawMessage) (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.out == nil {
		if h.out, err = create(h.File); err != nil {
			return err
		}
	}
	return json.NewEncoder(h.out).Encode(map[string][]json.RawMessage{list: {record}})
}
