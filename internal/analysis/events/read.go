package events

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/usage"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// form is what a workload stands for.
type form int

const (
	single form = iota
	// churning is the short-lived resources of one place.
	churning
	// pooled is a meter of the resources that are too small to be judged alone.
	pooled
	// unnamed is a service's lines that name no resource.
	unnamed
)

// formOf reads the form from a holder, as events/lines.sql spells it.
func formOf(holder string) form {
	prefix, _, _ := strings.Cut(holder, "/")
	return map[string]form{"churn": churning, "pool": pooled, "none": unnamed}[prefix]
}

// workload is what is judged as one thing: mostly, a resource.
type workload struct {
	// id is a resource's ID. The other forms have one of their own, which is no resource's.
	id                  string
	form                form
	subscription, group string
	lines               []*line
	// whole is the sum of the lines, for the forms whose usage is judged only as a whole.
	whole *line
}

// line is one meter of a workload, by day. A day that cannot be relied on is unknown.
type line struct {
	workload                    *workload
	service, subcategory, meter string
	region                      string
	meterIDs                    []string
	family                      tariff.Family
	unit                        usage.Unit
	itemized                    bool
	// unused is set for the part of a commitment that nothing used.
	unused bool
	// formerly is the name that the meter had before renamed.
	formerly *line
	renamed  int

	cost, quantity []float64
	// measured is false where quantities cannot be compared from day to day.
	measured bool
	// atPar is the cost before it was converted into the bill's currency; nil where the export gives no rate.
	atPar []float64
	// covered is the quantity under each commitment.
	covered map[*commitment][]float64

	// used is the usage valued at one rate, and rates the times at which that rate changed. See prices.go.
	used []float64
	// usual is a mean day's used.
	usual   float64
	rates   []repricing
	tiers   *tiers
	changes []*change
}

// commitment is a reservation or savings plan.
type commitment struct {
	order, name string
	plan        bool
	// active is above zero on the days on which it covered something or went unused.
	active []float64
}

// reading is a bill's lines, sorted for the search.
type reading struct {
	*inquiry
	workloads []*workload
	charges   []*charge
	// used is the usage of the earlier and the later period, and bought all else of the later.
	used   [2]float64
	bought float64

	byID     map[string]*workload
	byMeter  map[lineKey]*line
	byOrder  map[string]*commitment
	byCharge map[chargeKey]*charge
}

type lineKey struct {
	workload      *workload
	meter, region string
	unused        bool
}

// selection is the data of events/lines.sql.
type selection struct {
	Scope                 queries.Scope
	Months                []bill.Period
	FirstKnown, LastKnown int
	Apart                 []string
	Most                  int
	Peaks                 bool
	LeastSwing            float64
}

// mostAlone is how many resources are judged alone, at least, before the rest are pooled.
const mostAlone = 600

func (in *inquiry) read(ctx context.Context, scope queries.Scope, alone int) (*reading, error) {
	known := knownSpan(in.usual.Cost)
	s := selection{
		Scope: scope, FirstKnown: known.first, LastKnown: known.last, Apart: in.apart, Most: alone,
		LeastSwing: math.MaxFloat32, Peaks: in.Watch,
	}
	if in.Watch {
		// A weekend can pass the floor and stay below a working day, so less than the floor must do.
		s.LeastSwing = in.Floor.Float() / 4
	}
	for _, month := range scope.Period.Months() {
		days := bill.Period{First: max(month.First(), in.day(known.first)), Last: min(month.Last(), in.day(known.last))}
		if days.Len() > 0 {
			s.Months = append(s.Months, bill.Period{First: month.First(), Last: month.First() + days.Last - days.First})
		}
	}
	r := &reading{
		inquiry: in, byID: map[string]*workload{}, byMeter: map[lineKey]*line{}, byOrder: map[string]*commitment{},
		byCharge: map[chargeKey]*charge{},
	}
	err := usage.Read(ctx, in.engine,
		usage.Selection{
			File: "events/lines.sql", With: "events/held.sql", Data: s, First: scope.Period.First, Finely: true,
		}, r.add)
	for _, w := range r.workloads {
		w.joinRenamed()
	}
	return r, err
}

