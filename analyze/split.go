package analyze

import (
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"spend/internal/analysis/usage"
	"spend/internal/bill"
	"spend/internal/tariff"
)

const (
	// coverageMove is the least change in the covered share of usage that counts as one.
	coverageMove = 0.01
	// blockJump is the least ratio between two layouts' rates that betrays a block size; the smallest common block is
	// 10.
	blockJump = 5
)

// The two sides of a comparison.
const (
	before = iota
	now
)

// charge is how top.sql sorts lines.
type charge string

const (
	plainUsage   charge = "usage"
	coveredUsage charge = "covered"
	unusedCharge charge = "unused"
	purchase     charge = "purchase"
)

// slice is a row of top.sql: the lines of one side that share all that effects depend on.
type slice struct {
	group
	side             int
	charge           charge
	unit, layout     string
	family           tariff.Family
	runtime          tariff.Runtime
	subscription     string // only of those that are told apart
	month            bill.Day
	days             bill.Days
	cost             bill.Money
	quantity         bill.Quantity
	weekend, fxRatio bill.Quantity
}

func (s *slice) isUsage() bool { return s.charge == plainUsage || s.charge == coveredUsage }

// change is the slice's part in cost less previous cost.
func (s *slice) change() bill.Money {
	if s.side == before {
		return s.cost.Neg()
	}
	return s.cost
}

// sides holds the days with data, before and now.
type sides [2]daySet

// calendar knows the days behind a comparison.
type calendar struct {
	all sides
	// gappy holds the days of the subscriptions whose exports cover fewer.
	gappy map[string]sides
	// uncut is set when the earlier month could not be cut to the days of an open one.
	uncut bool
	// undated is set when the earlier month came as totals, which do not say on how many days a meter was used.
	undated bool
}

// split works out the effects of each meter, and sums them.
func (c calendar) split(all []*slice) Effects {
	type identity struct {
		meter        Meter
		subscription string
	}
	// A download without meter IDs can be matched only by name.
	nameless := map[Meter]bool{}
	for _, s := range all {
		if s.meter.ID == "" {
			nameless[s.meter.names()] = true
		}
	}
	merged := sharedGrain(all)
	var effects Effects
	meters := map[identity][]*slice{}
	for _, s := range all {
		id := identity{meter: s.meter.folded()}
		if nameless[s.meter.names()] {
			id.meter.ID = ""
		}
		id.meter = merged(id.meter)
		if _, gappy := c.gappy[s.subscription]; gappy {
			id.subscription = s.subscription
		}
		switch s.charge {
		case purchase:
			effects.Purchases = effects.Purchases.Add(s.change())
		case unusedCharge:
			effects.Commitment = effects.Commitment.Add(s.change())
		case plainUsage, coveredUsage:
			meters[id] = append(meters[id], s)
		}
	}
	for id, used := range meters {
		days, gappy := c.gappy[id.subscription]
		if !gappy {
			days = c.all
		}
		effects.add(c.splitMeter(used, days))
	}
	return effects
}

// tally is one side's usage of a meter.
type tally struct {
	cost                       bill.Money
	quantity, weekend, covered decimal.Decimal
	// converted is the cost of the lines that give an exchange rate, and priced the same in the pricing currency.
	converted, priced decimal.Decimal
	days              daySet
}

func tallies(used []*slice) [2]tally {
	both := [2]tally{{days: daySet{}}, {days: daySet{}}}
	for _, s := range used {
		t := &both[s.side]
		t.cost = t.cost.Add(s.cost)
		t.quantity = t.quantity.Add(s.quantity.Decimal)
		t.weekend = t.weekend.Add(s.weekend.Decimal)
		if s.charge == coveredUsage {
			t.covered = t.covered.Add(s.quantity.Decimal)
		}
		if s.fxRatio.IsPositive() {
			t.converted = t.converted.Add(s.cost.Decimal())
			t.priced = t.priced.Add(bill.Ratio(s.cost.Decimal(), s.fxRatio.Decimal))
		}
		t.days[s.month.Month()] |= s.days
	}
	return both
}

func (t tally) used() bool { return !t.cost.IsZero() || !t.quantity.IsZero() }

func (t tally) coveredShare() float64 {
	return t.covered.InexactFloat64() / t.quantity.InexactFloat64()
}

