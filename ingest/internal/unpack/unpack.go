// Package unpack turns a stored file into plain bytes, and those into UTF-8 text.
package unpack

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spend/ingest/internal/delimited"
)

// MaxSize is the most that any file may unpack to.
const MaxSize = 64 << 30

// Exports shrink some 10 to 50 times. A file that unpacks past both freeSize and maxRatio is refused.
const (
	freeSize = 256 << 20
	maxRatio = 500
)

var errTooLarge = errors.New(
	"it unpacks to more than the limit of 500 times its size, or 64 GiB: no export does, so check what the file is")

// CheckSize refuses a file that grows more in unpacking than any export does.
func CheckSize(packed, unpacked int64) error {
	if unpacked > MaxSize || unpacked > freeSize && unpacked > maxRatio*packed {
		return errTooLarge
	}
	return nil
}

// Bytes returns r's content, gunzipped if need be.
func Bytes(r io.Reader) (*bufio.Reader, error) {
	packed := &counter{r: r}
	data := bufio.NewReaderSize(packed, delimited.HeaderWindow)
	magic, err := data.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		return data, nil
	}
	unpacked, err := gzip.NewReader(data)
	if err != nil {
		return nil, damaged(err)
	}
	return bufio.NewReaderSize(&gunzipped{counter{r: unpacked}, packed}, delimited.HeaderWindow), nil
}

// Text decodes by the byte order mark, else from the named encoding. With neither, bytes pass as they are.
func Text(r io.Reader, encoding string) (*bufio.Reader, error) {
	if data, ok := r.(*bufio.Reader); ok && data.Size() >= delimited.HeaderWindow {
		// Azure's own files need no decoding, and would pay for it with two more copies of every byte.
		start, _ := data.Peek(3) // a failure here comes again on the next read
		if string(start) == "\ufeff" {
			_, err := data.Discard(len(start))
			return data, err
		}
		if encoding == "" && len(start) > 0 && start[0] < 0xfe {
			return data, nil
		}
	}
	var fallback transform.Transformer = transform.Nop
	if encoding != "" {
		charset, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf("%q is not an encoding: use a name such as windows-1252 or shift_jis", encoding)
		}
		fallback = charset.NewDecoder()
	}
	return bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(fallback)), delimited.HeaderWindow), nil
}

// counter counts bytes, and repeats the first failure: bufio reports one only once, which a Peek would use up.
type counter struct {
	r     io.Reader
	bytes int64
	err   error
}

func (c *counter) Read(p []byte) (n int, err error) {
	if c.err == nil {
		n, c.err = c.r.Read(p)
		c.bytes += int64(n)
	}
	return n, c.err
}

type gunzipped struct {
	counter
	packed *counter
}

func (g *gunzipped) Read(p []byte) (int, error) {
	if err := CheckSize(g.packed.bytes, g.bytes); err != nil {
		return 0, err
	}
	n, err := g.counter.Read(p)
	return n, damaged(err)
}

// damaged rewords the decompressor's errors, and leaves those of the reader beneath it.
func damaged(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrChecksum) ||
		errors.Is(err, gzip.ErrHeader) {
		return fmt.Errorf("its gzip data is cut off or damaged (%w): fetch it again or re-run the export", err)
	}
	return err
}
