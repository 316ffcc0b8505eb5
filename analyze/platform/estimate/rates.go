package estimate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/factory"
	"spend/internal/tariff"
)

// Source says where a rate comes from.
type Source string

// The sources, in the order in which they are tried.
const (
	FromPlan Source = "plan"
	FromBill Source = "bill"
	// FromScaledList is a list price in the bill's currency, by the bill's own ratio to list prices.
	FromScaledList Source = "scaled list"
	FromList       Source = "list"
)

// monthsBack is how long before the nearest month a meter may last have been billed, for its rate to count.
const monthsBack = 3

// rates holds the month, the currency and the prices that all designs of an estimate share.
type rates struct {
	month    bill.Month
	currency bill.Currency
	basis    bill.Basis
	where    []bill.Filter
	billed   map[tariff.Meter]billed
}

// billed is what one month's bill charged for a meter.
type billed struct {
	month    bill.Month
	own      bool // by the design's own factory
	cost     bill.Money
	quantity decimal.Decimal
}

func readRates(ctx context.Context, e analyze.Engine, q analyze.Question, designs []*factory.Design) (rates, error) {
	var planned bill.Currency
	for _, d := range designs {
		if wanted := cmp.Or(planned, q.Currency); d.Currency != "" && wanted != "" && d.Currency != wanted {
			return rates{}, fmt.Errorf(
				"%s has its prices in %s, not %s, and spend never converts: restate them, with currency = %[3]q",
				d.Name, d.Currency, wanted)
		}
		planned = cmp.Or(planned, d.Currency)
	}
	r := rates{
		month: q.Month, currency: cmp.Or(planned, q.Currency), basis: cmp.Or(q.Basis, bill.Actual), where: q.Where,
		billed: map[tariff.Meter]billed{},
	}
	var loaded []bill.Coverage
	if e != nil {
		loaded = e.Coverage()
	}
	if len(loaded) == 0 && len(q.Where) > 0 {
		return r, errors.New("--where chooses the lines that give the rates, and no bill is loaded: leave it out")
	}
	if planned != "" {
		loaded = slices.DeleteFunc(slices.Clone(loaded), func(c bill.Coverage) bool {
			return !slices.Contains(c.Currencies(), planned)
		})
	}
	if len(loaded) > 0 {
		q.Currency = r.currency
		if q.Month != 0 {
			q.Month = slices.MinFunc(loaded, func(a, b bill.Coverage) int {
				return distance(a.Month, q.Month) - distance(b.Month, q.Month)
			}).Month
		}
		if err := r.read(ctx, e, q, factoryName(designs[0], q)); err != nil {
			return r, err
		}
	}
	r.month, r.currency = cmp.Or(r.month, q.Today.Month()), cmp.Or(r.currency, tariff.ListCurrency)
	return r, nil
}

// distance ranks a month as evidence for another: the same, then earlier ones, then later ones.
func distance(month, wanted bill.Month) int {
	if month > wanted {
		return int(month) // more than any number of months back
	}
	return int(wanted - month)
}

// read takes each meter's rate from its latest month, and from the design's own factory if that used it.
// Usage under a commitment is left out: more of it would be billed on demand.
func (r *rates) read(ctx context.Context, e analyze.Engine, q analyze.Question, factory string) error {
	f, err := analyze.Resolve(ctx, e, q)
	if err != nil {
		return err
	}
	charges, err := attribution.Charges(ctx, e,
		f.Scope.During(bill.Period{First: (f.Month - monthsBack).First(), Last: f.Month.Last()}), false)
	if err != nil {
		return err
	}
	r.month, r.basis = cmp.Or(r.month, f.Month), f.Basis
	list := tariff.ListPrices()
	for _, c := range charges {
		_, known := list[c.Tariff()]
		if !known || !c.Usage || c.Committed || c.Quantity <= 0 || c.Cost.Sign() <= 0 ||
			strings.Contains(strings.ToLower(c.Meter), "frequency") {
			continue // version 1 bills by frequency, not by run
		}
		b, own := r.billed[c.Tariff()],
			factory != "" && strings.EqualFold(bill.ResourceName(attribution.Owner(c.Resource)), factory)
		if b.own && !own {
			continue
		}
		if b.own != own || b.month != c.Day.Month() {
			b = billed{month: c.Day.Month(), own: own}
		}
		b.cost, b.quantity = b.cost.Add(c.Cost), b.quantity.Add(decimal.NewFromFloat(c.Quantity))
		r.billed[c.Tariff()], r.currency = b, f.Currency
	}
	return nil
}

// ratePlaces drops the noise that a bill's rounded quantities leave in a rate.
const ratePlaces = 10

// of gives a meter's rate in the estimate's currency, and notes where it is from.
func (r rates) of(meter tariff.Meter, d *factory.Design, n *notes) (bill.Money, Source, error) {
	list := tariff.ListPrices()
	if price, ok := d.Prices[meter]; ok {
		n.assume(meter.String(), "The plan sets these prices")
		return price, FromPlan, nil
	}
	if b, ok := r.billed[meter]; ok {
		n.assume(meter.String(), "These rates are cost over quantity on the bill of %s (%s cost)",
			b.month.Name(), r.basis)
		return b.cost.Div(b.quantity).Round(ratePlaces), FromBill, nil
	}
	if r.currency == tariff.ListCurrency {
		n.assume(meter.String(), "For want of a rate on a bill, these are US dollar list prices of %s", tariff.ListDate)
		return list[meter], FromList, nil
	}
	var paid, listed bill.Money
	for other, b := range r.billed {
		paid, listed = paid.Add(b.cost), listed.Add(list[other].Mul(b.quantity))
	}
	if listed.IsZero() {
		return paid, "", fmt.Errorf(
			"nothing gives a rate in %s for %s, and list prices are in %s: load a bill that has it, or set it under [prices] in a plan",
			r.currency, meter, tariff.ListCurrency)
	}
	perDollar := paid.Div(listed.Decimal())
	n.assume(meter.String(),
		"The bill lacks these meters, so they take list prices of %s at %s for each dollar, which is what its other pipeline meters come to",
		tariff.ListDate, r.currency.Rate(perDollar))
	return perDollar.Mul(list[meter].Decimal()).Round(ratePlaces), FromScaledList, nil
}
