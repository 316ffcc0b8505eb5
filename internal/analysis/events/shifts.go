package events

import (
	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

// Shift is a way in which one subscription's days to come will differ from its past.
type Shift struct {
	Subscription string
	// Missing is what each day would have cost more, had it always been so.
	Missing daily.Series
}

// Shifts lists the material changes of level and the tiered prices, so that a month's forecast can go on from them.
func (f Findings) Shifts(month bill.Month) (shifts []Shift) {
	for _, s := range f.stories {
		if s.kind == Creep || s.passed() || s.monthly == nil || s.monthly.Abs().Float() < f.leastMonthly {
			continue
		}
		for _, c := range s.changes {
			if !c.passed() && !c.undone && !c.job {
				shifts = append(shifts, Shift{c.line.workload.subscription, f.missing(c)})
			}
		}
	}
	for _, l := range f.tiered {
		shifts = append(shifts, Shift{l.workload.subscription, f.untiered(l, month)})
	}
	return shifts
}

func (in *inquiry) missing(c *change) daily.Series {
	costs := make([]float64, c.at+1)
	if c.kind == Added && lifeOf(c.line.used).sparse { // a fit would set its few days aside, so they are evened out
		costs = make([]float64, in.days)
	}
	for t := range costs {
		costs[t] = c.ahead[t%week] - sum(c.effect, span{t, t})
	}
	return daily.Series{First: in.day(0), Cost: costs}
}
