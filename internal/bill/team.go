package bill

import "github.com/shopspring/decimal"

// Teams says whose each line is: the value of the dimension Team.
type Teams struct {
	// Rules are tried in order, and a line goes to the first that it matches. Those of shared pools come first.
	Rules []TeamRule
	// Tag is the key that names a line's team, unless some rule is a team's.
	Tag string
}

// TeamRule gives the lines that its filters keep to a team, or to a pool that the teams share.
type TeamRule struct {
	Name  string
	Where []Filter
	// Split is nil for a team.
	Split *Split
}

// Split says how teams share a pool: evenly, by weights, or else in proportion to their direct cost.
type Split struct {
	Even    bool
	Weights map[string]decimal.Decimal
}

// ByTag reports whether teams follow a tag, for want of rules that name them.
func (t Teams) ByTag() bool {
	for _, rule := range t.Rules {
		if rule.Split == nil {
			return false
		}
	}
	return true
}
