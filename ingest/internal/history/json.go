package history

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"spend/ingest/internal/cell"
)

const (
	// maxValue is four times the largest output that Azure lets an activity have.
	maxValue = 16 << 20
	// maxNesting is how deep in arrays and envelopes a run may lie.
	maxNesting = 16
)

var (
	errLongValue = errors.New(
		"a value is larger than the limit of 16 MiB: no activity run has one, so check what the file is")
	errNesting = errors.New("it nests deeper than the limit of 16 levels around a run: check what the file is")
)

// walker finds runs in a stream of JSON documents, holding one value of one run at a time.
type walker struct {
	*reader
	*jsontext.Decoder
	source *meter
	// names remembers how keys fold.
	names map[string]string
}

// meter counts the lines that the decoder has fetched, and stops a value that never ends.
type meter struct {
	r         io.Reader
	lines     int
	allowance int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.allowance <= 0 {
		return 0, errLongValue
	}
	n, err := m.r.Read(p[:min(len(p), 1<<20)])
	m.lines, m.allowance = m.lines+bytes.Count(p[:n], []byte{'\n'}), m.allowance-n
	return n, err
}

// readJSON reads REST pages, the CLI's arrays and diagnostic logs, one document or many.
func (r *reader) readJSON(text io.Reader) error {
	w := &walker{reader: r, source: &meter{r: text}, names: map[string]string{}}
	w.Decoder = jsontext.NewDecoder(w.source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	r.line = func() int { return 1 + w.source.lines - bytes.Count(w.UnreadBuffer(), []byte{'\n'}) }
	for w.peek() != 0 {
		if err := w.walk(); err != nil {
			return err
		}
	}
	if _, err := w.ReadToken(); err != io.EOF { //nolint:errorlint // only a clean end is no failure
		return w.fault(err)
	}
	return nil
}

func (w *walker) peek() jsontext.Kind {
	w.source.allowance = maxValue
	return w.PeekKind()
}

// walk reads the next value, and the runs in it.
func (w *walker) walk() error {
	switch kind := w.peek(); {
	case w.StackDepth() >= maxNesting:
		return w.locate(errNesting)
	case kind == '[':
		return w.within(']', w.walk)
	case kind == '{':
		var rec record
		flat := objects{}
		if err := w.within('}', func() error { return w.member(&rec, flat) }); err != nil {
			return err
		}
		flat.fill(&rec)
		if rec[livy]+rec[scheduler] != "" && rec[session] == "" {
			rec[session] = rec[path] // Livy calls it id
		}
		if rec[activity]+rec[invokedBy]+rec[session] == "" {
			w.truncated = w.truncated || strings.Contains(rec[failure], `"PartialError"`)
			return nil
		}
		return w.take(&rec)
	}
	_, err := w.ReadValue()
	return w.fault(err)
}

// within calls each until the array or object that comes next is closed.
func (w *walker) within(closing jsontext.Kind, each func() error) error {
	if _, err := w.ReadToken(); err != nil {
		return w.fault(err)
	}
	for w.peek() != closing {
		if err := each(); err != nil {
			return err
		}
	}
	_, err := w.ReadToken()
	return w.fault(err)
}

// member reads one key and its value into rec.
func (w *walker) member(rec *record, flat objects) error {
	key, err := w.ReadValue()
	if err != nil {
		return w.fault(err)
	}
	name := w.fold(key)
	var column flatColumn
	if bytes.Count(key, []byte("_")) > 1 {
		column, _ = flatColumnOf(text(key))
	}
	switch kind := w.peek(); {
	case kind == '[' && (name == "value" || name == "records" || name == "sparkjobs" || name == "sessions"):
		return w.walk()
	case kind == '[' && name == "tables":
		return w.within(']', w.table)
	case kind == '{' && name == "properties" && w.StackDepth() < maxNesting:
		return w.within('}', func() error { return w.member(rec, flat) })
	}
	value, err := w.ReadValue()
	if err != nil {
		return w.fault(err)
	}
	if name == "continuationtoken" {
		w.partial = len(text(value)) > 0
	}
	f, exact := fieldNamed(name)
	if !exact {
		f = sparkField(name)
	}
	switch {
	case column.of != none:
		flat.set(column, text(value))
	case f != none && rec[f] == "" &&
		(f >= input || value.Kind() == '"' || value.Kind() == '0' && (f == path || f == session)):
		rec[f] = text(value)
	}
	return nil
}

func (w *walker) fold(key jsontext.Value) string {
	name, known := w.names[string(key)]
	if !known && len(key) < 40 {
		name = cell.Names(untyped(text(key)))[0]
		if len(w.names) < 1000 {
			w.names[string(key)] = name
		}
	}
	return name
}

// text returns a string's content, or any other value's JSON: logs give an output either way.
func text(value jsontext.Value) string {
	switch kind := value.Kind(); {
	case kind == 'n':
		return ""
	case kind != '"':
		return string(value)
	}
	unquoted, _ := jsontext.AppendUnquote(nil, value) // the decoder checked it, and bad UTF-8 is replaced
	return string(unquoted)
}

// fault words a decoder's error without quoting the file, which can hold secrets.
func (w *walker) fault(err error) error {
	syntax, malformed := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errLongValue):
		return w.locate(errLongValue)
	case !malformed:
		return w.locate(err)
	}
	unread := w.UnreadBuffer()
	before := unread[:min(max(syntax.ByteOffset-w.InputOffset(), 0), int64(len(unread)))]
	cause := "it is not valid JSON, or nests more than 10,000 levels deep"
	if errors.Is(err, io.ErrUnexpectedEOF) {
		cause = "the JSON is cut off"
	}
	return fmt.Errorf("%s, line %d: %s: fetch the file again", w.options.Location,
		w.line()+bytes.Count(before, []byte{'\n'}), cause)
}
