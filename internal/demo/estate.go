package demo

import (
	"time"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

// charge is a resource's use of a meter outside pipelines.
type charge struct {
	resource resource
	meter    meter
	quantity daily
}

// daily gives a day's quantity. Zero makes no line.
type daily func(day bill.Day, l luck) decimal.Decimal

func flat(quantity int64) daily {
	return func(bill.Day, luck) decimal.Decimal { return decimal.NewFromInt(quantity) }
}

// busy varies around one number of thousandths on weekdays and another at weekends.
func busy(weekday, weekend, percent int64) daily {
	return func(day bill.Day, l luck) decimal.Decimal {
		if day.Weekend() {
			return decimal.New(l.vary(weekend, percent), -3)
		}
		return decimal.New(l.vary(weekday, percent), -3)
	}
}

// held spreads an amount that is priced by the month over the month's days. It grows by so much a day.
func held(amount, growth int64) daily {
	return func(day bill.Day, _ luck) decimal.Decimal {
		return share(amount+growth*int64(day-firstDay), int64(day.Month().Period().Len()))
	}
}

func (d daily) during(p bill.Period) daily {
	return func(day bill.Day, l luck) decimal.Decimal {
		if !p.Has(day) {
			return decimal.Zero
		}
		return d(day, l)
	}
}

func priced(category, subcategory, name, unit, price string) meter {
	return meter{category, subcategory, name, unit, decimal.RequireFromString(price)}
}

const virtualMachines = "Microsoft.Compute/virtualMachines"

func machine(series, size, price string) meter {
	return priced("Virtual Machines", series+" Series", size, hour, price)
}

func estate() []charge { return append(dataEstate(), ordinaryEstate()...) }

// dataEstate is what the data platform pays for besides its pipelines' runs.
func dataEstate() []charge {
	var (
		retail, finance, synapse = retailFactory().resource, financeFactory().resource, workspace().resource

		explorer   = production("rg-analytics", "Microsoft.Kusto/clusters", "adxtelemetry", dataTagsRespelt)
		lake       = production("rg-data", "Microsoft.Storage/storageAccounts", "stlakeprod", dataTags)
		database   = production("rg-data", "Microsoft.Sql/servers", "sql-shop/databases/warehouse", dataTags)
		runtime    = production("rg-finance", virtualMachines, "vm-self-hosted-ir", financeTags)
		monitoring = priced(factoryCategory, factoryCategory, "Cloud Monitoring Operations", "50K", "0.25")
	)
	scans := func(day bill.Day, l luck) decimal.Decimal {
		return decimal.New(l.vary(150+5*int64(day-firstDay), 12), -3)
	}
	return []charge{
		{retail, monitoring, busy(400, 300, 15)},
		{
			retail, priced(factoryCategory, factoryCategory, "Cloud Read Write Operations", "50K", "0.5"),
			busy(120, 20, 30),
		},
		{finance, monitoring, busy(30, 10, 15)},
		{finance, priced(factoryCategory, "SSIS Standard D-series v2 VM", "D1 v2 AHB", hour, "0.20155"), flat(24)},
		{runtime, machine("Dv3/DSv3", "D2 v3/D2s v3", "0.096"), flat(24).during(until(resizeDay))},
		{runtime, machine("Dv3/DSv3", "D4 v3/D4s v3", "0.192"), flat(24).during(from(resizeDay))},
		{
			synapse, priced(synapseCategory, synapseCategory+" Serverless SQL Pool", "Standard Data Processed", "1 TB",
				"5"), scans,
		},
		{
			explorer, priced("Azure Data Explorer", "Azure Data Explorer", "Standard Engine Cluster Markup", hour,
				"0.11"), flat(2 * 2 * 24),
		},
		{explorer, machine("Eav4/Easv4", "E2a v4/E2as v4", "0.126"), flat(2 * 24)},
		{
			explorer, priced("Storage", "General Block Blob v2", "Hot LRS Data Stored", gigabyteMonth, "0.0208"),
			held(2500, 24),
		},
		{
			lake, priced("Storage", "Azure Data Lake Storage Gen2 Hierarchical Namespace", "Hot LRS Data Stored",
				gigabyteMonth, "0.0208"), held(9000, 70),
		},
		{
			lake, priced("Storage", "Azure Data Lake Storage Gen2 Hierarchical Namespace", "Hot Write Operations",
				"10K", "0.065"), busy(31_000, 24_000, 10),
		},
		{
			database, priced("SQL Database", "Single/Elastic Pool General Purpose - Compute Gen5", "vCore", hour,
				"0.1522"), flat(6 * 24),
		},
		{
			database, priced("SQL Database", "Single/Elastic Pool General Purpose - Storage",
				"General Purpose Data Stored", gigabyteMonth, "0.115"), held(750, 0),
		},
	}
}

func ordinaryEstate() []charge {
	var (
		plan        = production("rg-web", "Microsoft.Web/serverFarms", "plan-shop", webTags)
		assets      = production("rg-web", "Microsoft.Storage/storageAccounts", "stshopassets", webTags)
		postgres    = priced("Azure Database for PostgreSQL", "General Purpose - Compute Gen5", "vCore", hour, "0.0876")
		beforeApril = until(april().First)
	)
	const databases = "Microsoft.DBforPostgreSQL/servers"
	traffic := func(day bill.Day, l luck) decimal.Decimal {
		return busy(68_000, 91_000, 10)(day, l).Mul(decimal.New(100+3*int64(max(0, day-leakDay)), -2))
	}
	logs := func(day bill.Day, l luck) decimal.Decimal {
		if day == spikeDay {
			return decimal.NewFromInt(142)
		}
		return busy(5200, 3900, 8)(day, l)
	}
	return []charge{
		{
			plan, priced("Azure App Service", "Premium v2 Plan", "P1 v2 App", hour, "0.2"),
			flat(2 * 24).during(beforeApril),
		},
		{
			plan, priced("Azure App Service", "Premium v2 Plan", "P1 v2 App", hour, "0.22"),
			flat(2 * 24).during(from(april().First)),
		},
		{production("rg-web", databases, "pg-shop", webTags), postgres, flat(8 * 24).during(until(moveDay))},
		{production("rg-shop-db", databases, "pg-shop", webTags), postgres, flat(8 * 24).during(from(moveDay))},
		{
			production("rg-web", "Microsoft.Compute/disks", "disk-web-data", webTags),
			priced("Storage", "Premium SSD Managed Disks", "P20 LRS Disk", "1/Month", "73.22"), held(2, 0),
		},
		{
			assets, priced("Storage", "General Block Blob v2", "Cool LRS Data Stored", gigabyteMonth, "0.0152"),
			held(3200, 0),
		},
		{
			assets, priced("Bandwidth", "Rtn Preference: MGN", "Standard Data Transfer Out", "1 GB", "0.087"),
			traffic,
		},
		{production("rg-shared", "Microsoft.OperationalInsights/workspaces", "log-shared", untagged),
			priced("Log Analytics", "Log Analytics", "Pay-as-you-go Data Ingestion", "1 GB", "2.3"), logs},
		{
			production("rg-shared", "Microsoft.Network/virtualNetworkGateways", "vpn-office", untagged),
			priced("VPN Gateway", "VPN Gateway", "VpnGw1", hour, "0.19"), flat(24),
		},
		{
			production("rg-shared", "Microsoft.KeyVault/vaults", "kv-shop", untagged),
			priced("Key Vault", "Key Vault", "Operations", "10K", "0.03"), busy(2400, 1900, 20),
		},
		{
			development("rg-dev", virtualMachines, "vm-build", webDevTags), machine("FSv2", "F8s v2", "0.338"),
			busy(11_000, 0, 12),
		},
		{
			development("rg-dev", virtualMachines, "vm-legacy-etl", untagged),
			machine("Ev3/ESv3", "E4 v3/E4s v3", "0.252"), flat(24).during(beforeApril),
		},
	}
}

// line returns false when nothing was used that day.
func (c charge) line(day bill.Day) (line, bool) {
	quantity := c.quantity(day, luckOf(c.resource.name+c.meter.name).and(int64(day)))
	return usage(day, c.resource, c.meter, quantity), !quantity.IsZero()
}

// webServers bills four servers, of which one rests on Sundays, and from reservationDay the reservation that covers
// them. Actual cost has the purchase and free usage; amortized cost spreads the purchase over used and unused hours.
func webServers(day bill.Day, basis bill.Basis) []line {
	const hoursBought = 4 * 365 * 24
	size, rate := machine("Dv3/DSv3", "D4 v3/D4s v3", "0.192"), decimal.RequireFromString("0.115")
	order := resource{kind: "Microsoft.Capacity/reservationOrders", name: reservationID()}
	var lines []line
	if day == reservationDay && basis == bill.Actual {
		purchase := meter{
			category: "Virtual Machines", subcategory: "Reservation", name: "D4s v3, 1 Year", unit: "1",
			price: rate.Mul(decimal.NewFromInt(hoursBought / 4)),
		}
		l := usage(day, order, purchase, decimal.NewFromInt(4))
		l.chargeType, l.reserved = "Purchase", true
		lines = append(lines, l)
	}
	for i, name := range []string{"vm-web-1", "vm-web-2", "vm-web-3", "vm-web-4"} {
		l := usage(day, production("rg-web", virtualMachines, name, webTags), size, decimal.NewFromInt(24))
		l.reserved = day >= reservationDay
		if l.reserved {
			l.cost = decimal.Zero
			if basis == bill.Amortized {
				l.cost = l.quantity.Mul(rate)
			}
		}
		if i == 3 && day.Weekday() == time.Sunday {
			if !l.reserved || basis == bill.Actual {
				continue
			}
			l.resource, l.chargeType = order, "UnusedReservation"
		}
		lines = append(lines, l)
	}
	return lines
}

func reservationID() string { return luckOf("reservation").guid() }
