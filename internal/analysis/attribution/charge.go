package attribution

import (
	"context"
	"slices"
	"strings"

	"spend/internal/analysis/usage"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// Line is what the charges of a resource's meter have in common.
type Line struct {
	// Resource is the resource dimension: a Spark pool, where Owner gives its workspace.
	Resource, Pipeline string
	Trigger            bool
	Subcategory, Meter string
	Family             tariff.Family
	Runtime            tariff.Runtime
	Unit               string
	// Usage is false for purchases and refunds. Committed is true under a reservation or savings plan.
	Usage, Committed bool
	tier             tariff.Tier
}

// Charge is one day's cost of one meter.
type Charge struct {
	*Line
	Day  bill.Day
	Cost bill.Money
	// Quantity is in single units: runs and hours, never thousands or blocks of them.
	Quantity float64
}

// Charges reads what pipelines can cause, oldest first. With wide it adds the services around them.
func Charges(ctx context.Context, engine queries.Runner, scope queries.Scope, wide bool) ([]Charge, error) {
	data := struct {
		Scope queries.Scope
		Wide  bool
	}{scope, wide}
	byDay := make([][]Charge, scope.Period.Len())
	selection := usage.Selection{File: "platform/charges.sql", Data: data, First: scope.Period.First}
	err := usage.Read(ctx, engine, selection, func(s *usage.Series) error {
		l := &Line{
			Resource: s.Holder, Pipeline: s.Pipeline, Trigger: s.Part == "trigger", Subcategory: s.Subcategory,
			Meter: s.Meter, Family: s.Family, Runtime: s.Runtime, Unit: s.Unit, Usage: s.Used(),
			Committed: s.Committed(),
		}
		if l.Family == tariff.DataFlowVCore {
			l.tier = tariff.TierOf(l.Subcategory)
		}
		gauge := s.Gauge(l.Tariff(), scope.Currency)
		return s.EachDay(func(day bill.Day, cost bill.Money, quantity float64) {
			t := day - scope.Period.First
			byDay[t] = append(byDay[t], Charge{l, day, cost, quantity * gauge.Size(cost.Float(), quantity)})
		})
	})
	return slices.Concat(byDay...), err
}

// Tariff names the line's meter as the price list does.
func (l *Line) Tariff() tariff.Meter {
	return tariff.Meter{Family: l.Family, Runtime: l.Runtime, Tier: l.tier}
}

// Owner returns the factory or workspace whose pipelines can use a resource.
func Owner(resource string) string {
	owner, _, _ := strings.Cut(resource, "/bigdatapools/")
	return owner
}

// variant tells apart the meters of one family and owner: by runtime, by tier or by pool.
func (l *Line) variant() string {
	_, pool, _ := strings.Cut(l.Resource, "/bigdatapools/")
	return string(l.Runtime) + string(l.tier) + pool
}
