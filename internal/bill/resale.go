package bill

import (
	"fmt"

	"github.com/shopspring/decimal"

	"spend/internal/words"
)

// Resale is a customer's part of a bill, and the price at which it is sold.
type Resale struct {
	// Where keeps the customer's lines. TagAliases and Teams, which it may refer to, are those of the whole bill.
	Where      []Filter
	TagAliases map[string][]string
	Teams      Teams
	// Markup is in percent, and Retail sells at the export's list cost. With neither, the price is the cost.
	Markup *decimal.Decimal
	Retail bool
}

// Priced reports whether there is a selling price, and so a buying price to keep from the customer.
func (r Resale) Priced() bool { return r.Retail || r.Markup != nil }

// Factor returns what the markup multiplies cost by.
func (r Resale) Factor() decimal.Decimal { return r.Markup.Shift(-2).Add(decimal.New(1, 0)) }

// Unpriced is a month's lines of one meter and resource that are sold at retail, and have no list cost.
type Unpriced struct {
	Basis    Basis
	Month    Month
	Currency Currency
	Name     string
	Lines    int
}

// NameUnpriced spells the lines for a sentence: "31 lines of A and B".
func NameUnpriced(all []Unpriced) string {
	const most = 10
	lines, seen := 0, map[string]bool{}
	var names []string
	for _, u := range all {
		lines += u.Lines
		if !seen[u.Name] {
			seen[u.Name], names = true, append(names, u.Name)
		}
	}
	if more := len(names) - most; more > 0 {
		names = append(names[:most], fmt.Sprintf("%d more", more))
	}
	return words.Count(lines, "line") + " of " + words.And(names)
}
