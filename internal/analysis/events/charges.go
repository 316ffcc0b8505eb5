package events

import (
	"cmp"
	"slices"
	"strings"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/recurring"
	"spend/internal/analysis/usage"
	"spend/internal/bill"
)

// charge is what was paid or given back for one thing, other than for its usage.
type charge struct {
	kind                          Kind // Purchase, Refund or Credit
	resource, subscription, group string
	service, subcategory, meter   string
	commitment                    *commitment
	frequency                     recurring.Frequency
	paid                          []payment
}

type payment struct {
	at   int
	cost bill.Money
}

type chargeKey struct {
	kind          Kind
	holder, meter string
	frequency     recurring.Frequency
}

// payments is a charge's part in a story.
type payments struct {
	*charge
	now, before, monthly bill.Money
}

// sameInstalment is by how much exchange rates can move a monthly payment.
const sameInstalment = 0.05

func (p payments) differ() bool { return !near(p.now.Float(), p.before.Float(), sameInstalment) }

func (r *reading) charge(s *usage.Series, day bill.Day, cost bill.Money) {
	if cost.IsZero() {
		return
	}
	kind := Purchase
	if cost.Sign() < 0 {
		kind = Credit
		if s.ChargeType == "Refund" || s.ChargeType == "Purchase" {
			kind = Refund
		}
	}
	frequency := recurring.FrequencyOf(s.Frequency)
	key := chargeKey{kind, s.Holder, strings.ToLower(s.Service + "/" + s.Meter), frequency}
	committed := s.Committed() && !s.Used() || bill.IsCommitmentOrder(s.Holder)
	if committed {
		key.holder = orderOf(s)
	}
	c := r.byCharge[key]
	if c == nil {
		c = &charge{
			kind: kind, subscription: s.Subscription, group: s.Group, service: s.Service, subcategory: s.Subcategory,
			meter: s.Meter, frequency: frequency,
		}
		if formOf(s.Holder) == single {
			c.resource = s.Holder
		}
		if committed {
			c.commitment = r.commitmentOf(s)
		}
		r.byCharge[key], r.charges = c, append(r.charges, c)
	}
	c.paid = append(c.paid, payment{r.index(day), cost})
}

// within returns the sum and the number of the payments on some days.
func (c *charge) within(days span) (total bill.Money, count int) {
	for _, p := range c.paid {
		if days.has(p.at) {
			total, count = total.Add(p.cost), count+1
		}
	}
	return total, count
}

// withCharges adds the one-offs, and the monthly payments that began, ended or changed.
func (in *inquiry) withCharges(stories []*story, charges []*charge) []*story {
	var oneOffs []*story
	for _, c := range charges {
		slices.SortStableFunc(c.paid, func(a, b payment) int { return a.at - b.at })
		if !in.recurs(c) {
			oneOffs = append(oneOffs, in.oneOffs(c)...)
			continue
		}
		s := in.instalments(c)
		if s == nil {
			continue
		}
		const withinMonth = 35
		if at := slices.IndexFunc(stories, func(turn *story) bool {
			return turn.kind == s.kind && c.commitment != nil && turn.concerns(c.commitment) &&
				apart(turn.at, s.at) <= withinMonth
		}); at >= 0 {
			stories[at].charges = append(stories[at].charges, s.charges...)
		} else {
			stories = append(stories, s)
		}
	}
	stories = withRenewals(withRenewals(stories, true), false)
	type key struct {
		kind Kind
		at   int
	}
	for _, sameDay := range groupBy(oneOffs, func(s *story) key { return key{s.kind, s.at} }) {
		for _, s := range sameDay[1:] {
			sameDay[0].absorb(s)
		}
		stories = append(stories, sameDay[0])
	}
	return stories
}

// withRenewals joins a commitment whose start or end shows only in its payments to the one that it relieves, or that
// relieves it. With alike, both must be for the same thing.
func withRenewals(stories []*story, alike bool) []*story {
	opposite := map[Kind]Kind{CommitmentStarted: CommitmentEnded, CommitmentEnded: CommitmentStarted}
	joined := map[*story]bool{}
	for _, s := range stories {
		if len(s.changes) > 0 || opposite[s.kind] == "" {
			continue
		}
		if at := slices.IndexFunc(stories, func(other *story) bool {
			return other.kind == opposite[s.kind] && !joined[other] && len(other.charges) > 0 &&
				apart(s.at, other.at) <= lateDays &&
				(!alike || strings.EqualFold(s.leadCharge().meter, other.leadCharge().meter))
		}); at >= 0 {
			other := stories[at]
			other.charges, joined[s] = append(other.charges, s.charges...), true
			if len(other.changes) == 0 {
				other.kind = Price
			}
		}
	}
	return slices.DeleteFunc(stories, func(s *story) bool { return joined[s] })
}

