package factory

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// readJSON decodes a whole file, and places a fault on its line.
func readJSON(path string, into any) error {
	text, err := readText(path)
	if err != nil {
		return err
	}
	err = json.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(text[:max(0, syntax.Offset-1)], []byte("\n"))
		return fmt.Errorf("%s, line %d: not valid JSON (%w): mend it, or export the file again", path, line, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, plainly(err))
	}
	return nil
}

// plainly rewords a mismatch of types without the names of Go's.
func plainly(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err
	case mismatch.Field == "":
		return fmt.Errorf("a JSON %s stands where a definition belongs", mismatch.Value)
	}
	return fmt.Errorf("%s cannot be a JSON %s", strings.ToLower(mismatch.Field), mismatch.Value)
}

// loose is a value of a definition. Any may be a number, a string, an array, or an expression in an object.
type loose struct {
	text   string
	isList bool
	items  []loose
}

func (l *loose) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case 'n':
		return nil
	case '"':
		return json.Unmarshal(data, &l.text)
	case '[':
		l.isList = true
		return json.Unmarshal(data, &l.items)
	case '{':
		var wrapped struct{ Value loose }
		err := json.Unmarshal(data, &wrapped)
		*l = wrapped.Value
		return err
	}
	l.text = string(data)
	return nil
}

func (l loose) isExpression() bool {
	return strings.HasPrefix(l.text, "@") || strings.Contains(l.text, "@{") || isUnset(l.text)
}

func (l loose) is(word string) bool { return strings.EqualFold(strings.TrimSpace(l.text), word) }

// list gives an array's items, or a single value as the only one.
func (l loose) list() []loose {
	if l.text != "" {
		return []loose{l}
	}
	return l.items
}

// reference names another object of the factory.
type reference struct{ ReferenceName loose }

func (r reference) name() string { return r.ReferenceName.text }

// count gives a whole number, or 0 for anything else.
func (l loose) count() int {
	n, _ := parseCount(l.text, 0, maxCount)
	return n
}

// arguments are the values passed to a pipeline. Other activities use the same key for other shapes, which are of no
// use.
type arguments map[string]loose

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, (*map[string]loose)(a))
}
