package estimate

import (
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

// Doubts says why a comparison's true change may be over a limit that its Change is within.
func (e Estimate) Doubts(limit bill.Money) (doubts []string) {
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
	for _, loop := range e.newLoops {
		doubts = append(doubts, fmt.Sprintf("nothing says how often the new loop %s turns (--assume NAME.items=20)", loop))
	}
	// In a factory that runs by the clock, a pipeline with no trigger is seldom in use: it gets a run a day.
	blind := len(e.Lines) == 0 || slices.ContainsFunc(e.Unpriced, func(u Unpriced) bool { return u.Kind == "trigger" })
	dearer, days := e.unstarted().Sub(e.Vs.unstarted()), decimal.NewFromInt(int64(e.Month.Period().Len()))
	switch {
	case dearer.Sign() > 0 && (blind || e.Change.Add(dearer.Mul(days)).Cmp(limit) > 0):
		doubts = append(doubts, "some runs cost more, and nothing says how often they happen (--assume NAME.runs=100)")
	case e.stopped.Cmp(e.Vs.stopped) > 0 && e.Change.Add(e.stopped.Sub(e.Vs.stopped)).Cmp(limit) > 0:
		doubts = append(doubts, "it would be passed once the stopped triggers are started (--assume state=started)")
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

// priceStopped prices the month's runs that stopped triggers would start, each run on its own.
func (p *pricing) priceStopped() error {
	for _, t := range p.design.Triggers {
		if !t.Stopped {
			continue
		}
		started := *t
		started.Stopped = false
		firings := decimal.NewFromInt(int64(len(started.Firings(p.rates.month))))
		for _, call := range t.Starts {
			cost, err := p.once(call)
			if err != nil {
				return err
			}
			p.result.stopped = p.result.stopped.Add(cost.Mul(firings))
		}
	}
	return nil
}
