package platform

import (
	"cmp"
	"context"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/queries"
)

// mostPipelines bounds the pipelines that a driver names.
const mostPipelines = 3

// NamePipelines fills in the Pipelines of the events and drivers whose meter pipelines use, where they are known.
func NamePipelines(ctx context.Context, e analyze.Engine, m analyze.Movers) error {
	rows, drivers := slices.Clone(m.Rows), make([]*analyze.Driver, len(m.Events))
	for i, event := range m.Events {
		if row, found := rowOf(event); found {
			rows, drivers[i] = append(rows, row), row.Driver
		}
	}
	err := nameFor(ctx, e, m, rows)
	for i, d := range drivers {
		if d != nil && len(d.Pipelines) > 0 {
			m.Events[i].Pipelines, m.Events[i].MorePipelines = d.Pipelines, d.MorePipelines
		}
	}
	return err
}

// rowOf puts a change in one resource's usage as a row with a driver.
func rowOf(event analyze.Event) (analyze.Row, bool) {
	meter, usage := event.Meter()
	return analyze.Row{
		Key: analyze.Key{{Dimension: bill.Resource, Value: meter.Resource}}, Change: event.Change,
		Driver: &analyze.Driver{
			Change: event.Change, Family: meter.Family, MeterIDs: meter.IDs, Itemized: meter.Itemized,
			Resources: []analyze.Contributor{{Resource: meter.Resource}},
		},
	}, usage
}

func nameFor(ctx context.Context, e analyze.Engine, m analyze.Movers, rows []analyze.Row) error {
	var sources [2]*attribution.Source
	logged := attribution.HasRuns(e, m.Before) || attribution.HasRuns(e, m.Period)
	for _, row := range rows {
		if row.Driver == nil || !logged && !row.Driver.Itemized ||
			!attribution.CausedByRuns(tariff.Family(row.Driver.Family)) ||
			row.Cause() == analyze.Purchases || row.Key.Part(bill.Pipeline).Value != "" {
			continue
		}
		sides, err := analyze.Both(m.Comparison, func(i int, period bill.Period) (_ *side, err error) {
			scope := driverScope(m.Scope, row).During(period)
			if sources[i] == nil {
				if sources[i], err = attribution.Open(ctx, e, scope); err != nil {
					return nil, err
				}
			}
			l, err := sources[i].Divide(ctx, scope)
			if err != nil {
				return nil, err
			}
			return newSide(l, false), nil
		})
		if err != nil {
			return err
		}
		name(row, compare(sides[0], sides[1], true), float64(m.Period.Len())/float64(m.Before.Len()))
	}
	return nil
}

// driverScope selects the lines of a row's leading meter. Its IDs stand for its names, which may have changed.
func driverScope(scope queries.Scope, row analyze.Row) queries.Scope {
	scope.MeterIDs, scope.Where = row.Driver.MeterIDs, slices.Clone(scope.Where)
	for _, part := range row.Key {
		if d := part.Dimension; d != bill.Meter && d != bill.Service && d != bill.Subcategory {
			scope.Where = slices.DeleteFunc(scope.Where, func(c queries.Condition) bool { return c.Dimension == d })
			scope.Where = append(scope.Where, queries.Condition{Filter: bill.Filter{Dimension: d, Value: part.Value}})
		}
	}
	return scope
}

// name chooses the pipelines that moved most in the driver's direction, beyond a period that is so much longer.
// If those explain little, and others cannot be compared, it chooses the costliest of the leading resource's.
func name(driven analyze.Row, rows []Row, longer float64) {
	d := driven.Driver
	direction := float64(driven.Change.Sub(driven.Effects.Calendar).Sign())
	weight := func(r Row) float64 {
		if r.Previous == nil {
			return 0
		}
		return (r.Cost.Float() - r.Previous.Float()*longer) * direction
	}
	explained := 0.0
	for _, r := range rows {
		explained += max(0, weight(r))
	}
	if explained < d.Change.Abs().Float()/10 {
		weight = func(r Row) float64 {
			if r.Previous != nil || direction < 0 || len(d.Resources) == 0 ||
				r.Resource != attribution.Owner(d.Resources[0].Resource) {
				return 0
			}
			return r.Cost.Float()
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(weight(b), weight(a)) })
	for i, r := range rows {
		switch {
		case weight(r) <= 0 || weight(r) < weight(rows[0])/10:
		case i < mostPipelines:
			d.Pipelines = append(d.Pipelines, analyze.PipelinePart{
				Resource: r.Resource, Name: r.Label, Cost: r.Cost, Change: r.Change(), Estimate: r.Method == ByEstimate,
			})
		default:
			d.MorePipelines++
		}
	}
}
