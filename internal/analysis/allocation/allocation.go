// Package allocation gives a month's cost to teams: what is theirs by rule or tag, and their part of what they share.
package allocation

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/queries"
)

// Allocation is a month by team. The rows and Unallocated add up to Cost.
type Allocation struct {
	analyze.Heading
	Month bill.Month `json:"month"`
	bill.Period
	Complete bool `json:"complete"`
	// Tag is the key that teams follow. It is empty if rules name them, or if the bill has no such tag.
	Tag         string     `json:"tag"`
	Cost        bill.Money `json:"cost"`
	Unallocated bill.Money `json:"unallocated"`
	Rows        []Row      `json:"rows"`
	// Pools add up to the rows' shared cost.
	Pools []Pool `json:"pools"`
	// Largest lists the resources with most cost that no rule or tag gives to anybody.
	Largest []Item `json:"largest_unallocated"`
	// Direct is the cost before any pool is shared out, beside that of the month before.
	Direct analyze.Movers `json:"-"`
}

// Row is one team's cost.
type Row struct {
	Team   string     `json:"team"`
	Direct bill.Money `json:"direct"`
	Shared bill.Money `json:"shared"`
	Cost   bill.Money `json:"cost"`
}

// Pool is what the teams shown bear of one shared cost.
type Pool struct {
	Name string `json:"name"`
	// Split is proportional, even or weights.
	Split string     `json:"split"`
	Cost  bill.Money `json:"cost"`
}

// Item is a resource's cost, with what a rule could choose it by.
type Item struct {
	Name     string     `json:"name"`
	Resource string     `json:"resource"`
	Group    string     `json:"resource_group"`
	Cost     bill.Money `json:"cost"`
}

// Allocate divides the question's month by bill.Team, or by a tag. Unless the question names a basis, it is amortized
// cost where that is loaded, since a reservation's purchase says nothing of who used it.
func Allocate(ctx context.Context, e analyze.Engine, q analyze.Question, by bill.Dimension) (Allocation, error) {
	spread, lacking := amortize(e.Coverage(), q)
	a, err := allocate(ctx, e, spread, by)
	if spread.Basis != q.Basis && errors.Is(err, analyze.ErrNoMatch) { // as when the filters keep only purchases
		return allocate(ctx, e, q, by)
	}
	if lacking {
		a.Warn(
			"teams are shown on actual cost, since the amortized cost of %s lacks days or subscriptions: export it again",
			a.Month.Name())
	}
	return a, err
}

// Basis returns the one on which to tell a team what it cost: the question's, else amortized if that is loaded.
func Basis(coverage []bill.Coverage, q analyze.Question) bill.Basis {
	q, _ = amortize(coverage, q)
	return q.Basis
}

// amortize puts a question that names no basis on amortized cost, unless that is absent or lacking.
func amortize(coverage []bill.Coverage, q analyze.Question) (_ analyze.Question, lacking bool) {
	usual, err := analyze.OpenLedger(coverage, q)
	if q.Basis != "" || err != nil {
		return q, false
	}
	spread := q
	spread.Month, spread.Basis = cmp.Or(q.Month, usual.Latest()), bill.Amortized
	amortized, err := analyze.OpenLedger(coverage, spread)
	if _, loaded := amortized.Coverage(spread.Month); err != nil || !loaded {
		return q, false
	}
	if lacksPartOf(amortized, usual, spread.Month) {
		return q, true
	}
	return spread, false
}

// lacksPartOf reports whether one basis has less of a month than the other. Daily exports may be a day apart.
func lacksPartOf(l, other analyze.Ledger, month bill.Month) bool {
	own, _ := l.Coverage(month)
	others, loaded := other.Coverage(month)
	if !loaded {
		return false
	}
	behind := other.Settled(month).Len() - l.Settled(month).Len()
	if behind > 1 || behind > 0 && others.Closed() || l.Missing(month)&^other.Missing(month) != 0 {
		return true
	}
	return slices.ContainsFunc(others.Subtotals, func(s bill.Subtotal) bool {
		// One that is charged on a day or two may hold only purchases, which amortized cost moves to their users.
		return s.Subscription != "" && s.Charged.Len() > 2 && !slices.ContainsFunc(own.Subtotals,
			func(t bill.Subtotal) bool { return t.Subscription == s.Subscription && t.Currency == s.Currency })
	})
}

