package nightly

import (
	"cmp"
	"context"
	"fmt"

	"spend/analyze"
	"spend/internal/analysis/commitments"
	"spend/internal/analysis/savings"
	"spend/internal/bill"
	"spend/internal/digest"
)

// watchCommitments tells once that a commitment ends within 60 days, and once of each fall in its use.
func (v *visit) watchCommitments(ctx context.Context, e analyze.Engine, q analyze.Question) error {
	held, err := commitments.Read(ctx, e, q)
	for _, c := range held.Commitments {
		// A purchase names only the order, so the ID alone could change from night to night.
		identity := fmt.Sprint(q.Currency, " ", bill.CommitmentOrder(c.ID), " ", c.Name)
		if c.EndsSoon(v.Today) && v.memory.isNews(q.Month, "ending", fmt.Sprint(identity, " ", c.Ends)) {
			v.entry.Commitments = append(v.entry.Commitments,
				digest.Commitment{Ending: true, Commitment: c, Currency: held.Currency})
		}
		if due := c.NoticeFrom(); due > v.Today {
			v.noticeDue = min(cmp.Or(v.noticeDue, due), due)
		}
		if c.Utilization != nil && v.memory.begins(q.Month, "fall", identity, c.Fall != nil) {
			v.entry.Commitments = append(v.entry.Commitments, digest.Commitment{Commitment: c, Currency: held.Currency})
		}
	}
	return err
}

// watchSavings tells when a saving slips, and again only after it has held.
func (v *visit) watchSavings(ctx context.Context, e analyze.Engine, q analyze.Question) error {
	if len(q.Changes) == 0 {
		return nil
	}
	record, err := savings.Follow(ctx, e, q)
	for _, s := range record.Savings {
		identity := fmt.Sprint(q.Currency, " ", s.Date, " ", s.Name)
		if s.State == nil {
			v.note(fmt.Sprintf("the saving %q cannot be measured: %s", s.Name, s.Note))
		} else if v.memory.begins(q.Month, "slip", identity, s.Is(savings.Slipped)) {
			v.entry.Slips = append(v.entry.Slips, digest.Slip{Saving: s, Currency: record.Currency})
		}
	}
	return err
}

// begins reports whether a condition holds that did not on the last night.
func (m *memory) begins(month bill.Month, kind, identity string, holds bool) bool {
	if !holds {
		delete(m.Told, kind+" "+identity)
	}
	return holds && m.isNews(month, kind, identity)
}
