package factory

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// scalar is a plan's value as it was typed, so that 8 and "8" are the same and prices stay decimal.
type scalar struct {
	text string
	set  bool
}

func (s *scalar) UnmarshalText(text []byte) error {
	*s = scalar{string(text), true}
	return nil
}

// planFile is a plan's text. It places faults on the lines of their keys.
type planFile struct {
	path string
	// lines is by key, with the place in each array of tables: "pipeline.0.activity.2.dius".
	lines map[string]int
	// fault is the first one found.
	fault error
}

func decodePlan(path string, into *planTOML) (*planFile, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		key, choices := unknownKey(first.Key())
		return nil, fmt.Errorf("%s, line %d: unknown key %q: %s", path, line, key, suggest(key, choices))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		cause := strings.TrimPrefix(syntax.Error(), "toml: ")
		if strings.Contains(cause, "design.") || strings.HasPrefix(cause, "cannot ") {
			cause = fmt.Sprintf(
				`%s has the wrong shape: at, days and assume are ["lists", "of", "text"], and pipeline, pipeline.activity and charge are [[tables]]`,
				strings.Join(syntax.Key(), "."))
		} else {
			cause = "not valid TOML (" + cause +
				`): a plan has lines such as duration = "10m", with text in straight quotes`
		}
		return nil, fmt.Errorf("%s, line %d: %s", path, line, cause)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &planFile{path: path, lines: keyLines(text)}, nil
}

// unknownKey finds the part of a key that a plan does not have, and the keys that could stand there.
func unknownKey(key []string) (part string, choices []string) {
	table := reflect.TypeFor[planTOML]()
	for _, part = range key {
		choices = nil
		for field := range table.Fields() {
			choices = append(choices, strings.ToLower(field.Name))
		}
		field, ok := table.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, part) })
		if !ok || field.Type.Kind() != reflect.Slice {
			break
		}
		table = field.Type.Elem()
	}
	return part, choices
}

func keyLines(text []byte) map[string]int {
	lines, counts := map[string]int{}, map[string]int{}
	var parser unstable.Parser
	var table string
	line, offset := 1, uint32(0)
	for parser.Reset(text); parser.NextExpression(); {
		expression, key := parser.Expression(), ""
		if expression.Kind == unstable.KeyValue {
			key = table
		}
		for parts := expression.Key(); parts.Next(); {
			part := parts.Node()
			line, offset = line+bytes.Count(text[offset:part.Raw.Offset], []byte("\n")), part.Raw.Offset
			key += strings.ToLower(string(part.Data)) + "."
			if expression.Kind == unstable.ArrayTable && parts.IsLast() {
				counts[key]++
			}
			if n := counts[key]; n > 0 {
				key += strconv.Itoa(n-1) + "."
			}
		}
		lines[strings.TrimSuffix(key, ".")] = line
		if expression.Kind != unstable.KeyValue {
			table = key
		}
	}
	return lines
}

// check notes a fault on its key's line, or on that of the nearest table around it.
func (f *planFile) check(key string, err error) {
	if err == nil || f.fault != nil {
		return
	}
	for f.lines[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndex(key, ".")]
	}
	f.fault = fmt.Errorf("%s, line %d: %w", f.path, max(1, f.lines[key]), err)
}
