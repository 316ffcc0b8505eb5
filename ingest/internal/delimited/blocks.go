package delimited

import (
	"bytes"
	"errors"
	"io"
)

// MaxRecord is the longest record that is always read. A real line, with all 50 tags at full length, stays under 64
// KiB.
const MaxRecord = 1 << 20

// BlockSize is the size of the buffers that Blocks fills.
const BlockSize = MaxRecord + 3

// ErrLongRecord is returned for a record over MaxRecord.
var ErrLongRecord = errors.New(`the line is longer than the limit of 1 MiB: look for a " that is never closed`)

// Blocks cuts a stream into runs of whole records, so that several goroutines can split them.
type Blocks struct {
	r       io.Reader
	partial []byte
	err     error
}

// Blocks starts cutting r, which stands at the beginning of a record.
func (Dialect) Blocks(r io.Reader) *Blocks { return &Blocks{r: r} }

// Next fills buffer and returns the whole records in it, or io.EOF after the last.
func (b *Blocks) Next(buffer []byte) ([]byte, error) {
	filled := copy(buffer, b.partial)
	// io.ReadFull would not do: it reports a clean end and a cut-off gzip stream alike.
	for filled < len(buffer) && b.err == nil {
		var n int
		n, b.err = b.r.Read(buffer[filled:])
		filled += n
	}
	block := buffer[:filled]
	if b.err == io.EOF && filled > 0 { //nolint:errorlint // only a clean end is no failure
		b.partial = nil
		return block, nil
	}
	if b.err != nil {
		return nil, b.err
	}
	// A line break ends a record when an even number of quotes stands before it.
	// CRs at the very end are left for the next block, since their LF may be yet to come.
	end := len(bytes.TrimSuffix(bytes.TrimSuffix(block, []byte("\r")), []byte("\r")))
	for quotes := bytes.Count(block[:end], quote); ; {
		at := bytes.LastIndexAny(block[:end], "\r\n")
		if at < 0 {
			return nil, ErrLongRecord
		}
		quotes -= bytes.Count(block[at:end], quote)
		end = at
		if quotes%2 == 0 {
			b.partial = append(b.partial[:0], block[at+1:]...)
			return block[:at+1], nil
		}
	}
}