// add takes a series as usage, but for the days that are charges or credits.
func (r *reading) add(s *usage.Series) error {
	if !s.Used() && !s.Unused() {
		return s.EachDay(func(day bill.Day, cost bill.Money, _ float64) {
			r.charge(s, day, cost)
			if r.Now.Has(day) {
				r.bought += cost.Float()
			}
		})
	}
	l, credited := r.lineOf(s), false
	covered := r.coverOf(s, l)
	err := s.EachDayRoughly(func(day bill.Day, cost, quantity float64) {
		if cost < 0 {
			credited = true
			return
		}
		for i, period := range []bill.Period{r.Before, r.Now} {
			if period.Has(day) {
				r.used[i] += cost
			}
		}
		days := r.spreadOver(day)
		cost, quantity = cost/float64(days.len()), quantity/float64(days.len())
		for t := days.first; t <= days.last; t++ {
			l.cost[t], l.quantity[t] = l.cost[t]+cost, l.quantity[t]+quantity
			if s.ExchangeRate > 0 {
				l.atPar[t] += cost / s.ExchangeRate
			}
			for _, quantities := range covered {
				quantities[t] += quantity
			}
		}
	})
	if err != nil || !credited {
		return err
	}
	return s.EachDay(func(day bill.Day, cost bill.Money, _ float64) {
		if cost.Sign() < 0 {
			r.charge(s, day, cost)
		}
	})
}

// spreadOver returns the days that a line of some day stands for.
func (r *reading) spreadOver(day bill.Day) span {
	if !r.Monthly {
		return span{r.index(day), r.index(day)}
	}
	month := r.spanOf(day.Month().Period())
	return span{max(month.first, 0), min(month.last, r.days-1)}
}

func (r *reading) workloadOf(s *usage.Series) *workload {
	w := workload{id: s.Holder, form: formOf(s.Holder), subscription: s.Subscription, group: s.Group}
	switch _, rest, _ := strings.Cut(s.Holder, "/"); w.form {
	case single:
	case churning:
		_, w.group, _ = strings.Cut(rest, "/")
		if w.group != s.Group {
			w.group += "*"
		}
	case pooled:
		w = workload{id: strings.ToLower(s.Holder + "/" + s.Service + "/" + s.Meter), form: pooled, subscription: rest}
	case unnamed:
		w.id = strings.ToLower(s.Holder + "/" + s.Service)
	}
	key := w.subscription + " " + w.id
	if r.byID[key] == nil {
		r.byID[key], r.workloads = &w, append(r.workloads, &w)
	}
	return r.byID[key]
}

// lineOf goes by a meter's names and region, since a download has no IDs and Azure can change one.
func (r *reading) lineOf(s *usage.Series) *line {
	w := r.workloadOf(s)
	key := lineKey{w, strings.ToLower(s.Service + "/" + s.Subcategory + "/" + s.Meter), s.Region, s.Unused()}
	if s.Unused() {
		key.meter = orderOf(s)
	}
	l, unit := r.byMeter[key], usage.ParseUnit(s.Unit)
	if l == nil {
		blank := r.usual.Cost
		if w.form != pooled || w.subscription != "" {
			blank = r.blank(w.subscription)
		}
		l = &line{
			workload: w, service: s.Service, subcategory: s.Subcategory, meter: s.Meter, region: s.Region,
			family: s.Family, unit: unit, unused: s.Unused(), measured: true,
			cost: slices.Clone(blank), quantity: slices.Clone(blank),
		}
		r.byMeter[key], w.lines = l, append(w.lines, l)
	}
	l.measured = l.measured && unit == l.unit
	l.itemized = l.itemized || s.Pipeline != ""
	if !slices.Contains(l.meterIDs, s.MeterID) {
		l.meterIDs = append(l.meterIDs, s.MeterID)
	}
	if s.ExchangeRate > 0 && l.atPar == nil {
		l.atPar = make([]float64, r.days)
	}
	return l
}

