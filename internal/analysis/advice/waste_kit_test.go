package advice_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"spend/internal/bill"
	"spend/internal/testkit"
)

// The made-up estate runs from May to August. Advice is asked for July, and each fix is made on 1 August.
const (
	estateFirst, estateLast = "2021-05-01", "2021-08-31"
	advised, fixedOn        = "2021-07", "2021-08-01"
)

// thing gives a resource's lines for a day.
type thing func(bill.Day) []testkit.Line

// waste is what one rule must find, in a resource group of the rule's name.
type waste struct {
	rule string
	// found are the resources that it must name, and saving what it must say they save in July.
	found  []string
	saving float64
	// before is their bill, and after that bill once the advice is taken.
	before, after thing
	// lookAlikes must get no advice from the rule.
	lookAlikes thing
}

func all(things ...thing) thing {
	return func(day bill.Day) (lines []testkit.Line) {
		for _, t := range things {
			lines = append(lines, t(day)...)
		}
		return lines
	}
}

func (t thing) when(holds func(bill.Day) bool) thing {
	return func(day bill.Day) []testkit.Line {
		if holds(day) {
			return t(day)
		}
		return nil
	}
}

func (t thing) until(last string) thing {
	return t.when(func(day bill.Day) bool { return day <= testkit.Day(last) })
}

func (t thing) from(first string) thing {
	return t.when(func(day bill.Day) bool { return day >= testkit.Day(first) })
}

func (t thing) weekdays() thing { return t.when(func(day bill.Day) bool { return !day.Weekend() }) }

func (t thing) with(change func(*testkit.Line)) thing {
	return func(day bill.Day) []testkit.Line {
		lines := t(day)
		for i := range lines {
			change(&lines[i])
		}
		return lines
	}
}

func (t thing) tagged(key, value string) thing {
	return t.with(func(l *testkit.Line) { l.Tags = map[string]string{key: value} })
}

func (t thing) in(group string) thing { return t.with(func(l *testkit.Line) { l.Group = group }) }

func (t thing) covered(commitment string) thing {
	return t.with(func(l *testkit.Line) { l.PricingModel, l.Commitment = "Reservation", commitment })
}

func (t thing) scaleSet() thing {
	return t.with(func(l *testkit.Line) { l.Resource = "Microsoft.Compute/virtualMachineScaleSets/" + l.Resource[34:] })
}

// noisy moves a day's quantity by up to 5%, the same in every run.
func (t thing) noisy() thing {
	return func(day bill.Day) []testkit.Line {
		factor := 0.95 + 0.1*rand.New(rand.NewPCG(uint64(day), 15)).Float64()
		return t.with(func(l *testkit.Line) {
			l.Quantity = fmt.Sprintf("%.8f", testkit.Money(l.Quantity).Float()*factor)
		})(day)
	}
}

// charge bills a quantity a day, or under a unit by the month that quantity a month.
func charge(resource, service, subcategory, meter, unit string, quantity, price float64) thing {
	return func(day bill.Day) []testkit.Line {
		q := quantity
		if slices.Contains([]string{"1/Month", "1 GB/Month"}, unit) {
			q /= float64(day.Month().Period().Len())
		}
		return []testkit.Line{{Resource: resource, Service: service, Subcategory: subcategory, Meter: meter, Unit: unit,
			Quantity: fmt.Sprintf("%.8f", q), Price: fmt.Sprintf("%.8f", price)}}
	}
}

func machineOf(name, series, size string, hours, price float64) thing {
	return charge("Microsoft.Compute/virtualMachines/"+name, "Virtual Machines", series, size, "1 Hour", hours, price)
}

func machine(name, size string, hours, price float64) thing {
	return machineOf(name, "Dsv5 Series", size, hours, price)
}

func disk(name string) thing {
	return charge("Microsoft.Compute/disks/"+name, "Storage", "Premium SSD Managed Disks", "P30 LRS Disk", "1/Month",
		1, 135.17)
}

func address(name string) thing {
	return charge("Microsoft.Network/publicIPAddresses/"+name, "Virtual Network", "IP Addresses",
		"Standard IPv4 Static Public IP", "1 Hour", 24, 0.005)
}

func snapshot(name string) thing {
	return charge("Microsoft.Compute/snapshots/"+name, "Storage", "Standard HDD Managed Disks", "LRS Snapshots",
		"1 GB/Month", 900, 0.05)
}

func logs(name, meter string, gigabytes float64) thing {
	return charge("Microsoft.OperationalInsights/workspaces/"+name, "Log Analytics", "", meter, "1 GB", gigabytes, 2.3)
}

func blob(name, meter string, quantity, price float64) thing {
	unit := "10K"
	if slices.Contains([]string{"Hot LRS Data Stored", "Cool LRS Data Stored"}, meter) {
		unit = "1 GB/Month"
	}
	return charge("Microsoft.Storage/storageAccounts/"+name, "Storage", "Tiered Block Blob", meter, unit,
		quantity, price)
}

func firewall(name string, gigabytes float64) thing {
	id := "Microsoft.Network/azureFirewalls/" + name
	return all(charge(id, "Azure Firewall", "", "Standard Deployment", "1 Hour", 24, 1.25),
		charge(id, "Azure Firewall", "", "Standard Data Processed", "1 GB", gigabytes, 0.016))
}

func sqlInstance(name string, licence float64) thing {
	id, service := "Microsoft.Sql/managedInstances/"+name, "SQL Managed Instance"
	return all(charge(id, service, "Managed Instance General Purpose - Compute Gen5", "vCore", "1 Hour", 96, 0.15),
		charge(id, service, "Managed Instance General Purpose - SQL License", "vCore", "1 Hour", 96, licence))
}

// lines bills a waste's estate: its own group changes on the day of the fix, and its look-alikes go on.
func (w waste) lines() (lines []testkit.Line) {
	own := all(w.before.when(func(day bill.Day) bool { return day < testkit.Day(fixedOn) }), w.after.from(fixedOn))
	estate := all(own.in("rg-"+w.group()), w.lookAlikes)
	for day := testkit.Day(estateFirst); day <= testkit.Day(estateLast); day++ {
		for _, l := range estate(day) {
			if l.Group == "" {
				l.Group = "rg-alike"
			}
			l.Date = day.String()
			l.Resource = fmt.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/%s", testkit.SubscriptionA,
				l.Group, l.Resource)
			lines = append(lines, l)
		}
	}
	return lines
}

// group spells the rule as one word, so that it is no test mark.
func (w waste) group() string { return fmt.Sprintf("%x", w.rule) }
