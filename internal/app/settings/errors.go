package settings

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"spend/internal/blob"
	"spend/internal/words"
)

// explain gives the line and the cause. It never quotes the line, which may hold a secret.
func explain(path string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("%s:%d: %s", path, line, unknownSetting(first.Key()))
	}
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, _ := bad.Position()
	cause := blob.Redact(strings.TrimPrefix(bad.Error(), "toml: "))
	switch key := bad.Key(); {
	case strings.Contains(cause, "escape"), strings.Contains(cause, "hex"):
		cause += `: write a Windows path in single quotes, as in 'C:\exports'`
	case strings.Contains(cause, "cannot decode") && len(key) > 0:
		cause = fmt.Sprintf(
			`%s has the wrong kind of value: write a list as ["a", "b"], text in quotes and a number bare`,
			key[len(key)-1])
	}
	return fmt.Errorf("%s:%d: %s", path, line, cause)
}

func unknownSetting(key toml.Key) string {
	name := key[len(key)-1]
	if key[0] != "clients" && key[0] != "notify" && key[0] != "firm" {
		return fmt.Sprintf(
			"there is no setting %q: every setting goes in a [clients.ID] table, or in [notify] or [firm]", key[0])
	}
	table := reflect.TypeFor[Client]()
	if key[0] == "notify" && len(key) > 2 && key[1] == "mail" {
		table = reflect.TypeFor[Mail]()
	} else if key[0] == "notify" {
		table = reflect.TypeFor[Notify]()
	} else if key[0] == "firm" {
		table = reflect.TypeFor[Firm]()
	} else if len(key) > 3 && key[2] == "files" {
		table = reflect.TypeFor[Files]()
	} else if len(key) > 3 && key[2] == "budgets" {
		table = reflect.TypeFor[Budget]()
	} else if len(key) > 3 && key[2] == "teams" {
		table = reflect.TypeFor[Team]()
	} else if len(key) > 3 && key[2] == "shared" {
		table = reflect.TypeFor[Shared]()
	}
	var known []string
	for _, field := range reflect.VisibleFields(table) {
		if tag := field.Tag.Get("toml"); tag != "" && tag != "-" {
			known = append(known, tag)
		}
	}
	if slices.Contains(known, name+"_env") {
		return fmt.Sprintf(
			"settings never hold secrets: put the %s in an environment variable, and name that with %[1]s_env", name)
	}
	if near := words.Nearest(name, known); near != "" {
		return fmt.Sprintf("there is no setting %q: did you mean %s?", name, near)
	}
	return fmt.Sprintf("there is no setting %q: the settings are %s", name, words.And(known))
}

// fault gives what is wrong with a client's setting, with its line.
func fault(path string, text []byte, id, key string, err error) error {
	line := lineOf(text, id, key)
	if rule, ok := errors.AsType[ruleError](err); ok {
		line = cmp.Or(lineOfRule(text, id, rule, key), lineOf(text, id, rule.table))
	}
	return fmt.Errorf("%s:%d: client %s: %w", path, line, id, err)
}

// lineOfRule finds a setting in one of a client's repeated tables, or else that table. It gives 0 for an inline one.
func lineOfRule(text []byte, id string, rule ruleError, key string) (found int) {
	table := regexp.MustCompile(`^\[\[\s*clients\s*\.\s*["']?` + regexp.QuoteMeta(id) + `["']?\s*\.\s*` + rule.table)
	seen := 0
	for i, line := range strings.Split(string(text), "\n") {
		switch line = strings.TrimSpace(line); {
		case found > 0 && strings.HasPrefix(line, key):
			return i + 1
		case found > 0 && strings.HasPrefix(line, "["):
			return found
		case table.MatchString(line):
			if seen++; seen > rule.index {
				found = i + 1
			}
		}
	}
	return found
}

// lineOf finds a client's setting, or else its table.
func lineOf(text []byte, id, key string) int {
	table := regexp.MustCompile(`clients\s*\.\s*["']?` + regexp.QuoteMeta(id) + `["']?\s*[\].]`)
	found := 0
	for i, line := range strings.Split(string(text), "\n") {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "#"):
		case found > 0 && key != "" && strings.HasPrefix(line, key):
			return i + 1
		case found == 0 && table.MatchString(line):
			found = i + 1
		case found > 0 && strings.HasPrefix(line, "[") && !table.MatchString(line):
			return found
		}
	}
	return max(found, 1)
}
