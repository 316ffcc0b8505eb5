package pull

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"spend/internal/azure"
	"spend/internal/bill"
	"spend/internal/store"
)

// usage stands in a folder's name for the basis of a pay-as-you-go subscription, which has only one.
const usage = "usage"

// plan lists the reports to ask for.
func (p *puller) plan(scopes []azure.Scope) (reports []azure.Report) {
	last := cmp.Or(p.Month, p.Today.Month())
	first, earliest := last, azure.EarliestDay(p.Today)
	if p.Month == 0 {
		first = max(earliest.Month(), last+1-bill.Month(cmp.Or(p.Months, DefaultMonths)))
	}
	if first.First() < earliest {
		p.warn("Azure's APIs give nothing before %s: load earlier days from an export", earliest)
	}
	for _, scope := range scopes {
		for month := first; month <= last; month++ {
			period := bill.Period{First: max(month.First(), earliest), Last: min(month.Last(), p.Today)}
			for _, basis := range []bill.Basis{bill.Actual, bill.Amortized} {
				switch {
				case cmp.Or(p.Basis, basis) != basis:
				case p.settled(scope, month, basis, string(basis)),
					basis == bill.Actual && p.settled(scope, month, basis, usage):
					p.said.Unchanged++
				case p.Basis == "" && p.settled(scope, month, bill.Actual, usage):
				default:
					reports = append(reports, azure.Report{Scope: scope, Basis: basis, Period: period, Asked: p.asked})
				}
			}
		}
	}
	return reports
}

// settled reports whether the store holds a month as it was pulled after Azure had stopped changing it.
func (p *puller) settled(scope azure.Scope, month bill.Month, basis bill.Basis, kind string) bool {
	return !p.Again && slices.ContainsFunc(p.store.Months(), func(m store.Month) bool {
		return m.Month == month && m.Basis == basis && p.store.Fault(m.Files...) == "" &&
			slices.ContainsFunc(m.Runs, func(run bill.Share) bool {
				// Late charges can still come on the day on which a month counts as settled.
				return strings.Contains(run.Location, "/"+folder(scope, kind)+"/") &&
					bill.Coverage{Month: month}.State(run.AsOf-1) == bill.Settled
			})
	})
}

// folder names a scope's runs in receipts and in the store's catalog, as an export's name would.
func folder(scope azure.Scope, kind string) string {
	sum := sha256.Sum256([]byte(scope.Key()))
	return fmt.Sprintf("pull-%.8s-%x-%s", strings.ReplaceAll(path.Base(scope.Key()), ":", "-"), sum[:4], kind)
}

func (p *puller) fetchCost(ctx context.Context, r azure.Report) error {
	const compact = "20060102"
	days := r.Period.First.Time().Format(compact) + "-" + r.Period.Last.Time().Format(compact)
	dir := filepath.Join(p.dir, folder(r.Scope, string(r.Basis)), days, p.stamp())
	err := p.azure.Details(ctx, r, dir)
	if errors.Is(err, azure.ErrNoDetails) && r.Basis == bill.Actual {
		dir = filepath.Join(p.dir, folder(r.Scope, usage), days, p.stamp())
		err = p.azure.Usage(ctx, r, dir)
	}
	if err == nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.sources = append(p.sources, dir)
	}
	return err
}
