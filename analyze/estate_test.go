package analyze_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"spend/internal/bill"
	kit "spend/internal/testkit"
)

// estate is a made-up bill of ordinary Azure, with noise, and with events planted in it whose cost is known.
type estate struct {
	random *rand.Rand
	// days has lines, now is the settled days of the last month, and before the same days of the month before.
	days, before, now bill.Period
	open              bool
	holidays          []bill.Day
	lines             []kit.Line
	planted           []planted
}

// planted is an event as the generator made it. change is the difference that it made to the two periods' difference.
type planted struct {
	name, kind string
	day        bill.Day // 0 for a creep
	change     float64
	resources  []string
}

// newEstate has two to four months, the last of which may be open, and so many planted events.
func newEstate(seed uint64, events int) *estate {
	e := &estate{random: rand.New(rand.NewPCG(seed, 14))}
	month := kit.Month("2025-01") + bill.Month(e.random.IntN(24))
	e.now, e.before = month.Period(), (month - 1).Period()
	e.days = bill.Period{First: (month - bill.Month(e.between(1, 3))).First(), Last: month.Last()}
	e.open = e.random.IntN(4) == 0
	if e.open {
		e.days.Last = month.First() + bill.Day(e.between(21, 26))
		e.now.Last = e.days.Last - 2
		e.before.Last = e.before.First + e.now.Last - e.now.First
	}
	for range 3 {
		e.holidays = append(e.holidays, e.days.First+bill.Day(e.random.IntN(e.days.Len())))
	}
	e.background()
	all := plants()
	for _, i := range e.random.Perm(len(all))[:events] {
		e.plant(all[i])
	}
	return e
}

func (e *estate) runs() []kit.Run {
	runs := kit.Closed(e.lines)
	if last := &runs[len(runs)-1]; e.open {
		*last = kit.MonthToDate(e.days.Last.String(), last.Lines)
	}
	return runs
}

func (e *estate) between(low, high int) int { return low + e.random.IntN(high-low+1) }

func (e *estate) uniform(low, high float64) float64 { return low + (high-low)*e.random.Float64() }

// course gives a quantity for each day.
type course func(bill.Day) float64

func steady(quantity float64) course { return func(bill.Day) float64 { return quantity } }

// rough has a weekend, holidays, noise that lingers a little from day to day, and heavy tails.
func (e *estate) rough(level, noise, weekend float64) course {
	quantities, shock, lingers := map[bill.Day]float64{}, 0.0, e.uniform(0, 0.3)
	for day := e.days.First; day <= e.days.Last; day++ {
		shock = lingers*shock +
			e.random.NormFloat64()*noise*map[bool]float64{false: 1, true: 1.8}[e.random.IntN(25) == 0]
		quantities[day] = level * max(0, 1+shock)
		if day.Weekend() || slices.Contains(e.holidays, day) {
			quantities[day] *= weekend
		}
	}
	return func(day bill.Day) float64 { return quantities[day] }
}

// times multiplies a course from a day on. Of that day itself, only a share is so.
func (c course) times(factor float64, from bill.Day, share float64) course {
	return func(day bill.Day) float64 {
		switch {
		case day < from:
			return c(day)
		case day == from:
			return c(day) * (1 - share + share*factor)
		}
		return c(day) * factor
	}
}

func (c course) until(day bill.Day, share float64) course { return c.times(0, day, share) }

func (c course) from(day bill.Day, share float64) course {
	return func(d bill.Day) float64 { return c(d) - c.until(day, share)(d) }
}

// monthly spreads what is priced by the month over the month's days.
func (c course) monthly() course {
	return func(day bill.Day) float64 { return c(day) / float64(day.Month().Period().Len()) }
}

func number(f float64) string { return strconv.FormatFloat(f, 'f', 6, 64) }

// bill charges a line on each day that has a quantity.
func (e *estate) bill(l kit.Line, quantity course) (lines []kit.Line) {
	for day := e.days.First; day <= e.days.Last; day++ {
		if q := quantity(day); q > 1e-6 {
			l.Date, l.Quantity = day.String(), number(q)
			lines = append(lines, l)
		}
	}
	return lines
}

