package commitments

import (
	"math"

	"github.com/shopspring/decimal"

	"spend/internal/analysis/usage"
	"spend/internal/bill"
)

// price gives what one of a covered line's quantity costs on demand, or 0 if the bill does not say. It is the line's
// own price, else the latest paid for the same meter, else its list price.
func (b *book) price(l *line) bill.Money {
	if l.ownPrice.Sign() > 0 {
		return l.billed(l.ownPrice)
	}
	var latest charge
	for _, other := range b.onDemand {
		if other.MeterID != l.MeterID || other.MeterID == "" || other.Unit != l.Unit {
			continue
		}
		for _, c := range other.days {
			if c.day > latest.day && c.quantity > 0 && c.cost.Sign() > 0 {
				latest = c
			}
		}
	}
	if latest.quantity > 0 {
		return latest.cost.Div(decimal.NewFromFloat(latest.quantity))
	}
	return l.billed(l.listPrice)
}

// billed turns a quoted price into the billing currency, and into that of one of the line's quantity.
func (l *line) billed(price bill.Money) bill.Money {
	if l.ExchangeRate > 0 {
		price = price.Mul(decimal.NewFromFloat(l.ExchangeRate))
	}
	// Under a unit such as "100 Hours" the price may be a block's and the quantity hours. No discount is that deep.
	block := usage.ParseUnit(l.Unit).Block
	if cost, quantity := l.total(bill.Period{Last: math.MaxInt32}); block > 1 && cost.Sign() > 0 &&
		price.Float()*quantity > 0.8*block*cost.Float() {
		return price.Div(decimal.NewFromFloat(block))
	}
	return price
}

// Discount gives what one-year reservations take off the client's on-demand price of machines: those of a series if
// it has any, which same reports, and else those of all. It is 0 where the bill shows none.
func (h Holdings) Discount(series string) (discount float64, same bool) {
	for _, same := range []bool{true, false} {
		var cost, value bill.Money
		for _, c := range h.Commitments {
			if c.Kind != Reservation || c.TermMonths == nil || *c.TermMonths != 12 {
				continue
			}
			for _, cover := range c.Covers {
				if cover.Service == "Virtual Machines" && (!same || cover.Subcategory == series) {
					cost, value = cost.Add(cover.Cost), value.Add(cover.OnDemand)
				}
			}
		}
		if cost.Sign() > 0 && value.Cmp(cost) > 0 {
			return 1 - cost.Float()/value.Float(), same
		}
	}
	return 0, false
}
