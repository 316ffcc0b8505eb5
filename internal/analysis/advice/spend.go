package advice

import (
	"context"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
)

// Spend is the part of a bill that an action concerns. It can be kept as JSON, and measured in a later month.
type Spend struct {
	Resource string          `json:"resource"`
	Families []tariff.Family `json:"families"`
	// Runtime and Pipelines narrow it when they are not empty.
	Runtime   tariff.Runtime `json:"runtime"`
	Pipelines []string       `json:"pipelines"`
	// Kind and Resources stand in for all that in a waste rule's spend: it is their meters of that kind.
	Kind      string   `json:"kind,omitempty"`
	Resources []string `json:"resources,omitempty"`
}

// Measure gives what each spend costs in the question's month, as an Action's Cost does.
// A cost is nil when the month cannot tell: it has no settled day, or does not say what the pipelines cost.
func Measure(ctx context.Context, e analyze.Engine, q analyze.Question, spends []Spend) ([]*bill.Money, error) {
	f, err := frameBill(ctx, e, q)
	if err != nil {
		return nil, err
	}
	costs := make([]*bill.Money, len(spends))
	if len(f.days) == 0 {
		return costs, nil
	}
	if err := f.readSpends(ctx, e, spends); err != nil {
		return nil, err
	}
	for i, s := range spends {
		switch {
		case s.Kind == "":
			if len(s.Pipelines) == 0 || f.knowsPipelines(s) {
				costs[i] = new(f.cost(s))
			}
		// In actual cost, hours that were since reserved would pass for stopped.
		case f.Basis == bill.Amortized ||
			f.metersOf(s).where(func(m *meter) bool { return m.committed }).quantity(f.days...) == 0:
			costs[i] = new(f.assetCost(s))
		}
	}
	return costs, nil
}

func (f *facts) readSpends(ctx context.Context, e analyze.Engine, spends []Spend) error {
	var resources []string
	for _, s := range spends {
		resources = append(resources, s.Resources...)
	}
	if len(resources) > 0 {
		if err := f.readAssets(ctx, e, f.Month.First(), kindsOf(wasteRules()), resources); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(spends, func(s Spend) bool { return s.Kind == "" }) {
		return f.readPlatform(ctx, e)
	}
	return nil
}

// all lists a spend's resources, in order.
func (s Spend) all() []string {
	if s.Kind == "" {
		return []string{s.Resource}
	}
	return s.Resources
}

func (s Spend) has(m attribution.Meter) bool {
	return m.Resource == s.Resource && slices.Contains(s.Families, m.Family) &&
		(s.Runtime == "" || s.Runtime == m.Runtime)
}

func (s Spend) overlaps(t Spend) bool {
	if s.Kind != "" || t.Kind != "" {
		return slices.ContainsFunc(s.all(), func(resource string) bool {
			_, shared := slices.BinarySearch(t.all(), resource)
			return shared
		})
	}
	return s.Resource == t.Resource && intersect(s.Families, t.Families) &&
		(s.Runtime == "" || t.Runtime == "" || s.Runtime == t.Runtime) &&
		(len(s.Pipelines) == 0 || len(t.Pipelines) == 0 || intersect(s.Pipelines, t.Pipelines))
}

func intersect[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(x T) bool { return slices.Contains(b, x) })
}

// cost gives what a spend comes to in a whole month.
func (f *facts) cost(s Spend) bill.Money {
	if len(s.Pipelines) == 0 {
		return f.monthly(f.usage(s).cost(f.Period))
	}
	var billed, worked, stretched bill.Money
	for _, share := range f.ledger.Shares {
		switch {
		case !s.has(share.Meter) || !slices.Contains(s.Pipelines, share.Pipeline):
		case share.Method == attribution.ByBill:
			billed = billed.Add(share.Cost)
		default:
			worked, stretched = worked.Add(share.Cost), stretched.Add(f.fromRuns(share.Meter, share.Cost))
		}
	}
	if billed.IsZero() {
		return stretched
	}
	return f.monthly(billed.Add(worked)) // the days without history may be the ones that the bill names
}

// onDemand gives the monthly cost of a spend's meters that no commitment covers, whatever the pipeline.
func (f *facts) onDemand(s Spend) bill.Money {
	return f.monthly(f.usage(s).where(uncommitted).cost(f.Period))
}

// knowsPipelines is false when most of the meters' cost is neither billed by pipeline nor backed by any run history.
func (f *facts) knowsPipelines(s Spend) bool {
	var unknown bill.Money
	for _, gap := range f.gaps[s.Resource] {
		if s.has(gap.Meter) && gap.Reason == attribution.NoHistory {
			unknown = unknown.Add(gap.Cost)
		}
	}
	return f.logged(s.Resource).Len() > 0 || unknown.Float() <= f.usage(s).cost(f.Period).Float()/10
}
