package review

import (
	"context"
	"slices"

	"spend/analyze"
	"spend/analyze/platform"
	"spend/internal/bill"
)

// A report lists its drivers up to the most, and adds lesser changes up to the fewest.
const fewestMovers, mostMovers = 5, 10

// Gap is a doubt about the data behind the figures.
type Gap struct {
	analyze.Gap
	// Owner is the subscription concerned, if it is only one.
	Owner Line
	// Minor is set when the subscription is under 1% of the bill, so that the total still stands.
	Minor bool
}

// Doubtful reports whether gaps in either period make the change unreliable.
func (r *Review) Doubtful() bool {
	return slices.ContainsFunc(r.Gaps, func(g Gap) bool { return !g.Minor })
}

// Short reports whether gaps make the month's own cost too low.
func (r *Review) Short() bool {
	return slices.ContainsFunc(r.Gaps, func(g Gap) bool { return !g.Minor && g.Month == r.Month })
}

// scopes finds the subscriptions, and the gaps that concern them.
func (g gatherer) scopes(ctx context.Context) error {
	all, err := g.by(ctx, g.question, bill.Subscription)
	if err != nil {
		return err
	}
	g.Subscriptions = g.breakdown(all)
	owners := map[string]Line{}
	for _, row := range all.Rows {
		if id := row.Key.Part(bill.Subscription).Value; id != "" {
			owners[id] = Line{row.Label, g.round(row.Cost), g.round(row.Previous)}
			if row.Absent.IsZero() || !row.Cost.IsZero() {
				g.Scopes, g.Figures.Subscriptions = append(g.Scopes, row.Label), append(g.Figures.Subscriptions, id)
			}
		}
	}
	for _, d := range g.whole.Doubts {
		if d.Kind == analyze.OtherCurrency {
			g.OtherCurrency = true
		} else {
			g.Gaps = append(g.Gaps, Gap{d.Gap, owners[d.Subscription], d.Minor})
		}
	}
	return nil
}

// movers explains the change between the subscriptions that both periods have. One whose export is missing would
// otherwise pass for usage that stopped.
func (g gatherer) movers(ctx context.Context) error {
	m := g.whole
	uneven := slices.ContainsFunc(g.Gaps, func(gap Gap) bool { return gap.Kind == analyze.AbsentSubscription })
	if uneven {
		shared, err := g.sharedSubscriptions(ctx)
		if err != nil {
			return err
		}
		m = (analyze.Movers{Comparison: m.Comparison})
		if len(shared) > 0 {
			if m, err = analyze.Top(ctx, g.engine, g.narrowed(shared...), analyze.Ranking{}); err != nil {
				return err
			}
		}
	}
	drivers, lesser := 0, fewestMovers
	for _, row := range m.Rows {
		if row.Flagged {
			lesser--
		}
	}
	m.Keep(func(i int, row analyze.Row) bool {
		switch {
		case !g.Compared:
			return i < mostMovers
		case row.Flagged:
			drivers++
			return drivers <= mostMovers
		}
		lesser--
		return lesser >= 0
	})
	m.Events = g.whole.Events
	if err := platform.NamePipelines(ctx, g.engine, m); err != nil {
		return err
	}
	g.Happened = analyze.Movers{
		Comparison: g.whole.Comparison, Events: m.Events, Doubts: g.whole.Doubts,
		Total: analyze.Row{Cost: g.Total.Cost, Previous: g.Total.Previous, Change: g.Total.Change()},
	}
	m.Events = nil
	g.Movers = m.Rounded(g.Currency.Places())
	if both := g.Movers.Total; uneven {
		g.Apart = &Line{
			"Subscriptions in only one month", g.Total.Cost.Sub(both.Cost), g.Total.Previous.Sub(both.Previous),
		}
	}
	return nil
}

func (g gatherer) sharedSubscriptions(ctx context.Context) ([]bill.Filter, error) {
	all, err := g.by(ctx, g.question, bill.Subscription)
	var shared []bill.Filter
	for _, row := range all.Rows {
		if row.Absent.IsZero() {
			shared = append(shared, bill.Filter{
				Dimension: bill.Subscription, Value: row.Key.Part(bill.Subscription).Value,
			})
		}
	}
	return shared, err
}
