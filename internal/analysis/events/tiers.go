package events

import (
	"cmp"
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

// tiers is a price that depends on how much the month has used so far, as a free allowance makes it.
type tiers struct {
	// reached holds what the months had cost at the end of each day, by rising quantity.
	reached []tally
	// mean is the rate at which the line's usage is searched, and last that of the highest tier seen.
	mean, last float64
}

type tally struct{ quantity, cost float64 }

// tiered reports whether a rate depends on how much the month has used so far: it changes within a month, and the next
// begins at the first rate again. A fall through a day that was part of each is a tier too, be it the first time.
func (in *inquiry) tiered(all []plateau) bool {
	for i := 1; i < len(all); i++ {
		old, p := all[i-1], all[i]
		month := in.months[old.last]
		first := slices.IndexFunc(all, func(other plateau) bool { return in.months[other.last] >= month })
		if in.months[p.first] != month && first < i-1 && (p.price-old.price)*(all[first].price-old.price) > 0 &&
			math.Abs(p.price-old.price) > math.Abs(all[first].price-old.price)/2 {
			return true
		}
		if i > 1 && old.days == 1 && all[i-2].price > old.price && old.price > p.price &&
			in.months[all[i-2].last] == in.months[p.first] {
			return true
		}
	}
	return false
}

// wavers reports whether a rate changes too often for tiers, of which a month passes few.
func wavers(all []plateau, in *inquiry) bool {
	const mostInMonth = 8
	return len(all) > mostInMonth*int(in.months[in.days-1]-in.months[0]+1)
}

// findTiers takes the monthly saw of its rate out of a tiered line's usage.
func (in *inquiry) findTiers(l *line) {
	if all, _ := plateausOf(l.cost, l.quantity); !l.measured || !in.tiered(all) || wavers(all, in) {
		return
	}
	days := span{0, in.days - 1}
	l.used, l.tiers = l.zeros(), &tiers{reached: []tally{{}}, mean: sum(l.cost, days) / sum(l.quantity, days)}
	l.tiers.last = l.tiers.mean
	var month tally
	most := 0.0
	for t, q := range l.quantity {
		l.used[t] += q * l.tiers.mean
		if in.day(t).Number() == 1 {
			month = tally{}
		}
		// After a day that is unknown, so is the rest of its month.
		if month = (tally{month.quantity + q, month.cost + l.cost[t]}); q > 0 && daily.Known(month.cost) {
			l.tiers.reached = append(l.tiers.reached, month)
			if month.quantity > most {
				most, l.tiers.last = month.quantity, l.cost[t]/q
			}
		}
	}
	slices.SortFunc(l.tiers.reached, func(a, b tally) int { return cmp.Compare(a.quantity, b.quantity) })
}

// cost returns what a month of some quantity costs.
func (p *tiers) cost(quantity float64) float64 {
	at := slices.IndexFunc(p.reached, func(r tally) bool { return r.quantity > quantity })
	switch at {
	case 0:
		return 0
	case -1:
		top := p.reached[len(p.reached)-1]
		return top.cost + (quantity-top.quantity)*p.last
	}
	low, high := p.reached[at-1], p.reached[at]
	return low.cost + (high.cost-low.cost)*(quantity-low.quantity)/(high.quantity-low.quantity)
}

// rate returns what each unit costs that takes a month from one quantity to another.
func (p *tiers) rate(from, to float64) float64 {
	// Where the two are close, the months' small differences would count for too much.
	if least := max(from, to) / 20; math.Abs(to-from) < least {
		from = to - least
	}
	if from == to {
		return p.mean
	}
	return max(0, (p.cost(to)-p.cost(from))/(to-from))
}

// valueInTiers values a change of usage by what it did to each month's cost.
func (in *inquiry) valueInTiers(c *change) {
	p := c.line.tiers
	effect := slices.Clone(c.effect)
	for _, month := range in.Scope.Period.Months() {
		days := in.spanOf(month.Period())
		used := sum(c.line.quantity, days)
		rate := p.rate(used-sum(effect, days)/p.mean, used)
		for t := max(days.first, 0); t <= min(days.last, in.days-1); t++ {
			effect[t] *= rate / p.mean
		}
	}
	if !c.passed() {
		from, to := c.from*daysPerMonth/p.mean, c.to*daysPerMonth/p.mean
		c.scale(p.rate(from, to) / p.mean)
		c.from, c.to = p.cost(from)/daysPerMonth, p.cost(to)/daysPerMonth
	}
	c.effect = effect
}

// untiered returns what each day of a tiered line would have cost more at the rate that the rest of a month will pay.
func (in *inquiry) untiered(l *line, month bill.Month) daily.Series {
	days := in.spanOf(month.Period())
	used := sum(l.quantity, days)
	rest := lastWeeks(l.quantity).Mean() * float64(days.len()-countKnown(l.quantity, days))
	rate, more := l.tiers.rate(used, used+rest), make([]float64, in.days)
	for t, q := range l.quantity {
		more[t] = q*rate - l.cost[t]
	}
	return daily.Series{First: in.day(0), Cost: more}
}
