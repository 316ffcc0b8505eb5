// Package horizon forecasts several months, and a financial year: usage as it is heading, the payments that will fall
// due, and what the end of a commitment changes.
package horizon

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/budget"
	"spend/internal/bill"
	"spend/internal/words"
)

// MostMonths is how far ahead a forecast may reach.
const MostMonths = 36

// Span says which months to forecast.
type Span struct {
	// Months counts from the question's month. With YearStart it defaults to the rest of the year.
	Months int
	// YearStart is the number of the financial year's first month, or 0 for no year.
	YearStart int
	// Blind takes the months after the question's for months to come, so that loading them changes nothing.
	Blind bool
}

// Outlook is the months from the one that was asked for, whose figures it repeats.
type Outlook struct {
	analyze.Heading
	Month
	Months []Month `json:"months"`
	Year   *Year   `json:"year"`
	// Assumptions says what is expected beside usage.
	Assumptions []string `json:"assumptions"`
	// NextUsage is the usage of the first month that has not begun, if the span reaches it.
	NextUsage analyze.Projection `json:"-"`
}

// Figures are what some days have cost, and will.
type Figures struct {
	// Spent is the cost of the settled days, and Due the part of Forecast that is payments still to be made.
	Spent    bill.Money `json:"spent"`
	Due      bill.Money `json:"instalments"`
	Forecast bill.Money `json:"forecast"`
	Low      bill.Money `json:"low"`
	High     bill.Money `json:"high"`
	// Estimated is false when Forecast is what was billed. Short is set when gaps in the data make it too low.
	Estimated bool `json:"estimated"`
	Short     bool `json:"short"`
}

// Month is one month's figures.
type Month struct {
	Month bill.Month `json:"month"`
	Figures
}

// Year is a financial year. Its figures are those of Months, which lacks the past months in Missing.
type Year struct {
	bill.Period
	Figures
	Months  []Month         `json:"months"`
	Missing []bill.Month    `json:"missing_months"`
	Budget  *bill.Money     `json:"budget"`
	Verdict *budget.Verdict `json:"verdict"`
}

// Hold sets the year against a budget.
func (y *Year) Hold(amount bill.Money) { y.Budget, y.Verdict = &amount, new(y.Against(amount)) }

// Against judges the figures by a budget for the same days and lines.
func (f Figures) Against(amount bill.Money) budget.Verdict {
	return budget.Judge(
		budget.Month{Billed: f.Spent, Forecast: f.Forecast, High: f.High, Ended: !f.Estimated, Short: f.Short}, amount)
}

// Forecast looks ahead from the question's month, which may be one that has not begun.
func Forecast(ctx context.Context, e analyze.Engine, q analyze.Question, span Span) (Outlook, error) {
	ledger, err := analyze.OpenLedger(slices.DeleteFunc(slices.Clone(e.Coverage()), func(c bill.Coverage) bool {
		return span.Blind && c.Month > q.Month
	}), q)
	if err != nil {
		return Outlook{}, err
	}
	asked := cmp.Or(q.Month, ledger.Latest())
	first, last := asked, asked+bill.Month(max(span.Months, 1)-1)
	until := last
	if span.YearStart != 0 {
		first = asked - bill.Month((int(asked.First().Time().Month())-span.YearStart+12)%12)
		if until = max(last, first+11); span.Months == 0 {
			last = until
		}
	}
	if until > ledger.Latest()+MostMonths {
		return Outlook{}, fmt.Errorf("%s is more than %d months after the last that is loaded: ask for less",
			until.Name(), MostMonths)
	}
	q.Basis = ledger.Months()[0].Basis
	p, err := newPlan(ctx, e, q, ledger, first, until)
	if err != nil {
		return Outlook{}, err
	}
	o := Outlook{Heading: p.Heading, Assumptions: append([]string{}, p.assumptions...), NextUsage: p.next}
	var missing []bill.Month
	if o.Months, missing = p.months(asked, last); slices.Contains(missing, asked) {
		return o, fmt.Errorf("no %s cost in %s is loaded for %s: ingest its export, or start from a later month",
			o.Basis, o.Currency, asked)
	}
	o.Month = o.Months[0]
	if span.YearStart != 0 {
		o.Year = p.year(first)
		missing = slices.Compact(slices.Sorted(slices.Values(append(missing, o.Year.Missing...))))
	}
	if len(missing) > 0 {
		var names []string
		for _, month := range missing {
			names = append(names, month.String())
		}
		o.Warn("nothing is loaded for %s, so that cost is missing, not zero: ingest those exports", words.And(names))
	}
	return o, nil
}

func (p *plan) months(first, last bill.Month) (all []Month, missing []bill.Month) {
	all, missing = []Month{}, []bill.Month{}
	for month := first; month <= last; month++ {
		if figures, known := p.figures(month); known {
			all = append(all, Month{month, figures})
		} else {
			missing = append(missing, month)
		}
	}
	return all, missing
}

func (p *plan) year(first bill.Month) *Year {
	y := &Year{Period: bill.Period{First: first.First(), Last: (first + 11).Last()}}
	y.Months, y.Missing = p.months(first, first+11)
	y.Short = len(y.Missing) > 0
	below := p.course.Reach(first, first+11)
	above := below
	for _, m := range y.Months {
		y.Spent, y.Due, y.Forecast = y.Spent.Add(m.Spent), y.Due.Add(m.Due), y.Forecast.Add(m.Forecast)
		y.Estimated, y.Short = y.Estimated || m.Estimated, y.Short || m.Short
		if m.Month <= p.now.Month {
			below = math.Hypot(below, m.Forecast.Sub(m.Low).Float())
			above = math.Hypot(above, m.High.Sub(m.Forecast).Float())
		}
	}
	y.spread(below, above)
	return y
}

// spread sets the range, which never reaches below what is spent or due.
func (f *Figures) spread(below, above float64) {
	room := max(0, f.Forecast.Sub(f.Spent).Sub(f.Due).Float())
	f.Low, f.High = f.Forecast.Sub(bill.Estimated(min(below, room))), f.Forecast.Add(bill.Estimated(above))
}

// Rounded returns the figures to so many decimals. The year is then the sum of its months.
func (o Outlook) Rounded(places int32) Outlook {
	o.Figures, o.Months = o.rounded(places), roundAll(o.Months, places)
	if o.Year == nil {
		return o
	}
	y := *o.Year
	o.Year, y.Figures, y.Months = &y, y.rounded(places), roundAll(y.Months, places)
	y.Spent, y.Due, y.Forecast = bill.Money{}, bill.Money{}, bill.Money{}
	for _, m := range y.Months {
		y.Spent, y.Due, y.Forecast = y.Spent.Add(m.Spent), y.Due.Add(m.Due), y.Forecast.Add(m.Forecast)
	}
	if !y.Estimated {
		y.Low, y.High = y.Forecast, y.Forecast
	}
	return o
}

func roundAll(months []Month, places int32) []Month {
	months = slices.Clone(months)
	for i := range months {
		months[i].Figures = months[i].rounded(places)
	}
	return months
}

func (f Figures) rounded(places int32) Figures {
	for _, amount := range []*bill.Money{&f.Spent, &f.Due, &f.Forecast, &f.Low, &f.High} {
		*amount = amount.Round(places)
	}
	return f
}
