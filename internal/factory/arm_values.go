package factory

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// maxExpansions bounds the work on one ARM expression, whose variables may refer to each other, and maxText its result.
const (
	maxExpansions = 10_000
	maxText       = 1 << 20
)

// armValues holds a template's parameters and variables, as "parameters/name" in lower case.
type armValues map[string]any

// unset stands for what only a deployment would give. It is the same wherever it is used, so references still match.
func unset(name string) string { return "[" + name + "]" }

func isUnset(text string) bool {
	return strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && !json.Valid([]byte(text))
}

// fill gives a value with its expressions worked out. What it cannot work out stays as it is written.
func (v armValues) fill(value any) any {
	return mapTexts(value, func(text string) any {
		e := armExpression{values: v, left: maxExpansions}
		if result := e.expand(text); e.left >= 0 {
			return result
		}
		return text
	})
}

func mapTexts(value any, change func(string) any) any {
	switch value := value.(type) {
	case string:
		return change(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = mapTexts(item, change)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, member := range value {
			members[key] = mapTexts(member, change)
		}
		return members
	}
	return value
}

// armExpression works out the few functions that exports and Bicep use for names and settings.
type armExpression struct {
	values armValues
	left   int
}

func (e *armExpression) expand(text string) any {
	e.left--
	switch {
	case e.left < 0 || !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]"):
		return text
	case strings.HasPrefix(text, "[["):
		return text[1:]
	}
	return e.evaluate(text[1 : len(text)-1])
}

var lastMember = regexp.MustCompile(`(?s)^(.*\).*?)(?:\.(\w+)|\['([^']*)'\]|\[(\d+)\])$`)

func (e *armExpression) evaluate(text string) any {
	text = strings.TrimSpace(text)
	if literal, ok := unquote(text); ok {
		return literal
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	if e.left--; e.left < 0 {
		return unset(text)
	}
	if m := lastMember.FindStringSubmatch(text); m != nil {
		return member(e.evaluate(m[1]), m[2]+m[3]+m[4])
	}
	function, terms := splitCall(text)
	if function == "true" || function == "false" {
		return function == "true"
	} else if len(terms) == 0 {
		return unset(text)
	}
	args := make([]any, len(terms))
	for i, term := range terms {
		args[i] = e.evaluate(term)
	}
	result := e.call(function, args)
	if long, _ := result.(string); len(long) > maxText {
		e.left = -1
	}
	return result
}

func member(of any, name string) any {
	switch of := of.(type) {
	case map[string]any:
		for key, value := range of {
			if strings.EqualFold(key, name) {
				return value
			}
		}
	case []any:
		if i, err := strconv.Atoi(name); err == nil && i < len(of) {
			return of[i]
		}
	case string:
		return unset(strings.Trim(of, "[]") + "." + name)
	}
	return unset(name)
}

func (e *armExpression) call(function string, args []any) any {
	texts, known := make([]string, len(args)), true
	for i, arg := range args {
		texts[i] = fmt.Sprint(arg)
		known = known && !isUnset(texts[i])
	}
	first := texts[0]
	switch {
	case function == "parameters", function == "variables":
		if value := e.values[function+"/"+strings.ToLower(first)]; value != nil {
			return mapTexts(value, e.expand)
		}
		return unset(first)
	case function == "concat", function == "int", function == "string":
		return strings.Join(texts, "")
	case function == "format":
		var pairs []string
		for i, text := range texts[1:] {
			pairs = append(pairs, "{"+strconv.Itoa(i)+"}", text)
		}
		return strings.NewReplacer(append(pairs, "{{", "{", "}}", "}")...).Replace(first)
	case function == "createobject":
		members := map[string]any{}
		for i := 1; i < len(args); i += 2 {
			members[texts[i-1]] = args[i]
		}
		return members
	case function == "createarray":
		return args
	case function == "if" && len(args) == 3 && first == "true":
		return args[1]
	case function == "if" && len(args) == 3 && first == "false":
		return args[2]
	case function == "json":
		var value any
		if json.Unmarshal([]byte(first), &value) == nil {
			return value
		}
	case known && function != "empty":
		if result, ok := apply(function, texts, true); ok && (result == "true" || result == "false") {
			return result == "true"
		} else if ok {
			return result
		}
	}
	return unset(function + "(" + strings.Join(texts, ", ") + ")")
}
