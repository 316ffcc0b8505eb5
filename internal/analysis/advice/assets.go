package advice

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"spend/analyze"
	reader "spend/internal/analysis/usage"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// kind is some meters that a rule reads. Its patterns are regular expressions, in lower case with spaces for hyphens.
type kind struct {
	Name string
	// Types is plain text in a resource's ID. Service matches its service, and Meters "service > subcategory > meter".
	Types, Service, Meters string
	// A resource is read only if it cost Least dollars in the month and the one before, on its Telling meters if set.
	Telling string
	Least   float64
	// Owner, if set, finds a machine's name in the resource's. It is read only if that machine has stopped.
	Owner *regexp.Regexp
}

// OwnerGroups numbers the groups of Owner.
func (k kind) OwnerGroups() (groups []int) {
	for i := range k.Owner.NumSubexp() {
		groups = append(groups, i+1)
	}
	return groups
}

// asset is the meters of one kind on one resource, over the month and the three before it.
type asset struct {
	id, name, kind              string
	subscription, group, region string
	// managed is set on a scale set that a service runs. No other managed resource is read.
	managed bool
	// stage and subscriptionName are those of its latest line.
	stage, subscriptionName string
	last                    bill.Day
	meters                  meters
}

// meter is one series of an asset. Its names are in lower case, but for label and series.
type meter struct {
	subcategory, name string
	label, series     string
	committed, spot   bool
	ownLicence        bool
	vCPUs             int
	dollar            float64
	first             bill.Day
	// cost and quantity start on the day first. The quantity is in single hours, GB and so on.
	cost, quantity []float64
}

type meters []*meter

// assetSelection is what queries/savings/assets.sql needs.
type assetSelection struct {
	Scope                  queries.Scope
	Kinds                  []kind
	Services               string
	Resources              []string
	Lately                 bill.Day
	Dollar                 float64
	ManagedTags, StageTags []string
}

// readAssets reads the kinds in one go, from the first day given. With resources, it reads only those.
func (f *facts) readAssets(
	ctx context.Context, e analyze.Engine, first bill.Day, kinds []kind, resources []string,
) error {
	var services []string
	for _, k := range kinds {
		services = append(services, k.Service)
	}
	s := assetSelection{
		Scope: f.Scope.During(bill.Period{First: first, Last: f.Period.Last}), Kinds: kinds, Resources: resources,
		Services: strings.Join(services, "|"), Lately: (f.Month - 1).First(), Dollar: f.Currency.Dollar(),
		ManagedTags: []string{"clusterid", "databricks-environment", "aks-managed-poolname", "poolname",
			"kubernetes.io-created-for-pvc-name", "hidden-managedby", "cm-resource-parent", "ms-resource-parent"},
		StageTags: []string{"environment", "env", "stage"},
	}
	f.assets, f.assetAt = map[string][]*asset{}, map[[2]string]*asset{}
	return reader.Read(ctx, e, reader.Selection{
		File: "savings/assets.sql", With: "savings/assets_kept.sql", Data: s, First: first,
	}, f.addMeter)
}