// splitMeter explains one meter's change in usage cost.
func (c calendar) splitMeter(used []*slice, days sides) Effects {
	both := tallies(used)
	t0, t1 := both[before], both[now]
	change := t1.cost.Sub(t0.cost)
	switch {
	case !t0.used():
		return Effects{New: change}
	case !t1.used():
		return Effects{Stopped: change}
	case t0.quantity.IsZero() || t1.quantity.IsZero():
		calendar := c.withoutQuantities(both, days)
		return Effects{Calendar: calendar, Other: change.Sub(calendar)}
	case !t0.quantity.IsPositive() || !t1.quantity.IsPositive() || !oneUnit(used):
		return Effects{Other: change}
	}
	moved := math.Abs(t1.coveredShare()-t0.coveredShare()) >= coverageMove
	if moved && c.sameCover(used, days) {
		return c.splitBesideCover(used, days)
	}
	if !moved && (t0.cost.IsZero() || jumpsWithLayout(used)) {
		return Effects{Other: change}
	}
	expected := t0.cost.Mul(c.stretch(t0, days, usage.ParseUnit(used[0].unit))).Round(bill.StoredPlaces)
	atOldRate := t0.cost.Mul(t1.quantity).Div(t0.quantity)
	e := Effects{Calendar: expected.Sub(t0.cost), Volume: atOldRate.Sub(expected)}
	if t0.priced.IsPositive() && t1.priced.IsPositive() && t1.converted.IsPositive() {
		atOldExchange := t1.cost.Mul(t0.converted).Mul(t1.priced).Div(t0.priced.Mul(t1.converted))
		e.FX = t1.cost.Sub(atOldExchange)
	}
	if rest := t1.cost.Sub(atOldRate).Sub(e.FX); moved {
		e.Commitment = rest
	} else {
		e.Rate = rest
	}
	return e
}

func withCharge(used []*slice, kind charge) []*slice {
	return slices.DeleteFunc(slices.Clone(used), func(s *slice) bool { return s.charge != kind })
}

// sameCover reports whether commitments covered as much of a meter as before, but for the calendar.
func (c calendar) sameCover(used []*slice, days sides) bool {
	both := tallies(withCharge(used, coveredUsage))
	if !both[before].quantity.IsPositive() {
		return false
	}
	expected := both[before].quantity.Mul(c.stretch(both[before], days, usage.ParseUnit(used[0].unit)))
	return math.Abs(both[now].quantity.InexactFloat64()/expected.InexactFloat64()-1) < coverageMove
}

// splitBesideCover explains a meter whose covered share moved only because the usage on demand did.
func (c calendar) splitBesideCover(used []*slice, days sides) Effects {
	e := c.splitMeter(withCharge(used, plainUsage), days)
	e.Volume, e.New, e.Stopped = bill.Sum(e.Volume, e.New, e.Stopped), bill.Money{}, bill.Money{}
	e.add(c.splitMeter(withCharge(used, coveredUsage), days))
	return e
}

// steady reports whether the earlier usage came on enough days for their number to matter.
func (c calendar) steady(t tally, days sides) bool {
	return days[before].len() > 0 && (c.uncut || c.undated || 4*t.days.len() >= days[before].len())
}

// stretch is the factor by which the calendar alone would have changed the earlier quantity.
func (c calendar) stretch(t tally, days sides, u usage.Unit) decimal.Decimal {
	weekdays0, weekends0 := days[before].count()
	weekdays1, weekends1 := days[now].count()
	switch {
	case !c.steady(t, days):
		return whole(1)
	case c.uncut, u.PerMonth():
		return bill.Ratio(days[now].months(), days[before].months())
	case c.undated, weekdays0 == 0, weekends0 == 0:
		return bill.Ratio(whole(weekdays1+weekends1), whole(weekdays0+weekends0))
	}
	onWeekdays := t.quantity.Sub(t.weekend).Mul(whole(weekdays1 * weekends0))
	onWeekends := t.weekend.Mul(whole(weekends1 * weekdays0))
	return bill.Ratio(onWeekdays.Add(onWeekends), t.quantity.Mul(whole(weekdays0*weekends0)))
}

// oneUnit reports whether quantities can be compared. A layout that names no unit contradicts none.
func oneUnit(used []*slice) bool {
	var first string
	return !slices.ContainsFunc(used, func(s *slice) bool {
		if first == "" {
			first = s.unit
		}
		return s.unit != "" && s.unit != first && usage.ParseUnit(s.unit) != usage.ParseUnit(first)
	})
}

// jumpsWithLayout reports whether one layout counts blocks where another counts single units.
func jumpsWithLayout(used []*slice) bool {
	if !slices.ContainsFunc(used, func(s *slice) bool { return s.layout != used[0].layout }) {
		return false
	}
	costs, quantities := map[string]float64{}, map[string]float64{}
	for _, s := range used {
		costs[s.layout] += s.cost.Float()
		quantities[s.layout] += s.quantity.InexactFloat64()
	}
	lowest, highest := math.Inf(1), 0.0
	for layout, cost := range costs {
		if cost > 0 && quantities[layout] > 0 {
			lowest, highest = min(lowest, cost/quantities[layout]), max(highest, cost/quantities[layout])
		}
	}
	return highest >= blockJump*lowest
}
