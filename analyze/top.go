package analyze

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"runtime"
	"slices"

	"github.com/shopspring/decimal"
	"golang.org/x/sync/errgroup"

	"spend/internal/bill"
	"spend/queries"
)

// daysPerMonth is the mean length of a month.
var daysPerMonth = decimal.RequireFromString("30.4375")

// Ranking says what Top ranks, and how.
type Ranking struct {
	Against
	// By defaults to meter, or to the finest dimension of a download that has none.
	By []bill.Dimension
	// ByCost ranks by cost in place of change.
	ByCost bool
	// Limit is the most rows to keep; 0 keeps all.
	Limit int
	// Bounds defaults to DefaultBounds.
	Bounds *Bounds
	// CostsOnly leaves out events, effects, flags and drivers, which take most of the time.
	CostsOnly bool
}

// Bounds says when a change, less its calendar effect, is a driver. Both are percentages, and both must be reached.
type Bounds struct{ OfPrevious, OfTotal decimal.Decimal }

// DefaultBounds is 5% of a row's earlier cost and 0.5% of the total.
func DefaultBounds() Bounds { return Bounds{decimal.New(5, 0), decimal.New(5, -1)} }

// Movers is what changed between two periods, and why. Amounts are exact until Rounded.
type Movers struct {
	Comparison
	By []bill.Dimension
	// Events is what happened, the largest change first. With Remainder they add up to the total's change.
	Events []Event
	// Total's effects are worked out by meter, whatever the rows are by.
	Total Row
	Rows  []Row
	// Rest sums the Others rows below the limit. It is nil when there are none.
	Rest   *Row
	Others int
	// Doubts lists the gaps in the data that bear on these figures.
	Doubts []Doubt
	// MissingDays counts the days of both periods for which there is no data.
	MissingDays int
	// MonthlySaving estimates what a change saves in a mean month, purchases aside. It is set only for Around.
	MonthlySaving *bill.Money
}

// Row is the cost of some lines in both periods.
type Row struct {
	Key                    Key
	Label                  string
	Cost, Previous, Change bill.Money
	Effects                Effects
	Flagged                bool
	// Absent is the part of the change that comes from subscriptions found in only one period.
	Absent bill.Money
	// Unmeasured is set when a period has cost and no quantity, as in a download.
	Unmeasured bool
	// Driver is set for flagged rows.
	Driver *Driver
	slices []*slice
}

// Cause returns the effect that best explains the row.
func (r Row) Cause() Effect { return r.Effects.Main(r.Flagged).Effect }

// MostlyAbsent reports whether subscriptions found in only one period explain most of the row's change.
func (r Row) MostlyAbsent() bool {
	return !r.Absent.IsZero() && r.Absent.Add(r.Absent).Abs().Cmp(r.Change.Sub(r.Effects.Calendar).Abs()) > 0
}

// Top ranks what moved.
func Top(ctx context.Context, e Engine, q Question, r Ranking) (Movers, error) {
	if err := checkDimensions(e, r.By...); err != nil {
		return Movers{}, err
	}
	q.byTeam = slices.Contains(r.By, bill.Team)
	c, err := Compare(ctx, e, q, r.Against)
	if err != nil {
		return Movers{}, err
	}
	var m Movers
	happened := []Event{}
	running, ctx := errgroup.WithContext(ctx)
	running.SetLimit(runtime.GOMAXPROCS(0))
	if !r.CostsOnly {
		running.Go(func() (err error) {
			happened, err = c.events(ctx, e, q, r.By)
			return err
		})
	}
	running.Go(func() (err error) {
		m, err = c.movers(ctx, e, r)
		return err
	})
	err = running.Wait()
	m.Events = happened
	m.dateDrivers()
	return m, err
}

