package export

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"spend/internal/bill"
)

// badTags stands for tags that could not be read. No readable tags are spelt so: they end in a NUL.
const badTags = "?"

// tagReader reads tags, reusing its buffers.
type tagReader struct {
	text    bytes.Buffer
	decoder jsontext.Decoder
	tags    []tag
}

type tag struct{ key, spelt, value string }

// read returns tags in the store's form. Of keys that differ only in case or outer spaces,
// the last in byte order that has a value wins, so "env" beats "Env" and "ENV".
func (r *tagReader) read(text string) string {
	if r.decode(asObject(text)) != nil && r.decode(asObject(escapeBreaks(text))) != nil {
		return badTags
	}
	slices.SortStableFunc(r.tags, func(a, b tag) int {
		return cmp.Or(strings.Compare(a.key, b.key), cmp.Compare(min(len(a.value), 1), min(len(b.value), 1)),
			strings.Compare(a.spelt, b.spelt))
	})
	var joined strings.Builder
	joined.Grow(len(text))
	for i, t := range r.tags {
		if strings.ContainsRune(t.key, 0) || strings.ContainsRune(t.value, 0) {
			return badTags
		}
		if i+1 == len(r.tags) || r.tags[i+1].key != t.key {
			for _, part := range [...]string{t.key, "\x00", t.value, "\x00"} {
				joined.WriteString(part)
			}
		}
	}
	return joined.String()
}

// asObject adds the braces that EA exports leave out, and unwraps the portal's list of texts that are each one member.
func asObject(text string) string {
	var members []string
	switch {
	case strings.HasPrefix(text, "{"):
		return text
	case strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &members) == nil:
		text = strings.Join(members, ",")
	}
	return "{" + text + "}"
}

// escapeBreaks mends values that hold a line break or a tab, which JSON wants escaped.
func escapeBreaks(text string) string {
	return strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(text)
}

// decode fills tags from a JSON object. A value that is no string stands as its JSON text.
func (r *tagReader) decode(object string) error {
	r.text.Reset()
	r.text.WriteString(object)
	r.decoder.Reset(&r.text, jsontext.AllowDuplicateNames(true))
	r.tags = r.tags[:0]
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for r.decoder.PeekKind() == '"' {
		key, err := r.next()
		if err != nil {
			return err
		}
		value, err := r.next()
		if err != nil {
			return err
		}
		r.tags = append(r.tags, tag{bill.TagKey(key), key, value})
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	if _, err := r.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("text follows the tags")
	}
	return nil
}

func (r *tagReader) next() (string, error) {
	if r.decoder.PeekKind() == '"' {
		token, err := r.decoder.ReadToken()
		return token.String(), err
	}
	value, err := r.decoder.ReadValue()
	return unless(string(value), "null"), err
}
