package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"spend/internal/blob"
)

const (
	// patience is how long a download may take over each stride of bytes. A page of a listing, or the start of a
	// download, gets twice as long.
	patience = time.Minute
	stride   = 256 << 10
)

var errSlow = fmt.Errorf("%w: it answers too slowly, or has stopped: check the network and any proxy, then try again",
	blob.ErrUnavailable)

// explain is blob.Explain for a request whose context ends with errSlow when its time is up.
func explain(ctx context.Context, err error) error {
	if err != nil && !errors.Is(err, io.EOF) && errors.Is(context.Cause(ctx), errSlow) {
		return errSlow
	}
	return blob.Explain(err)
}

// paced ends a download that drips. Only time spent waiting for bytes counts, so a busy reader is no fault.
type paced struct {
	body     io.ReadCloser
	patience time.Duration
	// alarm ends the download; done is told how a read failed or ended, and words it.
	alarm  *time.Timer
	done   func(error) error
	cancel func()
	waited time.Duration
	got    int
}

func (p *paced) Read(buffer []byte) (int, error) {
	start := time.Now()
	p.alarm.Reset(p.patience - p.waited)
	n, err := p.body.Read(buffer)
	p.alarm.Stop()
	p.waited, p.got = p.waited+time.Since(start), p.got+n
	if p.got >= stride {
		p.waited, p.got = 0, 0
	}
	if err != nil {
		err = p.done(err)
	}
	return n, err
}

func (p *paced) Close() error {
	defer p.cancel()
	return p.body.Close()
}
