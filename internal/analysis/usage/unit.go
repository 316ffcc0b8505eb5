package usage

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"spend/internal/bill"
	"spend/internal/tariff"
)

var unitSpelling = regexp.MustCompile(`^(\d*)\s*([KkMB]\b)?[\s/]*(.*)$`)

// Unit is a unit of measure without its spelling: "1 Hour", "1/Hour" and "Hours" are the same.
type Unit struct {
	// Block is how many of Base the unit names: 10,000 for "10K".
	Block float64
	Base  string
}

// ParseUnit reads a unit of measure.
func ParseUnit(text string) Unit {
	parts := unitSpelling.FindStringSubmatch(strings.Join(strings.Fields(text), " "))
	count, _ := strconv.ParseFloat(parts[1], 64) // 0 where there is no number
	times := map[string]float64{"": 1, "K": 1e3, "M": 1e6, "B": 1e9}[strings.ToUpper(parts[2])]
	u := Unit{max(count, 1) * times, strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(parts[3], " ", "")), "s")}
	if u.Base == "unit" {
		u.Base = ""
	}
	return u
}

// PerMonth reports whether a day's quantity is a share of its month, and so depends on the month's length.
func (u Unit) PerMonth() bool { return strings.Contains(u.Base, "month") }

// ByTheClock reports whether the unit counts time for which something exists, as a size or a tier is billed.
func (u Unit) ByTheClock() bool {
	return u.Base == "hour" || u.Base == "day" || u.Base == "month"
}

// dedicatedSQLPrice is about what 100 DWUs cost for an hour, in dollars.
const dedicatedSQLPrice = 1.2

// Gauge tells how many runs, hours or other single things one of a meter's billed quantity is. Under a unit such as
// "100 Hours", some exports count blocks and others hours.
type Gauge struct {
	block, listPrice float64
}

// Gauge returns the gauge of a meter. dollar is what a US dollar is in the bill's currency.
func (u Unit) Gauge(meter tariff.Meter, layout string, dollar float64) Gauge {
	g := Gauge{block: u.Block}
	if u.Block == 1 && meter.Family == tariff.Orchestration {
		g.block = 1000
	}
	if g.block == 1 {
		return g
	}
	g.listPrice = tariff.ListPrices()[meter].Float() * dollar
	if meter.Family == "dedicated-sql" {
		g.listPrice = dedicatedSQLPrice * dollar
	}
	if g.listPrice == 0 && layout == countsSingleHours && u.Base == "hour" {
		g.block = 1
	}
	return g
}

// Gauge returns the gauge of the series' meter.
func (s *Series) Gauge(meter tariff.Meter, currency bill.Currency) Gauge {
	dollar := s.ExchangeRate
	if dollar <= 0 || dollar == 1 {
		dollar = currency.Dollar()
	}
	return ParseUnit(s.Unit).Gauge(meter, s.Layout, dollar)
}

// countsSingleHours is the layout whose quantity is hours, whatever block its unit names.
const countsSingleHours = "legacy"

// Size returns the number of single things in a quantity of one. Where the list price is known, the reading that
// comes nearer to it wins.
func (g Gauge) Size(cost, quantity float64) float64 {
	if g.listPrice > 0 && quantity != 0 && cost != 0 && math.Abs(cost/quantity) < g.listPrice*math.Sqrt(g.block) {
		return 1
	}
	return g.block
}
