package attribution

import (
	"cmp"
	"slices"

	"spend/internal/bill"
	"spend/internal/tariff"
)

// accountKey is a family's charges on one day: those that the bill gives to a pipeline, or with none, the owner's own.
type accountKey struct {
	day bill.Day
	Job
	family tariff.Family
}

// account sets a day's charges against the claims on them.
type account struct {
	accountKey
	cells  []*cell
	claims []claim
}

// cell is the charges of one runtime, tier or pool, which have one rate.
type cell struct {
	Meter
	variant string
	// quantity is the whole bill's; kept is what the filters keep, and rest the part of that not yet given away.
	quantity   float64
	kept, rest Amount
	// free is the fraction that is not yet claimed.
	free    float64
	counted bool
}

// byUptime reports whether the meter bills compute while it is up, used or not.
func byUptime(c *cell) bool {
	return c.Family == tariff.SparkVCore || c.Runtime == tariff.ManagedVNet && c.Family != tariff.Orchestration
}

type dayOfJob struct {
	day bill.Day
	Job
}

type gapKey struct {
	Meter
	Reason
}

// division is the state of dividing one ledger.
type division struct {
	*Ledger
	monthly  map[bill.Month]bool
	accounts map[accountKey]*account
	order    []*account
	// itemized holds the days on which an owner billed by pipeline.
	ran, itemized map[dayOfJob]bool
	shares        map[Use]*Portion
	gaps          map[gapKey]*Untraced
	excess        map[Excess]*Excess
}

func newDivision(l *Ledger, monthly map[bill.Month]bool) *division {
	return &division{Ledger: l, monthly: monthly, accounts: map[accountKey]*account{}, ran: map[dayOfJob]bool{},
		itemized: map[dayOfJob]bool{}, shares: map[Use]*Portion{}, gaps: map[gapKey]*Untraced{},
		excess: map[Excess]*Excess{}}
}

// day folds a month whose lines are monthly into one day.
func (d *division) day(day bill.Day) bill.Day {
	if d.monthly[day.Month()] {
		return day.Month().First()
	}
	return day
}

func (d *division) divide(whole []Charge, all []work) {
	for _, c := range whole {
		if c.unclaimable() == "" {
			d.cell(c).quantity += c.Quantity
		}
	}
	for _, c := range d.Charges {
		amount := Amount{c.Cost, c.Quantity}
		if c.Pipeline != "" {
			d.itemized[dayOfJob{d.day(c.Day), Job{Owner: Owner(c.Resource)}}] = true
		}
		if reason := c.unclaimable(); reason != "" {
			d.leave(accountKey{c.Day, Job{Owner(c.Resource), c.Pipeline}, c.Family}, Meter{c.Resource, c.Tariff()},
				reason, amount)
		} else {
			cell := d.cell(c)
			cell.kept = cell.kept.Add(amount)
			cell.rest = cell.kept
		}
	}
	for i := range all {
		d.enter(&all[i])
	}
	for _, a := range d.order {
		d.settle(a)
	}
	for _, c := range whole {
		if excess := d.excess[Excess{Owner: Owner(c.Resource), Family: c.Family}]; excess != nil && c.Usage {
			excess.Billed += c.Quantity
		}
	}
}

// unclaimable gives the reason why no run can have caused a line, if there is one.
func (l *Line) unclaimable() Reason {
	switch {
	case !l.Usage:
		return NotUsage
	case l.Trigger:
		return Triggers
	case !CausedByRuns(l.Family):
		return Overhead
	}
	return ""
}

func (d *division) account(key accountKey) *account {
	if d.accounts[key] == nil {
		d.accounts[key] = &account{accountKey: key}
		d.order = append(d.order, d.accounts[key])
	}
	return d.accounts[key]
}

func (d *division) cell(l Charge) *cell {
	a, variant := d.account(accountKey{d.day(l.Day), Job{Owner(l.Resource), l.Pipeline}, l.Family}), l.variant()
	at, found := slices.BinarySearchFunc(a.cells, variant, func(c *cell, v string) int {
		return cmp.Compare(c.variant, v)
	})
	if !found {
		a.cells = slices.Insert(a.cells, at, &cell{Meter: Meter{l.Resource, l.Tariff()}, variant: variant, free: 1})
	}
	return a.cells[at]
}

// enter files the work's claims. Where the bill has lines for the pipeline, its runs only divide those.
func (d *division) enter(w *work) {
	day := d.day(w.day)
	if !w.byHand() {
		if d.Logged[w.Owner] == nil {
			d.Logged[w.Owner] = map[bill.Day]bool{}
		}
		d.Names[w.Job] = cmp.Or(w.name, d.Names[w.Job])
		d.Logged[w.Owner][w.day], d.ran[dayOfJob{day, w.Job}], d.ran[dayOfJob{day, Job{Owner: w.Owner}}] = true, true,
			true
	}
	for _, c := range w.claims() {
		a := d.accounts[accountKey{day, w.Job, c.family}]
		if a == nil {
			a = d.account(accountKey{day, Job{Owner: w.Owner}, c.family})
		}
		if c.quantity > 0 {
			a.claims = append(a.claims, c)
		}
	}
}
