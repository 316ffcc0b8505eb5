package savings

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"spend/internal/bill"
	"spend/internal/words"
)

// A saving has slipped when it is clearly below these parts of what it was at first, or of what was expected.
const (
	ofFirst    = 0.7
	ofExpected = 0.5
)

// judge fills in a saving's figures and state. Monthly figures are for a month as long as the one given.
func (h *history) judge(s *Saving, month bill.Month) {
	s.Basis = h.basis
	if h.lost > 0 {
		s.Note = fmt.Sprintf("the bill lacks %s since the change, for which no saving is counted",
			words.Count(h.lost, "day"))
	}
	var jobs monthly
	if len(h.after) > 0 {
		jobs = h.takeMonthly(s.Date, h.after[len(h.after)-1])
	}
	levels := h.levels()
	h.keepCover(levels)
	gain := func(day bill.Day) float64 { return gain(levels[day.Weekday()], h.days[day], day) }
	gains := each(h.after, gain)
	if len(gains) > 0 {
		s.Saved = new(bill.Estimated(mean(gains)*float64(len(gains)) + jobs.saved))
	}
	if len(gains) < week {
		if h.lost < week {
			s.State = new(TooEarly)
		}
		return
	}
	span := week
	if len(gains) >= 4*week {
		span = 2 * week
	}
	// Old figures must not pass for the latest.
	if end := s.Date + bill.Day(len(gains)+h.lost-1); h.after[len(h.after)-1] <= end-week {
		return
	}
	length := float64(month.Period().Len())
	first, lately := mean(gains[:span])*length+jobs.first, mean(gains[len(gains)-span:])*length+jobs.lately
	s.AtFirst, s.Monthly = new(bill.Estimated(first)), new(bill.Estimated(lately))

	// Before the change, the gains are the noise about the level. Their upper quartile is near its deviation.
	errs := each(h.before, func(day bill.Day) float64 { return math.Abs(gain(day)) })
	slices.Sort(errs)
	noise := func(days int) float64 {
		return 2 * length * errs[len(errs)*3/4] * math.Sqrt(1/float64(days)+1/float64(len(errs)))
	}
	short := func(of float64) bool { return lately+min(noise(span), of/2) < of }
	switch {
	case jobs.waiting && (lately <= noise(span) || s.Expected != nil && short(ofExpected*s.Expected.Float())):
		s.State = new(TooEarly)
		s.Note = cmp.Or(s.Note, "its monthly job or fee has not fallen due since")
	case s.Expected != nil && short(ofExpected*s.Expected.Float()):
		s.State = new(Slipped)
	case math.Abs(mean(gains)*length+jobs.lately) < noise(len(gains)) && max(first, lately) < noise(span):
		s.State = new(TooEarly)
		s.Note = cmp.Or(s.Note, "so far its cost has moved no more than it does from day to day")
	case s.Monthly.Sign() <= 0 || short(ofFirst*first):
		s.State = new(Slipped)
	default:
		s.State = new(Holding)
	}
}

// levels gives the usual cost of each weekday before the change. A median leaves out the spike that led to it.
func (h *history) levels() (levels [week]dayCost) {
	for weekday := range levels {
		days := slices.DeleteFunc(slices.Clone(h.before), func(day bill.Day) bool {
			return int(day.Weekday()) != weekday
		})
		usual := func(of func(dayCost) float64) float64 {
			values := each(days, func(day bill.Day) float64 { return of(h.days[day]) })
			slices.Sort(values)
			return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
		}
		levels[weekday] = dayCost{
			onDemand:  usual(func(d dayCost) float64 { return d.onDemand }),
			perMonth:  usual(func(d dayCost) float64 { return d.perMonth }),
			committed: usual(func(d dayCost) float64 { return d.committed }),
		}
	}
	return levels
}

// keepCover holds a commitment that came with the change at its first week's cost. When what it covers stops later, it
// is still paid for.
func (h *history) keepCover(levels [week]dayCost) {
	var first [week]*dayCost
	for _, day := range h.after[min(1, len(h.after)):] { // the day of the change is partly before it
		now, weekday := h.days[day], day.Weekday()
		if then := first[weekday]; then == nil {
			first[weekday] = &now
		} else if then.committed > levels[weekday].committed {
			now.committed += max(0, then.committed-now.committed-max(0, now.onDemand-then.onDemand))
			h.days[day] = now
		}
	}
}

// gain gives how much less a day cost than its level. A commitment is paid for, used or not, so less cover saves
// nothing: it only offsets what is now paid on demand.
func gain(level, now dayCost, day bill.Day) float64 {
	paid := level.onDemand - now.onDemand + (level.perMonth-now.perMonth)/float64(day.Month().Period().Len())
	return paid + min(level.committed-now.committed, max(0, -paid))
}

func each(days []bill.Day, value func(bill.Day) float64) []float64 {
	values := make([]float64, len(days))
	for i, day := range days {
		values[i] = value(day)
	}
	return values
}

// mean is 0 of no values.
func mean(values []float64) (mean float64) {
	for _, v := range values {
		mean += v / float64(len(values))
	}
	return mean
}
