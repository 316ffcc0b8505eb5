package analyze

import (
	"maps"
	"slices"

	"spend/internal/bill"
)

// GapKind is why a period's cost may be too low.
type GapKind int

// The kinds of gap.
const (
	// MissingDays have no data.
	MissingDays GapKind = iota
	// SilentDays end a daily bill with no lines, though an export claims them.
	SilentDays
	// EarlyDays were exported before all their usage had arrived.
	EarlyDays
	// AbsentSubscription has lines on one side of a comparison and none on the other.
	AbsentSubscription
)

// Gap is a doubt about the data as a value, for a reader whom the warnings do not address.
type Gap struct {
	Kind  GapKind
	Month bill.Month
	Days  bill.Days
	// Subscription is the ID of the one concerned; empty when all are.
	Subscription string
}

// Gaps lists the doubts about a comparison of two months, the later month's first. Filters play no part in it.
func (c Comparison) Gaps() []Gap {
	all := sides{c.Ledger.known(c.Before), c.Ledger.known(c.Period)}
	uneven := c.unevenSubscriptions(all)
	var gaps []Gap
	for _, side := range []int{now, before} {
		period := [2]bill.Period{c.Before, c.Period}[side]
		for _, month := range period.Months() {
			coverage, _ := c.Ledger.Coverage(month)
			asked := period.In(month)
			add := func(kind GapKind, days bill.Days, subscription string) {
				if days&asked != 0 {
					gaps = append(gaps, Gap{kind, month, days & asked, subscription})
				}
			}
			add(MissingDays, c.Ledger.Missing(month), "")
			add(EarlyDays, coverage.Unsettled, "")
			if silent := silentTail(coverage) & asked; silent.Len() > 2 {
				add(SilentDays, silent, "")
			}
			for _, id := range slices.Sorted(maps.Keys(uneven)) {
				if days := uneven[id].days[side]; days.len() == 0 {
					add(AbsentSubscription, asked, id)
				} else {
					add(MissingDays, all[side][month]&^days[month], id)
				}
			}
		}
	}
	return gaps
}
