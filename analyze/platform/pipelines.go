// Package platform says which pipelines and activities are behind the Data Factory and Synapse meters of a bill.
package platform

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/words"
)

// Method says how a cost came to a pipeline.
type Method = attribution.Method

// The methods, from the surest.
const (
	ByBill     = attribution.ByBill
	ByRuns     = attribution.ByRuns
	ByEstimate = attribution.ByEstimate
)

// Listing says what Pipelines lists, and how.
type Listing struct {
	analyze.Against
	// ByActivity gives a row to each activity in place of each pipeline.
	ByActivity bool
	// Group gives a row to each caller, trigger or table in place of each pipeline.
	Group Grouping
	// ByChange ranks by change in place of cost.
	ByChange bool
	// Limit is the most rows to keep; 0 keeps all.
	Limit int
}

// Attribution is the pipeline meters of a bill, divided. Rows, Rest and Unattributed add up to Billed.
type Attribution struct {
	analyze.Comparison
	ByActivity bool
	Group      Grouping
	// Listed is set when there is no bill. Billed is then what the runs come to at list prices.
	Listed bool
	// Billed is all Data Factory meters, and Synapse's pipeline, data flow and Spark meters.
	Billed, PreviousBilled             bill.Money
	Unattributed, PreviousUnattributed bill.Money
	// TotalsCompare is false with no earlier period, and when filters name pipelines that are only partly known.
	TotalsCompare bool
	Rows          []Row
	// Rest is the cost of the Others rows below the limit. PreviousRest is nil unless every row can be compared.
	Rest         bill.Money
	PreviousRest *bill.Money
	Others       int
	// Remainder explains Unattributed, largest part first.
	Remainder []Remainder
	// Shifts lists the activities whose typical run became markedly longer or shorter, and the pipelines that did with
	// no such activity. Those that gained or lost most time in all come first.
	Shifts []Row

	byChange bool
}

// Row is a pipeline, or one of its activities.
type Row struct {
	// Resource is the ID of the factory or workspace. Activity is empty for cost that only the bill gave the pipeline.
	Resource, Pipeline, Activity, Type string
	// Group is the row's caller, trigger or table; empty when the history does not tell.
	Group string
	// Label tells the row from the others.
	Label string
	// Method is the one behind most of the cost, or ByEstimate when the Estimated part is a twentieth or more.
	Method          Method
	Cost, Estimated bill.Money
	// Previous is nil when the cost is not known for all of both periods, so that a change would mislead.
	Previous *bill.Money
	// Runs and PreviousRuns are nil without run history.
	Runs, PreviousRuns *Runs
}

// Runs is how a pipeline or activity ran in a period.
type Runs struct {
	Count  int `json:"count"`
	Failed int `json:"failed"`
	// Seconds is the median duration of those that succeeded.
	Seconds float64 `json:"typical_seconds"`
	// Each is the mean cost of a run, on the days that have run history.
	Each bill.Money `json:"cost_per_run"`
	// FailedCost is what the activities that failed were billed.
	FailedCost bill.Money `json:"failed_cost"`
}

// Change returns the row's change in cost, or nil when it has no Previous.
func (r Row) Change() *bill.Money {
	if r.Previous == nil {
		return nil
	}
	return new(r.Cost.Sub(*r.Previous))
}

// Pipelines divides the bill among pipelines or activities, and compares them with an earlier period.
func Pipelines(ctx context.Context, e analyze.Engine, q analyze.Question, listing Listing) (Attribution, error) {
	// The bill may not name a pipeline that run history does, so these filters choose among the rows.
	asked, named := q.Where, func(f bill.Filter) bool { return f.Dimension == bill.Pipeline && !f.NamesBlank() }
	q.Where = slices.DeleteFunc(slices.Clone(asked), named)
	c, periods, listed, err := read(ctx, e, q, listing)
	if err != nil {
		return Attribution{}, err
	}
	a := Attribution{
		Comparison: c, ByActivity: listing.ByActivity, TotalsCompare: c.Compared, byChange: listing.ByChange,
		Group: listing.Group, Listed: listed,
	}
	a.Where = append([]bill.Filter{}, asked...)
	before, now := periods[0], periods[1]
	chosen := slices.DeleteFunc(slices.Clone(asked), func(f bill.Filter) bool { return !named(f) })
	if len(chosen) > 0 {
		if err := choose(chosen, before.pipelines, before.activities, now.pipelines, now.activities); err != nil {
			return a, fmt.Errorf("%w of %s has %w", analyze.ErrNoMatch, c.Period, err)
		}
		a.doubt(before.pipelines, now.pipelines)
	}
	if bill.Keep(chosen, "") {
		a.Remainder = remainder(now.Ledger)
		a.Unattributed, a.PreviousUnattributed = now.unattributed(), before.unattributed()
	}
	a.Billed = now.pipelines.cost().Add(a.Unattributed)
	a.PreviousBilled = before.pipelines.cost().Add(a.PreviousUnattributed)
	pipelines := compare(before.pipelines, now.pipelines, c.Compared)
	activities := compare(before.activities, now.activities, c.Compared)
	a.Rows, a.Shifts = pipelines, shifts(pipelines, activities)
	if listing.ByActivity {
		a.Rows = activities
	}
	if listing.Group != "" {
		a.group(before, now)
	}
	a.rank()
	a.cut(listing.Limit)
	a.warn(now.pipelines)
	return a, nil
}

