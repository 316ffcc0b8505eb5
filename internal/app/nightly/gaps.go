package nightly

import (
	"context"
	"fmt"
	"slices"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/digest"
	"spend/internal/store"
)

const gapKind = "gap"

var gapNames = map[analyze.GapKind]string{
	analyze.MissingDays: "missing-days", analyze.SilentDays: "silent-days", analyze.EarlyDays: "early-days",
	analyze.AbsentSubscription: "absent-subscription", analyze.OtherCurrency: "other-currency",
}

// findGaps names the days of the latest two months that the whole bill lacks.
func (v *visit) findGaps(ledger analyze.Ledger) {
	latest, first := ledger.Latest(), ledger.Months()[0]
	doubts := ledger.Doubts(ledger.Settled(latest))
	if first.Month < latest {
		doubts = append(doubts, ledger.Doubts((latest - 1).Period())...)
	}
	for _, d := range doubts {
		// Azure exports a month again in the first days of the next.
		if d.Kind == analyze.EarlyDays && v.Today <= d.Month.Last()+monthlyDue {
			continue
		}
		// Days before the first export, and days on which all was switched off, may have no cost to find.
		beforeAll := d.Days.Span(d.Month).Last < first.Covered.Span(first.Month).First
		v.addGap(d, beforeAll || d.Kind == analyze.SilentDays)
	}
}

// findAbsence names a month in which the reseller's bill has gone on without a customer.
func (v *visit) findAbsence(s *store.Store, ledger analyze.Ledger) {
	if next := ledger.Months()[len(ledger.Months())-1].Month + 1; slices.Contains(s.WholeBill(), next) {
		v.addGap(analyze.Doubt{
			Gap: analyze.Gap{Kind: analyze.AbsentSubscription, Month: next, Days: next.Days()},
			Warning: next.Name() + " is loaded, but has no line for this customer: unless it has left, " +
				"check the export and the customer's where",
		}, true)
	}
}

// findUneven names the subscriptions that a month lacks, and a change of currency.
func (v *visit) findUneven(ctx context.Context, s *store.Store, q analyze.Question) error {
	m, err := analyze.Top(ctx, s, q, analyze.Ranking{By: []bill.Dimension{bill.Subscription}, CostsOnly: true})
	for _, d := range m.Doubts {
		switch {
		case d.Subscription == "" && d.Kind != analyze.OtherCurrency, d.Minor:
		case d.Kind == analyze.MissingDays && d.Month == q.Month:
			v.addGap(d, false)
		case d.Kind != analyze.MissingDays:
			v.addGap(d, true)
		}
	}
	return err
}

// addGap speaks every night of what a new export would mend, and once of what may be as it should.
func (v *visit) addGap(d analyze.Doubt, once bool) {
	gap := digest.Gap{
		Kind: gapNames[d.Kind], Month: d.Month, Days: d.Days, Subscription: d.Subscription, Message: d.Warning,
	}
	// A subscription that is late on the 3rd, and still absent when the month is whole, is news both times.
	identity := fmt.Sprint(gap.Kind, " ", d.Days.Span(d.Month).First, " ", d.Subscription, " ",
		d.Days == d.Month.Days())
	if !slices.Contains(v.entry.Gaps, gap) && (!once || v.memory.isNews(d.Month, gapKind, identity)) {
		v.entry.Gaps = append(v.entry.Gaps, gap)
		if !once {
			v.openGaps = append(v.openGaps, gap)
		}
	}
}
