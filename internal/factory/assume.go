package factory

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Assumption replaces a figure of a design: "load/stage.duration=5m".
type Assumption struct {
	text, name, setting, value string
	pattern                    *regexp.Regexp
}

// ParseAssumption reads NAME.SETTING=VALUE. In NAME, * stands for any text; with no NAME, all are meant.
func ParseAssumption(text string) (Assumption, error) {
	key, value, ok := strings.Cut(text, "=")
	if !ok {
		return Assumption{},
			fmt.Errorf("%q is not an assumption: write NAME.SETTING=VALUE, such as load/stage.duration=5m", text)
	}
	name, dot := "*", strings.LastIndex(key, ".")
	if dot >= 0 {
		name = strings.TrimSpace(key[:dot])
	}
	setting, err := oneOf(key[dot+1:], "a setting",
		"duration", "startup", "ttl", "dius", "cores", "tier", "items", "parallel", "branch", "every", "runs", "state")
	if err != nil {
		return Assumption{}, err
	}
	pattern, err := regexp.Compile("(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*") + "$")
	return Assumption{text, name, setting, strings.TrimSpace(value), pattern}, err
}

// Apply changes whatever the assumption names in the designs. To name nothing in any of them is an error.
func (as Assumption) Apply(designs ...*Design) error {
	apply, things := as.toActivities, "activity"
	if slices.Contains([]string{"every", "runs", "state"}, as.setting) {
		apply, things = as.toTriggers, "trigger or pipeline"
	}
	used := false
	for _, d := range designs {
		changed, err := apply(d)
		if err != nil {
			return fmt.Errorf("%s: %w", as.text, err)
		}
		if changed {
			d.Assumed, used = append(d.Assumed, as.text), true
		}
	}
	if !used {
		return fmt.Errorf("%s changes nothing: no %s named %q has the setting %s", as.text, things, as.name, as.setting)
	}
	return nil
}

func (as Assumption) toActivities(d *Design) (changed bool, err error) {
	for _, p := range d.Pipelines {
		for a := range All(p.Activities) {
			named := as.names(p, a) || a.Twin != nil && as.names(a.Twin.Pipeline, a.Twin) ||
				as.setting == "ttl" && as.pattern.MatchString(a.Runtime.Name)
			if !named {
				continue
			}
			switch err := a.set(as.setting, as.value); {
			case err == nil:
				changed = true
			case !errors.Is(err, errElsewhere):
				return false, err
			}
		}
	}
	return changed, nil
}

func (as Assumption) names(p *Pipeline, a *Activity) bool {
	return as.pattern.MatchString(a.Name) || as.pattern.MatchString(p.Name+"/"+a.Name)
}

// toTriggers changes the named triggers. Failing that, it gives each named pipeline a trigger in place of those it had.
// A pattern passes over pipelines that others call, which would otherwise run twice.
func (as Assumption) toTriggers(d *Design) (changed bool, err error) {
	pattern, called := strings.Contains(as.name, "*"), map[*Pipeline]bool{}
	for _, p := range d.Pipelines {
		for _, callee := range callees(p) {
			called[callee] = true
		}
	}
	for _, t := range d.Triggers {
		if as.pattern.MatchString(t.Name) && (len(t.Starts) > 0 || !pattern) {
			changed, err = true, t.set(as.setting, as.value)
		}
	}
	if changed || as.setting == "state" {
		return changed, err
	}
	for _, p := range d.Pipelines {
		named := as.pattern.MatchString(p.Name) || p.Twin != nil && as.pattern.MatchString(p.Twin.Name)
		if !named || pattern && called[p] {
			continue
		}
		call := Call{Pipeline: p}
		for _, t := range d.Triggers {
			if i := slices.IndexFunc(t.Starts, func(c Call) bool { return c.Pipeline == p }); i >= 0 {
				call = t.Starts[i]
				t.Starts = slices.Delete(t.Starts, i, i+1)
			}
		}
		own := &Trigger{Name: p.Name, Starts: []Call{call}}
		d.Triggers, changed, err = append(d.Triggers, own), true, own.set(as.setting, as.value)
	}
	return changed, err
}
