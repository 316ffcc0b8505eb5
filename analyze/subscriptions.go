package analyze

import (
	"cmp"
	"maps"
	"slices"

	"spend/internal/bill"
	"spend/internal/words"
)

// mostNamed bounds the subscriptions that get a warning each.
const mostNamed = 5

// uneven is a subscription whose exports do not cover all the days that the others do.
type uneven struct {
	name string
	days sides
}

func (u uneven) absent() bool { return u.days[before].len() == 0 || u.days[now].len() == 0 }

// unevenSubscriptions finds, by ID, those that are absent from a side or lack days of it.
func (c Comparison) unevenSubscriptions(all sides) map[string]uneven {
	found := map[string]uneven{}
	for side, period := range []bill.Period{c.Before, c.Period} {
		for _, month := range period.Months() {
			coverage, _ := c.Ledger.Coverage(month)
			for _, s := range coverage.Subtotals {
				if s.Currency != c.Currency || s.Subscription == "" {
					continue
				}
				u, known := found[s.Subscription]
				if !known {
					u.days = sides{{}, {}}
				}
				u.name, u.days[side][month] = cmp.Or(s.Name, s.Subscription), all[side][month]
				if !coverage.Monthly {
					u.days[side][month] &= s.Covered
				}
				found[s.Subscription] = u
			}
		}
	}
	maps.DeleteFunc(found, func(_ string, u uneven) bool {
		return !c.Compared || u.days[before].len() == all[before].len() && u.days[now].len() == all[now].len()
	})
	return found
}

// warnOfSubscriptions names the uneven subscriptions that have a part in the answer, largest first.
func (c *Comparison) warnOfSubscriptions(found map[string]uneven, days sides, all []*slice) {
	costs := map[string]bill.Money{}
	for _, s := range all {
		if s.subscription != "" && !s.cost.IsZero() {
			costs[s.subscription] = costs[s.subscription].Add(s.cost)
		}
	}
	ids := slices.SortedFunc(maps.Keys(costs), func(a, b string) int {
		return cmp.Or(costs[b].Cmp(costs[a]), cmp.Compare(a, b))
	})
	for _, id := range ids[:min(len(ids), mostNamed)] {
		u, cost := found[id], c.Currency.Format(costs[id])
		switch {
		case u.days[now].len() == 0:
			c.Warn(
				"subscription %s (%s in %s) is absent from %s: that is no saving unless it was closed, so check its export",
				u.name, cost, c.Before, c.Period)
		case u.days[before].len() == 0:
			c.Warn("subscription %s (%s in %s) is absent from %s: either it is new, or its earlier export is missing",
				u.name, cost, c.Period, c.Before)
		default:
			for side, period := range []bill.Period{c.Before, c.Period} {
				if missing := days[side].len() - u.days[side].len(); missing > 0 {
					c.Warn("subscription %s is missing %s of %s, so its cost is too low: check its export", u.name,
						words.Count(missing, "day"), period)
				}
			}
		}
	}
	if more := len(ids) - mostNamed; more > 0 {
		c.Warn("%s more: absent or missing days in one of the periods", words.Count(more, "subscription"))
	}
}
