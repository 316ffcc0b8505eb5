package settings

import (
	"fmt"
	"maps"
	"slices"

	"spend/internal/analysis/budget"
	"spend/internal/bill"
	"spend/internal/words"
)

// Amounts is the money that a client's settings name. They name it without a currency, so it is read through
// Client.AmountsIn.
type Amounts struct {
	// Budget is for the whole bill in a month, and Budgets for parts of it.
	Budget  *Amount  `toml:"budget"`
	Budgets []Budget `toml:"budgets"`
	// YearlyBudget is for the whole bill in a financial year.
	YearlyBudget *Amount `toml:"yearly_budget"`
	// Floor is the least excess that makes an anomaly.
	Floor *Amount `toml:"floor"`
	// Invoices holds invoice totals before tax.
	Invoices map[month]Amount `toml:"invoices"`
}

// AllBudgets lists the whole bill's budget, which has no name or filter, and then those of its parts.
func (a Amounts) AllBudgets() []Budget {
	if a.Budget == nil {
		return a.Budgets
	}
	return append([]Budget{{Amount: *a.Budget}}, a.Budgets...)
}

// AmountsIn returns those that can be held against cost in a currency, which is empty if the question names none.
// Where the bill leaves their currency in doubt they are left out, and warnings says so.
func (c Client) AmountsIn(currency bill.Currency, billed []bill.Coverage) (a Amounts, warnings []string) {
	applies := func(what string, set bool, months []bill.Coverage) bool {
		possible := budget.Currencies(c.Currency.value, months...)
		if len(possible) > 1 && set {
			var codes []string
			for _, code := range possible {
				codes = append(codes, string(code))
			}
			warnings = append(warnings, fmt.Sprintf(
				"%s cannot be checked, since the bill has cost in several currencies (%s): set the client's currency",
				what, words.And(codes)))
		}
		return len(possible) == 1 && (currency == "" || currency == possible[0])
	}
	if applies("the budgets", c.Budget != nil || len(c.Budgets) > 0, billed) {
		a.Budget, a.Budgets = c.Budget, c.Budgets
	}
	if applies("the yearly budget", c.YearlyBudget != nil, billed) {
		a.YearlyBudget = c.YearlyBudget
	}
	if applies("the floor", c.Floor != nil, billed) {
		a.Floor = c.Floor
	}
	a.Invoices = map[month]Amount{}
	byDate := func(a, b month) int { return int(a.Month - b.Month) }
	for _, of := range slices.SortedFunc(maps.Keys(c.Invoices), byDate) {
		own := slices.DeleteFunc(slices.Clone(billed), func(m bill.Coverage) bool { return m.Month != of.Month })
		if applies("the invoice for "+of.Name(), true, own) {
			a.Invoices[of] = c.Invoices[of]
		}
	}
	return a, warnings
}
