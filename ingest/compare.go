package ingest

import (
	"context"
	"slices"

	"spend/ingest/internal/winner"
	"spend/internal/bill"
	"spend/internal/store"
)

// compare writes into the receipt how months differ from the opening ones, and returns the restatements among that.
func (b *books) compare(ctx context.Context, months []store.Month, verdicts map[*store.Segment]winner.Verdict) ([]bill.Restatement, error) {
	b.listReplaced(verdicts)
	b.receipt.Months = nil
	months = slices.Clone(months)
	for _, old := range b.opening {
		if find(months, old).Files == nil {
			months = append(months, store.Month{Coverage: bill.Coverage{Basis: old.Basis, Month: old.Month}})
		}
	}
	var restated []bill.Restatement
	for _, m := range months {
		old := find(b.opening, m)
		if slices.Equal(old.Files, m.Files) {
			continue
		}
		// A further scope adds to a closed month without restating it: that takes lines to be replaced.
		replaced := slices.ContainsFunc(old.Files, func(file string) bool { return !slices.Contains(m.Files, file) })
		currencies := slices.Concat(old.Currencies(), m.Currencies())
		slices.Sort(currencies)
		for _, currency := range slices.Compact(currencies) {
			change := bill.MonthChange{
				Month: m.Month, Basis: m.Basis, Currency: currency, Cost: m.Cost(currency), Previous: old.Cost(currency), Lines: m.Lines(currency),
			}
			if replaced && old.Closed() && !b.correcting {
				meters, err := b.writer.MeterChanges(ctx, old.Files, m.Files, currency)
				if err != nil {
					return nil, err
				}
				if change.Restated = len(meters) > 0; change.Restated {
					restated = append(restated, bill.Restatement{
						Basis: m.Basis, Month: m.Month, Currency: currency, On: b.today,
						Before: change.Previous.Decimal(), After: change.Cost.Decimal(), Meters: meters,
					})
				}
			}
			b.receipt.Months = append(b.receipt.Months, change)
		}
	}
	return restated, nil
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
		replacement := bill.Replacement{Run: run.ID, Location: run.Location, Month: s.Month, Days: share.Lost.String(), By: share.LostTo}
		listed := slices.ContainsFunc(b.receipt.Replaced, func(r bill.Replacement) bool { return r.Run == run.ID && r.Month == s.Month })
		if share.Lost != 0 && !listed && (fresh[run.ID] || slices.ContainsFunc(share.LostTo, func(id string) bool { return fresh[id] })) {
			b.receipt.Replaced = append(b.receipt.Replaced, replacement)
		}
	}
}
