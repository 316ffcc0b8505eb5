package nightly

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/app/reportdir"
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
	v.memory.forgetBefore(ledger.Latest()-2, anomalyKind)
	v.memory.forgetBefore(ledger.Latest()-2, gapKind)
	v.findGaps(ledger)
	v.findAbsence(s, ledger)
	v.unlessIdle(s, ledger, func() { v.reviewMonths(ctx, s, ledger, base) })
}

func (v *visit) reviewMonths(ctx context.Context, s *store.Store, ledger analyze.Ledger, base analyze.Question) {
	latest := ledger.Latest()
	months := slices.Concat(v.memory.Due, []bill.Month{latest - 1, latest})
	slices.Sort(months)
	v.memory.Due = nil
	for _, month := range slices.Compact(months) {
		questions := v.questions(ledger, base, month)
		for _, q := range questions {
			options := reportdir.For(v.client, q, s.Coverage())
			if len(questions) > 1 {
				// Reports in two currencies must not share a file.
				options.Out, options.Store = filepath.Join(options.Out, string(q.Currency)), ""
			}
			if month >= latest-1 {
				v.fail(v.findUneven(ctx, s, q))
				v.fail(v.findAnomalies(ctx, s, q, options.Floor))
			}
			if month == latest {
				v.fail(v.forecast(ctx, s, q))
				v.fail(v.watchCommitments(ctx, s, q))
				v.fail(v.watchSavings(ctx, s, q))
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
		if month < ledger.Latest() && !slices.Contains(currencies, q.Currency) {
			return nil // it was billed before the change to the client's currency
		}
		currencies = []bill.Currency{q.Currency}
	}
	for _, currency := range currencies {
		q.Month, q.Basis, q.Currency = month, c.Basis, currency
		all = append(all, q)
	}
	return all
}

func (v *visit) forecast(ctx context.Context, s *store.Store, q analyze.Question) error {
	p, err := analyze.Forecast(ctx, s, q)
	if err != nil {
		return err
	}
	v.entry.Months = append(v.entry.Months, monthOf(p))
	amounts, warnings := v.client.AmountsIn(q.Currency, s.Coverage())
	budgets := amounts.AllBudgets()
	if len(budgets) < len(v.client.AllBudgets()) && len(warnings) > 0 {
		// A budget that nobody watches must not pass for one that holds.
		return errors.New(strings.Join(warnings, "; "))
	}
	v.note(warnings...)
	var failures []error
	for _, budget := range budgets {
		failures = append(failures, v.checkBudget(ctx, s, q, budget))
	}
	if amounts.YearlyBudget != nil {
		failures = append(failures, v.checkYear(ctx, s, q, amounts.YearlyBudget.Money))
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
