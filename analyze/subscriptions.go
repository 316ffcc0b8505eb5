package analyze

import (
	"cmp"
	"fmt"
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
	// compared is false when there is no earlier side to be absent from.
	compared bool
}

func (u uneven) absent() bool {
	return u.compared && (u.days[before].len() == 0 || u.days[now].len() == 0)
}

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
					u = uneven{days: sides{{}, {}}, compared: c.Compared}
				}
				u.name, u.days[side][month] = cmp.Or(s.Name, s.Subscription), all[side][month]
				if !coverage.Monthly {
					u.days[side][month] &= s.Covered
				}
				found[s.Subscription] = u
			}
		}
	}
	maps.DeleteFunc(found, func(id string, u uneven) bool {
		return c.joined(id) || c.left(id) ||
			u.days[before].len() == all[before].len() && u.days[now].len() == all[now].len()
	})
	return found
}

// joined reports whether a subscription is simply new: it began within the later period, whose export has all of its
// days, and the same exports held nothing of it before.
func (c Comparison) joined(id string) bool {
	window := bill.Period{First: c.Before.First.Month().First(), Last: c.Period.Last}
	life := c.life(window, id)
	return c.Compared && life.Len() > 0 && life.First > c.Period.First &&
		c.reliable(c.Period, id).len() == c.Ledger.known(c.Period).len() &&
		!slices.ContainsFunc(c.Before.Months(), func(month bill.Month) bool {
			return !c.trulyAbsent(window, month, id)
		})
}

// left reports whether a subscription was seen to close within the earlier period's months.
func (c Comparison) left(id string) bool {
	window := bill.Period{First: c.Before.First.Month().First(), Last: c.Period.Last}
	life := c.life(window, id)
	return c.Compared && life.Len() > 0 && life.Last.Month() < c.Period.First.Month() &&
		c.reliable(c.Before, id).len() == c.Ledger.known(c.Before).len() && c.seenToLeave(window, life, id)
}

// subscriptionDoubts says what an uneven subscription lacks of one side's known days.
func (c Comparison) subscriptionDoubts(id string, u uneven, side int, known daySet, cost [2]bill.Money) (all []Doubt) {
	period := [2]bill.Period{c.Before, c.Period}[side]
	absent := u.absent() && u.days[side].len() == 0
	for _, month := range period.Months() {
		d := Doubt{Gap: Gap{AbsentSubscription, month, period.In(month), id}}
		switch {
		case absent && side == now:
			d.Warning = fmt.Sprintf(
				"subscription %s (%s in %s) is absent from %s: that is no saving unless it was closed, so check its export",
				u.name, c.Currency.Format(cost[before]), c.Before, c.Period)
		case absent:
			d.Warning = fmt.Sprintf(
				"subscription %s (%s in %s) is absent from %s: either it is new, or its earlier export is missing",
				u.name, c.Currency.Format(cost[now]), c.Period, c.Before)
		default:
			d.Kind, d.Days = MissingDays, known[month]&^u.days[side][month]
			d.Warning = fmt.Sprintf("subscription %s is missing %s of %s, so its cost is too low: check its export",
				u.name, words.Count(d.Days.Len(), "day"), period.In(month).Span(month))
		}
		if d.Days != 0 {
			all = append(all, d)
		}
	}
	return all
}

// warnOfSubscriptions passes on the doubts about single subscriptions, largest first.
func (h *Heading) warnOfSubscriptions(doubts []Doubt, costs stakes) {
	warnings := map[string][]string{}
	for _, d := range doubts {
		if d.Subscription != "" {
			warnings[d.Subscription] = append(warnings[d.Subscription], d.Warning)
		}
	}
	ids := slices.SortedFunc(maps.Keys(warnings), func(a, b string) int {
		return cmp.Or(cmp.Compare(costs.size(b), costs.size(a)), cmp.Compare(a, b))
	})
	for _, id := range ids[:min(len(ids), mostNamed)] {
		for _, warning := range warnings[id] {
			h.Warn("%s", warning)
		}
	}
	if more := len(ids) - mostNamed; more > 0 {
		h.Warn("%s more: absent or missing days in one of the periods", words.Count(more, "subscription"))
	}
}
