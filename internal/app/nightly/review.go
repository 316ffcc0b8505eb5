package nightly

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"spend/analyze"
	"spend/internal/app/reportdir"
	"spend/internal/app/settings"
	"spend/internal/bill"
	"spend/internal/store"
)

// review looks at the latest two months, and writes their reports and those of restated months.
func (v *visit) review(ctx context.Context, s *store.Store) {
	base := v.client.Ask(analyze.Question{Today: v.Today})
	ledger, err := analyze.OpenLedger(s.Coverage(), base)
	if err != nil {
		v.fail(err)
		return
	}
	latest := ledger.Latest()
	months := slices.Concat(v.memory.Due, []bill.Month{latest - 1, latest})
	slices.Sort(months)
	v.memory.Due = nil
	v.memory.forgetBefore(latest-2, anomalyKind)
	for _, month := range slices.Compact(months) {
		questions := v.questions(ledger, base, month)
		for _, q := range questions {
			options := reportdir.For(v.client, q)
			if v.mixesCurrencies(ledger, month) {
				// The client's amounts name no currency, and reports of two must not share a file.
				options = reportdir.Options{
					Client: options.Client, Tag: options.Tag, Template: options.Template,
					Out: filepath.Join(options.Out, string(q.Currency)),
				}
			}
			if month >= latest-1 {
				v.fail(v.findAnomalies(ctx, s, q, options.Floor))
			}
			if month == latest {
				v.fail(v.forecast(ctx, s, q, v.mixesCurrencies(ledger, month)))
			}
			if err := v.writeReport(ctx, s, q, options); err != nil {
				v.fail(fmt.Errorf("the report for %s: %w", month.Name(), err))
				v.memory.Due = append(v.memory.Due, month)
			}
		}
	}
}

// questions gives one for each currency that a month is reported in, and none for a month that is not loaded.
func (v *visit) questions(ledger analyze.Ledger, q analyze.Question, month bill.Month) (all []analyze.Question) {
	c, loaded := ledger.Coverage(month)
	currencies := c.Currencies()
	if loaded && q.Currency != "" {
		currencies = []bill.Currency{q.Currency}
	}
	for _, currency := range currencies {
		q.Month, q.Basis, q.Currency = month, c.Basis, currency
		all = append(all, q)
	}
	return all
}

// mixesCurrencies reports whether a month has several, and the client's settings choose none.
func (v *visit) mixesCurrencies(ledger analyze.Ledger, month bill.Month) bool {
	c, _ := ledger.Coverage(month)
	return len(c.Currencies()) > 1 && v.client.Ask(analyze.Question{}).Currency == ""
}

func (v *visit) forecast(ctx context.Context, s *store.Store, q analyze.Question, mixed bool) error {
	p, err := analyze.Forecast(ctx, s, q)
	if err != nil {
		return err
	}
	v.entry.Months = append(v.entry.Months, monthOf(p))
	budgets := v.client.Budgets
	if v.client.Budget != nil {
		budgets = append([]settings.Budget{{Amount: *v.client.Budget}}, budgets...)
	}
	if mixed && len(budgets) > 0 {
		return fmt.Errorf(
			"%s has cost in several currencies, so the budgets cannot be checked: set the client's currency",
			q.Month.Name())
	}
	var failures []error
	for _, budget := range budgets {
		failures = append(failures, v.checkBudget(ctx, s, q, budget))
	}
	return errors.Join(failures...)
}

func (v *visit) writeReport(ctx context.Context, s *store.Store, q analyze.Question, options reportdir.Options) error {
	options.Waiting = v.Waiting
	written, err := reportdir.Write(ctx, s, q, options)
	if err != nil {
		return err
	}
	if !written.Frozen {
		v.entry.Reports = append(v.entry.Reports, written.Markdown)
	}
	for i, r := range v.entry.Restatements {
		if r.Month == q.Month && r.Currency == q.Currency {
			v.entry.Restatements[i].Final = written.Frozen
		}
	}
	return nil
}
