package ingest

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"spend/ingest/internal/export"
	"spend/ingest/internal/source"
	"spend/ingest/internal/winner"
	"spend/internal/blob"
	"spend/internal/receipt"
	"spend/internal/store"
)

// Progress is what an ingest is doing.
type Progress struct {
	Step string
	// Read and Size count the bytes of all that is to be fetched. Size is 0 in the steps before and after.
	Read, Size int64
}

// fetcher opens the deliveries' files, and tells how far that has come.
type fetcher struct {
	ahead *source.Ahead
	watch func(Progress)
	// left holds the unread bytes of each file that is expected.
	left       map[string]int64
	read, size int64
}

// plan expects to fetch the deliveries that count if none fails. A wrong guess costs only time.
func (j *job) plan(deliveries []*delivery) *fetcher {
	f := &fetcher{watch: j.options.Watch, left: map[string]int64{}}
	var files []source.File
	taken := map[string][]*store.Run{}
	for _, d := range deliveries {
		run := &d.run
		beaten := slices.ContainsFunc(taken[run.Scope], func(newer *store.Run) bool {
			return newer.Period.Has(run.Period.First) && newer.Period.Has(run.Period.Last) &&
				slices.Equal(newer.Bases, run.Bases)
		})
		if beaten || d.fault != nil || j.staysOut(d) || winner.Superseded(run, j.runs) || d.awaitsManifest(j.runs) {
			continue
		}
		if hasScope(run) {
			taken[run.Scope] = append(taken[run.Scope], run)
		}
		for _, p := range d.parts {
			files = append(files, source.File{Source: d.source, Object: p.Object})
			f.expect(p.Object)
		}
	}
	f.ahead = source.NewAhead(files, j.writer.Limits().Bytes()/12)
	return f
}

func (f *fetcher) expect(o source.Object) {
	if _, expected := f.left[o.Location]; !expected {
		f.left[o.Location], f.size = o.Size, f.size+o.Size
	}
}

func (f *fetcher) files(ctx context.Context, d *delivery) []export.File {
	var files []export.File
	for _, p := range d.parts {
		files = append(files, export.File{Name: p.Location, Rows: p.rows, Open: func() (io.ReadCloser, error) {
			r, err := f.ahead.Open(ctx, source.File{Source: d.source, Object: p.Object})
			if err != nil || f.watch == nil {
				return r, err
			}
			f.expect(p.Object)
			return watched{r, f, p.Location, "Reading " + stepName(d, p.Location)}, nil
		}})
	}
	return files
}

func stepName(d *delivery, location string) string {
	if !hasScope(&d.run) {
		return path.Base(location)
	}
	export, _, _ := strings.Cut(receipt.ShortLocation(d.run.Location), "/")
	return fmt.Sprintf("%s, %s, %s", export, d.run.Period, path.Base(location))
}

// advance counts no byte twice when a file is read again.
func (f *fetcher) advance(location string, bytes int64) {
	bytes = min(bytes, f.left[location])
	f.left[location], f.read = f.left[location]-bytes, f.read+bytes
}

type watched struct {
	io.ReadCloser
	fetcher        *fetcher
	location, step string
}

func (w watched) Read(buffer []byte) (int, error) {
	n, err := w.ReadCloser.Read(buffer)
	f := w.fetcher
	f.advance(w.location, int64(n))
	f.watch(Progress{w.step, f.read, f.size})
	return n, err
}

func (w watched) Close() error {
	w.fetcher.advance(w.location, w.fetcher.left[w.location])
	return w.ReadCloser.Close()
}

func (j *job) announce(step string) {
	if j.options.Watch != nil {
		j.options.Watch(Progress{Step: blob.Redact(step)})
	}
}