func (c Comparison) movers(ctx context.Context, e Engine, r Ranking) (Movers, error) {
	byDefault := len(r.By) == 0
	if byDefault {
		r.By = []bill.Dimension{bill.Meter}
	}
	days := calendar{all: sides{c.Ledger.known(c.Before), c.Ledger.known(c.Period)}, gappy: map[string]sides{}}
	earlier, _ := c.Ledger.Coverage(c.Before.First.Month())
	days.uncut, days.undated = earlier.Monthly && !c.Complete, earlier.Monthly && !earlier.Thinned
	apart := c.unevenSubscriptions(days.all)
	for id, u := range apart {
		if !u.absent() {
			days.gappy[id] = u.days
		}
	}
	g := grouping{
		Scope: c.Scope, By: KeyDimensions(r.By), Apart: slices.Sorted(maps.Keys(apart)), CostsOnly: r.CostsOnly,
	}
	ranked := []signedPeriod{{c.Period, 1}, {c.Before, -1}}
	if r.ByCost {
		ranked[1].Sign = 0
	}
	count, err := g.findCrowd(ctx, e, c.Ledger, r.Limit, ranked...)
	if err != nil {
		return Movers{}, err
	}
	all, err := c.slices(ctx, e, &g)
	if err != nil {
		return Movers{}, err
	}
	if byDefault {
		months := metered{}
		for _, s := range all {
			months.note(s.month.Month(), s.meter)
		}
		if by, err := months.finest(ctx, e, c.Scope); err != nil {
			return Movers{}, err
		} else if by != nil {
			r.By = by
			return c.movers(ctx, e, r)
		}
	}
	costs := stakes{}
	for _, s := range all {
		costs.add(s.subscription, s.side, s.cost)
	}
	doubts := c.doubts(costs)
	c.warnOfSubscriptions(doubts, costs)
	m := Movers{
		Comparison: c, By: r.By, Doubts: doubts,
		MissingDays: c.Before.Len() + c.Period.Len() - days.all[before].len() - days.all[now].len(),
	}
	m.Total, m.Rows = Row{Label: "Total", slices: all}, rowsOf(all)
	m.sum(&m.Total, days, apart, r)
	for i := range m.Rows {
		m.sum(&m.Rows[i], days, apart, r)
	}
	if g.Kept != nil {
		m.Keep(func(_ int, row Row) bool { return !row.Key.inCrowd() })
		m.Others = count - len(m.Rows)
	}
	m.rank(r)
	if r.Around != 0 {
		saving := m.Total.Effects.Purchases.Sub(m.Total.Change).Mul(daysPerMonth).Div(whole(c.Period.Len()))
		m.MonthlySaving = &saving
	}
	return m, m.explain(ctx, e, g, days)
}

// slices reads both sides, with renamed meters under their latest names.
func (c Comparison) slices(ctx context.Context, e Engine, g *grouping) (all []*slice, err error) {
	window := bill.Period{
		First: min(c.Before.First, c.Period.First).Month().First(),
		Last:  max(c.Before.Last, c.Period.Last).Month().Last(),
	}
	if err := g.findRenames(ctx, e, window); err != nil {
		return nil, err
	}
	both, err := Both(c, func(side int, period bill.Period) ([]slice, error) {
		one := *g
		one.Period, one.Marked = period, true
		return queries.Collect(ctx, e, "top.sql", one, func(rows *sql.Rows, s *slice) error {
			s.side = side
			return one.scan(rows.Scan, &s.group, &s.charge, &s.unit, &s.layout, &s.family, &s.runtime, &s.subscription,
				&s.month, &s.fxRatio, &s.days, &s.cost, &s.quantity, &s.weekend)
		})
	})
	for _, found := range both {
		for i := range found {
			all = append(all, &found[i])
		}
	}
	return all, err
}

// rowsOf groups slices, which come with the earlier side first. A row is spelt as it is now.
func rowsOf(all []*slice) []Row {
	var rows []Row
	index := map[string]int{}
	for _, s := range all {
		id := s.key.id()
		at, known := index[id]
		if !known {
			at, index[id], rows = len(rows), len(rows), append(rows, Row{})
		}
		row := &rows[at]
		if !known || row.slices[len(row.slices)-1].side != s.side {
			row.Key = s.key
		}
		row.Key, row.slices = row.Key.preferred(s.key), append(row.slices, s)
	}
	return rows
}

