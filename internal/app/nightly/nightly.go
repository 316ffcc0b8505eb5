// Package nightly visits every client: it loads what is new, rewrites reports, and finds what needs a look.
package nightly

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"spend/ingest"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/digest"
	"spend/internal/store"
)

// Night is one run.
type Night struct {
	Today  bill.Day
	Limits store.Limits
	Getenv func(string) string
	// Waiting is told who holds a lock that the run must wait for.
	Waiting func(holder string)
	// Publish is called for the clients whose settings name a lake.
	Publish func(context.Context, settings.Client) error
}

// Run visits the clients in turn, and hands the digest to deliver. Findings count as reported only once that has
// succeeded, so a run that is killed loses none. A client's failure goes into the digest, and is no error.
func (n Night) Run(
	ctx context.Context, clients []settings.Client, deliver func(digest.Digest) error,
) (digest.Digest, error) {
	var entries []digest.Entry
	var memories []*memory
	for _, c := range clients {
		v := visit{Night: n, client: c, entry: digest.NewEntry(c.ID, c.Name)}
		var err error
		if v.memory, err = openMemory(ctx, c.Store, n.Waiting); err == nil {
			defer v.memory.unlock()
			memories = append(memories, v.memory)
			v.run(ctx)
		}
		v.fail(err)
		if ctx.Err() != nil {
			return digest.Digest{}, ctx.Err()
		}
		entries = append(entries, v.finish())
	}
	d := digest.Of(n.Today, entries)
	if err := deliver(d); err != nil {
		return d, err
	}
	var unsaved []error
	for _, m := range memories {
		unsaved = append(unsaved, m.save())
	}
	return d, errors.Join(unsaved...)
}

// visit is one client's night. A step that fails leaves the later ones to work on the last good data.
type visit struct {
	Night
	client settings.Client
	memory *memory
	entry  digest.Entry
	// reached is set when some source could be read.
	reached bool
}

func (v *visit) run(ctx context.Context) {
	v.fail(v.ingest(ctx))
	s, err := store.Open(ctx, v.client.Store, v.Limits)
	if err != nil {
		v.fail(err)
		return
	}
	defer s.Close()
	if len(s.Coverage()) == 0 {
		if len(v.entry.Failures) == 0 {
			v.entry.Stale = append(v.entry.Stale, digest.Stale{Bases: []bill.Basis{}})
		}
		return
	}
	v.entry.Stale = append(v.entry.Stale, stale(s.Coverage(), v.Today, v.client.StaleAfter)...)
	v.fail(v.findRestatements(ctx, s))
	v.review(ctx, s)
	if v.client.Publish != "" {
		v.fail(v.Publish(ctx, v.client))
	}
}

func (v *visit) ingest(ctx context.Context) error {
	access, err := v.client.Access(v.Getenv)
	if err != nil {
		return err
	}
	w, err := store.OpenWriter(ctx, v.client.Store, v.Limits, v.Waiting)
	if err != nil {
		return err
	}
	receipt, err := ingest.Run(ctx, w, v.client.Sources,
		ingest.Options{Access: access, Hints: v.client.Files.Hints(), Today: v.Today})
	for _, refused := range receipt.Refused {
		v.entry.Failures = append(v.entry.Failures, refused.Reason)
	}
	if err == nil {
		v.entry.Loaded, v.reached = len(receipt.Loaded), !receipt.Failed()
	}
	v.entry.Warnings = append(v.entry.Warnings, receipt.Warnings...)
	return cmp.Or(err, w.Close())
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
