// Package commitments says what each reservation and savings plan cost and saved in a month, and when it ends.
package commitments

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/words"
)

// Kind is the sort of a commitment.
type Kind string

// The kinds.
const (
	Reservation Kind = "reservation"
	SavingsPlan Kind = "savings-plan"
)

// Holdings is a month's commitments. Its basis is amortized wherever that is loaded, whatever was asked for.
type Holdings struct {
	analyze.Heading
	Month    bill.Month  `json:"month"`
	Period   bill.Period `json:"period"`
	Complete bool        `json:"complete"`
	Figures
	// Coverage is the covered share, by on-demand value, of machines other than Spot and of the meters seen covered.
	Coverage *float64 `json:"coverage"`
	// Commitments has the dearest first.
	Commitments []Commitment `json:"commitments"`
}

// Figures are those of the month's settled days. Each is nil where the bill cannot tell.
type Figures struct {
	// Cost is amortized, used and unused.
	Cost        *bill.Money `json:"cost"`
	Unused      *bill.Money `json:"unused"`
	Utilization *float64    `json:"utilization"`
	// OnDemand is the covered usage at the client's on-demand price, and Saving is that less Cost.
	OnDemand *bill.Money `json:"on_demand_value"`
	Saving   *bill.Money `json:"saving"`
}

// Commitment is one order of a reservation or savings plan.
type Commitment struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	// Meter is what it covered most; empty if it covered nothing.
	Meter string `json:"meter"`
	Figures
	TermMonths *int `json:"term_months"`
	// Ends is its last day. Only a purchase paid upfront dates it: any other is Estimated.
	Ends      *bill.Day `json:"ends"`
	Estimated bool      `json:"ends_estimated"`
	// Instalment is the latest monthly payment; nil if none is loaded.
	Instalment *bill.Money `json:"instalment"`
	// MonthlyCost and MonthlyOnDemand are Cost and OnDemand for a whole month, at the pace of the days that it ran.
	// Where what it covers has changed, MonthlyOnDemand goes by the last week.
	MonthlyCost     *bill.Money `json:"monthly_cost"`
	MonthlyOnDemand *bill.Money `json:"monthly_on_demand_value"`
	// Fall is set when its use in the last week is well below that of the weeks before.
	Fall *Fall `json:"fall"`
	// Covers lists the priced usage that it covered, where amortized cost is loaded.
	Covers []Cover `json:"-"`
}

// Cover is what a commitment paid for some usage, and what that would have cost on demand.
type Cover struct {
	Service, Subcategory string
	Cost, OnDemand       bill.Money
}

// Read gives the commitments that have a line in the question's month.
func Read(ctx context.Context, e analyze.Engine, q analyze.Question) (Holdings, error) {
	b, err := readBook(ctx, e, q)
	if err != nil {
		return Holdings{}, err
	}
	h := Holdings{Heading: b.Heading, Month: b.Month, Period: b.Period, Complete: b.Complete,
		Commitments: []Commitment{}}
	var unpriced []string
	var covered []*bill.Money
	var judged []Figures
	for _, o := range b.orders {
		c := b.commitment(o)
		h.Commitments = append(h.Commitments, c)
		if o.ran(b.Basis, b.Period).Len() == 0 {
			continue // only its payment is in the month
		}
		if c.OnDemand == nil {
			unpriced = append(unpriced, c.Name)
		}
		judged, covered = append(judged, c.Figures), append(covered, c.OnDemand)
	}
	slices.SortStableFunc(h.Commitments, func(x, y Commitment) int {
		return cmp.Or(orZero(y.Cost).Cmp(orZero(x.Cost)), cmp.Compare(x.Name, y.Name), cmp.Compare(x.ID, y.ID))
	})
	h.Figures = total(judged)
	if value := sum(covered); value != nil {
		h.Coverage = share(*value, value.Add(b.eligible()))
	}
	if len(b.orders) > 0 && b.blind != "" && h.Utilization == nil {
		h.Warn("%s", b.blind)
	}
	if len(unpriced) > 0 {
		h.Warn("the bill holds no on-demand price for usage covered by %s, so saving and coverage are unknown",
			words.Some(unpriced, 4))
	}
	return h, nil
}