func (m *Movers) sum(row *Row, days calendar, apart map[string]uneven, r Ranking) {
	for _, s := range row.slices {
		if s.side == before {
			row.Previous = row.Previous.Add(s.cost)
		} else {
			row.Cost = row.Cost.Add(s.cost)
		}
		if u, found := apart[s.subscription]; found && u.absent() {
			row.Absent = row.Absent.Add(s.change())
		}
	}
	if m.Compared {
		row.Change = row.Cost.Sub(row.Previous)
	}
	if m.Compared && !r.CostsOnly {
		row.Effects, row.Unmeasured = days.split(row.slices), unmeasured(row.slices)
	}
}

// rank flags, sorts, labels and cuts the rows.
func (m *Movers) rank(r Ranking) {
	bounds := DefaultBounds()
	if r.Bounds != nil {
		bounds = *r.Bounds
	}
	for i, row := range m.Rows {
		moved := row.Change.Sub(row.Effects.Calendar).Round(bill.DataPlaces).Abs().Mul(whole(100))
		m.Rows[i].Flagged = !r.CostsOnly && !moved.IsZero() &&
			moved.Cmp(row.Previous.Abs().Mul(bounds.OfPrevious)) >= 0 &&
			moved.Cmp(m.Total.Cost.Abs().Mul(bounds.OfTotal)) >= 0
	}
	slices.SortFunc(m.Rows, func(a, b Row) int {
		order := b.Change.Abs().Cmp(a.Change.Abs())
		if r.ByCost || order == 0 {
			order = cmp.Or(b.Cost.Cmp(a.Cost), order)
		}
		if order == 0 {
			order = cmp.Compare(a.Key.id(), b.Key.id())
		}
		return order
	})
	keys := make([]Key, len(m.Rows))
	for i, row := range m.Rows {
		keys[i] = row.Key
	}
	for i, label := range labels(keys, m.By) {
		m.Rows[i].Label = label
	}
	if r.Limit > 0 {
		m.Keep(func(i int, _ Row) bool { return i < r.Limit })
	}
}

// Keep moves the rows that are not wanted into Rest.
func (m *Movers) Keep(wanted func(i int, row Row) bool) {
	var kept []Row
	rest := Row{Label: "Everything else"}
	if m.Rest != nil {
		rest = *m.Rest
	}
	for i, row := range m.Rows {
		if wanted(i, row) {
			kept = append(kept, row)
			continue
		}
		rest.Cost = rest.Cost.Add(row.Cost)
		rest.Previous = rest.Previous.Add(row.Previous)
		rest.Change = rest.Change.Add(row.Change)
		rest.Absent = rest.Absent.Add(row.Absent)
		rest.Effects.add(row.Effects)
		m.Rest, m.Others = &rest, m.Others+1
	}
	m.Rows = kept
}

// Rounded returns the figures to so many decimals, such that rows add up to the total and effects to each change.
func (m Movers) Rounded(places int32) Movers {
	m.Rows = slices.Clone(m.Rows)
	var rows []*Row
	for i := range m.Rows {
		rows = append(rows, &m.Rows[i])
	}
	if m.Rest != nil {
		rest := *m.Rest
		m.Rest, rows = &rest, append(rows, &rest)
	}
	var costs, previous []*bill.Money
	for _, row := range rows {
		costs, previous = append(costs, &row.Cost), append(previous, &row.Previous)
	}
	m.Total.Cost, m.Total.Previous = m.Total.Cost.Round(places), m.Total.Previous.Round(places)
	bill.Apportion(m.Total.Cost, places, costs...)
	bill.Apportion(m.Total.Previous, places, previous...)
	for _, row := range append(rows, &m.Total) {
		if m.Compared {
			row.Change = row.Cost.Sub(row.Previous)
			row.Effects.round(row.Change, places)
		}
	}
	return m
}
