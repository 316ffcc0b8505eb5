package anomaly

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"spend/internal/analysis/daily"
)

const (
	// A change counts when it is leastRise of the expected cost and alarm standard deviations. leastRise is well above
	// the 11% by which a meter priced per month moves between January and February.
	leastRise = 0.25
	alarm     = 4.2
	// stepDays is how many days a change must last to become the new level.
	stepDays = 3
	// pauseDays is the longest fall whose end is a recovery and not a rise.
	pauseDays = 16
	// boundless stands for the relative change from nothing.
	boundless = 100
)

// walk is the state of one series' judgement. Days are indexes into the series.
type walk struct {
	*Detector
	daily.Series
	ordinary    []float64 // the costs to learn from: spikes and batch days are unknown
	expected    []float64 // what was expected of each day that belongs to no episode
	level       []int     // for each day, the day on which its level began
	firstCharge int
	judgedFrom  int

	base   baseline
	since  int      // the day on which the present level began
	before baseline // the baseline until then
	turn   *episode // the step that led to it, unless that was a return to the level before

	open    *episode
	rises   []*episode
	lasting []*episode // the steps up that still hold
}

// episode is a run of days away from the baseline.
type episode struct {
	sign      float64 // 1 for a rise, -1 for a fall
	days      []raised
	base      baseline
	since     int // of the level that it left
	ended     bool
	explained bool
	recovery  bool
	repeats   *episode // the earlier rise of which it is more
	recurs    bool     // later rises repeat it
}

type raised struct {
	t              int
	cost, expected float64
}

func (d raised) excess() float64 { return d.cost - d.expected }

// change is the excess as a share of the expected cost.
func (d raised) change() float64 {
	if d.expected > 0 {
		return min(d.excess()/d.expected, boundless)
	}
	if d.cost > 0 {
		return boundless
	}
	return 0
}

func (e *episode) first() int { return e.days[0].t }
func (e *episode) last() int  { return e.days[len(e.days)-1].t }

func (w *walk) run() {
	known := 0
	for t, cost := range w.Cost {
		w.level[t] = w.since
		if !daily.Known(cost) {
			continue
		}
		known++
		if known <= Warmup {
			continue
		}
		if w.judgedFrom == 0 {
			w.judgedFrom = t
		}
		// A young baseline learns from every day; an older one hardly moves in a week.
		age := t - w.base.day
		if w.open == nil && (age >= week || w.base.support < week || age >= 3 && w.base.support < 2*week) {
			w.base = w.fit(t)
		}
		w.lasting = slices.DeleteFunc(w.lasting, func(e *episode) bool { return !w.holds(e, t) })
		if day := (raised{t, cost, w.base.expect(t)}); daily.Known(day.expected) {
			w.judge(day)
		}
	}
}

func (w *walk) judge(day raised) {
	if day.change() > leastRise/2 && day.change() > 2*w.noise(day.t) {
		if batch, ok := w.batch(day); ok {
			day.expected, w.ordinary[day.t] = batch, daily.Unknown()
			if day.change() < max(2*leastRise, w.limit(day.t, 1)) {
				return
			}
		}
	}
	if e := w.open; e != nil {
		w.extend(e, day)
		if !e.ended {
			if len(e.days) >= stepDays {
				w.step(e, day.t)
			}
			return
		}
		w.close(e)
	}
	w.expected[day.t] = day.expected
	if e := w.departure(day.t); e != nil {
		w.begin(e)
		if len(e.days) >= stepDays {
			w.step(e, day.t)
		}
	}
}

func (w *walk) noise(t int) float64 { return w.base.noise[w.class[t%week]] }

// doubt is the standard deviation of the mean change of some days up to t: their own noise, and the baseline's.
func (w *walk) doubt(t, days int) float64 {
	const baselineError = 3 // the variance of a level, in days' variances, if it rested on one day
	return w.noise(t) * math.Sqrt(1/float64(days)+baselineError/float64(w.base.support+1))
}

// limit is the mean change at which some days up to t stand out.
func (w *walk) limit(t, days int) float64 { return max(leastRise, alarm*w.doubt(t, days)) }

// departure returns the days up to t, a week at most, that stand out most clearly together; or nil.
// Several days can show a step that the noise hides in each.
func (w *walk) departure(t int) *episode {
	var room [week]raised
	days, clearest, count, sum := room[:0], 0.0, 0, 0.0
	sign := math.Copysign(1, w.Cost[t]-w.expected[t])
	for u := t; u > t-week && u >= w.since && daily.Known(w.expected[u]); u-- {
		day := raised{u, w.Cost[u], w.expected[u]}
		if sign*day.change() < leastRise/2 {
			break
		}
		days, sum = append(days, day), sum+sign*day.change()
		mean := sum / float64(len(days))
		if clarity := sum / math.Sqrt(float64(len(days))); mean >= w.limit(t, len(days)) && clarity > clearest {
			clearest, count = clarity, len(days)
		}
	}
	if count == 0 {
		return nil
	}
	e := &episode{sign: sign, days: slices.Clone(days[:count]), base: w.base, since: w.since}
	slices.Reverse(e.days)
	return e
}

