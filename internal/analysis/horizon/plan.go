package horizon

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/daily"
	"spend/internal/analysis/forecast"
	"spend/internal/analysis/recurring"
	"spend/internal/bill"
	"spend/internal/words"
	"spend/queries"
)

// learningMonths is how many whole months show growth, and how much it varies.
const learningMonths = 12

// plan is all that a month's figures are made of.
type plan struct {
	analyze.Frame
	// now is the last month that has days to go on from. Those after it follow the course.
	now, next analyze.Projection
	billed    map[bill.Month]billed
	course    forecast.Course
	due       []recurring.Payment
	// expiries holds what the ends of commitments add to a month's usage.
	expiries    map[bill.Month]bill.Money
	assumptions []string
	// standIns holds the orders whose instalments go on after their end, for want of an on-demand price.
	standIns []string
}

type billed struct {
	month        bill.Day
	usage, other bill.Money
	covered      float64
}

func newPlan(
	ctx context.Context, e analyze.Engine, q analyze.Question, ledger analyze.Ledger, first, last bill.Month,
) (p *plan, err error) {
	latest := ledger.Latest()
	q.Month = latest
	if c, _ := ledger.Coverage(latest); c.Monthly && ledger.Settled(latest) != latest.Period() ||
		c.Monthly && latest.Period().Has(q.Today) {
		if _, loaded := ledger.Coverage(latest - 1); !loaded {
			return nil, fmt.Errorf("only part of %s is loaded, and without days: load a whole month, or daily cost",
				latest.Name())
		}
		q.Month-- // a part of a month's total says nothing of its pace
	}
	if _, loaded := ledger.Coverage(last); loaded && last < q.Month {
		q.Month = last
	}
	p = &plan{billed: map[bill.Month]billed{}, expiries: map[bill.Month]bill.Money{}}
	if p.Frame, err = analyze.Resolve(ctx, e, q); err != nil {
		return nil, err
	}
	q.Currency = p.Currency
	if p.now, err = analyze.Forecast(ctx, e, q); err != nil {
		return nil, err
	}
	p.Heading = p.now.Heading
	if first < q.Month {
		for _, doubt := range ledger.Doubts(bill.Period{
			First: first.First(), Last: (min(last+1, q.Month) - 1).Last(),
		}) {
			if _, loaded := ledger.Coverage(doubt.Month); loaded {
				p.Warn("%s", doubt.Warning)
			}
		}
	}
	window := bill.Period{First: min(first, q.Month-learningMonths).First(), Last: latest.Last()}
	_, err = queries.Collect(ctx, e, "forecast_months.sql", p.Scope.During(window),
		func(rows *sql.Rows, b *billed) error {
			err := rows.Scan(&b.month, &b.usage, &b.other, &b.covered)
			p.billed[b.month.Month()] = *b
			return err
		})
	if err != nil || last < q.Month {
		return p, err
	}
	if last > q.Month {
		if err := p.findCourse(ctx, e, q); err != nil {
			return nil, err
		}
	}
	return p, p.findPayments(ctx, e, q, bill.Period{First: p.Period.Last + 1, Last: last.Last()})
}

func (p *plan) findCourse(ctx context.Context, e analyze.Engine, q analyze.Question) error {
	next := p.Month + 1
	var past []float64
	whole := 0
	for month := p.Month - learningMonths; month <= p.Month; month++ {
		past = append(past, daily.Unknown())
		if p.whole(month) {
			whole++
			if !p.coverChanged(month) {
				past[len(past)-1] = p.billed[month].usage.Float()
			}
		}
	}
	if whole < 3 {
		p.Warn("the months ahead rest on %s, so they are rough: ingest earlier ones", words.Count(whole, "whole month"))
	}
	first := forecast.Outlook{Days: map[bill.Day]float64{}}
	if c, _ := p.Ledger.Coverage(p.Month); c.Monthly {
		for day := next.First(); day <= next.Last(); day++ {
			first.Days[day] = p.billed[p.Month].usage.Float() / float64(p.Month.Period().Len())
		}
		p.Warn("%s holds monthly totals, so the months ahead repeat whatever was unusual in its usage", p.Month.Name())
		p.course = forecast.Ahead(next, first, past)
		return nil
	}
	ahead, err := analyze.ForecastNext(ctx, e, q)
	p.next = ahead
	for _, day := range ahead.Days {
		first.Days[day.Date] = day.Cost.Float()
	}
	first.Below, first.Above = ahead.Forecast.Sub(ahead.Low).Float(), ahead.High.Sub(ahead.Forecast).Float()
	p.course = forecast.Ahead(next, first, past)
	return err
}

// coverChanged reports whether commitments began or ended since the month before, which moves cost and is no trend.
func (p *plan) coverChanged(month bill.Month) bool {
	const clearly = 0.05
	covered := func(m bill.Month) float64 { return p.billed[m].covered / float64(m.Period().Len()) }
	now, before := covered(month), covered(month-1)
	return p.loaded(month-1) && math.Abs(now-before) > clearly*max(now, before)
}

func (p *plan) loaded(month bill.Month) bool {
	c, _ := p.Ledger.Coverage(month)
	return slices.Contains(c.Currencies(), p.Currency)
}

func (p *plan) whole(month bill.Month) bool {
	return p.loaded(month) && p.Ledger.Settled(month) == month.Period() && len(p.Ledger.Doubts(month.Period())) == 0
}

// figures is false for a past month that is not loaded.
func (p *plan) figures(month bill.Month) (f Figures, known bool) {
	cost := p.billed[month].usage.Add(p.billed[month].other)
	if month < p.Month {
		return Figures{Spent: cost, Forecast: cost, Low: cost, High: cost, Short: !p.whole(month)}, p.loaded(month)
	}
	for _, payment := range p.due {
		if payment.Day.Month() == month {
			f.Due = f.Due.Add(payment.Cost)
		}
	}
	beside := f.Due.Add(p.expiries[month])
	if now := p.now; month == p.Month {
		beside = beside.Sub(now.Instalments) // due has them, and knows when they end
		f.Spent = now.Spent
		f.Forecast = now.Forecast.Add(beside)
		f.Low = now.Low.Add(beside)
		f.High = now.High.Add(beside)
		f.Estimated, f.Short = now.Estimated, now.Short
		return f, true
	}
	f.Short = p.now.Short && !p.now.Estimated // it goes on from a month that is too low
	f.Estimated, f.Forecast = true, bill.Estimated(p.course.Cost(month)).Add(beside)
	if c, _ := p.Ledger.Coverage(month); c.Monthly && month == p.Ledger.Latest() {
		if f.Spent = cost; cost.Cmp(f.Forecast) > 0 {
			f.Forecast = cost
		}
	}
	reach := p.course.Reach(month, month)
	f.spread(reach, reach)
	return f, true
}
