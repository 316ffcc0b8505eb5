package advice

import (
	"math"
	"slices"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
)

// usage is some charges of one resource, oldest first.
type usage []attribution.Charge

// usage gives the charges on a spend's meters, whatever the pipeline.
func (f *facts) usage(s Spend) usage {
	return f.charges[s.Resource].where(func(c attribution.Charge) bool {
		return s.has(attribution.Meter{Resource: c.Resource, Meter: c.Tariff()})
	})
}

// eachResource judges every resource that has charges of the families in the month.
func eachResource(families []tariff.Family, judge func(f *facts, resource string, u usage) *Case) func(*facts) []Case {
	return func(f *facts) (cases []Case) {
		for _, resource := range f.resources() {
			u := f.usage(Spend{Resource: resource, Families: families})
			if slices.ContainsFunc(u, func(c attribution.Charge) bool { return f.Period.Has(c.Day) }) {
				if c := judge(f, resource, u); c != nil {
					c.resource = resource
					cases = append(cases, *c)
				}
			}
		}
		return cases
	}
}

func uncommitted(c attribution.Charge) bool { return !c.Committed }

func (u usage) where(keep func(attribution.Charge) bool) (kept usage) {
	for _, c := range u {
		if keep(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (u usage) of(family tariff.Family) usage {
	return u.where(func(c attribution.Charge) bool { return c.Family == family })
}

func (u usage) total(p bill.Period) (total attribution.Amount) {
	for _, c := range u {
		if p.Has(c.Day) {
			total = total.Add(attribution.Amount{Cost: c.Cost, Quantity: c.Quantity})
		}
	}
	return total
}

func (u usage) cost(p bill.Period) bill.Money  { return u.total(p).Cost }
func (u usage) quantity(p bill.Period) float64 { return u.total(p).Quantity }

// daily gives the days of a period that have charges.
func (u usage) daily(p bill.Period) map[bill.Day]attribution.Amount {
	days := map[bill.Day]attribution.Amount{}
	for _, c := range u {
		if p.Has(c.Day) {
			days[c.Day] = days[c.Day].Add(attribution.Amount{Cost: c.Cost, Quantity: c.Quantity})
		}
	}
	return days
}

// quantities gives the quantity on each of the days, which are in order.
func (u usage) quantities(days []bill.Day) []float64 {
	daily, values := u.daily(bill.Period{First: days[0], Last: days[len(days)-1]}), make([]float64, len(days))
	for i, day := range days {
		values[i] = daily[day].Quantity
	}
	return values
}

// alwaysOn gives the number of units that were up round the clock, if that was so on nine days in ten and on
// the last three. fits says which numbers of units can exist.
func (f *facts) alwaysOn(u usage, fits func(units int) bool) (units int, on bool) {
	if !f.showsPattern() {
		return 0, false
	}
	days := 0
	for i, quantity := range u.quantities(f.days) {
		// The slack stays small for large quantities, which are all near some multiple of 24.
		units = int(math.Round(quantity / 24))
		if units > 0 && fits(units) && math.Abs(quantity-24*float64(units)) <= min(0.02*quantity, 2) {
			days++
		} else if i >= len(f.days)-3 {
			return 0, false
		}
	}
	return units, 10*days >= 9*len(f.days)
}

// level is what a month's usage comes to.
type level struct {
	month    bill.Month
	cost     bill.Money
	quantity float64
}

// levels gives the unbroken run of months that ends with this one, each carried to all its days. It leaves out
// the month in which the usage began, which would pass for growth.
func (f *facts) levels(u usage) (levels []level) {
	for month := f.Month; month >= f.Month-monthsBack; month-- {
		days, total := f.daysOf(month), u.total(f.Ledger.Settled(month))
		if len(days) < week || total.Quantity <= 0 || f.byDay(month) && u[0].Day > days[3] {
			break
		}
		whole := float64(month.Period().Len()) / float64(len(days))
		levels = append(levels, level{month, times(total.Cost, whole), total.Quantity * whole})
	}
	slices.Reverse(levels)
	return levels
}

func (l level) perDay() float64   { return l.quantity / float64(l.month.Period().Len()) }
func (l level) perMonth() float64 { return l.quantity }

// rise is growth in every month of two or more.
type rise struct {
	from, to level
	by       float64
}

// rising finds growth of at least so much a month on average. Two months alone must show twice that.
func (f *facts) rising(u usage, size func(level) float64, least float64) (rise, bool) {
	levels := f.levels(u)
	steps := len(levels) - 1
	if steps < 1 {
		return rise{}, false
	}
	for i := range steps {
		if size(levels[i+1]) < size(levels[i])*(1+least/4) {
			return rise{}, false
		}
	}
	r := rise{levels[0], levels[steps], size(levels[steps])/size(levels[0]) - 1}
	return r, r.by >= least*float64(max(steps, 2))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[(len(sorted)-1)/2]
}
