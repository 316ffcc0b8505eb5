package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/engine"
	"spend/internal/receipt"
)

// Provenance is where the figures come from, and how they tie to other records.
type Provenance struct {
	// Scopes names the month's subscriptions, largest first.
	Scopes  []string
	Sources []Source
	// Restatements lists the changes to closed months that no final report has mentioned.
	Restatements []bill.Restatement
	// OtherCurrencies lists those whose cost is left out.
	OtherCurrencies []bill.Currency
	// Monthly is set when the month has no daily figures, and Summary when some lines name no resource.
	Monthly, Summary bool
	Invoice          *Invoice
	// Unpriced lists the lines that are left out for want of a retail price.
	Unpriced []bill.Unpriced
}

// Source is a run that lines of the month come from.
type Source struct {
	// Name is the export's, and Run the ID of its run. A loose file has only its name, without anybody's folders.
	Name string   `json:"name"`
	Run  string   `json:"run"`
	AsOf bill.Day `json:"as_of"`
	Days string   `json:"days"`
}

// Invoice sets an invoice's total beside the month's actual cost.
type Invoice struct {
	Total  bill.Money `json:"total"`
	Actual bill.Money `json:"actual"`
}

func (g gatherer) provenance(ctx context.Context) error {
	coverage, _ := g.whole.Ledger.Coverage(g.Month)
	g.Monthly, g.Summary = coverage.Monthly, coverage.Summary
	g.OtherCurrencies = slices.DeleteFunc(coverage.Currencies(), func(c bill.Currency) bool { return c == g.Currency })
	g.Unpriced = engine.UnpricedIn(g.engine, g.Basis, g.Month, g.Currency)
	for _, run := range coverage.Runs {
		if run.Counted != 0 && run.Location != "" { // a reseller's customer is not told the names of exports
			g.Sources = append(g.Sources, source(run))
		}
	}
	return errors.Join(g.restatements(ctx), g.invoice())
}

// source reads a location of the form EXPORT/PERIOD/RUN, where RUN may have a folder of its time before it.
func source(run bill.Share) Source {
	segments := strings.Split(receipt.ShortLocation(strings.TrimSuffix(run.Location, "/manifest.json")), "/")
	s := Source{Name: segments[0], AsOf: run.AsOf, Days: run.Counted.String()}
	if len(segments) > 1 {
		s.Run = segments[len(segments)-1]
	}
	return s
}

// restatements are of whole months, so a report on part of the bill must not show them.
func (g gatherer) restatements(ctx context.Context) error {
	restater, remembers := g.engine.(engine.Restater)
	if !remembers || len(g.Where) > 0 {
		return nil
	}
	all, err := restater.Restatements(ctx)
	// With no final report to follow on from, only the two months compared are news.
	var told []bill.Restatement
	first := g.Month - 1
	for _, f := range g.sent(g.Month - 1) {
		told, first = append(told, f.Restatements...), g.Month-trendMonths+1
	}
	for _, r := range all {
		known := slices.ContainsFunc(told, func(t bill.Restatement) bool {
			return t.Month == r.Month && t.On == r.On && t.Before.Equal(r.Before) && t.After.Equal(r.After)
		})
		if r.Basis != g.Basis || r.Currency != g.Currency || r.Month > g.Month || r.Month <= g.Month-trendMonths {
			continue
		}
		g.Figures.Restatements = append(g.Figures.Restatements, r)
		if r.Month >= first && !known && g.round(bill.MoneyOf(r.Before)).Cmp(g.round(bill.MoneyOf(r.After))) != 0 {
			g.Restatements = append(g.Restatements, r)
		}
	}
	return err
}

// invoice refuses a total that was given for this report and cannot be used. One from the settings only warns.
func (g gatherer) invoice() error {
	if g.options.Invoice != nil {
		if err := g.holdAgainst(*g.options.Invoice); err != nil {
			return fmt.Errorf("%w, or leave out --invoice", err)
		}
	} else if total, known := g.options.Invoices[g.Month]; known {
		if err := g.holdAgainst(total); err != nil {
			g.Warn("the invoice is left out: %v", err)
		}
	}
	return nil
}

func (g gatherer) holdAgainst(total bill.Money) error {
	actual, loaded := g.coverage(bill.Actual, g.Month)
	switch {
	case len(g.Where) > 0:
		return errors.New("an invoice covers the whole bill: leave out --where")
	case !loaded:
		return fmt.Errorf(
			"an invoice is held against actual cost, and %s has only amortized: ingest an export of actual cost",
			g.Month.Name())
	case g.State == bill.Open:
		return fmt.Errorf(
			"%s is still open, so its cost cannot be held against an invoice: ingest an export made after it closed",
			g.Month.Name())
	}
	g.Invoice = &Invoice{g.round(total), g.round(actual.Cost(g.Currency))}
	return nil
}
