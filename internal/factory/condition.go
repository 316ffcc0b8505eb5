package factory

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"spend/internal/tariff"
)

// maxDepth bounds the nesting of an expression that is worked out.
const maxDepth = 32

// Values holds the parameters of a run that the files settle, by lower-case name.
type Values map[string]string

// Values gives the parameters of the called pipeline, from those of its caller.
func (c Call) Values(caller Values) Values {
	values := Values{}
	maps.Copy(values, c.Pipeline.Defaults)
	for name, argument := range c.Arguments {
		delete(values, name)
		if value, known := caller.of(argument); known {
			values[name] = value
		}
	}
	return values
}

// Settled gives the branch of an If or Switch that the parameters choose, or nil if only a run could tell.
func (a *Activity) Settled(values Values) *Branch {
	value, known := values.of(a.Condition)
	if !known {
		return nil
	}
	if strings.EqualFold(a.Type, "IfCondition") {
		value = strings.ToLower(value)
	} else if !slices.ContainsFunc(a.Branches, func(b Branch) bool { return strings.EqualFold(b.Name, value) }) {
		value = "default"
	}
	if at := slices.IndexFunc(a.Branches, func(b Branch) bool { return b.Name == value }); at >= 0 {
		return &a.Branches[at]
	}
	return nil
}

// Sized returns the activity with the DIUs or cores that the parameters give it, unless someone has said otherwise.
func (a *Activity) Sized(values Values) *Activity {
	value, known := values.of(a.Size)
	if !known || a.Cores > 0 {
		return a
	}
	sized := *a
	if a.Class() == tariff.Copy {
		sized.MaxDIUs, _ = parseCount(value, 0, tariff.MaxDIUs) // anything else is as good as Auto
	} else {
		sized.Cores, _ = parseCount(value, 0, maxCount)
	}
	return &sized
}

// of works out a value as it is written: text, "@expression" or "@{expression}".
func (v Values) of(text string) (string, bool) {
	expression, ok := strings.CutPrefix(strings.TrimSpace(text), "@")
	if !ok {
		return text, text != "" && !loose{text: text}.isExpression()
	}
	if strings.HasPrefix(expression, "{") {
		expression = strings.TrimSuffix(expression[1:], "}")
	}
	return v.evaluate(expression, maxDepth)
}

func (v Values) evaluate(text string, depth int) (string, bool) {
	text = strings.TrimSpace(text)
	if use := parameterUse.FindStringSubmatch("@" + text); use != nil {
		value, known := v[strings.ToLower(use[1])]
		return value, known
	}
	if literal, ok := unquote(text); ok {
		return literal, true
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil || text == "true" || text == "false" {
		return text, true
	}
	function, terms := splitCall(text)
	if depth == 0 || len(terms) == 0 {
		return "", false
	}
	args, known := make([]string, len(terms)), true
	for i, term := range terms {
		if value, ok := v.evaluate(term, depth-1); ok {
			args[i] = value
		} else {
			known = false
		}
	}
	return apply(function, args, known)
}

// apply works out a function. One argument can settle "and" and "or" where the others are not known.
func apply(function string, args []string, known bool) (string, bool) {
	has := func(word string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return strings.EqualFold(arg, word) })
	}
	first, last := args[0], args[len(args)-1]
	switch function {
	case "and":
		return strconv.FormatBool(!has("false")), known || has("false")
	case "or":
		return strconv.FormatBool(has("true")), known || has("true")
	case "not":
		return strconv.FormatBool(has("false")), has("true") || has("false")
	case "bool":
		return strconv.FormatBool(has("true") || has("1")), has("true") || has("false") || has("1") || has("0")
	case "equals": // whether letter case counts depends on the types, which text does not keep
		return strconv.FormatBool(first == last), known && (first == last || !strings.EqualFold(first, last))
	case "empty":
		return "false", known && !slices.Contains([]string{"", "[]", "{}"}, first)
	case "string", "int":
		return first, known
	case "tolower":
		return strings.ToLower(first), known
	case "toupper":
		return strings.ToUpper(first), known
	case "greater", "less":
		x, errX := strconv.ParseFloat(first, 64)
		y, errY := strconv.ParseFloat(last, 64)
		return strconv.FormatBool(function == "greater" && x > y || function == "less" && x < y), cmp.Or(errX,
			errY) == nil
	}
	return "", false
}
