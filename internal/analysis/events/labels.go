package events

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/queries"
)

// locates reports whether a dimension says where a resource is, so that no resource can change its value.
func locates(d bill.Dimension) bool {
	return slices.Contains([]bill.Dimension{bill.Resource, bill.ResourceGroup, bill.Subscription, bill.Client}, d)
}

// labels reports whether a dimension is something that people attach to a resource, as a tag or a team is.
func labels(d bill.Dimension) bool {
	_, isTag := d.TagKey()
	return isTag || slices.Contains([]bill.Dimension{bill.CostCenter, bill.Team, "invoice_section"}, d)
}

// lookPastFilters corrects the stories in which cost only crossed a filter: its resource neither started nor stopped.
func (in *inquiry) lookPastFilters(ctx context.Context, stories []*story) error {
	wide, label := in.Scope, bill.Dimension("")
	wide.Where = slices.DeleteFunc(slices.Clone(wide.Where), func(c queries.Condition) bool {
		if labels(c.Dimension) {
			label = c.Dimension
		}
		return !locates(c.Dimension)
	})
	doubted := slices.DeleteFunc(slices.Clone(stories), func(s *story) bool {
		return !slices.Contains([]Kind{Added, Removed, Step, Spike}, s.kind) || s.lead().line.workload.form == pooled ||
			label == "" && s.kind != Added && s.kind != Removed
	})
	if len(wide.Where) == len(in.Scope.Where) || len(doubted) == 0 {
		return nil
	}
	wide.Where = slices.DeleteFunc(wide.Where, func(c queries.Condition) bool {
		return c.Dimension == bill.ResourceGroup
	})
	for _, alike := range groupBy(doubted, func(s *story) string { return s.lead().line.workload.group }) {
		group := bill.Filter{Dimension: bill.ResourceGroup, Value: alike[0].lead().line.workload.group, Pattern: true}
		wide.Where = append(wide.Where, queries.Condition{Filter: group})
	}
	all, err := in.read(ctx, wide, math.MaxInt32)
	if err != nil {
		return err
	}
	for _, s := range doubted {
		w := s.lead().line.workload
		whole := all.byID[w.subscription+" "+w.id]
		if whole == nil {
			continue
		}
		before, after := span{s.at - week, s.at - 1}, span{s.at + 1, min(s.until, s.at+week)}
		if after.len() == 0 {
			after = span{s.at, s.at}
		}
		outside := func(days span) float64 { return whole.dailyCost(days) - w.dailyCost(days) }
		inside := w.dailyCost(after) - w.dailyCost(before)
		otherSide := outside(map[Kind]span{Added: before, Removed: after}[s.kind])
		switch {
		case label != "" && inside != 0 && (outside(before)-outside(after))/inside > 0.5:
			s.kind, s.label = Retag, label
		case (s.kind == Added || s.kind == Removed) && otherSide > math.Abs(inside)/10:
			s.kind = map[bool]Kind{false: Step, true: Spike}[s.passed()]
		}
	}
	return nil
}

func (w *workload) dailyCost(days span) (cost float64) {
	for _, l := range w.lines {
		cost += mean(l.cost, days)
	}
	return cost
}

// relabelling is resources whose value of a dimension went from one to another on a day.
type relabelling struct {
	from, to  string
	day       bill.Day
	resources []string
	// cost is what they cost under the new value in the later period.
	cost bill.Money
}

// Retags tells of the cost that only passed from one value of a dimension to another. It changes no total.
func (f Findings) Retags(ctx context.Context, by []bill.Dimension) (retags []Event, err error) {
	for _, d := range by {
		if !labels(d) || f.Monthly {
			continue
		}
		found, err := f.relabellings(ctx, d)
		if err != nil {
			return nil, err
		}
		for _, r := range found {
			if r.cost.Float() >= f.least {
				retags = append(retags, Event{
					Kind: Retag, Date: &r.day, Resources: r.resources, Monthly: &bill.Money{}, Text: f.retagText(d, r),
				})
			}
		}
	}
	return retags, nil
}

func (in *inquiry) relabellings(ctx context.Context, d bill.Dimension) ([]*relabelling, error) {
	type use struct {
		resource, label string
		bill.Period
		cost bill.Money
	}
	data := struct {
		Scope queries.Scope
		By    bill.Dimension
	}{in.Scope.During(bill.Period{First: in.Before.First, Last: in.Now.Last}), d}
	uses, err := queries.Collect(ctx, in.engine, "events/retags.sql", data, func(rows *sql.Rows, u *use) error {
		var month bill.Day
		var days bill.Days
		err := rows.Scan(&u.resource, &u.label, &month, &days, &u.cost)
		u.Period = days.Span(month.Month())
		return err
	})
	var all []*relabelling
	for _, ofResource := range groupBy(uses, func(u use) string { return u.resource }) {
		values := groupBy(ofResource, func(u use) string { return strings.ToLower(u.label) })
		slices.SortStableFunc(values, func(a, b []use) int { return cmp.Compare(a[0].First, b[0].First) })
		old, next := values[len(values)-2], values[len(values)-1]
		if day := next[0].First; old[len(old)-1].Last <= day && old[0].First < day {
			r := &relabelling{from: old[0].label, to: next[0].label, day: day, resources: []string{old[0].resource}}
			for _, u := range next {
				if u.Overlaps(in.Now) {
					r.cost = r.cost.Add(u.cost)
				}
			}
			all = append(all, r)
		}
	}
	var joined []*relabelling
	for _, alike := range groupBy(all, func(r *relabelling) string { return r.from + "\x00" + r.to + r.day.String() }) {
		for _, r := range alike[1:] {
			alike[0].resources, alike[0].cost = append(alike[0].resources, r.resources...), alike[0].cost.Add(r.cost)
		}
		joined = append(joined, alike[0])
	}
	slices.SortStableFunc(joined, func(a, b *relabelling) int { return b.cost.Cmp(a.cost) })
	return joined, err
}
