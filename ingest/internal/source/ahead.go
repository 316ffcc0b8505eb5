package source

import (
	"context"
	"io"
)

const (
	// streams is how many downloads run at once: the one being read, and those after it.
	streams   = 4
	chunkSize = 256 << 10
)

// File is an object with the source that listed it.
type File struct {
	Source Source
	Object
}

// Ahead downloads into bounded memory while its caller parses, and starts on the files that are to come next.
type Ahead struct {
	plan    []File
	index   map[string]int // of the plan, by location
	started map[int]*stream
	next    int // the first of the plan that was never started
	chunks  int
	spare   chan []byte
}

// NewAhead expects most of plan to be opened, in order. It holds about memory bytes at most.
func NewAhead(plan []File, memory int64) *Ahead {
	a := &Ahead{
		plan: plan, index: map[string]int{}, started: map[int]*stream{}, chunks: int(max(1, memory/streams/chunkSize)),
	}
	a.spare = make(chan []byte, a.chunks)
	for i, file := range plan {
		a.index[file.Location] = i
	}
	return a
}

// Open streams a file, planned or not. A download's failure to start comes from the first Read.
func (a *Ahead) Open(ctx context.Context, file File) (io.ReadCloser, error) {
	var s *stream
	if at, planned := a.index[file.Location]; planned {
		s = a.advance(ctx, at)
	}
	switch {
	case s != nil:
		return s, nil
	case remote(file):
		return a.start(ctx, file), nil
	}
	return file.Source.Open(ctx, file.Object)
}

// remote is false for a local file, which the system reads ahead itself.
func remote(file File) bool {
	_, is := file.Source.(*container)
	return is
}

// advance hands over the download at a place in the plan, if it was started, and moves the window past it.
func (a *Ahead) advance(ctx context.Context, at int) *stream {
	wanted := a.started[at]
	delete(a.started, at)
	for i, s := range a.started {
		if i < at {
			s.stop()
			delete(a.started, i)
		}
	}
	for a.next = max(a.next, at+1); a.next < min(at+streams, len(a.plan)); a.next++ {
		if remote(a.plan[a.next]) {
			a.started[a.next] = a.start(ctx, a.plan[a.next])
		}
	}
	return wanted
}

// Stop ends the downloads that nobody opened.
func (a *Ahead) Stop() {
	for _, s := range a.started {
		s.stop()
	}
}

// stream is one download. err is set before chunks closes.
type stream struct {
	chunks      chan []byte
	spare       chan []byte
	err         error
	cancel      context.CancelFunc
	chunk, rest []byte
}

func (a *Ahead) start(ctx context.Context, file File) *stream {
	ctx, cancel := context.WithCancel(ctx)
	s := &stream{chunks: make(chan []byte, a.chunks), spare: a.spare, cancel: cancel}
	go func() {
		defer close(s.chunks)
		s.err = s.download(ctx, file)
	}()
	return s
}

func (s *stream) download(ctx context.Context, file File) error {
	r, err := file.Source.Open(ctx, file.Object)
	if err != nil {
		return err
	}
	defer r.Close()
	for err == nil {
		var chunk []byte
		select {
		case chunk = <-s.spare:
		default:
			chunk = make([]byte, 0, chunkSize)
		}
		for len(chunk) < cap(chunk) && err == nil {
			var n int
			n, err = r.Read(chunk[len(chunk):cap(chunk)])
			chunk = chunk[:len(chunk)+n]
		}
		select {
		case s.chunks <- chunk:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

func (s *stream) Read(buffer []byte) (int, error) {
	for len(s.rest) == 0 {
		if s.chunk != nil {
			select {
			case s.spare <- s.chunk[:0]:
			default:
			}
		}
		var more bool
		s.chunk, more = <-s.chunks
		if !more {
			return 0, s.err
		}
		s.rest = s.chunk
	}
	n := copy(buffer, s.rest)
	s.rest = s.rest[n:]
	return n, nil
}

func (s *stream) Close() error {
	s.stop()
	return nil
}

// stop returns when the download has ended.
func (s *stream) stop() {
	s.cancel()
	for range s.chunks {
	}
}