// coverOf returns the quantities to which a series under a commitment adds: the commitment's, and its line's.
func (r *reading) coverOf(s *usage.Series, l *line) [][]float64 {
	if !s.Committed() && !s.Unused() {
		return nil
	}
	c := r.commitmentOf(s)
	if l.covered == nil {
		l.covered = map[*commitment][]float64{}
	}
	if l.covered[c] == nil {
		l.covered[c] = make([]float64, r.days)
	}
	return [][]float64{c.active, l.covered[c]}
}

func (r *reading) commitmentOf(s *usage.Series) *commitment {
	order := orderOf(s)
	c := r.byOrder[order]
	if c == nil {
		c = &commitment{order: order, active: slices.Clone(r.usual.Cost)}
		r.byOrder[order] = c
	}
	c.name = cmp.Or(c.name, s.CommitmentName)
	c.plan = c.plan || s.PricingModel == "SavingsPlan" || s.ChargeType == "UnusedSavingsPlan"
	return c
}

// orderOf returns what a commitment's purchases and its usage have in common.
func orderOf(s *usage.Series) string {
	for _, id := range []string{strings.ToLower(s.Commitment), s.Holder} {
		if order := bill.CommitmentOrder(id); order != "" {
			return order
		}
	}
	return strings.ToLower(cmp.Or(s.Commitment, s.CommitmentName, s.PricingModel+"/"+s.Meter))
}

// lateDays is how long lines under a meter's old name may still arrive after it was renamed.
const lateDays = 2

// joinRenamed makes one line of a meter ID whose name gave way to another.
func (w *workload) joinRenamed() {
	if len(w.lines) < 2 {
		return
	}
	for _, same := range groupBy(w.lines, func(l *line) [2]string { return [2]string{l.meterIDs[0], l.region} }) {
		if len(same) < 2 || same[0].meterIDs[0] == "" {
			continue
		}
		slices.SortStableFunc(same, func(a, b *line) int { return a.life().first - b.life().first })
		for i := 1; i < len(same); i++ {
			old, l := same[i-1], same[i]
			if old.unused || l.unused || old.life().last >= min(l.life().last, l.life().first+lateDays) {
				continue
			}
			l.formerly, l.renamed = old, l.life().first
			l.absorb(old)
			w.lines = slices.DeleteFunc(w.lines, func(other *line) bool { return other == old })
		}
	}
}

func (l *line) absorb(old *line) {
	add := func(to, from []float64) []float64 {
		if to == nil {
			return from
		}
		for t, value := range from {
			to[t] += value
		}
		return to
	}
	l.cost, l.quantity, l.atPar = add(l.cost, old.cost), add(l.quantity, old.quantity), add(l.atPar, old.atPar)
	l.measured = l.measured && old.measured && l.unit == old.unit
	for c, quantities := range old.covered {
		if l.covered == nil {
			l.covered = map[*commitment][]float64{}
		}
		l.covered[c] = add(l.covered[c], quantities)
	}
}

// life returns the first to the last day on which the line had cost or quantity.
func (l *line) life() span {
	cost, quantity := activeSpan(l.cost), activeSpan(l.quantity)
	if cost.len() == 0 {
		return quantity
	}
	if quantity.len() == 0 {
		return cost
	}
	return span{min(cost.first, quantity.first), max(cost.last, quantity.last)}
}

// zeros returns a new series that is 0 on the line's known days.
func (l *line) zeros() []float64 {
	zeros := make([]float64, len(l.cost))
	for t, cost := range l.cost {
		if !daily.Known(cost) {
			zeros[t] = cost
		}
	}
	return zeros
}