func meterOf(group, kind, name, service, meter, unit string, price float64) kit.Line {
	return kit.Line{
		Resource: fmt.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/%s/%s", kit.SubscriptionA, group,
			kind, name),
		Service: service, Meter: meter, Unit: unit, Price: number(price),
	}
}

func machine(group, name string, cores int) kit.Line {
	return meterOf(group, "Microsoft.Compute/virtualMachines", name, "Virtual Machines", fmt.Sprintf("D%ds v5", cores),
		"1 Hour", 0.048*float64(cores))
}

func storage(group, name, meter, unit string, price float64) kit.Line {
	return meterOf(group, "Microsoft.Storage/storageAccounts", name, "Storage", meter, unit, price)
}

// servers bills some machines, each with its disk and its traffic.
func (e *estate) servers(group, stem string, count, cores int, hours course, edit func(*kit.Line)) (lines []kit.Line) {
	for n := range count {
		name := fmt.Sprint("vm-", stem, "-", n)
		vm := machine(group, name, cores)
		disk := meterOf(group, "Microsoft.Compute/disks", fmt.Sprintf("%s_osdisk_%s", name, group), "Storage",
			"P10 LRS Disk", "1/Month", 19.71)
		traffic := vm
		traffic.Service, traffic.Meter, traffic.Unit, traffic.Price = "Bandwidth", "Data Transfer Out", "1 GB", "0.02"
		share := func(of course) course { return func(d bill.Day) float64 { return of(d) * hours(d) / 24 } }
		for _, each := range []struct {
			kit.Line
			course
		}{{vm, hours}, {disk, share(steady(1).monthly())}, {traffic, share(e.rough(3, 0.3, 0.5))}} {
			if edit != nil {
				edit(&each.Line)
			}
			lines = append(lines, e.bill(each.Line, each.course)...)
		}
	}
	return lines
}

func order(name string) string {
	return "/providers/Microsoft.Capacity/reservationOrders/" + name + "/reservations/"
}

func covered(l kit.Line, name string) kit.Line {
	l.PricingModel, l.Commitment, l.Price = "Reservation", order(name)+"1", "0"
	return l
}

func payment(name, kind string, day bill.Day, amount float64) kit.Line {
	return kit.Line{
		Date: day.String(), Resource: order(name), Group: kit.None, Commitment: order(name), ChargeType: kind,
		PricingModel: "Reservation", Service: "Virtual Machines", Meter: "D8s v5", Quantity: "1", Cost: number(amount),
	}
}

// workers bills machines that get a new name for each job.
func (e *estate) workers(group string, count func(bill.Day) int) (lines []kit.Line) {
	for day := e.days.First; day <= e.days.Last; day++ {
		random := rand.New(rand.NewPCG(uint64(day), uint64(len(group))))
		for range count(day) {
			l := machine(group, fmt.Sprintf("%016x", random.Uint64()), []int{8, 16}[random.IntN(2)])
			l.Date, l.Quantity = day.String(), number(8+random.Float64())
			lines = append(lines, l)
		}
	}
	return lines
}

