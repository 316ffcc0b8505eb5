// Package delimited cuts separated text into records and fields, strictly and fast enough for gigabytes.
package delimited

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// HeaderWindow is how far into a file its header must end. The reader given to FindHeader must buffer this much.
const HeaderWindow = 64 << 10

// ErrNoHeader is returned when no early line is a header that the caller knows.
var ErrNoHeader = errors.New("no known header")

// Header is a file's row of column names, with the punctuation that it shows.
type Header struct {
	Dialect
	Names []string
	Line  int // counted from 1
}

// FindHeader returns the first of the early lines that known accepts under some separator, and leaves r after it.
// Lines above it are titles. With ErrNoHeader, r is left where it was.
func FindHeader(r *bufio.Reader, known func(names []string) bool) (Header, error) {
	const titleLines = 30
	window, err := r.Peek(HeaderWindow)
	if err != nil && err != io.EOF { // only a clean end is no failure
		return Header{}, err
	}
	rest := window
	for line := 1; line <= titleLines && len(rest) > 0; line++ {
		end, next := lineEnd(rest, 0)
		if next == len(rest) && len(window) == HeaderWindow {
			break // the line may go on
		}
		text := bytes.TrimPrefix(rest[:end], byteOrderMark)
		rest = rest[next:]
		for _, separator := range []byte(",;\t|") {
			dialect := Dialect{separator}
			if names, err := dialect.Strings(text); err == nil && known(names) {
				_, err = r.Discard(len(window) - len(rest))
				return Header{dialect, names, line}, err
			}
		}
	}
	return Header{}, ErrNoHeader
}
