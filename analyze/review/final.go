package review

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/queries"
)

// Final is what a report said when it was sent. Later reports hold the bill against it.
type Final struct {
	Statement
	Currency      bill.Currency `json:"currency"`
	Where         []bill.Filter `json:"where"`
	Customer      string        `json:"customer,omitempty"`
	Subscriptions []string      `json:"subscriptions"`
	Actions       []Suggestion  `json:"actions"`
	// Corrected and Restatements are what the report already told its reader about earlier months.
	Corrected    []Statement        `json:"corrected"`
	Restatements []bill.Restatement `json:"restatements"`
	Sources      []Source           `json:"sources"`
}

// Statement is a month's cost as a reader was told it.
type Statement struct {
	Month  bill.Month  `json:"month"`
	Basis  bill.Basis  `json:"basis"`
	Cost   bill.Money  `json:"cost"`
	Meters []MeterCost `json:"meters"`
	// AsOf is the date of the month's data. Finals from before it was kept have none.
	AsOf bill.Day `json:"as_of,omitzero"`
}

// MeterCost is a meter's part in a statement.
type MeterCost struct {
	ID   string     `json:"id"`
	Name string     `json:"name"`
	Cost bill.Money `json:"cost"`
}

// Correction is a month whose cost has moved since a final report stated it.
type Correction struct {
	Stated, Now Statement
	// Meter is the one that moved most the same way, and by how much.
	Meter MeterCost
	// MayBeOurs is set when no newer data explains it, and the settings' prices or rules could.
	MayBeOurs bool
}

// Change returns what the month has moved by.
func (c Correction) Change() bill.Money { return c.Now.Cost.Sub(c.Stated.Cost) }

// Audience is equal for reports on the same part of a bill.
func (f Final) Audience() string {
	var filters []string
	for _, filter := range f.Where {
		filters = append(filters, strings.ToLower(filter.String()))
	}
	slices.Sort(filters)
	return f.Customer + string(f.Currency) + " " + strings.Join(slices.Compact(filters), " ")
}

// sent lists, oldest first, the final reports up to a month that this report follows on from.
// One about none of this bill's subscriptions is another client's, left in the same folder.
func (g gatherer) sent(upTo bill.Month) []Final {
	audience := Final{Currency: g.Currency, Where: g.Where, Customer: g.options.Customer}.Audience()
	finals := slices.DeleteFunc(slices.Clone(g.options.Finals), func(f Final) bool {
		ours := len(f.Subscriptions) == 0 || slices.ContainsFunc(g.engine.Coverage(), func(c bill.Coverage) bool {
			return slices.ContainsFunc(c.Subtotals, func(s bill.Subtotal) bool {
				return slices.Contains(f.Subscriptions, s.Subscription)
			})
		})
		return f.Month > upTo || f.Audience() != audience || !ours
	})
	slices.SortStableFunc(finals, func(a, b Final) int { return cmp.Compare(a.Month, b.Month) })
	return finals
}

// corrections holds each month against the last that its reader was told of it.
func (g gatherer) corrections(ctx context.Context) error {
	told := map[bill.Month]Statement{}
	for _, f := range g.sent(g.Month) {
		told[f.Month] = f.Statement
		if f.Month < g.Month {
			for _, s := range f.Corrected {
				told[s.Month] = s
			}
		}
	}
	for _, month := range slices.Sorted(maps.Keys(told)) {
		stated := told[month]
		coverage, loaded := g.coverage(stated.Basis, month)
		if len(g.Where) == 0 && g.round(coverage.Cost(g.Currency)).Cmp(stated.Cost) == 0 {
			continue
		}
		if !loaded || !coverage.Closed() {
			g.Warn("the final report for %s cannot be checked for corrections: its %s cost is no longer loaded whole",
				month.Name(), stated.Basis)
			continue
		}
		now, err := g.statement(ctx, stated.Basis, month)
		if err != nil {
			return err
		}
		if c := (Correction{Stated: stated, Now: now}); !c.Change().IsZero() {
			c.Meter = g.mostMoved(c)
			c.MayBeOurs = (stated.AsOf == 0 || stated.AsOf == now.AsOf) && g.followsSettings()
			g.Corrections = append(g.Corrections, c)
		}
	}
	return nil
}

func (g gatherer) statement(ctx context.Context, basis bill.Basis, month bill.Month) (Statement, error) {
	scope := g.whole.Scope.During(month.Period())
	scope.Basis = basis
	meters, cost, err := g.meters(ctx, scope)
	coverage, _ := g.coverage(basis, month)
	return Statement{month, basis, cost, meters, coverage.AsOf}, err
}

// followsSettings reports whether the report's total depends on a selling price, team rules or tag aliases.
func (g gatherer) followsSettings() bool {
	return g.options.Customer != "" || slices.ContainsFunc(g.Where, func(f bill.Filter) bool {
		_, isTag := f.Dimension.TagKey()
		return isTag || f.Dimension == bill.Team
	})
}

// meters returns a scope's cost by meter, and its rounded total.
func (g gatherer) meters(ctx context.Context, scope queries.Scope) ([]MeterCost, bill.Money, error) {
	var total bill.Money
	meters, err := queries.Collect(ctx, g.engine, "review_meters.sql", scope, func(rows *sql.Rows, m *MeterCost) error {
		var meter analyze.Meter
		err := rows.Scan(&m.ID, &meter.Service, &meter.Name, &m.Cost)
		m.Name, total = meter.Label(), total.Add(m.Cost)
		return err
	})
	return meters, g.round(total), err
}

// mostMoved goes by meter ID where there is one, so that a renaming is no movement.
func (g gatherer) mostMoved(c Correction) (most MeterCost) {
	moved := map[string]MeterCost{}
	add := func(m MeterCost, amount bill.Money) {
		id := cmp.Or(m.ID, m.Name)
		moved[id] = MeterCost{m.ID, m.Name, moved[id].Cost.Add(amount)}
	}
	for _, m := range c.Stated.Meters {
		add(m, m.Cost.Neg())
	}
	for _, m := range c.Now.Meters {
		add(m, m.Cost)
	}
	for _, id := range slices.Sorted(maps.Keys(moved)) {
		if m := moved[id]; m.Cost.Cmp(most.Cost) == c.Change().Sign() {
			most = m
		}
	}
	most.Cost = g.round(most.Cost)
	return most
}

func (g gatherer) figures(ctx context.Context) (err error) {
	f := &g.Figures
	f.Currency, f.Where, f.Sources, f.Customer = g.Currency, g.Where, g.Sources, g.options.Customer
	for _, c := range g.Corrections {
		f.Corrected = append(f.Corrected, c.Now)
	}
	f.Statement, err = g.statement(ctx, g.Basis, g.Month)
	return err
}
