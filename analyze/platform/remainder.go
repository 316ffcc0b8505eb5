package platform

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

// Reason says why a cost has no pipeline.
type Reason = attribution.Reason

// The reasons.
const (
	NoHistory    = attribution.NoHistory
	Unexplained  = attribution.Unexplained
	FactoryLines = attribution.FactoryLines
	Sessions     = attribution.Sessions
	Triggers     = attribution.Triggers
	Overhead     = attribution.Overhead
	NotUsage     = attribution.NotUsage
)

// Remainder is the cost of one factory or workspace that has no pipeline, for one reason.
type Remainder struct {
	Resource string
	// IsFactory is set for a Data Factory, which unlike a Synapse workspace can bill by pipeline.
	IsFactory bool
	Reason    Reason
	Cost      bill.Money
	// Families lists the families of its meters, most cost first.
	Families []tariff.Family
	// Days counts the days on which it arose.
	Days int
}

func remainder(l *attribution.Ledger) []Remainder {
	type key struct {
		owner  string
		reason Reason
	}
	gaps := map[key][]*attribution.Untraced{}
	for _, g := range l.Gaps {
		k := key{attribution.Owner(g.Resource), g.Reason}
		gaps[k] = append(gaps[k], g)
	}
	var all []Remainder
	for k, found := range gaps {
		r := Remainder{Resource: k.owner, IsFactory: attribution.IsFactory(k.owner), Reason: k.reason}
		days, costs := map[bill.Day]bool{}, map[tariff.Family]bill.Money{}
		for _, g := range found {
			r.Cost, costs[g.Family] = r.Cost.Add(g.Cost), costs[g.Family].Add(g.Cost)
			for _, day := range g.Days {
				days[day] = true
			}
		}
		r.Days = len(days)
		r.Families = slices.SortedFunc(maps.Keys(costs), func(a, b tariff.Family) int {
			return cmp.Or(costs[b].Cmp(costs[a]), cmp.Compare(a, b))
		})
		if !r.Cost.Round(bill.DataPlaces).IsZero() {
			all = append(all, r)
		}
	}
	slices.SortFunc(all, func(a, b Remainder) int {
		return cmp.Or(b.Cost.Abs().Cmp(a.Cost.Abs()), cmp.Compare(a.Resource, b.Resource),
			cmp.Compare(a.Reason, b.Reason))
	})
	return all
}

// warn names the run history that did not fit the bill.
func (a *Attribution) warn(now *side) {
	strays := slices.SortedFunc(maps.Keys(now.Strays), func(x, y attribution.Stray) int {
		return cmp.Or(cmp.Compare(x.Resource, y.Resource), cmp.Compare(now.Strays[x], now.Strays[y]))
	})
	for _, stray := range strays {
		runs := words.Count(now.Strays[stray], "activity run")
		switch {
		case stray.Ambiguous:
			a.Warn(
				"left out %s that could belong to several factories or workspaces: add a resource column with the full ID, and ingest the file again",
				runs)
		case len(a.Where) > 0: // the question is about something else
		case stray.Resource == "":
			a.Warn("left out %s: the bill has no Data Factory or Synapse pipeline meters for %s", runs, a.Period)
		default:
			a.Warn(
				"left out %s of %s, which has no cost in %s for %s: check that the export of its subscription is loaded",
				runs, bill.ResourceName(stray.Resource), a.Currency, a.Period)
		}
	}
	for _, excess := range now.Excess {
		if excess.Quantity > excess.Billed/50 && now.pots[pot{excess.Owner, excess.Family}] != (potCost{}) {
			a.Warn(
				"the runs of %s report %s more %s than the bill has on the same days, so each was cut in proportion: check that the export is whole",
				bill.ResourceName(excess.Owner),
				words.Grouped(strconv.FormatFloat(math.Round(excess.Quantity*1000)/1000, 'f', -1, 64)),
				excess.Family.Unit(""))
		}
	}
}
