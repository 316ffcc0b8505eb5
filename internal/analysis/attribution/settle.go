package attribution

import (
	"slices"

	"github.com/shopspring/decimal"

	"spend/internal/tariff"
)

// dust is the part of a quantity that floating point can account for.
const dust = 1e-9

func (a *account) where(keep func(claim) bool) (claims []claim) {
	for _, c := range a.claims {
		if keep(c) {
			claims = append(claims, c)
		}
	}
	return claims
}

// settle serves the claims, best proof first, and leaves the rest with its reason.
func (d *division) settle(a *account) {
	over := 0.0
	for _, cell := range a.cells {
		own := a.where(func(c claim) bool { return c.proof == counted && c.variant == cell.variant && c.variant != "" })
		over += d.fill(a, own, cell)
	}
	homeless := func(c claim) bool {
		return c.proof == counted && (c.variant == "" || !slices.ContainsFunc(a.cells, func(cell *cell) bool {
			return cell.variant == c.variant
		}))
	}
	// Which runtime's meter counts a run is unconfirmed, so any will do. Time is only ever priced on its own.
	anywhere := func(c claim) bool {
		return c.variant == "" || c.family == tariff.Orchestration || c.family == tariff.DataFlowVCore
	}
	over += d.fill(a, a.where(func(c claim) bool { return homeless(c) && anywhere(c) }), a.cells...)
	over += d.fill(a, a.where(func(c claim) bool { return homeless(c) && !anywhere(c) }))
	d.fill(a, a.where(func(c claim) bool { return c.proof == possible }), a.cells...)
	if over > 0 && a.Pipeline == "" && (a.family != tariff.Orchestration || len(a.cells) > 0) {
		d.exceed(a, over)
	}
	reason := NoHistory
	if day := (dayOfJob{a.day, Job{Owner: a.Owner}}); d.ran[day] {
		reason = Unexplained
	} else if d.itemized[day] {
		reason = FactoryLines
	}
	for _, cell := range a.cells {
		d.estimate(a, cell)
		d.leave(a.accountKey, cell.Meter, reason, cell.rest)
	}
}

// fill prices the claims' quantities at the cells' rates, in order, and returns the quantity that did not fit.
// Where there is too little, every claim is cut alike.
func (d *division) fill(a *account, claims []claim, cells ...*cell) float64 {
	wanted := 0.0
	for _, c := range claims {
		wanted += c.quantity
	}
	left := wanted
	for _, cell := range cells {
		if left <= wanted*dust || cell.quantity <= 0 {
			continue
		}
		fraction := min(left/cell.quantity, cell.free)
		cell.counted = cell.counted || claims[0].proof == counted
		d.give(a, cell, fraction, claims, func(c claim) float64 { return c.quantity })
		left -= fraction * cell.quantity
	}
	if left <= wanted*dust {
		return 0
	}
	return left
}

// estimate serves the claims that have no quantity from Azure.
func (d *division) estimate(a *account, cell *cell) {
	uptime := slices.ContainsFunc(a.cells, byUptime)
	fits := func(c claim) bool { return c.variant == "" || c.variant == cell.variant || cell.variant == "" }
	claims := a.where(func(c claim) bool { return (c.proof == derived || c.proof == timed) && fits(c) })
	if len(claims) == 0 && !cell.counted {
		claims = a.where(func(c claim) bool { return c.proof == untyped })
	}
	allDerived := !slices.ContainsFunc(claims, func(c claim) bool { return c.proof != derived })
	switch {
	case len(claims) == 0:
	case cell.Family == tariff.SparkVCore:
		d.shareSpark(a, cell, claims)
	case byUptime(cell):
		d.give(a, cell, cell.free, claims, func(c claim) float64 { return max(c.seconds, 1) * c.size(c.family) })
	case !cell.counted && !allDerived:
		d.give(a, cell, cell.free, claims, func(c claim) float64 { return c.quantity })
	case !uptime:
		// Beside runs with known quantities, a run takes only what its time would cost. A managed VNet, whose
		// runs report nothing, would have taken it already.
		d.fill(a, claims, cell)
	}
}

