package document

import (
	"fmt"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/daily"
	"spend/internal/analysis/events"
	"spend/internal/bill"
	"spend/report/internal/chart"
)

func eventChart(n int) string { return fmt.Sprint("event-", n) }

// eventCharts shows the days of the first page's events, and of the others from 2% of the bill.
func (w writer) eventCharts() *section {
	s := &section{title: "The largest events, day by day"}
	for i, e := range w.Happened.Events[:min(len(w.Happened.Events), mostEvents)] {
		if i >= leadingEvents && e.Change.Abs().Float() < w.Total.Cost.Abs().Float()/50 {
			break
		}
		if f := w.eventFigure(e); f != nil {
			f.name = eventChart(i + 1)
			s.gallery = append(s.gallery, f)
		}
	}
	if len(s.gallery) == 0 {
		return nil
	}
	return s
}

func (w writer) eventFigure(e analyze.Event) *figure {
	days := events.Daily(e.Event)
	if !slices.ContainsFunc(days.Cost, func(cost float64) bool { return daily.Known(cost) && cost != 0 }) {
		return nil
	}
	c, caption := chart.Days{Scale: w.scale}, subject(e)+": cost a day."
	for t, cost := range days.Cost {
		day := days.Day(t)
		bar := chart.Bar{Name: day.Short(), Tone: chart.Pale, Marked: e.Date != nil && day == *e.Date}
		if daily.Known(cost) {
			bar.Value = cost
		}
		if e.Date == nil || day >= *e.Date && (e.Until == nil || day <= *e.Until) {
			bar.Tone = chart.Plain
		}
		if bar.Marked {
			bar.Tone, caption = chart.Rise, fmt.Sprintf("%s: cost a day, with %s marked.", subject(e), day.Short())
		}
		c.Bars = append(c.Bars, bar)
	}
	caption += when(slices.ContainsFunc(days.Cost, func(cost float64) bool { return !daily.Known(cost) }),
		" Days without full data are blank.")
	return &figure{description: "Daily cost of " + subject(e), caption: caption, chart: c, small: true}
}

// subject names what an event concerns, well enough to find its sentence.
func subject(e analyze.Event) string {
	if len(e.Resources) == 0 || bill.IsCommitmentOrder(e.Resources[0]) {
		if m, _ := e.Meter(); m.Name != "" {
			return brief(m.Name)
		}
		return "Payments and refunds"
	}
	return brief(events.Few(e.Kind, e.Resources, e.MoreResources))
}
