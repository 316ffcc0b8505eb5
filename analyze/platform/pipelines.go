// Package platform says which pipelines and activities are behind the Data Factory and Synapse meters of a bill.
package platform

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"spend/analyze"
	"spend/analyze/platform/internal/ledger"
	"spend/internal/bill"
)

// Method says how a cost came to a pipeline.
type Method = ledger.Method

// The methods, from the surest.
const (
	ByBill     = ledger.ByBill
	ByRuns     = ledger.ByRuns
	ByEstimate = ledger.ByEstimate
)

// Listing says what Pipelines lists, and how.
type Listing struct {
	analyze.Against
	// ByActivity gives a row to each activity in place of each pipeline.
	ByActivity bool
	// ByChange ranks by change in place of cost.
	ByChange bool
	// Limit is the most rows to keep; 0 keeps all.
	Limit int
}

// Attribution is the pipeline meters of a bill, divided. Rows, Rest and Unattributed add up to Billed.
type Attribution struct {
	analyze.Comparison
	ByActivity bool
	// Billed is all Data Factory meters, and Synapse's pipeline, data flow and Spark meters.
	Billed, PreviousBilled             bill.Money
	Unattributed, PreviousUnattributed bill.Money
	Rows                               []Row
	// Rest is the cost of the Others rows below the limit.
	Rest   bill.Money
	Others int
	// Remainder explains Unattributed, largest part first.
	Remainder []Remainder
	// Shifts lists the rows, below the limit too, whose typical run became markedly longer or shorter.
	// Those that gained or lost most time in all come first.
	Shifts []Row
}

// Row is a pipeline, or one of its activities.
type Row struct {
	// Resource is the ID of the factory or workspace. Activity is empty for cost that only the bill gave the pipeline.
	Resource, Pipeline, Activity, Type string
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
	asked, named := q.Where, func(f bill.Filter) bool { return f.Dimension == bill.Pipeline && f.Value != "" }
	q.Where = slices.DeleteFunc(slices.Clone(asked), named)
	c, err := analyze.Compare(ctx, e, q, listing.Against)
	if err != nil {
		return Attribution{}, err
	}
	now, err := readSide(ctx, e, c.Scope, listing.ByActivity)
	if err != nil {
		return Attribution{}, err
	}
	before, err := readSide(ctx, e, c.Scope.During(c.Before), listing.ByActivity)
	if err != nil {
		return Attribution{}, err
	}
	a := Attribution{Comparison: c, ByActivity: listing.ByActivity}
	a.Where = append([]bill.Filter{}, asked...)
	if chosen := slices.DeleteFunc(slices.Clone(asked), func(f bill.Filter) bool { return !named(f) }); len(chosen) > 0 {
		if err := choose(chosen, before, now); err != nil {
			return a, fmt.Errorf("%w of %s has %w", analyze.ErrNoMatch, c.Period, err)
		}
	} else {
		a.Remainder = remainder(now.Ledger)
		a.Unattributed, a.PreviousUnattributed = now.unattributed(), before.unattributed()
	}
	a.Billed, a.PreviousBilled = now.attributed().Add(a.Unattributed), before.attributed().Add(a.PreviousUnattributed)
	a.Rows = compare(before, now, c.Compared)
	a.warn(now)
	a.rank(listing)
	return a, nil
}

// choose keeps the pipelines that the filters name.
func choose(filters []bill.Filter, sides ...*side) error {
	var names []string
	kept := 0
	for _, s := range sides {
		for step := range s.tallies {
			names = append(names, step.Pipeline)
			if !slices.ContainsFunc(filters, func(f bill.Filter) bool { return strings.EqualFold(f.Value, step.Pipeline) }) {
				delete(s.tallies, step)
			}
		}
		kept += len(s.tallies)
	}
	if kept > 0 {
		return nil
	}
	slices.Sort(names)
	if near := bill.Nearest(filters[0].Value, names); near != "" {
		return fmt.Errorf("%s, nor does any run: did you mean %q?", filters[0], near)
	}
	return fmt.Errorf("%s, nor does any run: leave the filter out to see the pipelines", filters[0])
}

// rank labels, sorts and cuts the rows.
func (a *Attribution) rank(listing Listing) {
	label(a.Rows, a.ByActivity)
	size := func(r Row) bill.Money {
		if change := r.Change(); change != nil && listing.ByChange {
			return change.Abs()
		}
		return bill.Money{}
	}
	slices.SortStableFunc(a.Rows, func(x, y Row) int { return cmp.Or(size(y).Cmp(size(x)), y.Cost.Cmp(x.Cost)) })
	a.Shifts = shifts(a.Rows)
	if listing.Limit > 0 && len(a.Rows) > listing.Limit {
		for _, row := range a.Rows[listing.Limit:] {
			a.Rest, a.Others = a.Rest.Add(row.Cost), a.Others+1
		}
		a.Rows = a.Rows[:listing.Limit]
	}
}

// label names a row's factory only where two have a pipeline of that name.
func label(rows []Row, byActivity bool) {
	owners := map[string]map[string]bool{}
	for _, r := range rows {
		name := strings.ToLower(r.Pipeline)
		if owners[name] == nil {
			owners[name] = map[string]bool{}
		}
		owners[name][r.Resource] = true
	}
	for i, r := range rows {
		text := r.Pipeline
		if len(owners[strings.ToLower(r.Pipeline)]) > 1 {
			text = bill.ResourceName(r.Resource) + " / " + text
		}
		if byActivity {
			text += " / " + cmp.Or(r.Activity, "(activity unknown)")
		}
		rows[i].Label = text
	}
}

// shifts finds the rows whose typical duration moved by a fifth and by ten seconds, over three runs or more a side.
func shifts(rows []Row) []Row {
	moved := func(r Row) float64 {
		return max(r.Runs.Seconds, r.PreviousRuns.Seconds) - min(r.Runs.Seconds, r.PreviousRuns.Seconds)
	}
	found := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool {
		return r.Runs == nil || r.PreviousRuns == nil || min(r.Runs.Count, r.PreviousRuns.Count) < 3 ||
			moved(r) < max(10, r.PreviousRuns.Seconds/5)
	})
	slices.SortStableFunc(found, func(x, y Row) int {
		return cmp.Compare(moved(y)*float64(y.Runs.Count), moved(x)*float64(x.Runs.Count))
	})
	return found
}

// Rounded returns the figures to so many decimals, such that they still add up.
func (a Attribution) Rounded(places int32) Attribution {
	a.Rows, a.Remainder = slices.Clone(a.Rows), slices.Clone(a.Remainder)
	a.Billed, a.PreviousBilled = a.Billed.Round(places), a.PreviousBilled.Round(places)
	a.PreviousUnattributed = a.PreviousUnattributed.Round(places)
	parts := []*bill.Money{&a.Rest, &a.Unattributed}
	for i := range a.Rows {
		parts = append(parts, &a.Rows[i].Cost)
	}
	bill.Apportion(a.Billed, places, parts...)
	for i, row := range a.Rows {
		if a.Rows[i].Estimated = row.Estimated.Round(places); a.Rows[i].Estimated.Abs().Cmp(row.Cost.Abs()) > 0 {
			a.Rows[i].Estimated = row.Cost
		}
		if row.Previous != nil {
			a.Rows[i].Previous = new(row.Previous.Round(places))
		}
	}
	parts = nil
	for i := range a.Remainder {
		parts = append(parts, &a.Remainder[i].Cost)
	}
	bill.Apportion(a.Unattributed, places, parts...)
	return a
}
