package review

import (
	"context"
	"slices"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
)

// trendMonths reaches back to the same month of the year before.
const trendMonths = 13

// Point is the cost of a month or a day.
type Point struct {
	analyze.Column
	// OneOffs is the part of the cost that is purchases, refunds and adjustments.
	OneOffs bill.Money `json:"purchases"`
	// Refunds is the part of OneOffs that was given back, and so is never above zero.
	Refunds bill.Money `json:"refunds"`
}

func (g gatherer) timelines(ctx context.Context) (err error) {
	if g.Months, err = g.points(ctx, analyze.Spread{Months: trendMonths}); err != nil {
		return err
	}
	g.OneOffs, g.Refunds = g.Months[len(g.Months)-1].OneOffs, g.Months[len(g.Months)-1].Refunds
	for i, p := range g.Months {
		month := p.First.Month()
		_, inCurrency := g.coverage(g.Basis, month)
		g.Months[i].Loaded = p.Loaded && inCurrency
		g.Months[i].Complete = p.Complete && inCurrency && !slices.ContainsFunc(g.Gaps, func(gap Gap) bool {
			// A subscription that the earlier month lacks is most often new.
			return gap.Month == month && !gap.Minor && (gap.Kind != analyze.AbsentSubscription || month == g.Month)
		})
	}
	g.Months = g.Months[max(0, slices.IndexFunc(g.Months, func(p Point) bool { return p.Loaded })):]
	if coverage, _ := g.coverage(g.Basis, g.Month); !coverage.Monthly && !g.idle() {
		g.Days, err = g.points(ctx, analyze.Spread{Daily: true})
	}
	return err
}

func (g gatherer) points(ctx context.Context, spread analyze.Spread) ([]Point, error) {
	spread.By = []bill.Dimension{bill.ChargeType}
	timeline, err := analyze.Trend(ctx, g.engine, g.question, spread)
	points := make([]Point, len(timeline.Columns))
	for i, column := range timeline.Columns {
		var oneOffs, refunds bill.Money
		for _, row := range timeline.Rows {
			if !oneOff(row.Key) {
				continue
			}
			if oneOffs = oneOffs.Add(row.Costs[i]); row.Costs[i].Sign() < 0 {
				refunds = refunds.Add(row.Costs[i])
			}
		}
		column.Cost = g.round(column.Cost)
		points[i] = Point{column, g.round(oneOffs), g.round(refunds)}
	}
	return points, err
}

// oneOff reports whether a charge type is a purchase, refund or adjustment, as the purchases effect has it.
func oneOff(key analyze.Key) bool {
	charge := key.Part(bill.ChargeType).Value
	return charge != "Usage" && !strings.HasPrefix(charge, "Unused")
}
