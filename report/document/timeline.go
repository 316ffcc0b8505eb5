package document

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/shopspring/decimal"

	"spend/analyze/review"
	"spend/internal/bill"
	"spend/report"
	"spend/report/internal/chart"
)

// scale spells a round value of a chart's axis.
func (w writer) scale(value float64) string {
	for _, unit := range []struct {
		size   float64
		suffix string
	}{{1e12, "tn"}, {1e9, "bn"}, {1e6, "m"}} {
		if math.Abs(value) >= unit.size {
			return w.bare(value/unit.size) + unit.suffix
		}
	}
	return w.bare(value)
}

// bare spells an amount with no decimals that it does not need.
func (w writer) bare(value float64) string {
	amount := bill.Estimated(value)
	if !amount.Decimal().IsInteger() {
		return w.Currency.Rate(amount)
	}
	text := w.money(amount)
	if places := int(w.Currency.Places()); places > 0 {
		return text[:len(text)-places-1]
	}
	return text
}

func (w writer) trend() *section {
	if len(w.Months) < 2 {
		return nil
	}
	columns, caption := chart.Columns{Scale: w.scale}, "Cost by month."
	t := table("Month", "Cost", "Change", "%")
	for i, p := range w.Months {
		month := p.First.Month()
		bar := chart.Bar{
			Name: month.First().Time().Format("Jan 06"), Figure: w.bare(math.Round(p.Cost.Float())),
			Value: p.Cost.Float(), Tone: chart.Plain,
		}
		if month == w.Month {
			bar.Tone = w.firm.tone()
		}
		if math.Abs(bar.Value) < 100 {
			bar.Figure = w.money(p.Cost)
		}
		switch {
		case !p.Loaded:
			bar.Figure = "no data"
			t.Add(month.Name(), bar.Figure, "", "")
		case !p.Complete:
			bar.Tone, caption = chart.Pale, "Cost by month. A pale bar is not a whole month."
			t.Add(month.Name()+" (part)", w.money(p.Cost), "", "")
		case i == 0 || !w.Months[i-1].Complete:
			t.Add(month.Name(), w.money(p.Cost), "", "")
		default:
			before := w.Months[i-1].Cost
			t.Add(month.Name(), w.money(p.Cost), w.signed(p.Cost.Sub(before)), report.Growth(p.Cost, before))
		}
		columns.Bars = append(columns.Bars, bar)
	}
	description := fmt.Sprintf("Cost by month from %s to %s", w.Months[0].First.Month().Name(), w.Month.Name())
	return &section{title: "Trend", lead: w.trendSentences(), body: []report.Block{t},
		figure: &figure{name: monthsChart, description: description, caption: caption, chart: columns}}
}

func (w writer) trendSentences() (text string) {
	earlier := slices.DeleteFunc(slices.Clone(w.Months), func(p review.Point) bool {
		return !p.Complete || p.First.Month() == w.Month
	})
	if len(earlier) > 1 {
		var sum bill.Money
		for _, p := range earlier {
			sum = sum.Add(p.Cost)
		}
		text = fmt.Sprintf("The %d whole months before %s cost %s on average.", len(earlier), w.Month.Name(),
			w.money(sum.Div(decimal.NewFromInt(int64(len(earlier))))))
	}
	// A purchase that comes every month is part of the trend. One that stands out would pose as growth.
	bySize := slices.SortedStableFunc(slices.Values(w.Months), func(a, b review.Point) int {
		return b.OneOffs.Abs().Cmp(a.OneOffs.Abs())
	})
	if largest := bySize[0]; w.material(largest.OneOffs.Sub(bySize[len(bySize)/2].OneOffs)) {
		text += fmt.Sprintf(" %s %s.", largest.First.Month().Name(), bySign(largest.OneOffs,
			"is net of "+w.money(largest.Refunds.Neg())+" of refunds and credits",
			"includes "+w.money(largest.OneOffs.Sub(largest.Refunds))+" of purchases"))
	}
	return text
}

// daily leaves purchases out: beside one, no day's usage could be told from another's.
func (w writer) daily() *section {
	columns, caption := chart.Columns{Scale: w.scale}, "Cost of usage by day. Weekends are pale."
	var usage []bill.Money
	var peak review.Point
	purchases := false
	for _, p := range w.Days {
		p.Cost, purchases = p.Cost.Sub(p.OneOffs), purchases || !p.OneOffs.IsZero()
		bar := chart.Bar{
			Name: strconv.Itoa(p.First.Number()), Value: p.Cost.Float(), Tone: chart.Plain, Marked: w.unusual(p.First),
		}
		switch {
		case bar.Marked:
			bar.Tone = chart.Rise
		case p.First.Weekend():
			bar.Tone = chart.Pale
		}
		columns.Bars = append(columns.Bars, bar)
		if p.Loaded {
			usage = append(usage, p.Cost)
		}
		if p.Cost.Cmp(peak.Cost) > 0 {
			peak = p
		}
	}
	if len(usage) < 2 || peak.Cost.IsZero() {
		return nil
	}
	slices.SortFunc(usage, bill.Money.Cmp)
	s := &section{title: "Day by day", lead: fmt.Sprintf("Usage cost %s every day.", w.money(peak.Cost))}
	if usage[0].Cmp(peak.Cost) != 0 {
		s.lead = fmt.Sprintf("Usage cost between %s and %s a day, and most on %s.", w.money(usage[0]),
			w.money(peak.Cost), peak.First.Time().Format("Monday 2 January"))
	}
	if purchases {
		caption += " Purchases and refunds are left out."
	}
	if slices.ContainsFunc(columns.Bars, func(b chart.Bar) bool { return b.Marked }) {
		caption += " A dot marks an unusual rise."
	}
	s.figure = &figure{name: daysChart, description: "Cost by day " + in(w.Period), caption: caption, chart: columns}
	w.anomalies(s)
	return s
}
