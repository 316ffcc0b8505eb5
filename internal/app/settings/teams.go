package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
	"spend/internal/words"
)

// Owners is the settings that say whose the cost is.
type Owners struct {
	Teams  []Team   `toml:"teams"`
	Shared []Shared `toml:"shared"`
	// rules is both lists once they are checked, in the order in which they are tried.
	rules []bill.TeamRule
}

// Team is one [[clients.ID.teams]] table.
type Team struct {
	Name  string   `toml:"name"`
	Where []Filter `toml:"where"`
}

// Shared is one [[clients.ID.shared]] table.
type Shared struct {
	Team
	// Split is a word or a table of weights.
	Split any `toml:"split"`
}

// ruleError is a fault in one of a client's repeated tables.
type ruleError struct {
	error
	table string
	index int
}

// readRules checks the teams and pools, and returns the setting at fault.
func (o *Owners) readRules() (key string, err error) {
	var teams []bill.TeamRule
	var names []string
	for i, t := range o.Teams {
		rule, key, err := t.rule(teams)
		if err != nil {
			return key, ruleError{err, "teams", i}
		}
		if teams = append(teams, rule); !slices.Contains(names, rule.Name) {
			names = append(names, rule.Name)
		}
	}
	for i, s := range o.Shared {
		rule, key, err := s.rule(slices.Concat(teams, o.rules))
		if err == nil && slices.Contains(names, rule.Name) {
			key, err = "name", fmt.Errorf("%s is a team already: give the shared cost another name", rule.Name)
		}
		if err == nil {
			key = "split"
			rule.Split, err = readSplit(s.Split, names)
		}
		if err == nil && slices.ContainsFunc(o.rules, func(r bill.TeamRule) bool {
			return r.Name == rule.Name && fmt.Sprint(*r.Split) != fmt.Sprint(*rule.Split)
		}) {
			err = fmt.Errorf("%s is split in two ways: make them the same, or give this one another name", rule.Name)
		}
		if err != nil {
			return key, ruleError{err, "shared", i}
		}
		o.rules = append(o.rules, rule)
	}
	o.rules = append(o.rules, teams...)
	return "", nil
}

// rule spells a name as the first of the earlier rules to have it does.
func (t Team) rule(earlier []bill.TeamRule) (_ bill.TeamRule, key string, err error) {
	rule := bill.TeamRule{Name: strings.TrimSpace(t.Name), Where: plain(t.Where)}
	for _, other := range earlier {
		if strings.EqualFold(other.Name, rule.Name) {
			rule.Name = other.Name
		}
	}
	switch {
	case rule.Name == "" || strings.EqualFold(rule.Name, bill.Team.Blank()):
		return rule, "name", errors.New(`each team and shared cost needs a name, such as name = "Shop"`)
	case len(rule.Where) == 0:
		return rule, "where", fmt.Errorf(
			`%s needs where, such as where = ["resource_group~rg-shop*"], or ["resource~*"] for all that is left`,
			rule.Name)
	case uses(rule.Where, bill.Team), uses(rule.Where, bill.Client):
		return rule, "where", errors.New("a rule cannot choose by team or client: for the tag, write tag:team=VALUE")
	}
	return rule, "", nil
}

func readSplit(value any, teams []string) (*bill.Split, error) {
	word, _ := value.(string)
	given, _ := value.(map[string]any)
	switch {
	case value == nil, strings.EqualFold(word, "proportional"):
		return &bill.Split{}, nil
	case strings.EqualFold(word, "even"):
		return &bill.Split{Even: true}, nil
	case given == nil:
		return nil, fmt.Errorf(`%#v is not a split: write "proportional", "even" or { Shop = 60, Data = 40 }`, value)
	}
	weights, total := map[string]decimal.Decimal{}, decimal.Zero
	for _, name := range slices.Sorted(maps.Keys(given)) {
		at := slices.IndexFunc(teams, func(t string) bool { return strings.EqualFold(t, strings.TrimSpace(name)) })
		if at < 0 {
			return nil, fmt.Errorf("the split names %q, which is no team: %s", name, suggestTeam(name, teams))
		}
		weight, err := bill.ParseMoney(fmt.Sprint(given[name]))
		if err != nil || weight.Sign() < 0 {
			return nil, fmt.Errorf("the weight of %s must be a number, and not below zero", name)
		}
		weights[teams[at]], total = weights[teams[at]].Add(weight.Decimal()), total.Add(weight.Decimal())
	}
	if total.IsZero() {
		return nil, errors.New("the split names no team with a weight above zero")
	}
	return &bill.Split{Weights: weights}, nil
}

func suggestTeam(name string, teams []string) string {
	if len(teams) == 0 {
		return "weights need teams, so give it a [[clients.ID.teams]] table"
	}
	if near := words.Nearest(name, teams); near != "" {
		return "did you mean " + near + "?"
	}
	return "the teams are " + words.And(teams)
}

func plain(filters []Filter) (all []bill.Filter) {
	for _, f := range filters {
		all = append(all, f.Filter)
	}
	return all
}

func uses(filters []bill.Filter, d bill.Dimension) bool {
	return slices.ContainsFunc(filters, func(f bill.Filter) bool { return f.Dimension == d })
}
