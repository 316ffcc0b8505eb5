// Package forecast predicts the days of a month that a series of daily costs does not know yet.
//
// It fits the week, tries explanations on top of it (growth, steps, odd days) and averages their predictions by how
// well each accounts for the past. docs/methods.md describes the method.
package forecast

import (
	"cmp"
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

const week = daily.Week

// Coverage is the share of outcomes that a range is meant to hold.
const Coverage = 0.8

// Outlook is the prediction for a month's unknown days.
type Outlook struct {
	// Days holds the expected cost of each day that was unknown.
	Days map[bill.Day]float64
	// Below and Above are how far the range reaches either side of their sum.
	Below, Above float64
}

// Month predicts the unknown days of a month from a series that ends with it.
// Days before the first known one are left alone: there may have been nothing yet to pay for.
func Month(series daily.Series, month bill.Month) Outlook {
	var wanted []int
	for t := max(series.Index(month.First()),
		slices.IndexFunc(series.Cost, daily.Known)); t <= series.Index(month.Last()); t++ {
		if !daily.Known(series.At(t)) {
			wanted = append(wanted, t)
		}
	}
	outlook := Outlook{Days: map[bill.Day]float64{}}
	if len(wanted) == 0 || !slices.ContainsFunc(series.Cost, func(cost float64) bool { return cost > 0 }) {
		return outlook
	}
	monthly, rest := findJobs(series, month)
	l := newLayout(rest, wanted)
	costs := l.column(func(t int) float64 { return when(daily.Known(l.At(t)), l.At(t)) })
	base := l.base()
	events := l.events()
	var fits []fit
	for _, w := range wanderings {
		switch {
		case w.share == 0:
			fits = append(fits, newFit(newFilter(l, 0), w.odds, costs, base, append(l.growths(), events...)))
		case len(l.known) >= 4*week: // with less, wandering cannot be told from noise
			fits = append(fits, newFit(newFilter(l, w.share), w.odds, costs, base, events))
		}
	}
	best := slices.MaxFunc(fits, func(a, b fit) int { return cmp.Compare(a.models[0].score, b.models[0].score) })
	days, sum := best.days(), 0.0
	for _, cost := range days {
		sum += cost
	}
	low, middle, high := blend(fits, best).quantiles()
	for i, t := range wanted {
		outlook.Days[l.Day(t)] = middle / float64(len(wanted))
		if sum > 0 {
			outlook.Days[l.Day(t)] = days[i] * middle / sum
		}
	}
	outlook.Below, outlook.Above = middle-low, high-middle
	outlook.expect(monthly, month)
	return outlook
}

// fit is the models of a series under one degree of wandering, the likeliest first.
type fit struct {
	search
	filter filter
	models []*model
}

func newFit(f filter, odds float64, costs column, base []column, terms []term) fit {
	s := search{known: len(f.known), odds: math.Log(odds) - f.penalty()}
	for _, t := range terms {
		s.terms = append(s.terms, term{f.apply(t.values), t.odds})
	}
	var filtered []column
	for _, c := range base {
		filtered = append(filtered, f.apply(c))
	}
	return fit{s, f, s.run(f.apply(costs), filtered)}
}

// days returns the likeliest model's prediction for each wanted day.
func (f fit) days() (days []float64) {
	for _, negated := range f.models[0].residual[f.known:] {
		days = append(days, max(0, -negated))
	}
	return days
}
