package events

import (
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

const (
	// sameRate is the share by which rounding may move a rate.
	sameRate = 0.004
	// blockJump is the least jump in a rate that betrays a change in what the quantity counts, if the quantity jumps
	// back.
	blockJump = 5
)

// repricing is a day from which the same usage cost more or less. from and to are the cost of one of a line's used.
type repricing struct {
	kind       Kind
	at         int
	undated    bool
	from, to   float64
	commitment *commitment
}

// findRates splits a line's cost into usage at one rate, and the changes in that rate.
func (in *inquiry) findRates(l *line) {
	if l.covered != nil && !l.unused {
		in.findCover(l)
		return
	}
	exchange := in.exchangeRates(l)
	l.used = l.zeros()
	for t, cost := range l.cost {
		l.used[t] = cost / exchange[t]
	}
	price := slices.Repeat([]float64{1}, in.days)
	if l.measured && !l.unused {
		in.findPrices(l, price)
	}
	for t := 1; t < in.days; t++ {
		for _, factor := range []struct {
			kind     Kind
			from, to float64
			rest     float64
		}{
			{ExchangeRate, exchange[t-1], exchange[t], price[t-1]}, {Price, price[t-1], price[t], exchange[t]},
		} {
			if factor.from != factor.to {
				l.rates = append(l.rates, repricing{
					kind: factor.kind, at: t, from: factor.from * factor.rest, to: factor.to * factor.rest,
					undated: factor.kind == Price && !in.wasBilled(l, t-1),
				})
			}
		}
	}
	if len(l.rates) == 0 {
		l.used = slices.Clone(l.cost)
		in.findTiers(l)
	}
}

// wasBilled reports whether a line had usage on a day or over the weekend that ends with it, so that a new price on the
// next began then.
func (in *inquiry) wasBilled(l *line, t int) bool {
	for ; t > 0 && in.day(t).Weekend() && l.quantity[t] == 0; t-- {
	}
	return l.quantity[t] > 0
}

// exchangeRates gives each day its month's rate, relative to the latest. A month without one takes its neighbour's.
func (in *inquiry) exchangeRates(l *line) []float64 {
	rates := slices.Repeat([]float64{1}, in.days)
	if l.atPar == nil {
		return rates
	}
	latest, rate := 0.0, 1.0
	for last := in.days - 1; last >= 0; {
		month := span{slices.Index(in.months, in.months[last]), last}
		cost, atPar := 0.0, 0.0
		for t := month.first; t <= month.last; t++ {
			if l.atPar[t] > 0 && daily.Known(l.cost[t]) {
				cost, atPar = cost+l.cost[t], atPar+l.atPar[t]
			}
		}
		if atPar > 0 && latest == 0 {
			latest = cost / atPar
		} else if atPar > 0 && !near(cost/atPar/latest, rate, 1e-9) {
			rate = cost / atPar / latest
		}
		for ; last >= month.first; last-- {
			rates[last] = rate
		}
	}
	return rates
}

// plateau is a run of billed days at one price.
type plateau struct {
	span
	days  int
	price float64
}

func plateausOf(cost, quantity []float64) (all []plateau, days int) {
	for t, q := range quantity {
		if !(q > 0) {
			continue
		}
		days++
		if n := len(all); n > 0 && near(all[n-1].price, cost[t]/q, sameRate) {
			all[n-1].last, all[n-1].days = t, all[n-1].days+1
		} else {
			all = append(all, plateau{span{t, t}, 1, cost[t] / q})
		}
	}
	return all, days
}

// findPrices fills in each day's price relative to the highest, if the line went from one steady price to another.
// A rate that wavers, as Spot's does, stays a part of the usage.
func (in *inquiry) findPrices(l *line, price []float64) {
	all, days := plateausOf(l.used, l.quantity)
	if len(all) < 2 || in.tiered(all) {
		return
	}
	var steady []plateau
	odd := 0
	for i, p := range all {
		switch n := len(steady); {
		case p.days < 3 && days >= 2*week && (i < len(all)-1 || p.days < 2):
			odd += p.days
		case n > 0 && near(steady[n-1].price, p.price, sameRate):
			steady[n-1].last = p.last
		default:
			steady = append(steady, p)
		}
	}
	if len(steady) < 2 || len(steady) > 4 || odd > days/8 || days < 2*len(steady)-1 {
		return
	}
	highest := 0.0
	for i, p := range steady {
		if i > 0 && countsOtherwise(l, steady[i-1], p) {
			l.measured = false
			return
		}
		highest = max(highest, p.price)
	}
	for i, p := range steady {
		from := 0
		if i > 0 {
			from = p.first
			if t := from - 1; t > steady[i-1].last && l.quantity[t] > 0 { // a day that was part of each
				from = t
			}
		}
		for t := from; t < in.days; t++ {
			price[t] = p.price / highest
		}
	}
	for t, q := range l.quantity {
		if q > 0 {
			l.used[t] = q * highest
		}
	}
}

// countsOtherwise reports whether the rate jumped only because one layout counts blocks and another single units.
func countsOtherwise(l *line, old, next plateau) bool {
	return min(old.price, next.price) > 0 && max(old.price, next.price) >= blockJump*min(old.price, next.price) &&
		near(mean(l.cost, old.span), mean(l.cost, next.span), 0.6)
}

// rateAt returns the cost of one of a line's used on a day, before any change of that day.
func (l *line) rateAt(t int) float64 {
	if len(l.rates) == 0 {
		return 1
	}
	rate := l.rates[0].from
	for _, r := range l.rates {
		if r.at <= t {
			rate = r.to
		}
	}
	return rate
}

// usualRate is what one of a line's used has cost lately.
func (l *line) usualRate() float64 {
	if all := (span{0, len(l.used) - 1}); l.covered != nil && sum(l.used, all) > 0 {
		return sum(l.cost, all) / sum(l.used, all)
	}
	return 1
}

// reprice adds a line's changes of rate, and values its changes of usage at the rate of their own days.
func (in *inquiry) reprice(l *line) {
	var added []*change
	for _, r := range l.rates {
		// What usage did later is no part of this change.
		going := slices.Clone(l.used)
		for _, c := range l.changes {
			if c.at >= r.at && c.kind != Creep {
				for t, effect := range c.effect {
					going[t] -= effect
				}
			}
		}
		c := &change{
			line: l, kind: r.kind, at: r.at, until: lasts, undated: r.undated || !follows(l.cost, r.at),
			effect: l.zeros(), sharp: true, commitment: r.commitment,
		}
		for t := r.at; t < in.days; t++ {
			c.effect[t] += going[t] * (r.to - r.from)
		}
		if t := r.at; r.kind != ExchangeRate && going[t] == l.used[t] && l.rateAt(t) == r.to {
			c.effect[t] = l.cost[t] - l.used[t]*r.from // the day may be part of each
		}
		lately := lastWeeks(going)
		for d, used := range lately {
			c.ahead[d] = used * (r.to - r.from)
		}
		c.from, c.to = lately.Mean()*r.from, lately.Mean()*r.to
		added = append(added, c)
	}
	for _, c := range l.changes {
		if l.tiers != nil {
			in.valueInTiers(c)
		} else {
			c.scale(in.rateFor(c))
		}
	}
	l.changes = append(l.changes, added...)
}

// lastWeeks returns the mean of each day of the week over the last four that are known.
func lastWeeks(values []float64) (w shape.Week) {
	known := knownSpan(values)
	var count shape.Week
	for t := known.last; t >= max(known.first, known.last-4*week+1); t-- {
		if daily.Known(values[t]) {
			w[t%week], count[t%week] = w[t%week]+values[t], count[t%week]+1
		}
	}
	for d := range w {
		w[d] /= max(count[d], 1)
	}
	return w
}
