package ledger

import (
	"context"
	"database/sql"
	"math"
	"regexp"
	"strconv"
	"strings"

	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// Line is what a day's charges have in common.
type Line struct {
	Day bill.Day
	// Resource is the resource dimension: a Spark pool, where Owner gives its workspace.
	Resource, Pipeline string
	Trigger            bool
	Subcategory, Meter string
	Family             tariff.Family
	Runtime            tariff.Runtime
	Unit               string
	// Usage is false for purchases and refunds. Committed is true under a reservation or savings plan.
	Usage, Committed bool
}

// Charge is one day's cost of one meter.
type Charge struct {
	Line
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
	return queries.Collect(ctx, engine, "platform/charges.sql", data, func(rows *sql.Rows, c *Charge) error {
		var exchange float64
		err := rows.Scan(&c.Day, &c.Resource, &c.Pipeline, &c.Trigger, &c.Subcategory, &c.Meter, &c.Family, &c.Runtime,
			&c.Unit, &c.Usage, &c.Committed, &exchange, &c.Cost, &c.Quantity)
		if exchange <= 0 || exchange == 1 {
			exchange = Dollar(scope.Currency)
		}
		c.Quantity *= c.block(prices[c.Tariff()].Float() * exchange)
		return err
	})
}

// Tariff names the line's meter as the price list does.
func (l Line) Tariff() tariff.Meter {
	meter := tariff.Meter{Family: l.Family, Runtime: l.Runtime}
	if l.Family == tariff.DataFlowVCore {
		meter.Tier = tariff.TierOf(l.Subcategory)
	}
	return meter
}

// Owner returns the factory or workspace whose pipelines can use a resource.
func Owner(resource string) string {
	owner, _, _ := strings.Cut(resource, "/bigdatapools/")
	return owner
}

// variant tells apart the meters of one family and owner: by runtime, by tier or by pool.
func (l Line) variant() string {
	_, pool, _ := strings.Cut(l.Resource, "/bigdatapools/")
	return string(l.Runtime) + string(l.Tariff().Tier) + pool
}

var blockSize = regexp.MustCompile(`^(\d+) ?([kK]\b)?`)

// block returns how many runs or hours one unit of the quantity is. Under a unit such as "100 Hours", some exports
// count blocks and others hours, so the reading that comes nearer to the list price wins.
func (c *Charge) block(listPrice float64) float64 {
	size := 1.0
	if m := blockSize.FindStringSubmatch(c.Unit); m != nil {
		if size, _ = strconv.ParseFloat(m[1], 64); m[2] != "" {
			size *= 1000
		}
	}
	if size <= 1 {
		size = 1
		if c.Family == tariff.Orchestration {
			size = 1000
		}
	}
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
