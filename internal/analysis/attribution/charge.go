package attribution

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// Line is what the charges of a resource's meter have in common.
type Line struct {
	// Resource is the resource dimension: a Spark pool, where Owner gives its workspace.
	Resource, Pipeline string
	Trigger            bool
	Subcategory, Meter string
	Family             tariff.Family
	Runtime            tariff.Runtime
	Unit               string
	// Usage is false for purchases and refunds. Committed is true under a reservation or savings plan.
	Usage, Committed bool
	tier             tariff.Tier
}

// Charge is one day's cost of one meter.
type Charge struct {
	*Line
	Day  bill.Day
	Cost bill.Money
	// Quantity is in single units: runs and hours, never thousands or blocks of them.
	Quantity float64
}

// Charges reads what pipelines can cause, oldest first. With wide it adds the services around them.
func Charges(ctx context.Context, engine queries.Runner, scope queries.Scope, wide bool) ([]Charge, error) {
	data := struct {
		Scope queries.Scope
		Wide  bool
	}{scope, wide}
	prices := tariff.ListPrices()
	byDay := make([][]Charge, scope.Period.Len())
	_, err := queries.Collect(ctx, engine, "platform/charges.sql", data, func(rows *sql.Rows, _ *struct{}) error {
		var l Line
		var exchange float64
		var days string
		if err := rows.Scan(&l.Resource, &l.Pipeline, &l.Trigger, &l.Subcategory, &l.Meter, &l.Family, &l.Runtime,
			&l.Unit, &l.Usage, &l.Committed, &exchange, &days); err != nil {
			return err
		}
		if l.Family == tariff.DataFlowVCore {
			l.tier = tariff.TierOf(l.Subcategory)
		}
		if exchange <= 0 || exchange == 1 {
			exchange = Dollar(scope.Currency)
		}
		size, listPrice := l.blockSize(), prices[l.Tariff()].Float()*exchange
		for text := range strings.FieldsSeq(days) {
			day, c, err := parseDay(text)
			if err != nil {
				return err
			}
			c.Line, c.Day = &l, scope.Period.First+bill.Day(day)
			c.Quantity *= c.block(size, listPrice)
			byDay[day] = append(byDay[day], c)
		}
		return nil
	})
	return slices.Concat(byDay...), err
}

// parseDay reads "DAY:COST:QUANTITY", where the period's first day is 0.
func parseDay(text string) (day int, c Charge, err error) {
	number, rest, _ := strings.Cut(text, ":")
	cost, quantity, _ := strings.Cut(rest, ":")
	var bad [3]error
	day, bad[0] = strconv.Atoi(number)
	c.Cost, bad[1] = bill.ParseMoney(cost)
	c.Quantity, bad[2] = strconv.ParseFloat(quantity, 64)
	return day, c, errors.Join(bad[:]...)
}

// Tariff names the line's meter as the price list does.
func (l *Line) Tariff() tariff.Meter {
	return tariff.Meter{Family: l.Family, Runtime: l.Runtime, Tier: l.tier}
}

// Owner returns the factory or workspace whose pipelines can use a resource.
func Owner(resource string) string {
	owner, _, _ := strings.Cut(resource, "/bigdatapools/")
	return owner
}

// variant tells apart the meters of one family and owner: by runtime, by tier or by pool.
func (l *Line) variant() string {
	_, pool, _ := strings.Cut(l.Resource, "/bigdatapools/")
	return string(l.Runtime) + string(l.tier) + pool
}

var blockInUnit = regexp.MustCompile(`^(\d+) ?([kK]\b)?`)

// blockSize returns how many runs or hours the line's unit names.
func (l *Line) blockSize() float64 {
	size := 1.0
	if m := blockInUnit.FindStringSubmatch(l.Unit); m != nil {
		size, _ = strconv.ParseFloat(m[1], 64)
		if m[2] != "" {
			size *= 1000
		}
	}
	if size <= 1 && l.Family == tariff.Orchestration {
		return 1000
	}
	return max(size, 1)
}

// block returns how many runs or hours one unit of the quantity is. Under a unit such as "100 Hours", some exports
// count blocks and others hours, so the reading that comes nearer to the list price wins.
func (c *Charge) block(size, listPrice float64) float64 {
	if size == 1 || listPrice == 0 || c.Quantity == 0 || c.Cost.IsZero() {
		return size
	}
	if math.Abs(c.Cost.Float()/c.Quantity) < listPrice*math.Sqrt(size) {
		return 1
	}
	return size
}

// Dollar returns roughly what a US dollar is in one of Azure's billing currencies. It is good for orders of
// magnitude only, and never enters a figure.
func Dollar(currency bill.Currency) float64 {
	switch currency {
	case "BRL", "CNY", "DKK", "HKD", "MYR", "NOK", "SAR", "SEK":
		return 7
	case "MXN", "TRY", "TWD", "ZAR":
		return 25
	case "INR", "JPY", "RUB":
		return 100
	case "KRW":
		return 1300
	case "IDR":
		return 15000
	}
	return 1
}
