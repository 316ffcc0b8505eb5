package analyze

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"spend/internal/bill"
	"spend/queries"
)

// DefaultMonths is the length of a trend when none is given.
const DefaultMonths = 6

// Spread says what Trend lays out.
type Spread struct {
	// By defaults to meter.
	By []bill.Dimension
	// Daily puts days across in place of months.
	Daily bool
	// Months counts back from the question's month. It defaults to DefaultMonths, or to one for days.
	Months int
	// From and To give a range in its place. To defaults to the last settled day.
	From, To bill.Day
	// Limit is the most rows to keep; 0 keeps all.
	Limit int
}

// Timeline is cost over time. Amounts are exact until Rounded.
type Timeline struct {
	Heading
	bill.Period
	By      []bill.Dimension `json:"by"`
	Daily   bool             `json:"daily"`
	Cost    bill.Money       `json:"cost"`
	Columns []Column         `json:"periods"`
	Rows    []Line           `json:"rows"`
	// Rest sums the rows below the limit. It is nil when there are none.
	Rest *Line `json:"rest"`
}

// Column is a month's settled days, or one day.
type Column struct {
	// Name is YYYY-MM or YYYY-MM-DD.
	Name string `json:"period"`
	bill.Period
	// Loaded is false when there is no data, which is not the same as no cost.
	Loaded bool `json:"loaded"`
	// Complete is false for a month with days that are missing, unsettled or outside the range.
	Complete bool       `json:"complete"`
	Cost     bill.Money `json:"cost"`
}

// Line is one row's cost in each column, and in all.
type Line struct {
	Key   Key          `json:"key"`
	Label string       `json:"label"`
	Costs []bill.Money `json:"costs"`
	Cost  bill.Money   `json:"cost"`
}

// Trend lays out cost by month or day, largest rows first. It starts no earlier than what is loaded.
func Trend(ctx context.Context, e Engine, q Question, s Spread) (Timeline, error) {
	if err := checkDimensions(e, s.By...); err != nil {
		return Timeline{}, err
	}
	q.byTeam = slices.Contains(s.By, bill.Team)
	f, err := frameTrend(ctx, e, q, s)
	if err != nil {
		return Timeline{}, err
	}
	byDefault := len(s.By) == 0
	if byDefault {
		s.By = []bill.Dimension{bill.Meter}
	}
	t := Timeline{
		Heading: f.Heading, Period: f.Period, By: s.By, Daily: s.Daily, Columns: f.columns(s.Daily), Rows: []Line{},
	}
	g := grouping{Scope: f.Scope, By: KeyDimensions(s.By), CostsOnly: true}
	if err := g.findRenames(ctx, e, f.Period); err != nil {
		return t, err
	}
	if _, err := g.findCrowd(ctx, e, f.Ledger, s.Limit, signedPeriod{f.Period, 1}); err != nil {
		return t, err
	}
	name := "trend_months.sql"
	if s.Daily {
		name = "trend_days.sql"
	}
	cells, err := queries.Collect(ctx, e, name, g, func(rows *sql.Rows, d *detail) error {
		return g.scan(rows.Scan, &d.group, &d.day, &d.cost)
	})
	if byDefault && err == nil {
		months := metered{}
		for _, cell := range cells {
			months.note(cell.day.Month(), cell.meter)
		}
		if s.By, err = months.finest(ctx, e, f.Scope); err == nil && s.By != nil {
			return Trend(ctx, e, q, s)
		}
	}
	t.fill(cells)
	t.rank(s.Limit)
	return t, err
}

func frameTrend(ctx context.Context, e Engine, q Question, s Spread) (Frame, error) {
	f, err := frameMonth(e, q)
	if err != nil {
		return f, err
	}
	if s.Months == 0 && !s.Daily {
		s.Months = DefaultMonths
	}
	f.Period.First = max(f.Month-bill.Month(max(s.Months, 1))+1, f.Ledger.months[0].Month).First()
	if s.From != 0 {
		c := Comparison{Frame: f}
		if err := c.during(bill.Period{First: s.From, Last: s.To}); err != nil {
			return f, err
		}
		f = c.Frame
		f.Period.First = max(f.Period.First, f.Ledger.months[0].Month.First())
	}
	for _, month := range f.Period.Months() {
		if c, _ := f.Ledger.Coverage(month); s.Daily && c.Monthly {
			return f, errOnlyMonthly(month)
		}
	}
	if err := f.narrow(ctx, e, q, f.Month.Period(), f.Period); err != nil {
		return f, err
	}
	f.warnOfGaps(f.Period)
	return f, nil
}

