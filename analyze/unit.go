package analyze

import (
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/analysis/usage"
	"spend/internal/bill"
	"spend/internal/tariff"
)

// realUnit names what a slice's quantity counts, where a bill says only "1 Hour" or "1K", and how many one unit holds.
func realUnit(s *slice, currency bill.Currency) (name string, size decimal.Decimal) {
	u, one := usage.ParseUnit(s.unit), whole(1)
	gauge := u.Gauge(tariff.Meter{Family: s.family, Runtime: s.runtime}, s.layout, currency.Dollar())
	held := gauge.Size(s.cost.Float(), s.quantity.InexactFloat64())
	switch {
	case u.Base == "hour" && held == 1, s.family == tariff.Orchestration && u.Block > 1:
		return s.family.Unit(s.runtime), decimal.NewFromFloat(held)
	case u.Block > 1:
		return "× " + strings.TrimSpace(s.unit), one
	case u.Base == "":
		return "units", one
	case u.Base == "day" || u.Base == "month":
		return "unit-" + u.Base + "s", one
	}
	name = strings.TrimSpace(strings.TrimPrefix(s.unit, "1"))
	return strings.NewReplacer("/Month", "-months", "/Hour", "-hours", "/Day", "-days").Replace(name), one
}
