package recurring

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/usage"
	"spend/internal/bill"
	"spend/queries"
)

// Payment is one that was made, or is due.
type Payment struct {
	Day  bill.Day
	Cost bill.Money
	// Name is the commitment's or the meter's. Order is empty but for a reservation or savings plan.
	Name, Order string
	// Renewal is set on a payment that comes once a year.
	Renewal bool
}

// charge is the purchases of one thing, oldest first.
type charge struct {
	frequency Frequency
	// kind is the same for a commitment and for its renewal, which is a new order.
	kind string
	paid []Payment
}

// late is by how many days a payment may miss its date.
const late = 3

// Due lists, by day, the payments to expect on some days, which follow the last that has settled. It learns from the
// purchases in the scope.
func Due(ctx context.Context, e queries.Runner, scope queries.Scope, days bill.Period) ([]Payment, error) {
	var charges []*charge
	byKey := map[[4]string]*charge{}
	selection := usage.Selection{File: "charges.sql", Data: scope, First: scope.Period.First}
	err := usage.Read(ctx, e, selection, func(s *usage.Series) error {
		p := Payment{Name: cmp.Or(s.CommitmentName, s.Meter, s.Service, "a purchase")}
		if s.Committed() || bill.IsCommitmentOrder(s.Holder) {
			id := strings.ToLower(s.Commitment)
			p.Order = cmp.Or(bill.CommitmentOrder(id), bill.CommitmentOrder(s.Holder), id, s.Holder, p.Name)
		}
		kind := strings.ToLower(s.Service + "/" + s.Meter)
		key := [4]string{s.Subscription, cmp.Or(p.Order, s.Holder), kind, s.Frequency}
		if byKey[key] == nil {
			if p.Order == "" {
				kind += s.Holder
			}
			byKey[key] = &charge{frequency: FrequencyOf(s.Frequency), kind: kind}
			charges = append(charges, byKey[key])
		}
		return s.EachDay(func(day bill.Day, cost bill.Money, _ float64) {
			if p.Day, p.Cost = day, cost; cost.Sign() > 0 {
				byKey[key].paid = append(byKey[key].paid, p)
			}
		})
	})
	return schedule(charges, days), err
}

func schedule(charges []*charge, days bill.Period) (due []Payment) {
	byDay := func(a, b Payment) int { return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Name, b.Name)) }
	others := map[string][]Payment{}
	for _, c := range charges {
		slices.SortFunc(c.paid, byDay)
		switch {
		case len(c.paid) == 0:
		case c.record().sure():
			due = append(due, c.monthly(days)...)
		default:
			others[c.kind] = append(others[c.kind], c.paid...)
		}
	}
	for _, paid := range others {
		due = append(due, renewals(paid, days)...)
	}
	slices.SortFunc(due, byDay)
	return due
}

// record describes the three months that end with the last payment.
func (c *charge) record() Record {
	last := c.paid[len(c.paid)-1]
	r := Record{Frequency: c.frequency, Purchase: true, Committed: last.Order != "", Months: make([]float64, 3)}
	for _, p := range c.paid {
		if at := 2 - int(last.Day.Month()-p.Day.Month()); at >= 0 {
			r.Months[at] += p.Cost.Float()
		}
	}
	return r
}

func (c *charge) monthly(days bill.Period) (due []Payment) {
	const dailyCount = 8 // payments in a month
	last := c.paid[len(c.paid)-1]
	if n := len(c.paid); n > dailyCount && last.Day-c.paid[n-1-dailyCount].Day < 2*dailyCount {
		if last.Day+late < days.First {
			return nil
		}
		for last.Day = max(last.Day+1, days.First); last.Day <= days.Last; last.Day++ {
			due = append(due, last)
		}
		return due
	}
	for _, p := range c.paid {
		// A payment is followed by one that comes a month later, or in the next month and nearly so.
		next := daily.MonthsOn(p.Day, 1)
		if !slices.ContainsFunc(c.paid, func(q Payment) bool { return q.Day >= next-late && q.Day <= next+late }) {
			due = append(due, repeat(p, 1, days)...)
		}
	}
	return due
}

// renewals expects again what was bought alike in two years in a row, and at no time between.
func renewals(paid []Payment, days bill.Period) (due []Payment) {
	const slack = 7 // days
	for _, p := range paid {
		before := daily.MonthsOn(p.Day, -12)
		renews := slices.ContainsFunc(paid, func(q Payment) bool {
			return q.Day >= before-slack && q.Day <= before+slack && alike(q.Cost.Float(), p.Cost.Float())
		})
		between := slices.ContainsFunc(paid, func(q Payment) bool {
			return q.Day > before+slack && q.Day != p.Day && alike(q.Cost.Float(), p.Cost.Float())
		})
		if p.Renewal = true; renews && !between {
			due = append(due, repeat(p, 12, days)...)
		}
	}
	return due
}

// repeat lists a payment's successors. There are none if the first is overdue, since the charge has then ended.
func repeat(p Payment, every bill.Month, days bill.Period) (due []Payment) {
	paid := p.Day
	if daily.MonthsOn(paid, every)+late < days.First {
		return nil
	}
	for months := every; max(daily.MonthsOn(paid, months), days.First) <= days.Last; months += every {
		p.Day = max(daily.MonthsOn(paid, months), days.First)
		due = append(due, p)
	}
	return due
}
