package analyze

import (
	"context"
	"slices"

	"spend/internal/analysis/recurring"
	"spend/internal/bill"
)

// instalments lists the monthly payments that an open month has yet to make.
func (f Frame) instalments(ctx context.Context, e Engine, costs []dayCost) ([]recurring.Payment, error) {
	if f.Complete || !slices.ContainsFunc(costs, func(c dayCost) bool { return c.purchases.Sign() > 0 }) {
		return nil, nil
	}
	seen := bill.Period{First: (f.Month - 3).First(), Last: f.Period.Last}
	for seen.Last < f.Month.Last() && f.pending(seen.Last+1) {
		seen.Last++
	}
	return recurring.Due(ctx, e, f.Scope.During(seen), bill.Period{First: f.Period.Last + 1, Last: f.Month.Last()})
}

func (p *Projection) addInstalments(due []recurring.Payment) {
	for _, payment := range due {
		day := &p.Days[payment.Day.Number()-1]
		day.Cost, p.Instalments = day.Cost.Add(payment.Cost), p.Instalments.Add(payment.Cost)
	}
	for _, amount := range []*bill.Money{&p.Remaining, &p.Forecast, &p.Low, &p.High} {
		*amount = amount.Add(p.Instalments)
	}
}
