// Package anomaly finds spikes, steps and new spend in a series of daily costs.
//
// It walks through the days in order and judges each from the days before it alone. So later days can lengthen a
// finding or turn a spike into a step, but never move its date: that is what lets a nightly run report it once.
// docs/methods.md describes the method.
package anomaly

import (
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

// Kind is the shape of a finding.
type Kind string

// The kinds.
const (
	Spike Kind = "spike"
	Step  Kind = "step"
	New   Kind = "new"
)

// Warmup is how many known days a series needs before the next can be judged.
const Warmup = week

// Finding is a run of days that cost more than expected.
type Finding struct {
	Kind Kind
	// Day is the first that was at least the floor above what was expected; Cost and Expected are that day's.
	Day            bill.Day
	Cost, Expected float64
	// Last is the month's last raised day, and Excess what its raised days cost beyond what was expected.
	Last   bill.Day
	Excess float64
	// Ongoing is set when no later day shows that it has ended.
	Ongoing bool
}

// Detector judges series that all cover one period. It is not for concurrent use.
type Detector struct {
	floor  float64
	month  bill.Month
	since  bill.Day
	class  [week]int
	echoes [][]echo
	room   []float64
	levels []int
}

// The classes of day.
const (
	working = iota
	weekend
)

// NewDetector returns a detector that reports what began in a month, and is at least floor above the expected cost of a
// day. The period's days after the month only help to tell what a rise at its end was.
func NewDetector(period bill.Period, month bill.Month, floor float64) *Detector {
	d := &Detector{
		floor: floor, month: month, since: month.First(), echoes: echoesIn(period),
		room:   make([]float64, 2*period.Len()),
		levels: make([]int, period.Len()),
	}
	for i := range d.class {
		if (period.First + bill.Day(i)).Weekend() {
			d.class[i] = weekend
		}
	}
	return d
}

// Since makes the detector report what began from a day before its month on.
func (d *Detector) Since(day bill.Day) { d.since = day }

// Find returns the findings of a series over the detector's period, in order. It raises negative days to zero,
// because a correction says nothing of what is usual.
func (d *Detector) Find(series daily.Series) []Finding {
	n := len(series.Cost)
	w := walk{Detector: d, Series: series, ordinary: d.room[:n], expected: d.room[n:], level: d.levels, firstCharge: -1}
	for t, cost := range series.Cost {
		if cost < 0 {
			series.Cost[t] = 0
		}
		if cost > 0 && w.firstCharge < 0 {
			w.firstCharge = t
		}
		w.ordinary[t], w.expected[t] = series.Cost[t], daily.Unknown()
	}
	w.run()
	findings := w.hindsight()
	for _, e := range w.rises {
		if f, ok := w.finding(e); ok {
			findings = append(findings, f)
		}
	}
	return slices.DeleteFunc(findings, func(f Finding) bool { return f.Day < d.since || f.Day > d.month.Last() })
}

// finding describes a rise, unless it is explained or stays under the floor.
func (w *walk) finding(e *episode) (Finding, bool) {
	first := slices.IndexFunc(e.days[:min(len(e.days), stepDays+week)], func(d raised) bool {
		return d.excess() >= w.floor && d.excess() > 0
	})
	if e.explained || first < 0 {
		return Finding{}, false
	}
	day := e.days[first]
	f := Finding{Kind: Spike, Day: w.Day(day.t), Cost: day.cost, Expected: day.expected, Ongoing: !e.ended}
	end := w.month.Last()
	for _, d := range e.days {
		if w.Day(d.t) > end {
			f.Ongoing = true
			break
		}
		f.Last, f.Excess = w.Day(d.t), f.Excess+d.excess()
	}
	switch {
	case w.isNew(e):
		f.Kind = New
	case len(e.days) >= stepDays && (!e.ended || e.last()-e.first() >= week):
		f.Kind = Step
	}
	return f, true
}

func (w *walk) isNew(e *episode) bool { return e.first() == w.firstCharge }

// hindsight finds spikes in the first week, which has no past, by comparing it with the two weeks that follow.
func (w *walk) hindsight() []Finding {
	var findings []Finding
	days, end := 0, w.judgedFrom+2*week
	if w.judgedFrom == 0 || end > len(w.Cost) {
		return nil
	}
	for t, cost := range w.Cost[:w.judgedFrom] {
		usual := max(w.At(t+week), w.At(t+2*week))
		if !(cost-usual >= w.floor && cost > usual*(1+2*leastRise)) {
			continue
		}
		if _, noise := w.movement(end); cost < usual*(1+alarm*noise[w.class[t%week]]) {
			continue
		}
		days++
		if next, _ := daily.ByDate.In(w.Day(t).Month()+1, w.Day(t)); w.At(w.Index(next)) > (cost+usual)/2 {
			continue // a monthly job
		}
		if n := len(findings); n > 0 && findings[n-1].Last == w.Day(t-1) {
			findings[n-1].Last++
			findings[n-1].Excess += cost - usual
			continue
		}
		findings = append(findings, Finding{
			Kind: Spike, Day: w.Day(t), Cost: cost, Expected: usual, Last: w.Day(t), Excess: cost - usual,
		})
	}
	if days >= stepDays {
		return nil // the series began high and fell
	}
	return findings
}
