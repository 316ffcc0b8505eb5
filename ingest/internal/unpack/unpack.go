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

// Exports shrink some 10 to 50 times. A file that unpacks past both freeSize and maxRatio, or past maxSize, is refused.
const (
	freeSize = 256 << 20
	maxRatio = 500
	maxSize  = 64 << 30
)

var errTooLarge = errors.New("it unpacks to more than the limit of 500 times its size, or 64 GiB: no export does, so check what the file is")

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

type counter struct {
	r     io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.bytes += int64(n)
	return n, err
}

type gunzipped struct {
	counter
	packed *counter
}

func (g *gunzipped) Read(p []byte) (int, error) {
	if g.bytes > maxSize || g.bytes > freeSize && g.bytes > maxRatio*g.packed.bytes {
		return 0, errTooLarge
	}
	n, err := g.counter.Read(p)
	return n, damaged(err)
}

// damaged rewords the decompressor's errors, and leaves those of the reader beneath it.
func damaged(err error) error {
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) {
		return fmt.Errorf("its gzip data is cut off or damaged (%w): fetch it again or re-run the export", err)
	}
	return err
}
