package estimate

import (
	"fmt"
	"slices"

	"spend/internal/bill"
)

// Doubts says why a comparison's Change may be less than the true one.
func (e Estimate) Doubts() (doubts []string) {
	if e.Vs == nil {
		return nil
	}
	// What was left out before is no change. Counting what is left over by kind lets a rename pass.
	before, spare := map[[2]string]bool{}, map[string]int{}
	for _, u := range e.Vs.Unpriced {
		before[[2]string{u.Kind, u.Name}], spare[u.Kind] = true, spare[u.Kind]+1
	}
	var added []Unpriced
	for _, u := range e.Unpriced {
		if before[[2]string{u.Kind, u.Name}] {
			spare[u.Kind]--
		} else {
			added = append(added, u)
		}
	}
	for _, u := range added {
		if spare[u.Kind]--; spare[u.Kind] < 0 {
			doubts = append(doubts, fmt.Sprintf("the new %s %q is not priced", u.Kind, u.Name))
		}
	}
	// In a factory that runs by the clock, a pipeline with no trigger is not in use.
	blind := len(e.Lines) == 0 || slices.ContainsFunc(e.Unpriced, func(u Unpriced) bool { return u.Kind == "trigger" })
	if blind && e.unstarted().Cmp(e.Vs.unstarted()) > 0 {
		doubts = append(doubts, "some runs cost more, and nothing says how often they happen (--assume NAME.runs=100)")
	}
	return doubts
}

// unstarted prices one run of each pipeline that does not run in the month.
func (p Priced) unstarted() (cost bill.Money) {
	for _, r := range p.PerRun {
		if !slices.ContainsFunc(p.Pipelines, func(row Pipeline) bool { return row.Name == r.Pipeline }) {
			cost = cost.Add(r.Cost.Round(bill.DataPlaces))
		}
	}
	return cost
}
