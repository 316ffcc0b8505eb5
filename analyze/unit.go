package analyze

import (
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/tariff"
)

var unitSpelling = regexp.MustCompile(`^(\d*)\s*([KMB]\b)?[\s/]*(.*)$`)

// unit is a unit of measure without its spelling: "1 Hour", "1/Hour" and "Hours" are the same.
type unit struct {
	// block is how many of base one unit holds, such as "10K"; empty for one.
	block string
	base  string
}

func parseUnit(text string) unit {
	parts := unitSpelling.FindStringSubmatch(strings.Join(strings.Fields(text), " "))
	u := unit{parts[1] + parts[2], strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(parts[3], " ", "")), "s")}
	if u.block == "1" {
		u.block = ""
	}
	if u.base == "unit" {
		u.base = ""
	}
	return u
}

func (u unit) perMonth() bool { return strings.Contains(u.base, "month") }

// realUnit names what a meter's quantity counts, where a bill says only "1 Hour" or "1K", and how many one unit holds.
func realUnit(text string, family tariff.Family, runtime tariff.Runtime) (name string, size decimal.Decimal) {
	u, one := parseUnit(text), whole(1)
	switch {
	case family == tariff.Orchestration && u.block == "1K":
		return family.Unit(runtime), whole(1000)
	case u.block != "":
		return "× " + strings.TrimSpace(text), one
	case u.base == "hour":
		return family.Unit(runtime), one
	case u.base == "":
		return "units", one
	case u.base == "day" || u.base == "month":
		return "unit-" + u.base + "s", one
	}
	name = strings.TrimSpace(strings.TrimPrefix(text, "1"))
	return strings.NewReplacer("/Month", "-months", "/Hour", "-hours", "/Day", "-days").Replace(name), one
}
