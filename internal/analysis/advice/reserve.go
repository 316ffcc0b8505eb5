package advice

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"spend/internal/bill"
)

// assumedDiscount is a cautious one for a one-year reservation of machines.
const assumedDiscount = 0.35

func reserveMachines() wasteRule {
	return wasteRule{
		rule: rule{
			name: "reserve-machines", title: "Reserve the machines that always run, for a year",
			assumption: "They keep running at these sizes for a year. The discount is that of the bill's own one-year reservations, or an assumed 35% where it shows none, and leaves out licences. Check Azure's quote before buying.",
			risk:       "A reservation is paid for, used or not. Switch off, resize or move machines first.",
		},
		judges: machineHours, needs: 4 * week, thing: "machine",
		judge: func(f *facts, machines []*asset) (cases []Case) {
			// A reservation applies to a size in a region, whichever machine runs.
			pools := map[string][]*asset{}
			for _, a := range machines {
				if a.managed && a.testMark() != "" {
					continue
				}
				bySize := map[string]meters{}
				for _, m := range a.meters.where(func(m *meter) bool { return !m.interruptible() }) {
					bySize[m.name] = append(bySize[m.name], m)
				}
				for size, ms := range bySize {
					member := *a
					member.meters = ms
					pools[size+" "+a.region] = append(pools[size+" "+a.region], &member)
				}
			}
			for _, key := range slices.Sorted(maps.Keys(pools)) {
				if c, found := f.reservation(pools[key]); found {
					cases = append(cases, c)
				}
			}
			return cases
		},
	}
}

// allDay counts an asset's machines that ran for all of a day. A day's total hides gaps between hours, so a scale set
// counts only while its hours are those of whole machines.
func (a *asset) allDay(day bill.Day) int {
	hours := a.meters.quantity(day)
	if n := math.Round(hours / 24); math.Abs(hours-24*n) <= 1 {
		return int(n)
	}
	return 0
}

// reservation prices the floor of a pool: the machines that ran on every day, less those that are covered now.
func (f *facts) reservation(pool []*asset) (c Case, found bool) {
	days, lately := f.latest(12*week), f.latest(3)
	floor := math.MaxInt
	for _, day := range days {
		running := 0
		for _, a := range pool {
			running += a.allDay(day)
		}
		floor = min(floor, running)
	}
	var covered, hours, compute float64
	var paid meters
	for _, a := range pool {
		own := a.meters.where(func(m *meter) bool { return !m.committed })
		covered += a.meters.quantity(lately...) - own.quantity(lately...)
		if a.allDay(lately[len(lately)-1]) > 0 && own.quantity(lately...) > 0 {
			c.Resources, paid = append(c.Resources, a.id), append(paid, own...)
		}
	}
	for _, m := range paid {
		hours += meters{m}.quantity(lately...)
		compute += meters{m}.cost(lately...) * (1 - f.licenceShare(m))
	}
	count := floor - int(math.Ceil(covered/24/float64(len(lately))-0.01))
	if count <= 0 || compute <= 0 {
		return c, false
	}
	// Newer machines are no part of the floor, unless it takes them to make it up.
	var lasting []string
	for _, a := range pool {
		if slices.Contains(c.Resources, a.id) &&
			!slices.ContainsFunc(days, func(day bill.Day) bool { return a.allDay(day) == 0 }) {
			lasting = append(lasting, a.id)
		}
	}
	if len(lasting) >= count {
		c.Resources = lasting
	}
	m := paid.busiest(lately)
	discount, same := f.held.Discount(strings.TrimSuffix(m.series, " Windows"))
	source := "the discount that this series already gets"
	switch {
	case discount == 0:
		discount, source = assumedDiscount, "an assumed discount"
	case !same:
		source = "the discount that other series get"
	}
	onDemand := compute / hours * float64(count*24*f.Month.Period().Len())
	c.bought = count
	c.Name = fmt.Sprintf("%s × %s in %s", number(float64(count)), m.label, cmp.Or(pool[0].region, "one region"))
	c.Saving, c.Discount, c.BreakEven = new(bill.Estimated(discount*onDemand)), new(math.Round(discount*1e4)/1e4),
		new(math.Round((1-discount)*1e4)/1e4)
	c.Evidence = fmt.Sprintf(
		"At least %s ran round the clock on each of the last %d days, and no commitment covers that now: %s a month on demand. At %s off (%s), a reservation pays while more than %s of it is used.",
		c.Name, len(days), f.amount(onDemand), percent(discount), source, percent(1-discount))
	return c, true
}
