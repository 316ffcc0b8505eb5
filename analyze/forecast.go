package analyze

import (
	"context"
	"database/sql"

	"spend/internal/analysis/budget"
	"spend/internal/analysis/recurring"
	"spend/internal/bill"
	"spend/internal/engine"
	"spend/queries"
)

// Projection is where a month's cost is heading. Spent, Pending and Remaining add up to Forecast.
type Projection struct {
	Heading
	Month bill.Month `json:"month"`
	// Period is the settled days, which may be none.
	bill.Period
	Complete bool `json:"complete"`
	// Short is set when gaps in the data make Spent too low.
	Short bool `json:"short"`
	// Estimated is false when there is nothing to predict, or nothing to predict from: Forecast is then what was
	// billed.
	Estimated bool `json:"estimated"`
	// Spent is the cost of the settled days, and Purchases the part of it that is purchases, refunds and adjustments.
	Spent     bill.Money `json:"spent"`
	Purchases bill.Money `json:"purchases"`
	// Pending is what has been billed so far for the unsettled days.
	Pending bill.Money `json:"pending"`
	// Remaining is what is still expected, and Instalments the part of it that is monthly payments and not usage.
	Remaining   bill.Money `json:"remaining"`
	Instalments bill.Money `json:"instalments"`
	Forecast    bill.Money `json:"forecast"`
	// Low and High bound a range that is meant to hold four outcomes in five.
	Low  bill.Money `json:"low"`
	High bill.Money `json:"high"`
	// Previous is the cost of the month before. It is nil unless all of that is loaded.
	Previous *bill.Money `json:"previous"`
	// Days holds every day of the month. Their costs add up to Forecast.
	Days []ProjectedDay `json:"days"`
}

// ProjectedDay is what a day cost, or is expected to.
type ProjectedDay struct {
	Date      bill.Day   `json:"date"`
	Cost      bill.Money `json:"cost"`
	Estimated bool       `json:"estimated"`
}

// dayCost is one subscription's cost on one day.
type dayCost struct {
	subscription     string
	day              bill.Day
	usage, purchases bill.Money
}

// Forecast predicts a month's cost from its usage and that of the months before. Monthly payments are expected
// again, and other purchases count once.
func Forecast(ctx context.Context, e Engine, q Question) (Projection, error) {
	f, err := Resolve(ctx, e, q)
	if err != nil {
		return Projection{}, err
	}
	return f.project(ctx, e, f.Month.Last())
}

// project forecasts the frame's month from the cost up to a day.
func (f Frame) project(ctx context.Context, e Engine, upTo bill.Day) (Projection, error) {
	window := bill.Period{First: (f.Month - learningMonths).First(), Last: f.Month.Last()}
	costs, err := queries.Collect(ctx, e, "forecast.sql", f.Scope.During(bill.Period{First: window.First, Last: upTo}),
		func(rows *sql.Rows, c *dayCost) error {
			return rows.Scan(&c.subscription, &c.day, &c.usage, &c.purchases)
		})
	if err != nil {
		return Projection{}, err
	}
	p := Projection{Month: f.Month, Period: f.Period, Complete: f.Complete, Previous: f.previousCost(costs)}
	p.addBilled(f, costs)
	if c, _ := f.Ledger.Coverage(f.Month); !c.Monthly {
		shifts, err := f.shifts(ctx, e)
		if err != nil {
			return Projection{}, err
		}
		p.addExpected(f.outlooks(window, costs, shifts))
		var due []recurring.Payment
		if upTo >= f.Month.First() { // ForecastNext is of usage alone
			if due, err = f.instalments(ctx, e, costs); err != nil {
				return Projection{}, err
			}
		}
		if p.addInstalments(due); len(due) == 0 {
			f.warnOfRepeatedPurchases(costs)
		}
	} else if !c.Closed() || f.Month.Period().Has(f.Ledger.today) {
		f.Warn("%s holds monthly totals and no days, so this is its cost so far and no forecast: export daily cost",
			f.Month.Name())
	}
	doubts := f.doubtsOf(costs)
	for _, d := range doubts {
		if d.Kind == AbsentSubscription && d.Month == f.Month && f.Complete { // else the outlook has said so
			f.Warn("%s", d.Warning)
		}
	}
	p.Heading = f.Heading
	p.Short = short(doubts, f.Month) || len(engine.UnpricedIn(e, f.Basis, f.Month, f.Currency)) > 0
	return p, nil
}

// doubtsOf finds the gaps as Top would, against the month before.
func (f Frame) doubtsOf(costs []dayCost) []Doubt {
	c := Comparison{Frame: f}
	c.Warnings = nil // those of a comparison that nobody asked for
	c.sameDaysOf(f.Month - 1)
	c.requireBefore()
	c.requireOneCurrency()
	at := stakes{}
	for _, cost := range costs {
		for side, period := range []bill.Period{c.Before, c.Period} {
			if period.Has(cost.day) {
				at.add(cost.subscription, side, cost.usage.Add(cost.purchases))
			}
		}
	}
	return c.doubts(at)
}

// pending reports whether a day of the month has lines that are still arriving.
func (f Frame) pending(day bill.Day) bool {
	c, _ := f.Ledger.Coverage(f.Month)
	today := f.Ledger.today
	// With an earlier day standing in for today, the days from it on have not happened yet.
	return day > f.Period.Last && (today == 0 || day < today || day == today && c.Unsettled.Has(day.Number()))
}