func (w *walk) begin(e *episode) {
	w.open = e
	for _, d := range e.days {
		w.expected[d.t] = daily.Unknown()
	}
	if e.sign > 0 {
		e.recovery = w.undoes(e)
		e.explained = e.recovery
		w.rises = append(w.rises, e)
		w.recognise(e)
	}
}

// extend adds a day to an episode if it is nearer to the episode's level than to the old one, and else ends it.
// A change to working days alone is not ended by a weekend, nor any by a day on which nothing ever runs.
func (w *walk) extend(e *episode, day raised) {
	mean := 0.0
	for _, d := range e.days {
		mean += e.sign * d.change() / float64(len(e.days))
	}
	switch {
	case e.sign*day.change() >= min(mean/2, w.limit(day.t, 1)):
		e.days = append(e.days, day)
	case w.class[day.t%week] == weekend && w.class[e.last()%week] == working &&
		e.sign*day.change() > -w.limit(day.t, 1):
	case day.cost == 0 && day.expected == 0 && slices.Max(e.base.usual[:]) > 0 && e.days[0].expected > 0:
	default:
		e.ended = true
	}
}

// close ends an episode that was too short to be a step. A dip stays among the ordinary days: medians ignore it.
func (w *walk) close(e *episode) {
	w.open = nil
	if e.sign < 0 {
		return
	}
	if e.recovery && e.first()-w.turn.first() > week && !w.habitual(e) {
		e.explained = false // it did not last, so it was a spike on the lower level
	}
	if e.repeats == nil {
		for _, d := range e.days {
			w.ordinary[d.t] = daily.Unknown()
		}
	}
}

// step makes an episode's level the usual one.
func (w *walk) step(e *episode, t int) {
	w.open, w.before, w.since = nil, e.base, e.first()
	if w.undoes(e) {
		w.before, w.since = w.turn.base, w.turn.since
		for u := w.turn.first(); u < e.first(); u++ {
			w.ordinary[u] = daily.Unknown()
		}
		w.turn = nil
	} else {
		w.turn = e
	}
	for u := e.first(); u <= t; u++ {
		w.level[u] = w.since
	}
	if e.sign > 0 {
		w.lasting = append(w.lasting, e)
	}
	w.base = w.fit(t + 1)
}

// undoes reports whether an episode only returns to the level before a recent step the other way.
func (w *walk) undoes(e *episode) bool {
	if w.turn == nil || w.turn.sign == e.sign || e.first()-w.turn.first() > pauseDays {
		return false
	}
	var sum raised
	for _, d := range e.days {
		sum.cost += d.cost
		sum.expected += w.turn.base.expect(d.t)
	}
	return e.sign*sum.change() < max(leastRise, alarm*w.turn.base.noise[working])
}

// holds adds day t to a step up, and reports whether it still holds: a few days at the old level end it.
// What was expected stays that of the old level, and days count for no more than the new one, so that a later
// rise is not counted twice.
func (w *walk) holds(e *episode, t int) bool {
	day := raised{t, w.Cost[t], e.base.expect(min(t, e.first()+levelDays+(t-e.first())%week))}
	if !daily.Known(day.expected) {
		return true
	}
	if day.change() >= leastRise/2 {
		day.cost = min(day.cost, w.ceiling(e, t))
		e.days = append(e.days, day)
		return true
	}
	weekdays, back := w.telling(e), 0
	for u := e.last() + 1; u <= t; u++ {
		if daily.Known(w.Cost[u]) && weekdays&(1<<(u%week)) != 0 {
			back++
		}
	}
	e.ended = back >= min(stepDays, bits.OnesCount(weekdays))
	return !e.ended
}

// telling returns the set of weekdays that show whether a rise goes on: the working days that it has raised, or else
// the others.
func (w *walk) telling(e *episode) uint {
	var seen [2]uint
	for _, d := range e.days {
		seen[w.class[d.t%week]] |= 1 << (d.t % week)
	}
	return cmp.Or(seen[working], seen[weekend])
}

// ceiling is the most that day t can cost and still be put down to a step alone.
func (w *walk) ceiling(e *episode, t int) float64 {
	if e.recurs && w.Cost[t] <= aboutAsHigh*e.peak() {
		return w.Cost[t]
	}
	usual := w.base.expect(t)
	if at := slices.Index(w.lasting, e); at+1 < len(w.lasting) {
		usual = w.lasting[at+1].base.expect(t)
	} else if !(w.Cost[t] > usual*(1+w.limit(t, 1))) {
		return w.Cost[t]
	}
	if !daily.Known(usual) {
		return w.Cost[t]
	}
	return usual
}
