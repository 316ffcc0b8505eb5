package anomaly

import (
	"cmp"
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

const (
	// A rise is a habit when habitCount others about as high came within habitDays.
	habitCount = 4
	habitDays  = 60
	// aboutAsHigh is how many times higher than an earlier day a day may be and still repeat it.
	aboutAsHigh = 1.5
)

// echo is where one monthly schedule puts a day in each of the two months before.
type echo struct {
	schedule daily.Schedule
	days     [2]int
}

func echoesIn(period bill.Period) [][]echo {
	echoes := make([][]echo, period.Len())
	for t := range echoes {
		day := period.First + bill.Day(t)
		for schedule := range daily.Schedules {
			if last, ok := schedule.In(day.Month()-1, day); ok {
				earlier, _ := schedule.In(day.Month()-2, day)
				echoes[t] = append(echoes[t], echo{
					schedule, [2]int{int(last - period.First), int(earlier - period.First)},
				})
			}
		}
	}
	return echoes
}

// batch returns what a day should cost if a monthly job runs on it: if its like stood out in both months before,
// or in the only one in which the series is known.
func (w *walk) batch(day raised) (expected float64, found bool) {
	for _, e := range w.echoes[day.t] {
		// The job may add to the day, multiply it or take its place.
		added, multiplied, replaced, months := math.Inf(1), math.Inf(1), math.Inf(1), 0
		for _, u := range e.days {
			if u < w.firstCharge || !daily.Known(w.At(u)) {
				continue
			}
			past := raised{u, w.Cost[u], w.around(u, day.t)}
			if !(past.change() > max(leastRise/2, 2*w.noise(u))) {
				months = 0
				break
			}
			months++
			added, replaced = min(added, day.expected+past.excess()), min(replaced, past.cost)
			multiplied = min(multiplied, day.expected*(1+past.change()))
		}
		// Weeks are so alike that one month cannot tell "the third Tuesday" from chance.
		if months == 2 || months == 1 && e.schedule < daily.ByWeekday {
			expected, found = max(expected, added, multiplied, replaced), true
		}
	}
	return expected, found
}

// around returns the usual cost of u's weekday in the weeks around it, as known before day t.
func (w *walk) around(u, t int) float64 {
	var room [4]float64
	costs := room[:0]
	for _, weeks := range [...]int{-1, 1, -2, 2, 3} {
		if v := u + weeks*week; v < t && v >= w.firstCharge-2*week && daily.Known(w.At(v)) && len(costs) < len(room) {
			costs = append(costs, w.Cost[v])
		}
	}
	// The upper median, so that the first days after a step do not pass for a job.
	slices.Sort(costs)
	if len(costs) > 0 {
		return costs[len(costs)/2]
	}
	return daily.Unknown()
}

// recognise explains a rise that repeats earlier ones.
func (w *walk) recognise(e *episode) {
	if last := w.weekly(e); last != nil {
		w.repeat(last, e)
	} else if w.habitual(e) {
		e.explained = true
	}
	// Something new that runs now and then is news once.
	first := w.rises[0]
	if first != e && w.isNew(first) && e.days[0].expected == 0 && e.first()-first.first() <= levelDays &&
		first.peak() >= w.floor && first.repeatedBy(e) {
		w.repeat(first, e)
	}
}

// repeat counts a rise as more of an earlier one, which so turns out to last.
func (w *walk) repeat(earlier, e *episode) {
	earlier = cmp.Or(earlier.repeats, earlier)
	e.explained, e.repeats = true, earlier
	if !slices.Contains(w.lasting, earlier) {
		for _, d := range e.days {
			if d.t > earlier.last() {
				earlier.days = append(earlier.days, d)
			}
		}
		earlier.ended, earlier.recurs = false, true
		w.lasting = append(w.lasting, earlier)
	}
}

// weekly returns last week's rise if a rise has become part of the week: it came at this point of the last two weeks,
// or of the last one for more than a day, as when weekends are no longer switched off.
func (w *walk) weekly(e *episode) *episode {
	weeksAgo := func(n int) *episode {
		for _, earlier := range w.rises {
			t := e.first() - n*week
			if earlier.first() <= t && t <= earlier.last() && earlier.last() < t+stepDays && earlier.repeatedBy(e) {
				return earlier
			}
		}
		return nil
	}
	if last := weeksAgo(1); last != nil && (len(last.days) > 1 || weeksAgo(2) != nil) {
		return last
	}
	return nil
}

// habitual reports whether the series often rises this high, as a job does that runs on demand.
func (w *walk) habitual(e *episode) bool {
	count := 0
	for _, earlier := range w.rises {
		if earlier != e && e.first()-earlier.first() <= habitDays && earlier.repeatedBy(e) {
			count++
		}
	}
	return count >= habitCount
}

func (e *episode) repeatedBy(later *episode) bool { return later.peak() <= aboutAsHigh*e.peak() }

// peak is the highest cost of an episode's first days.
func (e *episode) peak() float64 {
	peak := 0.0
	for _, d := range e.days[:min(len(e.days), stepDays)] {
		peak = max(peak, d.cost)
	}
	return peak
}
