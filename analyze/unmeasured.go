package analyze

import (
	"slices"

	"spend/internal/bill"
)

// This file is how far a change can be split when a download gives no quantities, or no meters.

// unmeasured reports whether a side has usage that costs something and no quantity at all.
func unmeasured(all []*slice) bool {
	var charged, measured [2]bool
	for _, s := range all {
		if s.isUsage() {
			charged[s.side] = charged[s.side] || !s.cost.IsZero()
			measured[s.side] = measured[s.side] || !s.quantity.IsZero()
		}
	}
	return charged[before] && !measured[before] || charged[now] && !measured[now]
}

// withoutQuantities is the calendar's part in a change of cost alone. Nothing says whether the usage is billed by the
// day or by the month, so any cost between those two is the calendar's doing.
func (c calendar) withoutQuantities(both [2]tally, days sides) bill.Money {
	earlier, later := both[before].cost, both[now].cost
	if earlier.Sign() <= 0 || later.Sign() <= 0 || !c.steady(both[before], days) {
		return bill.Money{}
	}
	byDay := earlier.Mul(whole(days[now].len())).Div(whole(days[before].len()))
	byMonth := earlier.Mul(bill.Ratio(days[now].months(), days[before].months()))
	costs := []bill.Money{byDay.Round(bill.StoredPlaces), byMonth.Round(bill.StoredPlaces), later}
	slices.SortFunc(costs, bill.Money.Cmp)
	return costs[1].Sub(earlier)
}

// sharedGrain returns how to match meters when one side names none: by what both sides do name. Otherwise all of one
// side would have stopped, and all of the other be new.
func sharedGrain(all []*slice) func(Meter) Meter {
	var used, named, served [2]bool
	for _, s := range all {
		if s.isUsage() {
			used[s.side] = true
			named[s.side] = named[s.side] || s.meter.Name != ""
			served[s.side] = served[s.side] || s.meter.Service != ""
		}
	}
	switch {
	case !used[before] || !used[now] || named[before] == named[now] && served[before] == served[now]:
		return func(m Meter) Meter { return m }
	case served[before] == served[now]:
		return func(m Meter) Meter { return Meter{Service: m.Service} }
	case named[before] && named[now]: // meters known only by ID
		return func(m Meter) Meter { return Meter{ID: m.ID} }
	}
	return func(Meter) Meter { return Meter{} }
}
