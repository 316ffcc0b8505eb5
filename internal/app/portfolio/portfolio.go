// Package portfolio looks at every client's month, for the one person who may see them all and both prices.
package portfolio

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/advice"
	"spend/internal/analysis/horizon"
	"spend/internal/app/nightly"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/engine"
	"spend/internal/overview"
	"spend/internal/store"
)

// Read gives a row for each client and currency. A client that cannot be read has one with its error.
// The question's month defaults to each client's latest.
func Read(
	ctx context.Context, clients []settings.Client, q analyze.Question, limits store.Limits,
) (rows []overview.Row, err error) {
	for _, c := range clients {
		own, err := read(ctx, c, c.Ask(q), limits)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			own = []overview.Row{newRow(c)}
			own[0].Error = new(blob.Redact(err.Error()))
		}
		rows = append(rows, own...)
	}
	return rows, nil
}

func newRow(c settings.Client) overview.Row {
	row := overview.Row{Client: c.ID, Name: c.Name, Warnings: []string{}}
	if c.Whole != nil {
		row.PartOf = &c.Whole.ID
	}
	return row
}

// view is a client's lines at the price that it pays, and at what they cost.
type view struct {
	client       settings.Client
	sold, bought *store.Store
}

func read(
	ctx context.Context, c settings.Client, q analyze.Question, limits store.Limits,
) (rows []overview.Row, err error) {
	v := view{client: c}
	if v.sold, err = c.Open(ctx, limits); err != nil {
		return nil, err
	}
	defer v.sold.Close()
	if len(v.sold.Coverage()) == 0 {
		return nil, fmt.Errorf("%w: run spend ingest --client %s", analyze.ErrEmpty, c.Loader().ID)
	}
	if c.Resold() {
		if v.bought, err = c.AtCost().Open(ctx, limits); err != nil {
			return nil, err
		}
		defer v.bought.Close()
	}
	ledger, err := analyze.OpenLedger(v.sold.Coverage(), q)
	if err != nil {
		return nil, err
	}
	q.Month = cmp.Or(q.Month, ledger.Latest())
	month, loaded := ledger.Coverage(q.Month)
	currencies := month.Currencies()
	if !loaded || q.Currency != "" { // Top says what is wrong, if anything
		currencies = []bill.Currency{q.Currency}
	}
	for _, q.Currency = range currencies {
		row, err := v.row(ctx, q)
		if err != nil {
			return nil, err
		}
		row.AsOf, row.Stale = &month.AsOf, len(nightly.Stale(v.sold.Coverage(), q.Today, c.StaleAfter)) > 0
		rows = append(rows, row)
	}
	return rows, nil
}

func (v view) row(ctx context.Context, q analyze.Question) (overview.Row, error) {
	row := newRow(v.client)
	m, err := analyze.Top(ctx, v.sold, q, analyze.Ranking{By: []bill.Dimension{bill.ChargeType}})
	if err != nil {
		return row, err
	}
	row.Month = &m.Month
	row.Period = &m.Period
	row.Complete = m.Complete
	row.Currency = &m.Currency
	row.Basis = &m.Basis
	row.Warnings = append(row.Warnings, m.Warnings...)
	if len(m.Events) > 0 {
		row.Event = &m.Events[0]
	}
	paid := m.Total
	if v.bought != nil {
		bought, err := analyze.Top(ctx, v.bought, q, analyze.Ranking{By: m.By, CostsOnly: true})
		if err != nil {
			return row, err
		}
		paid, row.Price = bought.Total, &m.Total.Cost
		if len(engine.UnpricedIn(v.sold, m.Basis, m.Month, m.Currency)) == 0 {
			row.Margin = new(row.Price.Sub(paid.Cost))
		}
	}
	if row.Cost = &paid.Cost; m.Compared {
		row.Previous = &paid.Previous
	}
	if m.Period.Len() == 0 {
		return row, nil
	}
	amounts, warnings := v.client.AmountsIn(q.Currency, v.sold.Coverage())
	if amounts.Budget == nil &&
		(v.client.Budget != nil || v.client.YearlyBudget != nil && amounts.YearlyBudget == nil) {
		row.Warnings = append(row.Warnings, warnings...)
	}
	// The cost stands without these.
	for _, err := range []error{
		v.budget(ctx, q, amounts.Budget, &row), v.year(ctx, q, amounts.YearlyBudget, &row), v.savings(ctx, q, &row),
	} {
		if err != nil {
			row.Warnings = append(row.Warnings, err.Error())
		}
	}
	return row, nil
}

func (v view) budget(ctx context.Context, q analyze.Question, amount *settings.Amount, row *overview.Row) error {
	if amount == nil {
		return nil
	}
	p, err := analyze.Forecast(ctx, v.sold, q)
	if err == nil {
		row.Budget = new(p.Rounded(q.Currency.Places()).Against(amount.Money))
	}
	return err
}

func (v view) year(ctx context.Context, q analyze.Question, amount *settings.Amount, row *overview.Row) error {
	if amount == nil {
		return nil
	}
	o, err := horizon.Forecast(ctx, v.sold, q, horizon.Span{YearStart: v.client.YearStart()})
	if err == nil {
		row.Year = o.Rounded(q.Currency.Places()).Year
		row.Year.Hold(amount.Money)
	}
	return err
}

func (v view) savings(ctx context.Context, q analyze.Question, row *overview.Row) error {
	a, err := advice.Advise(ctx, v.sold, q)
	unpriced := slices.ContainsFunc(a.Actions, func(a advice.Action) bool { return a.Saving == nil && !a.Housekeeping })
	if err == nil && (!a.Combined.IsZero() || !unpriced) {
		row.Savings = &a.Combined
	}
	return err
}