func (f *facts) addMeter(s *reader.Series) error {
	part := strings.SplitN(s.Part, "|", 6)
	a := f.assetAt[[2]string{part[0], s.Holder}]
	if a == nil {
		a = &asset{id: s.Holder, name: bill.ResourceName(s.Holder), kind: part[0], subscription: s.Subscription,
			group: s.Group, region: s.Region}
		f.assetAt[[2]string{a.kind, a.id}], f.assets[a.kind] = a, append(f.assets[a.kind], a)
	}
	m := &meter{subcategory: strings.ToLower(s.Subcategory), name: strings.ToLower(s.Meter), label: s.Meter,
		series: s.Subcategory, committed: s.Committed(), spot: s.PricingModel == "Spot", ownLicence: part[2] != "",
		dollar: s.ExchangeRate}
	m.vCPUs, _ = strconv.Atoi(part[3]) // 0 where the export does not say
	if m.dollar <= 0 || m.dollar == 1 {
		m.dollar = f.Currency.Dollar()
	}
	type charge struct {
		day            bill.Day
		cost, quantity float64
	}
	var charges []charge
	first, last := f.Period.Last, bill.Day(0)
	if err := s.EachDayRoughly(func(day bill.Day, cost, quantity float64) {
		charges, first, last = append(charges, charge{day, cost, quantity}), min(first, day), max(last, day)
	}); err != nil {
		return err
	}
	m.first, m.cost, m.quantity = first, make([]float64, last-first+1), make([]float64, last-first+1)
	gauge := s.Gauge(tariff.Meter{}, f.Currency)
	for _, c := range charges {
		size := gauge.Size(c.cost, c.quantity)
		if a.kind == machineHours.Name && !a.scaleSet() && c.quantity*size > 25 {
			size = 1 // one machine has no more hours, so the export counts those and not blocks
		}
		m.cost[c.day-first], m.quantity[c.day-first] = c.cost, c.quantity*size
	}
	if last >= a.last {
		a.last, a.stage, a.subscriptionName = last, part[4], part[5]
	}
	a.managed, a.meters = a.managed || part[1] != "", append(a.meters, m)
	return nil
}

func (a *asset) scaleSet() bool { return strings.Contains(a.id, "/virtualmachinescalesets/") }

func (ms meters) where(keep func(*meter) bool) meters {
	return slices.DeleteFunc(slices.Clone(ms), func(m *meter) bool { return !keep(m) })
}

// named keeps the meters whose name holds all the texts.
func (ms meters) named(texts ...string) meters {
	return ms.where(func(m *meter) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(m.name, text) })
	})
}

func (ms meters) sum(days []bill.Day, of func(*meter) []float64) (total float64) {
	for _, m := range ms {
		values := of(m)
		for _, day := range days {
			if at := int(day - m.first); at >= 0 && at < len(values) {
				total += values[at]
			}
		}
	}
	return total
}

func (ms meters) cost(days ...bill.Day) float64 {
	return ms.sum(days, func(m *meter) []float64 { return m.cost })
}

func (ms meters) quantity(days ...bill.Day) float64 {
	return ms.sum(days, func(m *meter) []float64 { return m.quantity })
}

// daysAbove counts the days on which the quantity was above a level.
func (ms meters) daysAbove(level float64, days []bill.Day) (n int) {
	for _, day := range days {
		if ms.quantity(day) > level {
			n++
		}
	}
	return n
}

// busiest gives the meter with most quantity on some days, or nil if none has any.
func (ms meters) busiest(days []bill.Day) (busiest *meter) {
	most := 0.0
	for i, m := range ms {
		if q := ms[i : i+1].quantity(days...); q > most {
			busiest, most = m, q
		}
	}
	return busiest
}

// latest gives the last n days that have data, or all if there are fewer.
func (f *facts) latest(n int) []bill.Day { return f.known[max(0, len(f.known)-n):] }

// aMonthOf carries an amount for some days to a whole month.
func (f *facts) aMonthOf(amount float64, days []bill.Day) float64 {
	return ratio(amount, float64(len(days))) * float64(f.Month.Period().Len())
}

// pace gives what meters cost on demand in a month, going by the last two weeks, or the last one if that is lower.
// A commitment is paid for, used or not.
func (f *facts) pace(ms meters) float64 {
	ms = ms.where(func(m *meter) bool { return !m.committed })
	over := func(days []bill.Day) float64 { return f.aMonthOf(ms.cost(days...), days) }
	return min(over(f.latest(2*week)), over(f.latest(week)))
}

// current reports whether meters were billed on the last days. A weekend without them is no end.
func (f *facts) current(ms meters) bool { return ms.daysAbove(0, f.latest(3)) > 0 }

// covered reports whether a commitment paid for any of the meters in the last two weeks.
func (f *facts) covered(ms meters) bool {
	return ms.where(func(m *meter) bool { return m.committed }).quantity(f.latest(2*week)...) > 0
}

func (f *facts) amount(n float64) string { return f.money(bill.Estimated(n)) }
