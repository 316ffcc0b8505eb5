package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/analysis/events"
	"spend/internal/bill"
)

// Causes splits the change that Movers explains. What took the place of something else counts once, by its net change.
type Causes struct {
	analyze.Effects
	// Swapped is what resizes, moves and replacements added. It is in none of the effects.
	Swapped bill.Money
}

// turnover is a meter's cost in both periods, less what has been put down to a swap.
type turnover struct {
	name           string
	cost, previous bill.Money
	now, before    bool
	// told is set when an event has accounted for it.
	told bool
}

// causes corrects the effects, which go by meter: to them, a machine that moves to another region stops and is new.
func (g gatherer) causes(ctx context.Context) error {
	c := &g.Causes
	c.Effects = g.Movers.Total.Effects
	swaps := slices.DeleteFunc(slices.Clone(g.Happened.Events), func(e analyze.Event) bool {
		return !changesMeter(events.Sides(e.Event))
	})
	if len(swaps) == 0 && c.New.IsZero() && c.Stopped.IsZero() {
		return nil
	}
	meters, err := g.turnovers(ctx)
	if err != nil {
		return err
	}
	var came, went bill.Money
	stretch := bill.Ratio(decimal.NewFromInt(int64(g.Period.Len())), decimal.NewFromInt(int64(g.Before.Len())))
	for _, e := range swaps {
		c.Swapped = c.Swapped.Add(e.Change)
		for _, side := range events.Sides(e.Event) {
			m := meters[meterKey(side)]
			if m == nil {
				continue
			}
			m.told = true
			if !m.before {
				came = came.Add(side.Cost)
			} else if !m.now {
				went = went.Add(side.Previous)
			}
		}
	}
	moreCame, moreWent := namesakes(meters, stretch)
	came, went = within(g.round(came.Add(moreCame)), c.New), within(g.round(went.Add(moreWent)), c.Stopped.Neg())
	c.New, c.Stopped = c.New.Sub(came), c.Stopped.Add(went)
	// What went would have followed the number of days.
	days := g.round(went.Mul(stretch)).Sub(went)
	c.Calendar = c.Calendar.Add(days)
	// The other side of each swap was taken for a change in usage.
	usage := &c.Volume
	if g.Movers.Total.Unmeasured {
		usage = &c.Other
	}
	*usage = usage.Add(came).Sub(went).Sub(days).Sub(c.Swapped)
	return nil
}

func meterKey(s events.Side) string {
	return cmp.Or(slices.Max(append([]string{""}, s.IDs...)),
		strings.ToLower(analyze.Meter{Service: s.Service, Name: s.Meter}.Label()))
}

func changesMeter(sides []events.Side) bool {
	return slices.ContainsFunc(sides, func(s events.Side) bool { return meterKey(s) != meterKey(sides[0]) })
}

func (g gatherer) turnovers(ctx context.Context) (map[string]*turnover, error) {
	all := map[string]*turnover{}
	for _, period := range []bill.Period{g.Before, g.Period} {
		meters, _, err := g.meters(ctx, g.Movers.Scope.During(period))
		if err != nil {
			return nil, err
		}
		for _, m := range meters {
			name := strings.ToLower(m.Name)
			t := cmp.Or(all[cmp.Or(m.ID, name)], &turnover{})
			t.name, all[cmp.Or(m.ID, name)] = name, t
			if period == g.Period {
				t.cost, t.now = t.cost.Add(m.Cost), true
			} else {
				t.previous, t.before = t.previous.Add(m.Cost), true
			}
		}
	}
	return all, nil
}

// namesakes finds the new and the stopped cost that only passed between meters of one name, which makes no event.
// stretch is the later period's days over the earlier one's.
func namesakes(meters map[string]*turnover, stretch decimal.Decimal) (came, went bill.Money) {
	type flow struct{ rose, fell, came, went bill.Money }
	flows := map[string]flow{}
	for _, m := range meters {
		f := flows[m.name]
		switch change := m.cost.Sub(m.previous.Mul(stretch)); {
		case m.told:
		case change.Sign() > 0:
			f.rose = f.rose.Add(change)
			if !m.before {
				f.came = f.came.Add(change)
			}
		default:
			f.fell = f.fell.Sub(change)
			if !m.now {
				f.went = f.went.Sub(change)
			}
		}
		flows[m.name] = f
	}
	for _, f := range flows {
		came, went = came.Add(within(f.came, f.fell)), went.Add(within(f.went, f.rose))
	}
	return came, went.Div(stretch)
}

// within keeps an amount between nothing and a limit.
func within(amount, limit bill.Money) bill.Money {
	switch {
	case amount.Sign() < 0 || limit.Sign() < 0:
		return bill.Money{}
	case amount.Cmp(limit) > 0:
		return limit
	}
	return amount
}
