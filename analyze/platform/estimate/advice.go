package estimate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/analysis/advice"
	"spend/internal/bill"
	"spend/internal/factory"
	"spend/internal/tariff"
)

// Advice is something that a design alone shows could be cheaper. Rule is named as in advise.
type Advice struct {
	Rule     string `json:"rule"`
	Title    string `json:"action"`
	Pipeline string `json:"pipeline"`
	Activity string `json:"activity"`
	Evidence string `json:"evidence"`
	// Saving is nil where only run history could price it.
	Saving *bill.Money `json:"monthly_saving"`
}

func (p *pricing) advise() []Advice {
	all, told := []Advice{}, map[string]bool{}
	for _, in := range p.design.Pipelines {
		add := func(rule, activity string, saving *bill.Money, format string, args ...any) {
			if evidence := fmt.Sprintf(format, args...); !told[evidence] {
				told[evidence] = true
				all = append(all, Advice{rule, advice.Title(rule), in.Name, activity, evidence, saving})
			}
		}
		copies := false
		for a := range factory.All(in.Activities) {
			on, class := a.Runtime, a.Class()
			copies = copies || class == tariff.Copy && p.steps[a] != nil && p.steps[a][0].seconds <= 60
			switch first := staging(a); {
			case a.Idle != "":
			case first != nil:
				add("table-swap", a.Name, p.swapSaving(in, a),
					"%s in %s copies again what %s has just copied. Copy into a staging table and swap it in.",
					a.Name, in.Name, first.Name)
			case on.Kind == tariff.ManagedVNet && class == tariff.Copy && on.Reserved > tariff.MinDIUs &&
				on.TTL != nil && *on.TTL > 0:
				add("idle-dius", a.Name, nil,
					"The runtime %s keeps %d DIUs up for %g minutes after any copy, however small.",
					on.Name, on.Reserved, on.TTL.Minutes())
			case on.Kind == tariff.ManagedVNet && (class == tariff.Pipeline || class == tariff.External) &&
				(on.TTL == nil || *on.TTL >= tariff.VNetTTL):
				add("idle-vnet", a.Name, nil, "The runtime %s keeps a node up for an hour after its last activity.",
					on.Name)
			case polls(a):
				add("polling", a.Name, nil, "%s in %s waits under a minute between turns, and each turn is billed.",
					a.Name, in.Name)
			}
		}
		for _, t := range p.design.Triggers {
			starts := slices.ContainsFunc(t.Starts, func(c factory.Call) bool { return c.Pipeline == in })
			if !copies || !starts {
				continue
			}
			const halfHourly = 48
			if n := len(t.Firings(p.rates.month)); n >= halfHourly*p.rates.month.Period().Len() {
				add("schedule", "", nil,
					"%s runs %s, and a copy is billed a whole minute however little it finds.",
					in.Name, times(float64(n)))
			}
		}
	}
	return all
}

// staging gives the copy whose output a second copy only moves into a table: within one database, or from a file
// that replaces the whole table. In a managed VNet a swap would keep a node up, at more than the copy costs.
func staging(second *factory.Activity) *factory.Activity {
	from, to := second.From, second.To
	inDatabase := tariff.IsDatabase(from.Type) && from.Service != "" && from.Service == to.Service
	if !tariff.IsDatabase(to.Type) || second.Runtime.Kind == tariff.ManagedVNet || from.Dataset == "" ||
		!inDatabase && (!tariff.IsFile(from.Type) || !second.Replaces) {
		return nil
	}
	seen := map[*factory.Activity]bool{}
	for earlier := slices.Clone(second.After); len(earlier) > 0; earlier = earlier[1:] {
		first := earlier[0]
		if first.To.Dataset == from.Dataset && (inDatabase || tariff.IsAPI(first.From.Type)) {
			return first
		}
		if !seen[first] {
			seen[first], earlier = true, append(earlier, first.After...)
		}
	}
	return nil
}

// swapSaving is a copy's data movement, less a stored procedure for the same minutes; nil if it does not run.
func (p *pricing) swapSaving(in *factory.Pipeline, a *factory.Activity) *bill.Money {
	if p.steps[a] == nil || len(p.steps[a][0].draws) != 1 {
		return nil
	}
	d := p.steps[a][0].draws[0]
	procedure := p.rough[tariff.Meter{Family: tariff.ExternalActivity, Runtime: d.meter.Runtime}]
	for _, l := range p.result.Lines {
		if l.Pipeline == in.Name && l.Activity == a.Name && l.Meter == d.meter.String() {
			return new(l.Cost.Mul(decimal.NewFromFloat(1 - procedure/(p.rough[d.meter]*d.size))))
		}
	}
	return nil
}

func polls(a *factory.Activity) bool {
	return strings.EqualFold(a.Type, "Until") && len(a.Branches) > 0 &&
		slices.ContainsFunc(a.Branches[0].Activities, func(inner *factory.Activity) bool {
			return strings.EqualFold(inner.Type, "Wait") && inner.Duration > 0 && inner.Duration.Minutes() < 1
		})
}
