package analyze

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"

	"spend/internal/analysis/events"
	"spend/internal/bill"
	"spend/queries"
)

// mostContributors bounds the resources that a driver names.
const mostContributors = 3

// Driver is the story behind a flagged row. It is about the one meter that moved the row most.
type Driver struct {
	// Meter is the meter's label, and Change its part in the row's change.
	Meter  string     `json:"meter"`
	Change bill.Money `json:"change"`
	// Usage is nil for a purchase, and where quantities cannot be compared.
	Usage *Usage `json:"usage"`
	// Since is the day on which the change began, when one stands out. Until is the last day of one that has passed.
	Since *bill.Day `json:"since"`
	Until *bill.Day `json:"until"`
	// Gradual is set when cost crept, with no day that stands out.
	Gradual bool `json:"gradual"`
	// Resources lists those that moved most in the same direction.
	Resources []Contributor `json:"resources"`
	// Pipelines is filled in by package platform, where they are known. MorePipelines counts the like ones left out.
	Pipelines     []PipelinePart `json:"pipelines"`
	MorePipelines int            `json:"more_pipelines"`
	// Family is the meter's.
	Family string `json:"family"`
	// MeterIDs lists the meter's IDs: it has one in each region.
	MeterIDs []string `json:"meter_ids"`
	// Itemized is set when some of its lines name a pipeline.
	Itemized bool `json:"-"`
	// Effects is the meter's own, and Told is set when an event tells of it.
	Effects *Effects `json:"-"`
	Told    bool     `json:"-"`
	// Blended is set when the meter's quantities would mislead: it took another's place, its cover changed, or
	// several things befell it.
	Blended bool `json:"-"`
	names   Meter
}

// Usage is a meter's quantity and effective rate in both periods.
type Usage struct {
	// Unit says what the quantities count, such as DIU-hours. The rates are for one of it, and zero with no quantity.
	Unit             string        `json:"unit"`
	Quantity         bill.Quantity `json:"quantity"`
	PreviousQuantity bill.Quantity `json:"previous_quantity"`
	Rate             bill.Money    `json:"rate"`
	PreviousRate     bill.Money    `json:"previous_rate"`
}

// Contributor is a resource's part in a driver.
type Contributor struct {
	Resource string     `json:"resource"`
	Name     string     `json:"name"`
	Change   bill.Money `json:"change"`
}

// PipelinePart is a pipeline's part in a driver.
type PipelinePart struct {
	// Resource is the ID of the factory or workspace.
	Resource string     `json:"resource"`
	Name     string     `json:"name"`
	Cost     bill.Money `json:"cost"`
	// Change is nil when the pipeline's cost is not known for all of both periods.
	Change *bill.Money `json:"change"`
	// Estimate is set when the cost was shared out by duration.
	Estimate bool `json:"estimate"`
}