func (b *book) commitment(o *order) Commitment {
	c := Commitment{ID: o.id, Kind: o.kind}
	var used, unused, value, unpriced, most bill.Money
	priced, seenUnused := true, false
	for _, l := range o.lines {
		cost, quantity := l.total(b.Period)
		switch {
		case l.basis != b.Basis || l.span(b.Period).Len() == 0:
		case l.Unused():
			unused, seenUnused = unused.Add(cost), true
		case l.Used():
			used = used.Add(cost)
			worth := b.price(l).Mul(decimal.NewFromFloat(quantity))
			if worth.IsZero() && quantity != 0 {
				priced, unpriced = false, unpriced.Add(cost)
			} else if b.Basis == bill.Amortized {
				c.Covers = append(c.Covers, Cover{l.Service, l.Subcategory, cost, worth})
			}
			value = value.Add(worth)
			if size := cmp.Or(nonZero(cost), &worth); c.Meter == "" || size.Cmp(most) > 0 {
				c.Meter, most = l.Meter, *size
			}
		}
	}
	c.Name = cmp.Or(o.name, c.Description())
	b.date(&c, o)
	ran := o.ran(b.Basis, b.Period)
	if ran.Len() == 0 {
		return c
	}
	// A sliver without a price counts at what it cost, which is no saving.
	if priced || !unpriced.IsZero() && unpriced.Float() < used.Float()/100 {
		c.OnDemand = new(value.Add(unpriced).Round(bill.DataPlaces))
	}
	// One that cost nothing has no price here, as for a customer at retail.
	if b.Basis == bill.Amortized && !used.Add(unused).IsZero() {
		c.Cost = new(used.Add(unused))
		if b.blind == "" || seenUnused && !b.narrowed {
			c.Unused, c.Utilization, c.Fall = &unused, share(used, *c.Cost), b.fall(o)
			if c.OnDemand != nil {
				c.Saving = new(c.OnDemand.Sub(*c.Cost))
			}
		}
	}
	if b.Basis == bill.Actual && (c.Ends == nil || *c.Ends > ran.Last) {
		ran.Last = b.Period.Last // a day with no covered line may be one on which it went unused
	}
	c.MonthlyCost, c.MonthlyOnDemand = b.monthly(c.Cost, ran), b.monthly(c.OnDemand, ran)
	if pace := b.lastWeeksPace(o, ran); pace != nil && priced {
		c.MonthlyOnDemand = pace
	}
	return c
}

// lastWeeksPace gives a month's on-demand value of what a commitment covered in its last week, if that was clearly
// another amount than in the rest of the month. A machine that has stopped will not be paid for.
func (b *book) lastWeeksPace(o *order, ran bill.Period) *bill.Money {
	const clearly = 0.03
	lately := bill.Period{First: ran.Last - week + 1, Last: ran.Last}
	if ran.Len() < 2*week || !b.loaded(b.Basis, lately) {
		return nil
	}
	pace := func(p bill.Period) *bill.Money {
		var value bill.Money
		for _, l := range o.lines {
			if _, quantity := l.total(p); l.basis == b.Basis && l.Used() {
				value = value.Add(b.price(l).Mul(decimal.NewFromFloat(quantity)))
			}
		}
		return b.monthly(&value, p)
	}
	// Whole weeks are compared, since weekends may differ.
	now, earlier := pace(lately), pace(bill.Period{First: ran.First, Last: ran.First + week - 1})
	if now == nil || earlier == nil || now.Sub(*earlier).Abs().Float() <= clearly*earlier.Float() {
		return nil
	}
	return now
}

// Description names a commitment by what it is: "Reservation for D4s v5".
func (c Commitment) Description() string {
	name := "Reservation"
	if c.Kind == SavingsPlan {
		name = "Savings plan"
	}
	return strings.TrimSuffix(name+" for "+c.Meter, " for ")
}

func (b *book) monthly(amount *bill.Money, ran bill.Period) *bill.Money {
	days := (ran.In(b.Month) &^ b.Ledger.Missing(b.Month)).Len()
	if !b.byDay(b.Month) {
		days = b.Period.Len()
	}
	if amount == nil || days == 0 {
		return nil
	}
	whole := decimal.NewFromInt(int64(b.Month.Period().Len()))
	return new(amount.Mul(whole).Div(decimal.NewFromInt(int64(days))).Round(bill.DataPlaces))
}

// eligible gives the cost of the on-demand usage that a commitment could have covered.
func (b *book) eligible() (all bill.Money) {
	for _, l := range b.onDemand {
		if l.basis == b.Basis && !Interruptible(l.Meter) {
			cost, _ := l.total(b.Period)
			all = all.Add(cost)
		}
	}
	return all
}

// Interruptible reports whether a meter is of Spot or Low Priority machines, which no commitment covers.
func Interruptible(meter string) bool {
	meter = strings.ToLower(meter)
	return strings.HasSuffix(meter, " spot") || strings.HasSuffix(meter, "low priority")
}

func total(all []Figures) (t Figures) {
	if len(all) == 0 {
		return t
	}
	of := func(pick func(Figures) *bill.Money) *bill.Money {
		var amounts []*bill.Money
		for _, f := range all {
			amounts = append(amounts, pick(f))
		}
		return sum(amounts)
	}
	t.Cost = of(func(f Figures) *bill.Money { return f.Cost })
	t.Unused = of(func(f Figures) *bill.Money { return f.Unused })
	t.OnDemand = of(func(f Figures) *bill.Money { return f.OnDemand })
	t.Saving = of(func(f Figures) *bill.Money { return f.Saving })
	if t.Cost != nil && t.Unused != nil {
		t.Utilization = share(t.Cost.Sub(*t.Unused), *t.Cost)
	}
	return t
}

// sum is nil if any amount is.
func sum(amounts []*bill.Money) *bill.Money {
	var all bill.Money
	for _, amount := range amounts {
		if amount == nil {
			return nil
		}
		all = all.Add(*amount)
	}
	return &all
}

func share(part, whole bill.Money) *float64 {
	if whole.Sign() <= 0 {
		return nil
	}
	return new(bill.Ratio(part.Decimal(), whole.Decimal()).Round(bill.DataPlaces).InexactFloat64())
}

func orZero(m *bill.Money) bill.Money { return *cmp.Or(m, &bill.Money{}) }

func nonZero(m bill.Money) *bill.Money {
	if m.IsZero() {
		return nil
	}
	return &m
}
