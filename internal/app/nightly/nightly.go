// Package nightly visits every client: it loads what is new, rewrites reports, and finds what needs a look.
package nightly

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"spend/ingest"
	"spend/internal/app/notify"
	"spend/internal/app/pull"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/digest"
	"spend/internal/receipt"
	"spend/internal/store"
)

// Night is one run.
type Night struct {
	Today  bill.Day
	Limits store.Limits
	Getenv func(string) string
	// Timeout bounds each of a client's loading, reports and publishing. It defaults to DefaultTimeout.
	Timeout time.Duration
	// Waiting is told who holds a lock that the run must wait for.
	Waiting func(holder string)
	// Publish is called for the clients whose settings name a lake.
	Publish func(context.Context, settings.Client) error
	// Channels get the findings, on a night that has any.
	Channels []notify.Channel
}

// Run visits the clients in turn, sends their findings, and hands the digest to deliver. Findings count as reported
// only once that has succeeded, so a run that is killed loses none. A client's failure goes into the digest, and is no
// error. A channel's is an error, and makes the night partial.
func (n Night) Run(
	ctx context.Context, clients []settings.Client, deliver func(digest.Digest) error,
) (digest.Digest, error) {
	var memories []*memory
	n.Timeout = cmp.Or(n.Timeout, DefaultTimeout)
	wait := patience
	entries := make([]digest.Entry, len(clients))
	visits := make([]*visit, len(clients))
	loads := map[string]load{}
	for _, i := range wholesFirst(clients) {
		c := clients[i]
		v := visit{Night: n, client: c, entry: digest.NewEntry(c.ID, c.Name), loads: loads}
		began := time.Now()
		var err error
		v.memory, err = openMemory(ctx, c.Store, wait.Round(time.Second), n.Waiting)
		wait = max(0, wait-time.Since(began))
		if err == nil {
			defer v.memory.unlock()
			memories = append(memories, v.memory)
			v.run(ctx)
		}
		v.fail(err)
		if ctx.Err() != nil {
			return digest.Digest{}, ctx.Err()
		}
		entries[i], visits[i] = v.finish(), &v
	}
	d := digest.Of(n.Today, entries)
	undelivered := n.send(ctx, visits)
	if undelivered != nil && d.Status != digest.Failed {
		d.Status = digest.Partial
	}
	if err := deliver(d); err != nil {
		return d, errors.Join(undelivered, err)
	}
	var unsaved []error
	for _, m := range memories {
		unsaved = append(unsaved, m.save())
	}
	return d, errors.Join(append(unsaved, undelivered)...)
}

// visit is one client's night. A step that fails leaves the later ones to work on the last good data.
type visit struct {
	Night
	client settings.Client
	memory *memory
	entry  digest.Entry
	// openGaps holds the gaps that are told every night until they are mended.
	openGaps []digest.Gap
	// noticeDue is the next day on which a commitment will need notice, or 0.
	noticeDue bill.Day
	// reached is set when some source could be read.
	reached bool
	// loads holds how the night's loading went so far, by client.
	loads map[string]load
}

func (v *visit) run(ctx context.Context) {
	if err := v.memory.recall(); err != nil {
		v.note(err.Error())
	}
	if v.client.Whole == nil {
		v.load(ctx)
	} else {
		v.loadWhole(ctx)
	}
	loaded := false
	v.fail(v.step(ctx, "writing the reports", func(ctx context.Context) error {
		loaded = v.look(ctx)
		return ctx.Err()
	}))
	if loaded && v.client.Publish != "" {
		_, err := detached(ctx, v.Night, "publishing", func(ctx context.Context) (struct{}, error) {
			return struct{}{}, v.Publish(ctx, v.client)
		})
		v.fail(err)
	}
}

// look reviews the store, and reports whether it holds any cost.
func (v *visit) look(ctx context.Context) bool {
	s, err := v.client.Open(ctx, v.Limits)
	if err != nil {
		v.fail(err)
		return false
	}
	defer s.Close()
	if len(s.Coverage()) == 0 {
		if len(v.entry.Failures) == 0 {
			v.entry.Stale = append(v.entry.Stale, digest.Stale{Bases: []bill.Basis{}})
		}
		return false
	}
	v.entry.Stale = append(v.entry.Stale, Stale(s.Coverage(), v.Today, v.client.StaleAfter)...)
	v.noteUnpriced(s)
	v.fail(v.findRestatements(ctx, s))
	v.review(ctx, s)
	return true
}

func (v *visit) load(ctx context.Context) {
	if len(v.client.Exports()) > 0 {
		v.record(detached(ctx, v.Night, "loading the sources", v.ingest))
	}
	if len(v.client.Scopes()) > 0 {
		v.record(detached(ctx, v.Night, "pulling from Azure", v.pull))
	}
	v.loads[v.client.ID] = load{v.reached, len(v.entry.Failures) > 0}
}

func (v *visit) record(got receipt.Receipt, err error) {
	for _, refused := range got.Refused {
		v.entry.Failures = append(v.entry.Failures, refused.Reason)
	}
	if err == nil {
		v.entry.Loaded, v.reached = v.entry.Loaded+len(got.Loaded), v.reached || !got.Failed()
	}
	v.note(got.Warnings...)
	v.fail(err)
}

func (v *visit) pull(ctx context.Context) (receipt.Receipt, error) {
	access, err := v.client.Azure(v.Getenv)
	if err != nil {
		return receipt.Receipt{}, err
	}
	w, err := store.OpenWriter(ctx, v.client.Store, v.Limits, v.Waiting)
	if err != nil {
		return receipt.Receipt{}, err
	}
	got, err := pull.Run(ctx, w, pull.Job{Access: access, Scopes: v.client.Scopes(), Today: v.Today})
	return got, cmp.Or(err, w.Close())
}

func (v *visit) ingest(ctx context.Context) (receipt.Receipt, error) {
	access, err := v.client.Access(v.Getenv)
	if err != nil {
		return receipt.Receipt{}, err
	}
	w, err := store.OpenWriter(ctx, v.client.Store, v.Limits, v.Waiting)
	if err != nil {
		return receipt.Receipt{}, err
	}
	got, err := ingest.Run(ctx, w, v.client.Exports(),
		ingest.Options{Access: access, Hints: v.client.Files.Hints(), Today: v.Today})
	return got, cmp.Or(err, w.Close())
}

func (v *visit) fail(err error) {
	if err == nil {
		return
	}
	if cause := blob.Redact(err.Error()); !slices.Contains(v.entry.Failures, cause) {
		v.entry.Failures = append(v.entry.Failures, cause)
	}
}

func (v *visit) note(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(v.entry.Warnings, warning) {
			v.entry.Warnings = append(v.entry.Warnings, warning)
		}
	}
}

func (v *visit) finish() digest.Entry {
	switch {
	case !v.reached:
		v.entry.Status = digest.Failed
	case len(v.entry.Failures) > 0:
		v.entry.Status = digest.Partial
	case v.entry.Findings() > 0:
		v.entry.Status = digest.Look
	default:
		v.entry.Status = digest.Quiet
	}
	return v.entry
}