// recurs reports whether a charge comes every month.
func (in *inquiry) recurs(c *charge) bool {
	var months []float64
	for _, month := range in.Scope.Period.Months() {
		total, _ := c.within(in.spanOf(month.Period()))
		months = append(months, total.Float())
	}
	_, now := c.within(in.now)
	return recurring.Record{
		Frequency: c.frequency, Purchase: c.kind == Purchase, Committed: c.commitment != nil, Months: months,
		Current: now > 0,
	}.Monthly()
}

// oneOffs gives a story for each period in which a charge fell.
func (in *inquiry) oneOffs(c *charge) (stories []*story) {
	for _, period := range []span{in.before, in.now} {
		total, count := c.within(period)
		// Without the later period's export, the earlier one's charge may well have come again.
		if count == 0 || period == in.before && !in.Monthly && countKnown(in.blank(c.subscription), in.now) == 0 {
			continue
		}
		paid := slices.DeleteFunc(slices.Clone(c.paid), func(p payment) bool { return !period.has(p.at) })
		p := payments{charge: c, now: total}
		if period == in.before {
			p = payments{charge: c, before: total}
		}
		stories = append(stories, &story{kind: c.kind, at: paid[0].at, until: paid[count-1].at, charges: []payments{p}})
	}
	return stories
}

// instalments returns the story of a recurring charge, or nil if it only went on. It began or ended only if the day on
// which it would have fallen due is loaded.
func (in *inquiry) instalments(c *charge) *story {
	const dailyCount, late = 8, 3
	p := payments{charge: c}
	var count [2]int
	p.before, count[0] = c.within(in.before)
	p.now, count[1] = c.within(in.now)
	first, last := c.paid[0], c.paid[len(c.paid)-1]
	blank := in.blank(c.subscription)
	known := func(t int) bool { return t >= 0 && t < in.days && daily.Known(blank[t]) }
	earlier, next := in.index(daily.MonthsOn(in.day(first.at), -1)), in.index(daily.MonthsOn(in.day(last.at), 1))
	each, _ := c.within(span{last.at - 25, last.at})
	tolerance := sameInstalment
	if max(count[0], count[1]) > dailyCount {
		earlier, next, tolerance = first.at-1, last.at+1, 0.12
		each = last.cost.Mul(bill.Estimated(daysPerMonth).Decimal())
	}
	s := &story{until: lasts}
	began := -1
	if c.commitment != nil {
		began, _ = c.commitment.turns()
	}
	switch {
	case first.at >= in.before.first && (known(earlier) || began >= 0 && apart(began, first.at) <= late):
		s.kind, s.at, p.monthly = c.turn(Added, CommitmentStarted), first.at, each
	case count[0] == 2 && count[1] == 0 && next+late > in.now.last && known(next): // one came early
		s.kind, s.undated, s.at = c.kind, true, in.now.first
	case next <= in.now.last && known(next) && (known(next+late) || next+late > in.now.last && in.Now.WholeMonths()):
		s.kind, s.at, p.monthly = c.turn(Removed, CommitmentEnded), next, each.Neg()
		if next <= in.before.first {
			return nil
		}
	case count[0] > 0 && count[1] > 0 && !near(p.now.Float(), p.before.Float(), tolerance):
		s.kind, s.undated = c.kind, count[1] > 1
		s.at = c.paid[slices.IndexFunc(c.paid, func(p payment) bool { return in.now.has(p.at) })].at
		if c.frequency == recurring.Recurring && c.kind == Purchase && count[0] == count[1] {
			s.kind, p.monthly = Price, p.now.Sub(p.before)
		}
	case count[0] == 0 && count[1] > 1 && first.at < in.before.first &&
		countKnown(blank, in.before) == in.before.len(): // one that was due then came late
		s.kind, s.undated, s.at = c.kind, true, in.now.first
	default:
		return nil
	}
	s.charges = []payments{p}
	return s
}

// turn returns the kind of a recurring charge's start or end.
func (c *charge) turn(plain, committed Kind) Kind {
	switch {
	case c.kind != Purchase:
		return c.kind
	case c.commitment != nil:
		return committed
	}
	return plain
}

// leadCharge returns the story's largest.
func (s *story) leadCharge() payments {
	return slices.MaxFunc(s.charges, func(a, b payments) int {
		return cmp.Or(a.now.Sub(a.before).Abs().Cmp(b.now.Sub(b.before).Abs()), cmp.Compare(b.resource, a.resource))
	})
}
