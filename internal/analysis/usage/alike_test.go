package usage_test

import (
	"testing"

	"spend/internal/analysis/usage"
	"spend/internal/bill"
	"spend/internal/testkit"
	"spend/queries"
)

// These two IDs have one hash in DuckDB, which gave each the cost of both.
func TestResourcesWithLikeNamesStayApart(t *testing.T) {
	t.Parallel()
	machine := func(n string) testkit.Line {
		return testkit.Line{Resource: "/subscriptions/" + testkit.SubscriptionA + "/resourcegroups/rg-" + n +
			"/providers/microsoft.compute/virtualmachines/r" + n}
	}
	s := testkit.Store(t, testkit.On("2022-04-01", machine("32"), machine("36")))
	scope := queries.Scope{Basis: bill.Actual, Currency: "USD", Period: testkit.Month("2022-04").Period()}
	var total bill.Money
	err := usage.Read(t.Context(), s,
		usage.Selection{File: "savings/change.sql", Data: scope, First: scope.Period.First},
		func(s *usage.Series) error {
			return s.EachDay(func(_ bill.Day, cost bill.Money, _ float64) { total = total.Add(cost) })
		})
	if err != nil || total.Cmp(testkit.Money("2")) != 0 {
		t.Errorf("got %s, %v", total, err)
	}
}
