package platform

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
)

// Grouping is something that runs have in common, across pipelines.
type Grouping = attribution.Grouping

// The groupings. A caller is the pipeline that a trigger or a person started, with all that it called.
const (
	ByCaller  = attribution.ByCaller
	ByTrigger = attribution.ByTrigger
	ByTable   = attribution.ByTable
)

// group gives a row to each group, in place of each pipeline.
func (a *Attribution) group(before, now period) {
	was, is := before.grouped(a.Group), now.grouped(a.Group)
	a.Rows = compare(was, is, a.Compared)
	for i := range a.Rows {
		row := &a.Rows[i]
		row.Group = row.Pipeline
		if row.Group == "" {
			row.Label += "(no " + string(a.Group) + " known)"
		}
		if a.Group != ByCaller {
			row.Pipeline = ""
		}
		// History that tells groups in only one of the periods would pass for a change.
		if math.Abs(was.untoldPart(row.Resource)-is.untoldPart(row.Resource)) > 0.1 {
			row.Previous = nil
		}
	}
	calls := slices.ContainsFunc(now.Shares, func(s *attribution.Portion) bool { return s.Type == "executepipeline" })
	called := slices.ContainsFunc(now.Shares, func(s *attribution.Portion) bool {
		return s.Group != "" && !strings.EqualFold(s.Group, s.Pipeline)
	})
	unknown := slices.ContainsFunc(a.Rows, func(r Row) bool { return r.Group == "" })
	switch {
	case a.Group == ByCaller && calls && !called:
		a.Warn(
			"the history does not say which runs the Execute Pipeline activities started, so children stand alone: " +
				"ingest the pipeline runs, or the activity runs with their outputs (--again, if an earlier spend read them)")
	case a.Group == ByCaller && len(is.untold) > 0:
		a.Warn("cost that no run accounts for stays with the pipeline that the bill names, which may be a child")
	case a.Group == ByTrigger && unknown:
		a.Warn("only pipeline runs name their trigger, and some cost has none: ingest them beside the activity runs")
	case a.Group == ByTable && unknown:
		a.Warn(
			"some runs name no table: give copies a user property Destination or Table, and keep inputs in the history")
	}
}

// grouped sums the chosen pipelines' shares with each group in the place of a pipeline.
func (p period) grouped(by Grouping) *side {
	groups := map[attribution.Job][]string{}
	for _, share := range p.Shares {
		if share.Split != ByBill && !slices.Contains(groups[share.Job], share.Group) && len(groups[share.Job]) < 2 {
			groups[share.Job] = append(groups[share.Job], share.Group)
		}
	}
	l, untold := *p.Ledger, map[string]bill.Money{}
	l.Shares, l.Names = nil, map[attribution.Job]string{}
	for _, share := range p.Shares {
		if p.pipelines.tallies[attribution.Step{Job: share.Job}] == nil {
			continue
		}
		// What only the bill gave a pipeline goes where all its runs went.
		name, seen := share.Group, groups[share.Job]
		if name == "" && share.Split == ByBill && len(seen) == 1 {
			name = seen[0]
		}
		if name == "" {
			untold[share.Owner] = untold[share.Owner].Add(share.Cost)
			if by == ByCaller && len(seen) == 0 {
				name = cmp.Or(p.Names[share.Job], share.Pipeline)
			}
		}
		moved := *share
		moved.Pipeline = strings.ToLower(name)
		l.Shares, l.Names[moved.Job] = append(l.Shares, &moved), name
	}
	s := newSide(&l, false)
	s.untold = untold
	return s
}

func (s *side) untoldPart(owner string) float64 {
	var all bill.Money
	for step, t := range s.tallies {
		if step.Owner == owner {
			all = all.Add(t.cost)
		}
	}
	return ratio(s.untold[owner], all)
}