// read divides the bill of both periods, or with no bill prices the month's runs at list prices.
func read(
	ctx context.Context, e analyze.Engine, q analyze.Question, listing Listing,
) (c analyze.Comparison, periods []period, listed bool, err error) {
	month, err := unbilledMonth(ctx, e, q, listing)
	if err != nil {
		return c, nil, false, err
	} else if month != 0 {
		c, periods, err = readListed(ctx, e, q, month, listing.Group)
		return c, periods, true, err
	}
	if c, err = analyze.Compare(ctx, e, q, listing.Against); err != nil {
		return c, nil, false, err
	}
	both, err := analyze.Both(c, func(_ int, days bill.Period) (period, error) {
		return readPeriod(ctx, e, c.Scope.During(days), listing.Group)
	})
	return c, both[:], false, err
}

// choose keeps the pipelines that the filters name.
func choose(filters []bill.Filter, sides ...*side) error {
	var names []string
	kept := 0
	for _, s := range sides {
		for step := range s.tallies {
			names = append(names, step.Pipeline)
			if !bill.Keep(filters, step.Pipeline, bill.ResourceName(step.Owner)+" / "+step.Pipeline) {
				delete(s.tallies, step)
			}
		}
		kept += len(s.tallies)
	}
	if kept > 0 || bill.Keep(filters, "") {
		return nil
	}
	slices.Sort(names)
	if near := words.Nearest(filters[0].Value, names); near != "" {
		return fmt.Errorf("%s, nor does any run that cost something: did you mean %q?", filters[0], near)
	}
	return fmt.Errorf("%s, nor does any run that cost something: leave the filter out to see the pipelines", filters[0])
}

// doubt keeps chosen pipelines, which have no remainder beside them, from passing for whole.
func (a *Attribution) doubt(before, now *side) {
	for _, step := range steps(before, now) {
		whole := now.knows(step, before)
		if !whole {
			a.Warn(
				"%s may have cost more, since run history does not cover all of %s: leave out the filter to see the unattributed cost",
				step.Pipeline, a.Period)
		}
		a.TotalsCompare = a.TotalsCompare && whole && before.knows(step, now)
	}
}

func (a *Attribution) rank() {
	size := func(r Row) bill.Money {
		if change := r.Change(); change != nil && a.byChange {
			return change.Abs()
		}
		return bill.Money{}
	}
	slices.SortStableFunc(a.Rows, func(x, y Row) int { return cmp.Or(size(y).Cmp(size(x)), y.Cost.Cmp(x.Cost)) })
}

// cut moves the rows below the limit into the rest.
func (a *Attribution) cut(limit int) {
	if limit == 0 || limit > len(a.Rows) {
		limit = len(a.Rows)
	}
	var rest bill.Money
	all, known := a.PreviousUnattributed, a.Compared
	for i, row := range a.Rows {
		previous := *cmp.Or(row.Previous, &bill.Money{})
		all, known = all.Add(previous), known && row.Previous != nil
		if i >= limit {
			a.Rest, rest, a.Others = a.Rest.Add(row.Cost), rest.Add(previous), a.Others+1
		}
	}
	a.Rows = a.Rows[:limit]
	if known && all.Cmp(a.PreviousBilled) == 0 {
		a.PreviousRest = &rest
	}
}

// shifts keeps the rows whose typical duration moved by a fifth and by ten seconds, over three runs or more a side.
func shifts(pipelines, activities []Row) []Row {
	moved := func(r Row) float64 { return math.Abs(r.Runs.Seconds - r.PreviousRuns.Seconds) }
	steady := func(r Row) bool {
		return r.Runs == nil || r.PreviousRuns == nil || min(r.Runs.Count, r.PreviousRuns.Count) < 3 ||
			moved(r) < max(10, r.PreviousRuns.Seconds/5)
	}
	found := slices.DeleteFunc(slices.Clone(activities), steady)
	for _, p := range pipelines {
		if !steady(p) && !slices.ContainsFunc(found, func(r Row) bool {
			return r.Resource == p.Resource && r.Pipeline == p.Pipeline
		}) {
			found = append(found, p)
		}
	}
	slices.SortStableFunc(found, func(x, y Row) int {
		return cmp.Compare(moved(y)*float64(y.Runs.Count), moved(x)*float64(x.Runs.Count))
	})
	return found
}