// shareSpark shares a pool by cores times time. Runs of known size take no more than they could have used, with the
// idle time after each; the rest goes to those of unknown size, if there are any.
func (d *division) shareSpark(a *account, cell *cell, claims []claim) {
	used := func(c claim) float64 { return max(c.seconds, 1) * c.size(c.family) / 3600 }
	most := func(c claim) float64 { return used(c) + float64(c.runs)*c.measure*tariff.SparkIdle.Hours() }
	var sized, unsized []claim
	var all, own, limit float64
	for _, c := range claims {
		all += used(c)
		if c.measure == 0 {
			unsized = append(unsized, c)
		} else {
			sized, own, limit = append(sized, c), own+used(c), limit+most(c)
		}
	}
	if len(sized) == 0 || limit >= cell.quantity*cell.free*own/all {
		d.give(a, cell, cell.free, claims, used)
		return
	}
	d.give(a, cell, limit/cell.quantity, sized, most)
	if len(unsized) > 0 {
		d.give(a, cell, cell.free, unsized, used)
	}
}

// give divides a fraction of a cell among claims by weight.
func (d *division) give(a *account, cell *cell, fraction float64, claims []claim, weight func(claim) float64) {
	if fraction <= 0 {
		return
	}
	total := 0.0
	for _, c := range claims {
		total += weight(c)
	}
	cell.free -= fraction
	if cell.free < dust {
		cell.free = 0
	}
	for i, c := range claims {
		part := fraction * weight(c) / total
		amount := Amount{cell.kept.Cost.Mul(decimal.NewFromFloat(part)).Round(12), cell.kept.Quantity * part}
		if cell.free == 0 && i == len(claims)-1 {
			amount = cell.rest
		}
		cell.rest = cell.rest.Add(Amount{amount.Cost.Neg(), -amount.Quantity})
		if c.byHand() {
			d.leave(a.accountKey, cell.Meter, Sessions, amount)
			continue
		}
		use := Use{Step: c.Step, Group: c.group, Meter: cell.Meter, Method: ByRuns, Failed: c.failed, Seen: true}
		if c.proof > possible {
			use.Method = ByEstimate
		}
		use.Split = use.Method
		if a.Pipeline != "" {
			use.Method = ByBill
		}
		d.share(use, amount)
	}
}

func (d *division) share(use Use, amount Amount) {
	if amount.Cost.IsZero() && amount.Quantity == 0 {
		return
	}
	if d.shares[use] == nil {
		d.shares[use] = &Portion{Use: use}
		d.Shares = append(d.Shares, d.shares[use])
	}
	d.shares[use].Amount = d.shares[use].Add(amount)
}

// leave records what no run claimed: it stays with the pipeline that the bill names, or else is a gap.
func (d *division) leave(a accountKey, meter Meter, reason Reason, amount Amount) {
	if amount.Cost.IsZero() {
		return
	}
	if a.Pipeline != "" {
		d.share(Use{
			Step: Step{Job: a.Job}, Meter: meter, Method: ByBill, Split: ByBill, Seen: d.ran[dayOfJob{a.day, a.Job}],
		}, amount)
		return
	}
	key := gapKey{meter, reason}
	if d.gaps[key] == nil {
		d.gaps[key] = &Untraced{Meter: meter, Reason: reason}
		d.Gaps = append(d.Gaps, d.gaps[key])
	}
	gap := d.gaps[key]
	gap.Amount, gap.Days = gap.Add(amount), slices.Compact(append(gap.Days, a.day))
}

func (d *division) exceed(a *account, quantity float64) {
	key := Excess{Owner: a.Owner, Family: a.family}
	if d.excess[key] == nil {
		d.excess[key] = new(key)
		d.Excess = append(d.Excess, d.excess[key])
	}
	d.excess[key].Quantity += quantity
}