// background is what goes on every month, and is no news.
func (e *estate) background() {
	add := func(lines ...[]kit.Line) { e.lines = append(e.lines, slices.Concat(lines...)...) }
	add(e.servers("rg-shop", "shop", e.between(4, 8), 32, steady(24), nil))
	add(e.bill(machine("rg-dev", "vm-desk", 16), e.rough(10, 0.05, 0)))
	for n := range 12 {
		name, level := fmt.Sprint("stcore", n), e.uniform(20, 400)
		add(e.bill(storage("rg-core", name, "Hot Write Operations", "10K", 0.05),
			e.rough(level, e.uniform(0.03, 0.15), e.uniform(0.3, 1))))
		grows := course(func(d bill.Day) float64 { return 10 * level * (1 + 0.001*float64(d-e.days.First)) })
		add(e.bill(storage("rg-core", name, "Hot Data Stored", "1 GB/Month", 0.02), grows.monthly()))
	}
	add(e.bill(meterOf("mc_rg-aks_prod", "Microsoft.Compute/virtualMachineScaleSets", "aks-main-1-vmss",
		"Virtual Machines", "E8s v5", "1 Hour", 0.5), e.rough(150, 0.07, 0.7)))
	add(e.workers("rg-jobs", func(d bill.Day) int { return 9 + int(d)*7%3 }))
	// Two of three machines are reserved, and which two changes every day.
	for n := range 3 {
		spare := func(d bill.Day) bool { return int(d)*int(d)%7%3 == n }
		vm := machine("rg-pool", fmt.Sprint("vm-pool-", n), 8)
		add(e.bill(vm, func(d bill.Day) float64 { return map[bool]float64{true: 24}[spare(d)] }),
			e.bill(covered(vm, "pool"), func(d bill.Day) float64 { return map[bool]float64{false: 24}[spare(d)] }))
	}
	closing, weekly := e.between(1, 4), e.rough(30, 0.05, 1)
	add(e.bill(meterOf("rg-books", "Microsoft.Synapse/workspaces", "syn-books", kit.Synapse, "Data Processed",
		"1 TB", 5),
		func(d bill.Day) float64 {
			return weekly(d) * map[bool]float64{false: 0.1, true: 1.5}[int(d.Month().Last()-d) < closing]
		}))
	add(e.bill(machine("rg-batch", "vm-weekly", 64), func(d bill.Day) float64 {
		return map[bool]float64{true: weekly(d) / 2}[d%7 == 3]
	}))
	// The first 10,000 GB of a month cost more.
	egress, sent := e.rough(600, 0.08, 0.8), 0.0
	for _, l := range e.bill(storage("rg-cdn", "stcdn", "Data Transfer Out", "1 GB", 0.087), egress) {
		day := kit.Day(l.Date)
		if day.Number() == 1 {
			sent = 0
		}
		dear := min(egress(day), max(0, 10_000-sent))
		l.Cost, sent = number(dear*0.087+(egress(day)-dear)*0.05), sent+egress(day)
		add([]kit.Line{l})
	}
	for _, month := range e.days.Months() {
		fee := meterOf("rg-shop", "Microsoft.SaaS/resources", "firewall", "SaaS", "Team plan", "1", 400)
		fee.ChargeType, fee.Quantity, fee.Date = "Purchase", "1", (month.First() + 4).String()
		add([]kit.Line{fee, payment("pool", "Purchase", month.First()+11, 330)})
	}
}

// plant is one kind of event. Its lines are billed twice: as they went, and with a day that never comes.
type plant struct {
	name, kind string
	lines      func(e *estate, day bill.Day, share float64) []kit.Line
}

func (e *estate) plant(p plant) {
	day, share := e.now.First+bill.Day(e.between(1, e.now.Len()-7)), 1.0
	if e.random.IntN(6) == 0 && p.kind != "creep" && !strings.HasPrefix(p.kind, "subscription") {
		day = e.before.Last - bill.Day(e.between(2, 8))
	}
	if e.random.IntN(2) == 0 {
		share = e.uniform(0.4, 0.9)
	}
	seed, outer := e.random.Uint64(), e.random
	bills := func(day bill.Day) []kit.Line {
		e.random = rand.New(rand.NewPCG(seed, 1))
		return p.lines(e, day, share)
	}
	lines, without := bills(day), bills(e.days.Last+100)
	e.random, e.lines = outer, append(e.lines, lines...)
	found := planted{name: p.name, kind: p.kind, day: day, change: e.change(lines) - e.change(without)}
	if p.kind == "creep" {
		found.day = 0
	}
	for _, l := range lines {
		found.resources = append(found.resources, strings.ToLower(l.Resource))
	}
	e.planted = append(e.planted, found)
}

func (e *estate) change(lines []kit.Line) float64 {
	return costOf(lines, e.now) - costOf(lines, e.before)
}

func costOf(lines []kit.Line, period bill.Period) (cost float64) {
	for _, l := range lines {
		if !period.Has(kit.Day(l.Date)) {
			continue
		}
		if l.Cost != "" {
			cost += kit.Money(l.Cost).Float()
		} else {
			cost += kit.Money(l.Price).Float() * kit.Money(l.Quantity).Float()
		}
	}
	return cost
}

func (e *estate) swap(old, next kit.Line, quantity course, day bill.Day, share float64) []kit.Line {
	return slices.Concat(e.bill(old, quantity.until(day, share)), e.bill(next, quantity.from(day, share)))
}

func (e *estate) once(day bill.Day, l kit.Line) []kit.Line {
	if day > e.days.Last {
		return nil
	}
	l.Date = day.String()
	return []kit.Line{l}
}