func (f Frame) columns(daily bool) []Column {
	columns, known := []Column{}, f.Ledger.known(f.Period)
	for day := f.Period.First; daily && day <= f.Period.Last; day++ {
		columns = append(columns, Column{
			Name: day.String(), Period: bill.Period{First: day, Last: day}, Loaded: known.has(day),
			Complete: known.has(day),
		})
	}
	for _, month := range f.Period.Months() {
		if !daily {
			whole := known[month] == month.Days() && f.Ledger.Settled(month) == month.Period()
			columns = append(columns, Column{
				Name: month.String(), Period: f.Period.In(month).Span(month), Loaded: known[month] != 0,
				Complete: whole,
			})
		}
	}
	return columns
}

func (t *Timeline) fill(cells []detail) {
	index := map[string]int{}
	for _, cell := range cells {
		id := cell.key.id()
		at, known := index[id]
		if !known {
			at = len(t.Rows)
			index[id] = len(t.Rows)
			t.Rows = append(t.Rows, Line{Key: cell.key, Costs: make([]bill.Money, len(t.Columns))})
		}
		across := int(cell.day.Month() - t.First.Month())
		if t.Daily {
			across = int(cell.day - t.First)
		}
		row := &t.Rows[at]
		row.Key = row.Key.preferred(cell.key)
		row.Costs[across] = row.Costs[across].Add(cell.cost)
		row.Cost = row.Cost.Add(cell.cost)
		t.Columns[across].Cost, t.Cost = t.Columns[across].Cost.Add(cell.cost), t.Cost.Add(cell.cost)
	}
}

func (t *Timeline) rank(limit int) {
	slices.SortFunc(t.Rows, func(a, b Line) int {
		if a.Key.inCrowd() != b.Key.inCrowd() {
			return map[bool]int{false: -1, true: 1}[a.Key.inCrowd()]
		}
		return cmp.Or(b.Cost.Abs().Cmp(a.Cost.Abs()), cmp.Compare(a.Key.id(), b.Key.id()))
	})
	keys := make([]Key, len(t.Rows))
	for i, row := range t.Rows {
		keys[i] = row.Key
	}
	for i, label := range labels(keys, t.By) {
		t.Rows[i].Label = label
	}
	if limit == 0 || len(t.Rows) <= limit {
		return
	}
	t.Rest = &Line{Label: "Everything else", Costs: make([]bill.Money, len(t.Columns))}
	for _, row := range t.Rows[limit:] {
		for i, cost := range row.Costs {
			t.Rest.Costs[i] = t.Rest.Costs[i].Add(cost)
		}
		t.Rest.Cost = t.Rest.Cost.Add(row.Cost)
	}
	t.Rows = t.Rows[:limit]
}

// Lines returns the rows, and then the rest if there is one.
func (t Timeline) Lines() []Line {
	if t.Rest == nil {
		return slices.Clone(t.Rows)
	}
	return append(slices.Clone(t.Rows), *t.Rest)
}

// Rounded returns the figures to so many decimals, such that they add up across and down.
func (t Timeline) Rounded(places int32) Timeline {
	lines := t.Lines()
	for i := range lines {
		lines[i].Costs = slices.Clone(lines[i].Costs)
	}
	t.Columns, t.Cost = slices.Clone(t.Columns), bill.Money{}
	for across := range t.Columns {
		var cells []*bill.Money
		for _, line := range lines {
			cells = append(cells, &line.Costs[across])
		}
		total := t.Columns[across].Cost.Round(places)
		bill.Apportion(total, places, cells...)
		t.Columns[across].Cost, t.Cost = total, t.Cost.Add(total)
	}
	for i, line := range lines {
		lines[i].Cost = bill.Sum(line.Costs...)
	}
	t.Rows = lines[:len(t.Rows)]
	if t.Rest != nil {
		t.Rest = &lines[len(t.Rows)]
	}
	return t
}
