package factory

import (
	"encoding/json"
	"regexp"
	"strings"
)

var parameterUse = regexp.MustCompile(`(?i)^@\s*pipeline\(\)\??\.parameters\??\.(\w+)\s*$`)

// length gives the number of items in an array, or in an expression that spells one out; else Unknown.
func (l loose) length() int {
	if l.isList {
		return len(l.items)
	}
	text := strings.TrimSpace(l.text)
	if expression, ok := strings.CutPrefix(text, "@"); ok {
		switch function, args := splitCall(expression); {
		case function == "createarray":
			return len(args)
		case function == "range" && len(args) == 2:
			if n, err := parseCount(args[1], 0, maxCount); err == nil {
				return n
			}
		case function == "json" && len(args) == 1:
			text, _ = unquote(args[0])
		case function == "split" && len(args) == 2:
			list, isLiteral := unquote(args[0])
			if separator, ok := unquote(args[1]); ok && isLiteral && separator != "" {
				return strings.Count(list, separator) + 1
			}
		}
	}
	var items []json.RawMessage
	if json.Unmarshal([]byte(text), &items) != nil || items == nil {
		return Unknown
	}
	return len(items)
}

func (l loose) asList() List {
	if use := parameterUse.FindStringSubmatch(l.text); use != nil {
		return List{Unknown, strings.ToLower(use[1])}
	}
	return List{Items: l.length()}
}

// splitCall splits "f(a, g(b))" into its lower-case function and its arguments. Anything else gives no function.
// Pipelines and ARM templates share this syntax.
func splitCall(text string) (function string, args []string) {
	function, rest, _ := strings.Cut(strings.TrimSpace(text), "(")
	depth, from, quoted := 0, 0, false
	for i, r := range rest {
		switch {
		case r == '\'':
			quoted = !quoted
		case quoted:
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		case r == ',' && depth == 0, r == ')':
			if arg := strings.TrimSpace(rest[from:i]); arg != "" {
				args = append(args, arg)
			}
			from = i + 1
			if r == ')' {
				if from < len(rest) {
					return "", nil
				}
				return strings.ToLower(strings.TrimSpace(function)), args
			}
		}
	}
	return "", nil
}

func unquote(text string) (string, bool) {
	text = strings.TrimSpace(text)
	if len(text) < 2 || text[0] != '\'' || text[len(text)-1] != '\'' {
		return "", false
	}
	return strings.ReplaceAll(text[1:len(text)-1], "''", "'"), true
}
