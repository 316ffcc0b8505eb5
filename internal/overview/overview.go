// Package overview holds all clients' months on one page. Package portfolio fills it in, and report shows it.
package overview

import (
	"cmp"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/horizon"
	"spend/internal/bill"
)

// Overview has a row for each client and currency.
type Overview struct {
	Clients []Row   `json:"clients"`
	Totals  []Total `json:"totals"`
}

// Row is one client's month. What cannot be told is nil.
type Row struct {
	Client string  `json:"client"`
	Name   string  `json:"name"`
	PartOf *string `json:"part_of"`
	// Error says why the figures are missing.
	Error    *string        `json:"error"`
	Month    *bill.Month    `json:"month"`
	Period   *bill.Period   `json:"period"`
	Complete bool           `json:"complete"`
	Currency *bill.Currency `json:"currency"`
	Basis    *bill.Basis    `json:"basis"`
	// Amounts are at the buying price, but for Price.
	Amounts
	Price *bill.Money `json:"price"`
	// Event, Budget and Savings are as the client is told them, and so at its price.
	Event   *analyze.Event    `json:"largest_event"`
	Budget  *analyze.Standing `json:"budget"`
	Savings *bill.Money       `json:"open_savings"`
	// Year is set if there is a budget for it.
	Year *horizon.Year `json:"year"`
	// AsOf is the day of the newest export, and Stale is set when the next is overdue.
	AsOf     *bill.Day `json:"as_of"`
	Stale    bool      `json:"stale"`
	Warnings []string  `json:"warnings"`
}

// Amounts are the figures that add up over clients.
type Amounts struct {
	Cost     *bill.Money `json:"cost"`
	Previous *bill.Money `json:"previous"`
	Change   *bill.Money `json:"change"`
	Margin   *bill.Money `json:"margin"`
}

// Total sums the rows of one currency, basis and month. A part's cost is in its whole's, and counts once.
type Total struct {
	Currency bill.Currency `json:"currency"`
	Basis    bill.Basis    `json:"basis"`
	Month    bill.Month    `json:"month"`
	Amounts
}

// Of rounds the rows to the decimals that places gives, and works out from those what follows, so that all adds up.
func Of(rows []Row, places func(bill.Currency) int32) Overview {
	o := Overview{slices.Clone(rows), []Total{}}
	groups := map[Total][]Row{}
	for i := range o.Clients {
		r := &o.Clients[i]
		if r.Cost == nil {
			continue
		}
		for _, amount := range []**bill.Money{&r.Cost, &r.Previous, &r.Price, &r.Margin} {
			if *amount != nil {
				*amount = new((*amount).Round(places(*r.Currency)))
			}
		}
		if r.Previous != nil {
			r.Change = new(r.Cost.Sub(*r.Previous))
		}
		if r.Margin != nil {
			r.Margin = new(r.Price.Sub(*r.Cost))
		}
		key := Total{Currency: *r.Currency, Basis: *r.Basis, Month: *r.Month}
		groups[key] = append(groups[key], *r)
	}
	for total, alike := range groups {
		wholes := slices.DeleteFunc(slices.Clone(alike), func(r Row) bool {
			return r.PartOf != nil && slices.ContainsFunc(alike, func(whole Row) bool {
				return whole.Client == *r.PartOf
			})
		})
		sold := slices.DeleteFunc(slices.Clone(alike), func(r Row) bool { return r.Price == nil })
		total.Cost = sum(wholes, func(r Row) *bill.Money { return r.Cost })
		total.Previous = sum(wholes, func(r Row) *bill.Money { return r.Previous })
		total.Change = sum(wholes, func(r Row) *bill.Money { return r.Change })
		total.Margin = sum(sold, func(r Row) *bill.Money { return r.Margin })
		o.Totals = append(o.Totals, total)
	}
	slices.SortFunc(o.Totals, func(a, b Total) int {
		return cmp.Or(cmp.Compare(a.Currency, b.Currency), cmp.Compare(a.Basis, b.Basis), cmp.Compare(b.Month, a.Month))
	})
	return o
}

// sum is nil unless every row has the amount.
func sum(rows []Row, amount func(Row) *bill.Money) *bill.Money {
	var total bill.Money
	for _, r := range rows {
		if amount(r) == nil {
			return nil
		}
		total = total.Add(*amount(r))
	}
	if len(rows) == 0 {
		return nil
	}
	return &total
}
