// Package pull fills a store from Azure's APIs: it decides what to ask for, and hands the answers to ingest.
package pull

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"spend/ingest"
	"spend/internal/azure"
	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/store"
	"spend/internal/words"
)

// DefaultMonths is this month and the two before.
const DefaultMonths = 3

// Job is one pull.
type Job struct {
	Access azure.Access
	// Scopes defaults to every running subscription in sight.
	Scopes []azure.Scope
	// Month is the only one to pull. Without it, Months counts back from today's.
	Month  bill.Month
	Months int
	// Basis defaults to both.
	Basis bill.Basis
	// Again also asks for settled months, and for all run history.
	Again bool
	Today bill.Day
	// Watch, when not nil, is told how the work is going.
	Watch func(ingest.Progress)
}

// puller is a job under way.
type puller struct {
	Job
	azure *azure.Client
	store *store.Writer
	// dir is in the store's staging folder, so nothing in it outlives the pull.
	dir   string
	asked time.Time

	mu      sync.Mutex
	sources []string
	said    receipt.Receipt
}

// Run pulls and loads. A scope or month that fails is listed in the receipt, and stops no other.
func Run(ctx context.Context, w *store.Writer, job Job) (receipt.Receipt, error) {
	p := &puller{
		Job: job, store: w, dir: filepath.Join(w.Staging(), "pull"),
		asked: job.Today.Time().Add(time.Since(time.Now().Truncate(24 * time.Hour))),
	}
	fetching := ctx
	if deadline, limited := ctx.Deadline(); limited { // leave time to load what has come
		var cancel context.CancelFunc
		fetching, cancel = context.WithTimeoutCause(ctx, time.Until(deadline)*3/4,
			errors.New("time ran out: allow longer with --timeout"))
		defer cancel()
	}
	p.announce("Signing in")
	var err error
	if p.azure, err = azure.Connect(fetching, job.Access); err != nil {
		return receipt.Receipt{}, err
	}
	scopes, err := p.scopes(fetching)
	if err != nil {
		return receipt.Receipt{}, err
	}
	p.fetchCosts(fetching, slices.DeleteFunc(slices.Clone(scopes), azure.Scope.HasRuns))
	histories := p.fetchHistories(fetching, scopes)
	slices.Sort(p.sources)
	// A client's hints are about its own files.
	got, err := ingest.Run(ctx, w, p.sources,
		ingest.Options{Hints: ingest.Hints{DateOrder: "mdy"}, Today: job.Today, Watch: job.Watch})
	if err != nil {
		return got, err
	}
	p.keepBookmarks(histories, got.Refused)
	got.Unchanged, got.Empty = got.Unchanged+p.said.Unchanged, got.Empty+p.said.Empty
	got.Refused, got.Warnings = append(p.said.Refused, got.Refused...), append(p.said.Warnings, got.Warnings...)
	return got, nil
}

func (p *puller) scopes(ctx context.Context) ([]azure.Scope, error) {
	scopes := slices.Clone(p.Scopes)
	if len(scopes) == 0 {
		all, err := p.azure.Subscriptions(ctx)
		if err != nil {
			return nil, err
		}
		for _, s := range all {
			if scope, err := azure.ParseScope(s.ID); err == nil && s.Running() {
				scopes = append(scopes, scope)
			} else {
				p.warn("subscription %s (%s) is left out, since it is %s", s.Name, s.ID, strings.ToLower(s.State))
			}
		}
	}
	if len(scopes) == 0 {
		return nil,
			errors.New("no enabled subscription is in sight: sign in to the right tenant with az login --tenant, " +
				"or ask for the Cost Management Reader role")
	}
	slices.SortFunc(scopes, func(a, b azure.Scope) int { return cmp.Compare(a.Key(), b.Key()) })
	return slices.CompactFunc(scopes, func(a, b azure.Scope) bool { return a.Key() == b.Key() }), nil
}

// fetchCosts asks for several reports at once, since Azure takes a minute or so over each.
func (p *puller) fetchCosts(ctx context.Context, scopes []azure.Scope) {
	if len(scopes) == 0 {
		return
	}
	reports := p.plan(scopes)
	results := make([]error, len(reports))
	var group errgroup.Group
	group.SetLimit(6)
	done := 0
	progress := func() { p.announce(fmt.Sprintf("Waiting for Azure's reports (%d of %d done)", done, len(reports))) }
	progress()
	for i, r := range reports {
		group.Go(func() error {
			results[i] = p.fetchCost(ctx, r)
			p.mu.Lock()
			defer p.mu.Unlock()
			done++
			progress()
			return nil
		})
	}
	_ = group.Wait() // each fault stays with its report
	for _, scope := range scopes {
		p.tell(scope, reports, results)
	}
}

// tell says each of a scope's troubles once, with the reports that met it.
func (p *puller) tell(scope azure.Scope, reports []azure.Report, results []error) {
	var causes, empty []string
	met := map[string][]string{}
	for i, r := range reports {
		which := fmt.Sprintf("%s %s", r.Period.First.Month(), r.Basis)
		switch err := results[i]; {
		case r.Scope != scope, err == nil, errors.Is(err, azure.ErrNoDetails) && p.Basis == "":
		case errors.Is(err, azure.ErrNoLines):
			empty = append(empty, which)
		default:
			if met[err.Error()] == nil {
				causes = append(causes, err.Error())
			}
			met[err.Error()] = append(met[err.Error()], which)
		}
	}
	for _, cause := range causes {
		p.refuse(scope, fmt.Sprintf("%s was not pulled for %s: %s", scope.Name(), words.Some(met[cause], 3), cause))
	}
	if p.said.Empty += len(empty); len(empty) > 0 {
		p.warn("Azure has no lines of %s for %s, so anything loaded earlier stays", scope.Name(), words.Some(empty, 3))
	}
}

func (p *puller) refuse(scope azure.Scope, reason string) {
	p.said.Refused = append(p.said.Refused, receipt.Skip{Location: string(scope), Reason: reason})
}

func (p *puller) warn(format string, args ...any) {
	p.said.Warnings = append(p.said.Warnings, fmt.Sprintf(format, args...))
}

func (p *puller) announce(step string) {
	if p.Watch != nil {
		p.Watch(ingest.Progress{Step: step})
	}
}

// stamp keeps the files of one pull from being taken for new versions of another's.
func (p *puller) stamp() string { return p.asked.Format("20060102T150405.000") }
