package horizon

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/analysis/commitments"
	"spend/internal/analysis/recurring"
	"spend/internal/bill"
)

// findPayments finds what falls due on the days ahead, and what ends on them.
func (p *plan) findPayments(ctx context.Context, e analyze.Engine, q analyze.Question, ahead bill.Period) (err error) {
	if ahead.Len() == 0 {
		return nil
	}
	const twoYears = 25 // months, to see a renewal
	seen := bill.Period{First: (p.Month - twoYears).First(), Last: p.Period.Last}
	for _, day := range p.now.Days { // what is pending has been counted
		c, _ := p.Ledger.Coverage(p.Month)
		if c.Unsettled.Has(day.Date.Number()) && (q.Today == 0 || day.Date <= q.Today) {
			seen.Last = max(seen.Last, day.Date)
		}
	}
	if p.due, err = recurring.Due(ctx, e, p.Scope.During(seen), ahead); err != nil {
		return err
	}
	lately := p.Scope.During(bill.Period{First: min(p.Period.First, p.Period.Last-31), Last: p.Period.Last})
	if found, err := commitments.Any(ctx, e, lately); !found {
		p.tellOfPayments()
		return err
	}
	held, err := readCommitments(ctx, e, q)
	if err == nil && !p.Complete {
		held, err = p.withEnded(ctx, e, q, held)
	}
	for _, c := range held {
		switch {
		case c.Ends == nil:
			p.assumptions = append(p.assumptions,
				c.Name+
					" is taken to go on, since the bill does not say when it ends: ingest the month of its purchase.")
		case *c.Ends < ahead.Last:
			p.expire(c, ahead)
		}
	}
	p.tellOfPayments()
	return err
}

// withEnded adds the commitments that ended in the month before, if a payment of theirs is still expected.
func (p *plan) withEnded(
	ctx context.Context, e analyze.Engine, q analyze.Question, held []commitments.Commitment,
) ([]commitments.Commitment, error) {
	present := map[string]bool{"": true}
	for _, c := range held {
		present[orderOf(c)] = true
	}
	q.Month = p.Month - 1
	orphan := func(due recurring.Payment) bool { return !present[due.Order] }
	if !p.loaded(q.Month) || !slices.ContainsFunc(p.due, orphan) {
		return held, nil
	}
	earlier, err := readCommitments(ctx, e, q)
	return append(held, slices.DeleteFunc(earlier, func(c commitments.Commitment) bool {
		return present[orderOf(c)] || c.Ends == nil || c.Ends.Month() > q.Month
	})...), err
}

// readCommitments gives what each covers of the question's lines. Its last day is the whole bill's to tell.
func readCommitments(ctx context.Context, e analyze.Engine, q analyze.Question) ([]commitments.Commitment, error) {
	held, err := commitments.Read(ctx, e, q)
	if err != nil || len(q.Where) == 0 || len(held.Commitments) == 0 {
		return held.Commitments, err
	}
	q.Where = slices.DeleteFunc(slices.Clone(q.Where), func(f bill.Filter) bool { return f.Dimension != bill.Client })
	whole, err := commitments.Read(ctx, e, q)
	for i, c := range held.Commitments {
		for _, own := range whole.Commitments {
			if orderOf(own) == orderOf(c) {
				held.Commitments[i].Ends, held.Commitments[i].Estimated = own.Ends, own.Estimated
			}
		}
	}
	return held.Commitments, err
}

func orderOf(c commitments.Commitment) string { return cmp.Or(bill.CommitmentOrder(c.ID), c.ID) }

// expire ends a commitment's instalments, and bills the usage that it covered on demand.
func (p *plan) expire(c commitments.Commitment, ahead bill.Period) {
	own := func(due recurring.Payment) bool { return due.Order == orderOf(c) }
	if slices.ContainsFunc(p.due, func(due recurring.Payment) bool { return own(due) && due.Renewal }) {
		return
	}
	ends := "on "
	if c.Estimated {
		ends = "about "
	}
	ends += c.Ends.String()
	running := *c.Ends >= ahead.First-1
	if running && (c.MonthlyOnDemand == nil || p.Basis == bill.Amortized && c.MonthlyCost == nil) {
		p.Warn(
			"%s ends %s, and the bill has no on-demand price for what it covers, so the months after that are too low",
			c.Name, ends)
		p.standIns = append(p.standIns, orderOf(c))
		return
	}
	p.due = slices.DeleteFunc(p.due, func(due recurring.Payment) bool { return own(due) && due.Day > *c.Ends })
	if !running {
		return // the usage shows it already
	}
	rise := *c.MonthlyOnDemand
	if p.Basis == bill.Amortized {
		rise = rise.Sub(*c.MonthlyCost)
	}
	after := bill.Period{First: *c.Ends + 1, Last: ahead.Last}
	eachDay := rise.Div(decimal.NewFromInt(int64(p.Month.Period().Len())))
	for _, month := range after.Months() {
		p.expiries[month] = p.expiries[month].Add(eachDay.Mul(decimal.NewFromInt(int64(after.In(month).Len()))))
	}
	p.assumptions = append(p.assumptions, fmt.Sprintf(
		"%s ends %s and is not renewed: what it covers then costs about %s a month on demand.", c.Name, ends,
		p.Currency.Whole(*c.MonthlyOnDemand)))
}

// tellOfPayments gives a sentence for each thing that falls due.
func (p *plan) tellOfPayments() {
	var names []string
	byName := map[string][]recurring.Payment{}
	for _, due := range p.due {
		if byName[due.Name] == nil {
			names = append(names, due.Name)
		}
		byName[due.Name] = append(byName[due.Name], due)
	}
	for _, name := range names {
		due := byName[name]
		var total bill.Money
		for _, one := range due {
			total = total.Add(one.Cost)
		}
		sentence := fmt.Sprintf("%s goes on being paid: %s in all by %s.", name, p.Currency.Format(total),
			due[len(due)-1].Day)
		if slices.Contains(p.standIns, due[0].Order) {
			sentence = fmt.Sprintf("The instalments of %s stand in for its usage after it ends: %s in all by %s.", name,
				p.Currency.Format(total), due[len(due)-1].Day)
		}
		if due[0].Renewal {
			sentence = fmt.Sprintf("%s is renewed on %s for %s, as it was a year before.", name, due[0].Day,
				p.Currency.Format(due[0].Cost))
		}
		p.assumptions = append(p.assumptions, sentence)
	}
}
