package ingest

import (
	"cmp"
	"context"
	"slices"

	"spend/ingest/internal/winner"
	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/store"
)

// compare writes into the receipt how months differ from the opening ones.
func (b *books) compare(ctx context.Context, months []store.Month, verdicts map[*store.Segment]winner.Verdict) error {
	b.listReplaced(verdicts)
	b.receipt.Months, b.receipt.Restatements = nil, nil
	months = slices.Clone(months)
	for _, old := range b.opening {
		if find(months, old).Files == nil {
			months = append(months, store.Month{Coverage: bill.Coverage{Basis: old.Basis, Month: old.Month}})
		}
	}
	slices.SortFunc(months, func(a, b store.Month) int {
		return cmp.Or(cmp.Compare(a.Basis, b.Basis), cmp.Compare(a.Month, b.Month))
	})
	for _, m := range months {
		if old := find(b.opening, m); !slices.Equal(old.Files, m.Files) && !b.damaged(m.Files) {
			if err := b.compareMonth(ctx, old, m); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *books) compareMonth(ctx context.Context, old, m store.Month) error {
	// A further scope or further days add to a closed month without restating it: that takes lines to be replaced.
	replaced := slices.ContainsFunc(old.Files, func(file string) bool { return !slices.Contains(m.Files, file) })
	restating := replaced && old.Closed() && m.Covered&^old.Covered == 0 && !b.correcting && !b.damaged(old.Files)
	currencies := slices.Concat(old.Currencies(), m.Currencies())
	slices.Sort(currencies)
	for _, currency := range slices.Compact(currencies) {
		change := receipt.MonthChange{
			Month: m.Month, Basis: m.Basis, Currency: currency, Cost: m.Cost(currency), Previous: old.Cost(currency),
			Lines: m.Lines(currency), New: old.Lines(currency) == 0,
		}
		if restating {
			meters, err := b.writer.MeterChanges(ctx, old.Files, m.Files, currency)
			if err != nil {
				return err
			}
			change.Restated = len(meters) > 0
			if change.Restated {
				b.receipt.Restatements = append(b.receipt.Restatements, bill.Restatement{
					Basis: m.Basis, Month: m.Month, Currency: currency, On: b.today,
					Before: change.Previous.Decimal(), After: change.Cost.Decimal(), Meters: meters,
					Runs: newcomers(old, m),
				})
			}
		}
		b.receipt.Months = append(b.receipt.Months, change)
	}
	return nil
}

// newcomers lists the runs that count in a month and did not before.
func newcomers(old, m store.Month) (ids []string) {
	for _, share := range m.Runs {
		if share.Counted != 0 && !slices.ContainsFunc(old.Runs, func(s bill.Share) bool {
			return s.Run == share.Run && s.Counted != 0
		}) {
			ids = append(ids, share.Run)
		}
	}
	return ids
}

// listReplaced lists the losses that a run loaded just now either caused or suffered.
func (b *books) listReplaced(verdicts map[*store.Segment]winner.Verdict) {
	fresh := map[string]bool{}
	for _, loaded := range b.receipt.Loaded {
		fresh[loaded.Run] = true
	}
	b.receipt.Replaced = nil
	for run, s := range b.segments() {
		share := entry{run, s, verdicts[s]}.share()
		replacement := receipt.Replacement{
			Run: run.ID, Location: run.Location, Month: s.Month, Days: share.Lost.String(), By: share.LostTo,
		}
		listed := slices.ContainsFunc(b.receipt.Replaced, func(r receipt.Replacement) bool {
			return r.Run == run.ID && r.Month == s.Month
		})
		if share.Lost != 0 && !listed &&
			(fresh[run.ID] || slices.ContainsFunc(share.LostTo, func(id string) bool { return fresh[id] })) {
			b.receipt.Replaced = append(b.receipt.Replaced, replacement)
		}
	}
}