// explain gives each flagged row its driver.
func (m *Movers) explain(ctx context.Context, e Engine, g grouping, days calendar) error {
	rows := map[string]*Row{}
	for i := range m.Rows {
		if row := &m.Rows[i]; row.Flagged {
			row.Driver = leadingMeter(*row, days, m.Currency)
			rows[row.Key.id()], g.MeterIDs = row, append(g.MeterIDs, row.Driver.MeterIDs...)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	slices.Sort(g.MeterIDs)
	g.MeterIDs = slices.Compact(g.MeterIDs)
	resources, err := m.details(ctx, e, g, rows, days.all)
	for _, row := range rows {
		row.Driver.Resources = contributors(resources[row], row.Change.Sub(row.Effects.Calendar).Sign(), days.all)
		row.Driver.Itemized = slices.ContainsFunc(resources[row], func(d detail) bool { return d.itemized })
	}
	return err
}

// leadingMeter finds the meter that did most to move a row the way that it went.
func leadingMeter(row Row, days calendar, currency bill.Currency) *Driver {
	byName := map[Meter][]*slice{}
	for _, s := range row.slices {
		byName[s.meter.names()] = append(byName[s.meter.names()], s)
	}
	direction := whole(row.Change.Sub(row.Effects.Calendar).Sign())
	var lead *Driver
	var most bill.Money
	for names, all := range byName {
		d, spelling := &Driver{names: names, Resources: []Contributor{}, Pipelines: []PipelinePart{}}, ""
		for _, s := range all {
			d.Family = max(d.Family, string(s.family))
			d.Change = d.Change.Add(s.change())
			d.MeterIDs = append(d.MeterIDs, s.meter.ID)
			spelling = max(spelling, s.meter.Label())
		}
		d.Meter, d.Effects = spelling, new(days.split(all))
		moved := d.Change.Sub(d.Effects.Calendar).Mul(direction)
		if lead == nil || cmp.Or(moved.Cmp(most), cmp.Compare(lead.Meter, d.Meter),
			cmp.Compare(lead.names.Subcategory, names.Subcategory)) > 0 {
			lead, most = d, moved
		}
	}
	if lead.names.Name == "" && (lead.names.Service == "" || row.Key.Part(bill.Service).Value != "") {
		lead.Meter = row.Label // the lines say no more of themselves than the row does
	}
	slices.Sort(lead.MeterIDs)
	lead.MeterIDs = slices.Compact(lead.MeterIDs)
	if row.Cause() != Purchases {
		lead.Usage = usageOf(byName[lead.names], currency)
	}
	return lead
}

func usageOf(all []*slice, currency bill.Currency) *Usage {
	usage := slices.DeleteFunc(slices.Clone(all), func(s *slice) bool { return !s.isUsage() })
	both := tallies(usage)
	if !both[before].quantity.IsPositive() && !both[now].quantity.IsPositive() || !oneUnit(usage) ||
		jumpsWithLayout(usage) {
		return nil
	}
	sample := slices.MaxFunc(usage, func(a, b *slice) int { return cmp.Compare(a.unit, b.unit) })
	name, size := realUnit(sample, currency)
	measure := func(t tally) (quantity bill.Quantity, rate bill.Money) {
		quantity.Decimal = t.quantity.Mul(size)
		if quantity.IsPositive() {
			rate = t.cost.Div(quantity.Decimal)
		}
		return quantity, rate
	}
	u := &Usage{Unit: name}
	u.PreviousQuantity, u.PreviousRate = measure(both[before])
	u.Quantity, u.Rate = measure(both[now])
	return u
}

// detail is a driver's cost on one side, for a resource or a day.
type detail struct {
	group
	side     int
	resource string
	day      bill.Day
	itemized bool
	purchase bool
	cost     bill.Money
}

// details reads both sides by resource, and keeps what concerns each row's driver.
func (m *Movers) details(
	ctx context.Context, e Engine, g grouping, rows map[string]*Row, days sides,
) (map[*Row][]detail, error) {
	type weighted struct {
		bill.Period
		Weight float64
	}
	// The weights are those by which contributors ranks.
	longer := float64(days[now].len()) / float64(days[before].len())
	data := struct {
		grouping
		Periods []weighted
		Many    bool
		Most    int
	}{g, []weighted{{m.Before, -longer}, {m.Period, 1}}, m.Ledger.large(m.Period, m.Currency), 2 * mostContributors}
	all, err := queries.Collect(ctx, e, "top_resources.sql", data, func(r *sql.Rows, d *detail) error {
		return g.scan(r.Scan, &d.group, &d.side, &d.resource, &d.itemized, &d.purchase, &d.cost)
	})
	byRow := map[*Row][]detail{}
	for _, d := range all {
		row := rows[d.key.id()]
		if row != nil && row.Driver.names == d.meter.names() && d.purchase == (row.Cause() == Purchases) {
			byRow[row] = append(byRow[row], d)
		}
	}
	return byRow, err
}

// contributors leaves out the resources that moved by no more than a period's length, or little beside the first.
func contributors(details []detail, direction int, days sides) []Contributor {
	costs := map[string][2]bill.Money{}
	for _, d := range details {
		both := costs[d.resource]
		both[d.side] = both[d.side].Add(d.cost)
		costs[d.resource] = both
	}
	maps.DeleteFunc(costs, func(id string, _ [2]bill.Money) bool { return id == "" || bill.IsCommitmentOrder(id) })
	longer := float64(days[now].len()) / float64(days[before].len())
	moved := map[string]float64{}
	for id, both := range costs {
		moved[id] = (both[now].Float() - both[before].Float()*longer) * float64(direction)
	}
	ids := slices.SortedFunc(maps.Keys(costs), func(a, b string) int {
		return cmp.Or(cmp.Compare(moved[b], moved[a]), cmp.Compare(a, b))
	})
	found := []Contributor{}
	for i, id := range ids[:min(len(ids), mostContributors)] {
		if i == 0 || moved[id] > 0 && moved[id] >= moved[ids[0]]/10 {
			found = append(found, Contributor{
				Resource: id, Name: bill.ResourceName(id), Change: costs[id][now].Sub(costs[id][before]),
			})
		}
	}
	return found
}

// dateDrivers gives each driver the days of the event behind it. Where several are, or none, it has no day.
func (m *Movers) dateDrivers() {
	for _, row := range m.Rows {
		d := row.Driver
		if d == nil {
			continue
		}
		resource := ""
		if len(d.Resources) > 0 {
			resource = d.Resources[0].Resource
		}
		var behind []Event
		for _, e := range m.Events {
			if e.Touches(d.names.Service, d.names.Name, resource) {
				behind = append(behind, e)
			}
		}
		d.Told = len(behind) > 0
		// Two events of one day, such as more use at a new price, still date it.
		behind = slices.CompactFunc(behind, func(a, b Event) bool {
			return a.Date != nil && b.Date != nil && *a.Date == *b.Date && a.Until == nil && b.Until == nil
		})
		d.Blended = len(behind) > 1 || slices.ContainsFunc(behind, func(e Event) bool {
			return len(events.Sides(e.Event)) > 0 ||
				e.Kind == events.CommitmentStarted || e.Kind == events.CommitmentEnded
		})
		if len(behind) == 1 && !row.MostlyAbsent() {
			d.Gradual = behind[0].Kind == events.Creep
			if !d.Gradual {
				d.Since, d.Until = behind[0].Date, behind[0].Until
			}
		}
	}
}