func (p *Projection) addBilled(f Frame, costs []dayCost) {
	for day := p.Month.First(); day <= p.Month.Last(); day++ {
		p.Days = append(p.Days, ProjectedDay{Date: day, Estimated: day > p.Last})
	}
	for _, c := range costs {
		cost := c.usage.Add(c.purchases)
		switch {
		case p.Has(c.day):
			p.Spent, p.Purchases = p.Spent.Add(cost), p.Purchases.Add(c.purchases)
		case f.pending(c.day):
			p.Pending = p.Pending.Add(cost)
		default:
			continue
		}
		day := &p.Days[c.day.Number()-1]
		day.Cost = day.Cost.Add(cost)
	}
	p.Forecast = p.Spent.Add(p.Pending)
	p.Low, p.High = p.Forecast, p.Forecast
}

func (p *Projection) addExpected(o expectation) {
	for i, day := range p.Days {
		if cost, expected := o.days[day.Date]; expected {
			p.Days[i].Cost, p.Days[i].Estimated = day.Cost.Add(bill.Estimated(cost)), true
			p.Remaining = p.Remaining.Add(bill.Estimated(cost))
		}
	}
	p.Estimated = len(o.days) > 0 || !p.Complete
	p.Forecast = p.Forecast.Add(p.Remaining)
	p.High = p.Forecast.Add(bill.Estimated(o.above))
	if low := p.Forecast.Sub(bill.Estimated(o.below)); low.Cmp(p.Low) > 0 {
		p.Low = low
	}
}

func (f Frame) previousCost(costs []dayCost) *bill.Money {
	month := f.Month - 1
	c, _ := f.Ledger.Coverage(month)
	if c.Lines(f.Currency) == 0 || f.Ledger.Settled(month) != month.Period() || f.Ledger.Missing(month) != 0 {
		return nil
	}
	var sum bill.Money
	for _, c := range costs {
		if c.day.Month() == month {
			sum = bill.Sum(sum, c.usage, c.purchases)
		}
	}
	return &sum
}

// warnOfRepeatedPurchases speaks up when both earlier months had purchases on the days that are still to come.
func (f *Frame) warnOfRepeatedPurchases(costs []dayCost) {
	later := map[bill.Month]bill.Money{}
	for _, c := range costs {
		if c.day.Number() > f.Period.Len() {
			later[c.day.Month()] = later[c.day.Month()].Add(c.purchases)
		}
	}
	last := later[f.Month-1]
	if !f.Complete && last.Sign() > 0 && later[f.Month-2].Sign() > 0 && later[f.Month].IsZero() {
		f.Warn(
			"both earlier months had purchases later in the month (%s in %s): the forecast leaves them out, so add any that repeat",
			f.Currency.Format(last), (f.Month - 1).Name())
	}
}

// Rounded returns the figures to so many decimals, such that both the parts and the days add up to the forecast.
func (p Projection) Rounded(places int32) Projection {
	for _, amount := range []*bill.Money{&p.Spent, &p.Purchases, &p.Instalments, &p.Forecast, &p.Low, &p.High} {
		*amount = amount.Round(places)
	}
	bill.Apportion(p.Forecast.Sub(p.Spent), places, &p.Pending, &p.Remaining)
	p.Days = append([]ProjectedDay{}, p.Days...)
	var costs []*bill.Money
	for i := range p.Days {
		costs = append(costs, &p.Days[i].Cost)
	}
	bill.Apportion(p.Forecast, places, costs...)
	return p
}

// Standing is how a projection compares with a budget.
type Standing struct {
	Amount  bill.Money `json:"amount"`
	Verdict Verdict    `json:"verdict"`
	// Left is the budget less the forecast.
	Left bill.Money `json:"left"`
	// Passed is the day on which the cost passed the budget, or is expected to. It is nil if there is none.
	Passed *bill.Day `json:"passed"`
}

// Verdict says which of a projection's figures are over a budget.
type Verdict string

// The verdicts: none is over it, the top of the range, the forecast, or what has already been billed. With gaps in the
// data, a month that seems within its budget is incomplete.
const (
	WithinBudget   = Verdict(budget.Within)
	AtRisk         = Verdict(budget.AtRisk)
	HeadingOver    = Verdict(budget.HeadingOver)
	OverBudget     = Verdict(budget.Over)
	DataIncomplete = Verdict(budget.Incomplete)
)

// Against compares the projection with a monthly budget for the same lines.
func (p Projection) Against(amount bill.Money) Standing {
	month := budget.Month{
		Billed: p.Spent.Add(p.Pending), Forecast: p.Forecast, High: p.High, Ended: p.Complete, Short: p.Short,
	}
	s := Standing{Amount: amount, Verdict: Verdict(budget.Judge(month, amount)), Left: amount.Sub(p.Forecast)}
	var sum bill.Money
	for _, day := range p.Days {
		sum = sum.Add(day.Cost)
		if sum.Cmp(amount) <= 0 {
			s.Passed = nil // a refund can bring it back
		} else if s.Passed == nil {
			s.Passed = &day.Date
		}
	}
	return s
}