func allocate(ctx context.Context, e analyze.Engine, q analyze.Question, by bill.Dimension) (Allocation, error) {
	var rules []bill.TeamRule
	if by == bill.Team {
		rules = q.Teams.Rules
	}
	// A team's part of a pool depends on the other teams, so a choice among teams waits until the pools are split.
	asked, wide := q.Where, q
	var chosen []bill.Filter
	if len(rules) > 0 {
		isTeam := func(f bill.Filter) bool { return f.Dimension == bill.Team }
		wide.Where = slices.DeleteFunc(slices.Clone(asked), isTeam)
		chosen = slices.DeleteFunc(slices.Clone(asked), func(f bill.Filter) bool { return !isTeam(f) })
	}
	direct, err := costsBy(ctx, e, wide, by)
	if err != nil {
		return Allocation{}, err
	}
	q.Month, q.Basis, q.Currency, q.Teams = direct.Month, direct.Basis, direct.Currency, direct.Scope.Teams
	a := Allocation{
		Heading: direct.Heading, Month: direct.Month, Period: direct.Period, Complete: direct.Complete, Direct: direct,
		Rows: []Row{}, Pools: []Pool{}, Largest: []Item{},
	}
	a.Where = append([]bill.Filter{}, asked...)
	if key, isTag := by.TagKey(); isTag {
		a.Tag = key
	} else if q.Teams.ByTag() {
		a.Tag = q.Teams.Tag
	}
	whole := direct
	if len(rules) > 0 && len(wide.Where) > 0 {
		wide = q
		wide.Where = nil
		if whole, err = costsBy(ctx, e, wide, by); err != nil {
			return a, err
		}
	}
	a.divide(rules, amountsOf(direct), amountsOf(whole), chosen)
	if len(chosen) > 0 && len(a.Rows) == 0 && !bill.Keep(chosen, "") {
		return a, fmt.Errorf("%w of %s is a team's with %s: spend allocate lists the teams", analyze.ErrNoMatch,
			a.Period, chosen[0])
	}
	return a, errors.Join(a.findLargest(ctx, e, q, by), a.warnOfIdleRules(ctx, e, whole.Scope, rules))
}

func costsBy(ctx context.Context, e analyze.Engine, q analyze.Question, by ...bill.Dimension) (analyze.Movers, error) {
	return analyze.Top(ctx, e, q, analyze.Ranking{By: by, ByCost: true, CostsOnly: true})
}

func amountsOf(m analyze.Movers) (all []amount) {
	for _, row := range m.Rows {
		all = append(all, amount{row.Key[0].Name, row.Cost})
	}
	return all
}

func (a *Allocation) findLargest(ctx context.Context, e analyze.Engine, q analyze.Question, by bill.Dimension) error {
	const most = 10
	if a.Unallocated.IsZero() {
		return nil
	}
	q.Where = slices.DeleteFunc(slices.Clone(q.Where), func(f bill.Filter) bool { return f.Dimension == by })
	q.Where = append(q.Where, bill.Filter{Dimension: by})
	resources, err := costsBy(ctx, e, q, bill.Resource, bill.ResourceGroup)
	if errors.Is(err, analyze.ErrNoMatch) { // it is all a pool that could not be split
		return nil
	}
	for _, row := range resources.Rows {
		resource := row.Key.Part(bill.Resource)
		item := Item{
			cmp.Or(resource.Name, bill.Resource.Blank()), resource.Value, row.Key.Part(bill.ResourceGroup).Value,
			row.Cost,
		}
		if bill.IsCommitmentOrder(item.Resource) {
			item.Name = "a reservation or savings plan"
		}
		if len(a.Largest) < most && !item.Cost.Round(a.Currency.Places()).IsZero() {
			a.Largest = append(a.Largest, item)
		}
	}
	return err
}

func (a *Allocation) warnOfIdleRules(
	ctx context.Context, e analyze.Engine, whole queries.Scope, rules []bill.TeamRule,
) error {
	if len(rules) == 0 || a.Len() == 0 {
		return nil
	}
	used, err := queries.Collect(ctx, e, "team_rules.sql", whole,
		func(rows *sql.Rows, rule *int) error { return rows.Scan(rule) })
	for i, rule := range rules {
		if slices.Contains(used, i) {
			continue
		}
		var filters []string
		for _, filter := range rule.Where {
			filters = append(filters, filter.String())
		}
		a.Warn(
			"the rule for %s (%s) matches no line of %s that an earlier rule has not taken: check its spelling and its order",
			rule.Name, strings.Join(filters, ", "), a.Month.Name())
	}
	return err
}

// Rounded returns the figures to so many decimals, such that every row and column adds up.
func (a Allocation) Rounded(places int32) Allocation {
	a.Rows, a.Pools, a.Largest = slices.Clone(a.Rows), slices.Clone(a.Pools), slices.Clone(a.Largest)
	var costs, pools []*bill.Money
	for i := range a.Rows {
		costs = append(costs, &a.Rows[i].Cost)
	}
	a.Cost = a.Cost.Round(places)
	bill.Apportion(a.Cost, places, append(costs, &a.Unallocated)...)
	var shared bill.Money
	for i := range a.Rows {
		row := &a.Rows[i]
		bill.Apportion(row.Cost, places, &row.Direct, &row.Shared)
		shared = shared.Add(row.Shared)
	}
	for i := range a.Pools {
		pools = append(pools, &a.Pools[i].Cost)
	}
	bill.Apportion(shared, places, pools...)
	for i := range a.Largest {
		a.Largest[i].Cost = a.Largest[i].Cost.Round(places)
	}
	return a
}