// always is rough with no weekend.
func (e *estate) always(level, noise float64) course { return e.rough(level, noise, 1) }

func plants() []plant {
	type lines = []kit.Line
	const otherSubscription = kit.SubscriptionB
	elsewhere := func(id string) func(*kit.Line) {
		return func(l *kit.Line) { l.Resource = strings.Replace(l.Resource, kit.SubscriptionA, id, 1) }
	}
	return []plant{
		{"machines sized up", "resize", func(e *estate, day bill.Day, share float64) (all lines) {
			for n := range e.between(2, 5) {
				name := fmt.Sprint("vm-erp-", n)
				all = append(all, e.swap(machine("rg-erp", name, 16), machine("rg-erp", name, 32), steady(24),
					day, share)...)
			}
			return all
		}},
		{"a database's tier", "resize", func(e *estate, day bill.Day, _ float64) lines {
			tier := func(name string, price float64) kit.Line {
				return meterOf("rg-crm", "Microsoft.Sql/servers", "sql-crm/databases/crm", "SQL Database", name,
					"1/Day", price)
			}
			return e.swap(tier("P4 DTUs", 60), tier("S6 DTUs", 19.35), steady(1), day, 1)
		}},
		{"an App Service plan", "resize", func(e *estate, day bill.Day, share float64) lines {
			size := func(name string, price float64) kit.Line {
				return meterOf("rg-site", "Microsoft.Web/serverfarms", "plan-site", "Azure App Service", name,
					"1 Hour", price)
			}
			return e.swap(size("P1 v3 App", 0.315), size("P3 v3 App", 1.26), e.always(72, 0.04), day, share)
		}},
		{"machines and disks to another region", "move", func(e *estate, day bill.Day, share float64) lines {
			dearer := func(l *kit.Line) {
				l.Region, l.MeterID, l.Price = "westeurope", l.Meter+" west", number(kit.Money(l.Price).Float()*1.3)
			}
			return slices.Concat(e.servers("rg-web-us", "web", 4, 32, steady(24).until(day, share), nil),
				e.servers("rg-web-eu", "web", 4, 32, steady(24).from(day, share), dearer))
		}},
		{"a new machine for an old one", "replace", func(e *estate, day bill.Day, share float64) lines {
			return e.swap(machine("rg-mail", "vm-mail-old", 32), machine("rg-mail", "vm-mail-2", 64), steady(24),
				day, share)
		}},
		{"a meter renamed and dearer", "replace", func(e *estate, day bill.Day, _ float64) lines {
			named := func(name string, price float64) kit.Line {
				return meterOf("rg-siem", "Microsoft.OperationalInsights/workspaces", "siem", "Sentinel", name,
					"1 GB", price)
			}
			return e.swap(named("Analysis", 2), named("Pay-as-you-go Analysis", 3), e.always(50, 0.03), day, 1)
		}},
		{"new servers", "added", func(e *estate, day bill.Day, share float64) lines {
			return e.servers("rg-search", "search", e.between(2, 4), 16, steady(24).from(day, share), nil)
		}},
		{"old servers", "removed", func(e *estate, day bill.Day, share float64) lines {
			return e.servers("rg-legacy", "legacy", e.between(5, 7), 8, steady(24).until(day, share), nil)
		}},
		{"a scale set", "step", func(e *estate, day bill.Day, share float64) lines {
			set := meterOf("rg-api", "Microsoft.Compute/virtualMachineScaleSets", "vmss-api",
				"Virtual Machines", "F8s v2",
				"1 Hour", 0.34)
			return e.bill(set, e.rough(240, 0.05, 0.8).times([]float64{0.4, 1.7, 2.5}[e.random.IntN(3)], day, share))
		}},
		{"more jobs", "step", func(e *estate, day bill.Day, _ float64) lines {
			return e.workers("databricks-rg-lake", func(d bill.Day) int {
				return map[bool]int{false: 12, true: 26}[d >= day]
			})
		}},
		{"a noisy rise over many accounts", "step", func(e *estate, day bill.Day, _ float64) (all lines) {
			for n := range 40 {
				account := storage(fmt.Sprint("rg-tenant-", n%8), fmt.Sprint("sttenant", n), "Cool Write Operations",
					"10K", 0.1)
				all = append(all, e.bill(account, e.rough(40, 0.12, 0.7).times(1.35, day, 1))...)
			}
			return all
		}},
		{"a runaway job", "spike", func(e *estate, day bill.Day, _ float64) lines {
			model := meterOf("rg-ai", "Microsoft.CognitiveServices/accounts", "oai", "Foundry Models", "Tokens",
				"1K", 0.01)
			return e.bill(model, e.rough(5000, 0.1, 0.8).times(12, day, 1).
				times(1.0/12, day+bill.Day(e.between(1, 4)), 1))
		}},
		{"a leak", "creep", func(e *estate, day bill.Day, _ float64) lines {
			usual, rate := e.rough(60, 0.03, 0.9), e.uniform(0.012, 0.025)
			logs := meterOf("rg-logs", "Microsoft.OperationalInsights/workspaces", "log", "Log Analytics", "Ingestion",
				"1 GB", 2.3)
			since := e.now.First - bill.Day(e.between(0, 50))
			grown := func(d bill.Day) float64 { return math.Pow(1+rate, float64(max(0, d-since))) }
			if day <= e.days.Last {
				return e.bill(logs, func(d bill.Day) float64 { return usual(d) * grown(d) })
			}
			earlier := 0.0 // a creep is measured against the earlier period's level
			for d := e.before.First; d <= e.before.Last; d++ {
				earlier += grown(d) / float64(e.before.Len())
			}
			return e.bill(logs, func(d bill.Day) float64 { return usual(d) * earlier })
		}},
		{"a dearer service", "price", func(e *estate, day bill.Day, _ float64) (all lines) {
			for n, meter := range []string{"Premium Unit", "Standard Unit", "Throughput"} {
				old := meterOf(fmt.Sprint("rg-bus-", n), "Microsoft.ServiceBus/namespaces", fmt.Sprint("bus", n),
					"Service Bus",
					meter, "1 Hour", 0.9)
				next := old
				next.Price = "1.125"
				all = append(all, e.swap(old, next, e.rough(70, 0.1, 0.7), day, 1)...)
			}
			return all
		}},
		{"a reservation runs out", "commitment-ended", func(e *estate, day bill.Day, share float64) (all lines) {
			for n := range 5 {
				vm := machine("rg-sap", fmt.Sprint("vm-sap-", n), 8)
				all = append(all, e.swap(covered(vm, "sap"), vm, steady(24), day, share)...)
			}
			return all
		}},
		{"a reservation paid monthly", "commitment-started", func(e *estate, day bill.Day, share float64) (all lines) {
			for n := range 4 {
				vm := machine("rg-hr", fmt.Sprint("vm-hr-", n), 48)
				all = append(all, e.swap(vm, covered(vm, "hr"), steady(24), day, share)...)
			}
			for due := day; due <= e.days.Last; due = bill.DayOf(due.Time().AddDate(0, 1, 0)) {
				instalment := payment("hr", "Purchase", due, 3900)
				instalment.Frequency = "Recurring"
				all = append(all, instalment)
			}
			return all
		}},
		{"a purchase", "purchase", func(e *estate, day bill.Day, _ float64) lines {
			return e.once(day, payment("upfront", "Purchase", day, e.uniform(2000, 9000)))
		}},
		{"a refund", "refund", func(e *estate, day bill.Day, _ float64) lines {
			return e.once(day, payment("returned", "Refund", day, -e.uniform(500, 3000)))
		}},
		{"a credit", "credit", func(e *estate, day bill.Day, _ float64) lines {
			credit := storage("rg-sla", "stsla", "Outage", "1", 1)
			credit.Quantity, credit.Cost = "1", number(-e.uniform(400, 900))
			return e.once(day, credit)
		}},
		{"a subscription comes", "subscription-added", func(e *estate, day bill.Day, share float64) lines {
			return e.servers("rg-bought", "bought", 3, 20, steady(24).from(day, share), elsewhere(otherSubscription))
		}},
		{"a subscription goes", "subscription-removed", func(e *estate, day bill.Day, share float64) lines {
			return e.servers("rg-sold", "sold", 2, 48, steady(24).until(day, share),
				elsewhere("cccccccc-0000-4000-8000-000000000003"))
		}},
	}
}
