package allocation

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

func rulesWith(s bill.Split) []bill.TeamRule {
	return []bill.TeamRule{{Name: "Hub", Split: &s}, {Name: "A"}, {Name: "B"}, {Name: "A"}, {Name: "C"}}
}

func bills(hub, a, b, c, none float64) []amount {
	m := bill.Estimated
	return []amount{{"Hub", m(hub)}, {"A", m(a)}, {"B", m(b)}, {"C", m(c)}, {"", m(none)}}
}

func TestPoolsAreSplitAsTheRuleSays(t *testing.T) {
	byWeights := bill.Split{Weights: map[string]decimal.Decimal{"A": decimal.New(1, 0), "C": decimal.New(3, 0)}}
	onlyB := []bill.Filter{{Dimension: bill.Team, Value: "b"}}
	for _, c := range []struct {
		split  bill.Split
		costs  []amount
		chosen []bill.Filter
		want   string
	}{
		{bill.Split{}, bills(60, 200, 100, -10, 5), nil, "[{A 200 40 240} {B 100 20 120} {C -10 0 -10}] 5 355"},
		{bill.Split{}, bills(60, 200, 100, -10, 5), onlyB, "[{B 100 20 120}] 0 120"},
		{bill.Split{Even: true}, bills(60, 200, 100, 0, 0), nil, "[{A 200 20 220} {B 100 20 120} {C 0 20 20}] 0 360"},
		{byWeights, bills(60, 200, 100, 0, 0), nil, "[{A 200 15 215} {B 100 0 100} {C 0 45 45}] 0 360"},
		{bill.Split{}, bills(60, 0, 0, 0, 5), nil, "[{A 0 0 0} {B 0 0 0} {C 0 0 0}] 65 65"},
	} {
		var a Allocation
		a.divide(rulesWith(c.split), c.costs, c.costs, c.chosen)
		if got := fmt.Sprint(a.Rows, " ", a.Unallocated, " ", a.Cost); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAnAllocationAddsUpAsPrinted(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		some := func() float64 { return r.Float64()*3 - 0.5 }
		costs, places := bills(some(), some(), some(), some(), some()), int32(2*r.IntN(2))
		var a Allocation
		var whole, shared, pools bill.Money
		for _, c := range costs {
			whole = whole.Add(c.cost)
		}
		a.divide(rulesWith(bill.Split{Even: r.IntN(2) == 0}), costs, costs, nil)
		a = a.Rounded(places)
		sum := a.Unallocated
		for _, row := range a.Rows {
			sum, shared = sum.Add(row.Cost), shared.Add(row.Shared)
			if row.Direct.Add(row.Shared).Cmp(row.Cost) != 0 || row.Cost.Round(places).Cmp(row.Cost) != 0 {
				t.Fatalf("%v does not add up", row)
			}
		}
		for _, pool := range a.Pools {
			pools = pools.Add(pool.Cost)
		}
		if sum.Cmp(whole.Round(places)) != 0 || sum.Cmp(a.Cost) != 0 || pools.Cmp(shared) != 0 {
			t.Fatalf("%v with %s unallocated is not %s", a.Rows, a.Unallocated, whole)
		}
	}
}
