package savings

import (
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

// slack is by how many days a monthly job or fee may miss its date.
const slack = 4

// monthly is what a change has saved on the jobs and fees that come once a month, which no weekday's level holds.
type monthly struct {
	// first and lately are a month's saving when each first and last fell due.
	saved, first, lately float64
	// waiting is set while one has not fallen due since the change.
	waiting bool
}

// takeMonthly measures the monthly jobs and fees, and takes them out of the days.
func (h *history) takeMonthly(change, last bill.Day) (m monthly) {
	extra := map[bill.Day]float64{}
	var days []bill.Day
	for day := daily.MonthsOn(change, -2); day <= last; day++ {
		if h.known[day] {
			extra[day], days = h.days[day].fees+h.excess(day, change), append(days, day)
		}
	}
	around := func(day bill.Day) (cost float64) {
		for d := day - slack; d <= day+slack; d++ {
			cost += extra[d]
		}
		return cost
	}
	take := func(day bill.Day) float64 {
		cost := around(day)
		for d := day - slack; d <= day+slack; d++ {
			if own := h.days[d]; extra[d] > 0 {
				own.onDemand, own.fees, extra[d] = own.onDemand-(extra[d]-own.fees), 0, 0
				h.days[d] = own
			}
		}
		return cost
	}
	for _, day := range days {
		fee, next := h.days[day].fees > 0, daily.MonthsOn(day, 1)
		switch {
		case extra[day] == 0 || next < change:
		case day >= change && fee: // it came with the change
			m.follow(h, 0, daily.MonthsOn(day, -1), around, take)
		// A spike that came only once is what led to the change.
		case day < change && (fee || around(daily.MonthsOn(day, -1)) > around(day)/2 || around(next) > around(day)/2):
			m.follow(h, take(day), day, around, take)
		}
	}
	return m
}

// follow compares what something cost on a day with each later month's.
func (m *monthly) follow(h *history, before float64, day bill.Day, around, take func(bill.Day) float64) {
	var gains []float64
	for months := bill.Month(1); daily.MonthsOn(day, months)-slack <= h.after[len(h.after)-1]; months++ {
		due, seen := daily.MonthsOn(day, months), true
		for d := due - slack; d <= due+slack; d++ {
			seen = seen && h.known[d]
		}
		if seen || around(due) > 0 {
			gains = append(gains, before-take(due))
			m.saved += gains[len(gains)-1]
		}
	}
	if len(gains) == 0 {
		m.waiting = true
		return
	}
	m.first, m.lately = m.first+gains[0], m.lately+gains[len(gains)-1]
}

// excess returns by how much a day stands far above the like days on its own side of the change, or 0.
func (h *history) excess(day, change bill.Day) float64 {
	like := func(step, reach bill.Day) (costs []float64) {
		for d := day - reach; d <= day+reach; d += step {
			if h.known[d] && d < change == (day < change) && d.Weekend() == day.Weekend() {
				costs = append(costs, h.days[d].onDemand)
			}
		}
		return costs
	}
	costs := like(week, 2*week)
	if len(costs) < 3 {
		costs = like(1, week)
	}
	usual, cost := daily.Median(costs), h.days[day].onDemand
	high := slices.DeleteFunc(like(1, week), func(other float64) bool { return other < cost/1.5 })
	if cost < 2*usual || len(high) > slack { // more days would be a level
		return 0
	}
	return cost - usual
}
