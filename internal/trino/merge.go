package trino

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"spend/internal/bill"
)

// abandonedAfter is how many days a client may fall behind the others before it stops holding a month open.
// A store allows its exports as long.
const abandonedAfter = 35

// byMonth groups the clients' months, by basis and then oldest first.
func byMonth(months []clientMonth) [][]clientMonth {
	order := func(a, b clientMonth) int {
		return cmp.Or(cmp.Compare(a.Coverage.Basis, b.Coverage.Basis), cmp.Compare(a.Coverage.Month, b.Coverage.Month))
	}
	var groups [][]clientMonth
	for _, m := range slices.SortedStableFunc(slices.Values(months), order) {
		if last := len(groups) - 1; last < 0 || order(groups[last][0], m) != 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], m)
	}
	return groups
}

// merge returns each month's coverage over all clients. One client's comes back as it is.
func merge(months []clientMonth) []bill.Coverage {
	lastMonth, lastMade := map[bill.Basis]bill.Month{}, map[bill.Basis]bill.Day{}
	for _, m := range months {
		c := m.Coverage
		lastMonth[c.Basis], lastMade[c.Basis] = max(lastMonth[c.Basis], c.Month), max(lastMade[c.Basis], c.AsOf)
	}
	var merged []bill.Coverage
	for _, group := range byMonth(months) {
		basis := group[0].Coverage.Basis
		merged = append(merged, mergeMonth(group, lastMonth[basis], lastMade[basis]))
	}
	return merged
}

func mergeMonth(group []clientMonth, lastMonth bill.Month, lastMade bill.Day) bill.Coverage {
	all := bill.Coverage{Basis: group[0].Coverage.Basis, Month: group[0].Coverage.Month}
	all.Latest = all.Month == lastMonth
	for _, m := range group {
		c := m.Coverage
		all.Covered, all.AsOf, all.Latest = all.Covered|c.Covered, max(all.AsOf, c.AsOf), all.Latest && c.Latest
		all.Monthly = all.Monthly || c.Monthly
		all.Thinned = all.Thinned || c.Thinned
		all.Summary = all.Summary || c.Summary
		all.Subtotals, all.Runs = append(all.Subtotals, c.Subtotals...), append(all.Runs, c.Runs...)
	}
	all.Subtotals = addUp(all.Subtotals)
	for _, m := range group {
		c := m.Coverage
		// Days that other clients have and this one has yet to load would pass for a saving.
		toCome := bill.Period{First: c.Covered.Span(c.Month).Last + 1, Last: c.Month.Last()}.In(c.Month) & all.Covered
		switch {
		case toCome != 0 && lastMade-c.AsOf > abandonedAfter:
		case c.Latest:
			all.Unsettled |= c.Unsettled | toCome
		default:
			all.Unsettled |= c.Unsettled
		}
	}
	return all
}

// addUp leaves one subtotal for each currency and subscription. Lines with no subscription can be any client's.
func addUp(subtotals []bill.Subtotal) []bill.Subtotal {
	order := func(a, b bill.Subtotal) int {
		return cmp.Or(cmp.Compare(a.Currency, b.Currency), cmp.Compare(a.Subscription, b.Subscription))
	}
	var sums []bill.Subtotal
	for _, s := range slices.SortedStableFunc(slices.Values(subtotals), order) {
		if len(sums) == 0 || order(sums[len(sums)-1], s) != 0 {
			sums = append(sums, s)
			continue
		}
		sum := &sums[len(sums)-1]
		sum.Name, sum.Cost, sum.Lines = max(sum.Name, s.Name), sum.Cost.Add(s.Cost), sum.Lines+s.Lines
		sum.Covered, sum.Charged = sum.Covered|s.Covered, sum.Charged|s.Charged
	}
	return sums
}

// sameCoverage compares as JSON, which is the form in which coverage went to the lake.
func sameCoverage(a, b []bill.Coverage) bool {
	first, errA := json.Marshal(append([]bill.Coverage{}, a...))
	second, errB := json.Marshal(append([]bill.Coverage{}, b...))
	return errA == nil && errB == nil && bytes.Equal(first, second)
}
