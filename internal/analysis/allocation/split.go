package allocation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

// amount is the cost of the lines that belong to a team, to a pool, or with no name to nobody.
type amount struct {
	name string
	cost bill.Money
}

func costOf(amounts []amount, name string) bill.Money {
	if at := slices.IndexFunc(amounts, func(a amount) bool { return strings.EqualFold(a.name, name) }); at >= 0 {
		return amounts[at].cost
	}
	return bill.Money{}
}

// divide fills in the rows of the chosen teams. Pools are split as in the whole bill, so that the allocations of a
// bill's parts add up to that of the whole.
func (a *Allocation) divide(rules []bill.TeamRule, direct, whole []amount, chosen []bill.Filter) {
	teams, pools := parties(rules, whole)
	shared := make([]bill.Money, len(teams))
	a.Unallocated = costOf(direct, "")
	for _, pool := range pools {
		cost := costOf(direct, pool.Name)
		parts := split(cost, weights(*pool.Split, teams))
		if cost.IsZero() {
			continue
		}
		if parts == nil {
			a.Warn("%s is left unallocated, since no team has cost of its own to split it by", pool.Name)
			a.Unallocated = a.Unallocated.Add(cost)
			continue
		}
		borne := Pool{Name: pool.Name, Split: splitName(*pool.Split)}
		for i, part := range parts {
			if shared[i] = shared[i].Add(part); bill.Keep(chosen, teams[i].name) {
				borne.Cost = borne.Cost.Add(part)
			}
		}
		if !borne.Cost.IsZero() {
			a.Pools = append(a.Pools, borne)
		}
	}
	if !bill.Keep(chosen, "") {
		a.Unallocated = bill.Money{}
	}
	a.Cost = a.Unallocated
	for i, team := range teams {
		if own := costOf(direct, team.name); bill.Keep(chosen, team.name) {
			a.Rows = append(a.Rows, Row{team.name, own, shared[i], own.Add(shared[i])})
			a.Cost = bill.Sum(a.Cost, own, shared[i])
		}
	}
	slices.SortStableFunc(a.Rows, func(x, y Row) int { return cmp.Or(y.Cost.Cmp(x.Cost), cmp.Compare(x.Team, y.Team)) })
}

// parties lists each team once with its direct cost, be it named by a rule or by the tag, and each pool once.
func parties(rules []bill.TeamRule, whole []amount) (teams []amount, pools []bill.TeamRule) {
	seen := map[string]bool{"": true}
	isNew := func(name string) bool {
		was := seen[strings.ToLower(name)]
		seen[strings.ToLower(name)] = true
		return !was
	}
	for _, rule := range rules {
		switch {
		case !isNew(rule.Name):
		case rule.Split != nil:
			pools = append(pools, rule)
		default:
			teams = append(teams, amount{rule.Name, costOf(whole, rule.Name)})
		}
	}
	for _, tagged := range whole {
		if isNew(tagged.name) {
			teams = append(teams, tagged)
		}
	}
	return teams, pools
}

func weights(s bill.Split, teams []amount) []decimal.Decimal {
	all := make([]decimal.Decimal, len(teams))
	for i, team := range teams {
		switch {
		case s.Even:
			all[i] = decimal.New(1, 0)
		case s.Weights != nil:
			all[i] = s.Weights[team.name]
		case team.cost.Sign() > 0: // a team with a net refund is not paid for using the network
			all[i] = team.cost.Decimal()
		}
	}
	return all
}

// split returns parts that add up to cost exactly, or nil if no weight is above zero.
func split(cost bill.Money, weights []decimal.Decimal) []bill.Money {
	total := decimal.Sum(decimal.Zero, weights...)
	if total.IsZero() {
		return nil
	}
	parts := make([]bill.Money, len(weights))
	var each []*bill.Money
	for i, weight := range weights {
		parts[i] = cost.Mul(weight).Div(total)
		each = append(each, &parts[i])
	}
	bill.Apportion(cost, bill.StoredPlaces, each...)
	return parts
}

func splitName(s bill.Split) string {
	switch {
	case s.Even:
		return "even"
	case s.Weights != nil:
		return "weights"
	}
	return "proportional"
}
