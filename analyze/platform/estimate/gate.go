package estimate

import (
	"fmt"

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
	if len(e.Lines) == 0 && e.allOnce().Cmp(e.Vs.allOnce()) > 0 {
		doubts = append(doubts, "runs cost more, but nothing says how often they happen (--assume every=1h)")
	}
	return doubts
}

func (p Priced) allOnce() (cost bill.Money) {
	for _, r := range p.PerRun {
		cost = cost.Add(r.Cost.Round(bill.DataPlaces))
	}
	return cost
}
