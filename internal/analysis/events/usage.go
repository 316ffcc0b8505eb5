package events

import (
	"math"
	"slices"

	"spend/internal/analysis/anomaly"
	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

const (
	// sharpApart is how many standard deviations make a change plain in one line alone.
	sharpApart = 5
	// passingDays is how long a change may last across a month's end and still count as one that passed.
	passingDays = 14
	// monthlyJump is the least change that counts between monthly totals, which show nothing of their noise.
	monthlyJump = 0.1
)

// life is the days on which something was billed, and whether it truly began and ended there.
type life struct {
	span
	began, ended bool
	// idle counts the known days after it, and sparse is set when it is billed too seldom to have a level.
	idle   int
	sparse bool
}

// lifeOf takes a silence at either end for a start or a stop only if it is far longer than the pauses between.
func lifeOf(values []float64) life {
	l := life{span: activeSpan(values)}
	if l.len() == 0 {
		return l
	}
	pauses, active, pause := []int{0, 0}, 0, 0
	for _, value := range values[l.first : l.last+1] {
		if value > 0 {
			pauses, active, pause = append(pauses, pause), active+1, 0
		} else if daily.Known(value) {
			pause++
		}
	}
	slices.Sort(pauses)
	usual := pauses[len(pauses)-1]
	if active >= 2*week { // one long pause says nothing of the rhythm
		usual = pauses[len(pauses)-2]
	}
	if active < week {
		usual = max(usual, week/2)
	}
	l.idle = countKnown(values, span{l.last + 1, len(values)})
	l.began = countKnown(values, span{0, l.first - 1}) > 2*usual
	l.ended = l.idle > max(1, 2*usual)
	l.sparse = usual > week || active < week && 3*active < l.len()
	// What is new and has run every day has stopped when it is gone for longer than a weekend.
	l.ended = l.ended || l.began && l.idle > 2 && pauses[len(pauses)-1] == 0
	return l
}

func (in *inquiry) spikeDetector() *anomaly.Detector {
	d := anomaly.NewDetector(in.Scope.Period, in.Now.Last.Month(), min(in.Floor.Float(), in.least/3))
	d.Since(in.Scope.Period.First)
	return d
}

// search is the search of one line's usage.
type search struct {
	*inquiry
	line *line
	// used is the line's usage on days of equal length, and perDay the factor that made it so.
	used, perDay []float64
	life         life
	shape.Shape
}

// usageChanges finds where a line started, stopped, stepped, spiked or crept.
func (in *inquiry) usageChanges(l *line, spikes *anomaly.Detector) []*change {
	s := search{inquiry: in, line: l, life: lifeOf(l.used)}
	if s.life.len() == 0 {
		return nil
	}
	s.evenOutMonths()
	alive := slices.Clone(s.used)
	for t := range alive {
		if s.life.began && t < s.life.first || (s.life.ended || s.life.idle == 1) && t > s.life.last {
			alive[t] = daily.Unknown()
		}
	}
	s.Shape = shape.Of(daily.Series{First: in.day(0), Cost: alive})
	var changes []*change
	if !s.life.sparse {
		changes = s.steps(alive)
	}
	if !in.Monthly {
		changes = append(changes, s.spikes(alive, changes, spikes)...)
		changes = append(changes, s.pauses(changes)...)
		changes = append(changes, s.jobGrowth(changes)...)
		changes = append(changes, s.creep(alive, changes)...)
	}
	changes = s.ends(changes)
	s.own(changes)
	return changes
}

// own gives changes their line, and its days' true lengths.
func (s *search) own(changes []*change) {
	for _, c := range changes {
		c.line = s.line
		for t := range c.effect {
			c.effect[t] /= s.perDay[t]
		}
		s.own(c.halves)
	}
}

// evenOutMonths takes the length of the month out of a meter that is priced by the month, if its days show it.
func (s *search) evenOutMonths() {
	s.used, s.perDay = s.line.used, slices.Repeat([]float64{1}, s.days)
	if !s.line.unit.PerMonth() && !s.Monthly {
		return
	}
	even, factors := make([]float64, s.days), make([]float64, s.days)
	gain := 0.0
	for t, used := range s.used {
		factors[t] = float64(s.months[t].Period().Len()) / daysPerMonth
		even[t] = used * factors[t]
		if t > 0 && factors[t] != factors[t-1] && used > 0 && s.used[t-1] > 0 {
			gain += math.Abs(math.Log(used/s.used[t-1])) - math.Abs(math.Log(even[t]/even[t-1]))
		}
	}
	if gain >= 0 {
		s.used, s.perDay = even, factors
	}
}

func (in *inquiry) stepOf(values []float64, step shape.Step) *change {
	c := &change{
		kind: Step, at: step.At, until: lasts, undated: !follows(values, step.At), effect: make([]float64, in.days),
		ahead: step.After.Less(step.Before), from: step.Before.Mean(), to: step.After.Mean(),
		sharp: step.Apart >= sharpApart,
	}
	for t := step.At; t < in.days; t++ {
		c.effect[t] = c.ahead[t%week]
		if t < step.Settled {
			c.effect[t] = values[t] - step.Before[t%week]
		}
	}
	return c
}

// steps makes one change of a step and the one that soon takes it back, and none of holidays and monthly jobs.
func (s *search) steps(alive []float64) (changes []*change) {
	known := knownSpan(alive)
	for i := 0; i < len(s.Steps); i++ {
		step := s.Steps[i]
		c := s.stepOf(s.used, step)
		if s.Monthly && near(c.from, c.to, monthlyJump) {
			continue
		}
		undone := i+1 < len(s.Steps) && math.Abs(s.Steps[i+1].After.Mean()-c.from) <= c.size()/4
		switch {
		case undone && s.passes(step.At, s.Steps[i+1].At-1):
			i++
			days := span{step.At, max(step.At, s.Steps[i].Settled-1)}
			if !s.routine(days, step.Before) {
				changes = append(changes, s.passing(days, func(t int) float64 { return step.Before[t%week] }))
			}
		case i == len(s.Steps)-1 && known.last-step.At < 10 && s.routine(span{step.At, known.last}, step.Before):
		case i == 0 && step.At-known.first <= 10 && s.routine(span{known.first, step.At - 1}, step.After):
		default:
			c.undone = undone
			changes = append(changes, c)
		}
	}
	return changes
}

func (s *search) passes(first, last int) bool {
	return !s.Monthly && (last-first < passingDays || s.months[first] == s.months[last+1])
}

// passing returns the change of some days that were away from what was usual, and came back.
func (s *search) passing(days span, usual func(t int) float64) *change {
	c := &change{
		kind: Spike, at: days.first, until: days.last, undated: !follows(s.used, days.first),
		effect: make([]float64, s.days),
	}
	for t := days.first; t <= days.last; t++ {
		c.effect[t] = s.used[t] - usual(t)
	}
	c.to = mean(s.used, days)
	c.from = c.to - mean(c.effect, days)
	c.sharp = c.size() >= (sharpApart+1)*s.Noise*c.from
	return c
}

// routine reports whether some days away from a level are no news: a holiday, or something that comes every month.
func (s *search) routine(days span, usual shape.Week) bool {
	excess := 0.0
	for t := days.first; t <= days.last; t++ {
		if daily.Known(s.used[t]) {
			excess += s.used[t] - usual[t%week]
		}
	}
	return excess < 0 && s.holiday(days, usual) || s.recurs(days, excess, -1) || s.recurs(days, excess, 1)
}

// holiday reports whether some working days only cost about what the line's weekends do.
func (s *search) holiday(days span, usual shape.Week) bool {
	const longest = 12
	weekend, working := slices.Min(usual[:]), slices.Max(usual[:])
	var costs []float64
	for t := days.first; t <= days.last; t++ {
		if !s.Quiet[t%week] && daily.Known(s.used[t]) {
			costs = append(costs, s.used[t])
		}
	}
	ongoing := days.last >= knownSpan(s.used).last
	level := daily.Median(costs)
	return days.len() <= longest && weekend < 0.85*working && level >= weekend/2 &&
		(!ongoing || len(costs) <= 5 && level <= weekend+(working-weekend)/4)
}

// recurs reports whether about the same excess came and went a month earlier or later.
func (s *search) recurs(days span, excess float64, way int) bool {
	const longest, slack = 12, 4 // "the first Monday" is four or five weeks on
	if days.len() > longest {
		return false
	}
	for shift := 30 - slack; shift <= 31+slack; shift++ {
		other := span{days.first + way*shift, days.last + way*shift}
		if 2*countKnown(s.used, other) < other.len() {
			continue
		}
		found := 0.0
		for t := other.first; t <= other.last; t++ {
			if t >= 0 && t < s.days && daily.Known(s.used[t]) {
				found += s.used[t] - s.around(t, other, excess)
			}
		}
		found *= float64(other.len()) / float64(countKnown(s.used, other))
		if found/excess > 0.55 && found/excess < 1.8 {
			return true
		}
	}
	return false
}

// around returns what day t's weekday cost on either side of some days: of the two, the nearer to the excess.
func (s *search) around(t int, days span, excess float64) float64 {
	var sides []float64
	for _, way := range []int{-week, week} {
		u := t + way
		for days.has(u) {
			u += way
		}
		if u >= 0 && u < s.days && daily.Known(s.used[u]) {
			sides = append(sides, s.used[u])
		}
	}
	switch {
	case len(sides) == 0:
		return s.used[t]
	case excess > 0:
		return slices.Max(sides)
	}
	return slices.Min(sides)
}

// spikes takes the rises that stood out on their own day, if hindsight agrees and no step explains them.
func (s *search) spikes(alive []float64, found []*change, detector *anomaly.Detector) (changes []*change) {
	if !s.life.sparse && !s.anyHigh(alive) {
		return nil
	}
	for _, f := range detector.Find(daily.Series{First: s.day(0), Cost: slices.Clone(alive)}) {
		days := span{s.index(f.Day), s.index(f.Last)}
		explained := slices.ContainsFunc(found, func(c *change) bool {
			return apart(c.at, days.first) <= 1 && c.rises() ||
				c.passed() && c.at <= days.first && days.first <= c.until+1 ||
				!c.passed() && c.rises() && days.has(c.at) // the foot of a ramp
		})
		if explained || s.habitual(alive, days) || s.life.began && days.first == s.life.first {
			continue
		}
		usual := func(t int) float64 { return s.Usual[t] }
		if s.life.sparse || f.Kind == anomaly.Spike && f.Expected > 1.5*s.Usual[days.first] {
			// A job that runs now and then is judged against its earlier runs.
			usual = func(int) float64 { return f.Expected }
		}
		if !s.life.sparse {
			days = s.highDays(days)
		}
		if days.len() == 0 {
			continue
		}
		c := s.passing(days, usual)
		c.ongoing = f.Ongoing
		if c.rises() && !s.recurs(days, sum(c.effect, days), 1) {
			changes = append(changes, c)
		}
	}
	return changes
}

// habitual reports whether a line that is mostly idle has often been about as high on other days.
func (s *search) habitual(alive []float64, days span) bool {
	often := 5
	if s.life.sparse || s.Usual[days.first] == 0 { // then it only ever runs now and then
		often = 1
	}
	high, count := slices.Max(s.used[days.first:days.last+1]), 0
	for t, used := range alive {
		if !days.has(t) && used >= high/1.5 && (s.life.sparse || used > 2*s.Usual[t]) {
			count++
		}
	}
	return count >= often
}

// spikeApart is how many standard deviations above its fitted cost a day of a spike is.
const spikeApart = 4

func (s *search) high(t int) bool { return s.used[t] > s.Usual[t]*max(1.2, 1+spikeApart*s.Noise) }

func (s *search) anyHigh(alive []float64) bool {
	for t, used := range alive {
		if daily.Known(used) && s.high(t) {
			return true
		}
	}
	return false
}

// highDays returns the first run of high days that begins within some.
func (s *search) highDays(days span) span {
	for days.first <= days.last && !s.high(days.first) {
		days.first++
	}
	if days.len() == 0 {
		return days
	}
	last := days.first
	for last+1 < s.days && s.high(last+1) && (last < days.last || s.Odd[last+1]) {
		last++
	}
	return span{days.first, last}
}

// pauses finds the day or two on which something that runs every day was all but off.
func (s *search) pauses(found []*change) (changes []*change) {
	off := func(t int) bool { return s.Odd[t] && s.used[t] < s.Usual[t]*0.95 }
	for t := s.life.first + 1; t < s.life.last; t++ {
		if !off(t) {
			continue
		}
		days := span{t, t}
		for days.last+1 < s.life.last && off(days.last+1) {
			days.last++
		}
		t = days.last
		c := s.passing(days, func(t int) float64 { return s.Usual[t] })
		c.weak = c.to > c.from/10 || slices.Contains(s.Quiet[:], true)
		if !slices.ContainsFunc(found, func(other *change) bool { return apart(other.at, days.first) <= 1 }) &&
			!s.recurs(days, sum(c.effect, days), -1) && !s.recurs(days, sum(c.effect, days), 1) {
			changes = append(changes, c)
		}
	}
	if len(changes) > 2 { // then it is a habit
		return nil
	}
	return changes
}

// creep measures what is left after the other changes against the earlier period's level.
func (s *search) creep(alive []float64, found []*change) []*change {
	if !s.Drifts || s.life.sparse || s.DriftTo < s.before.first || s.DriftFrom > s.now.last ||
		s.life.began && s.life.first > s.before.first+week {
		return nil
	}
	level := unexplained(alive, found, nil)
	fitted := unexplained(s.Usual, found, func(c *change) bool { return !c.passed() })
	var earlier, count shape.Week
	for t := range level {
		if s.Odd[t] {
			level[t] = fitted[t]
		}
		if s.before.has(t) && daily.Known(level[t]) {
			for d := range earlier {
				if s.Quiet[d] == s.Quiet[t%week] {
					earlier[d], count[d] = earlier[d]+level[t], count[d]+1
				}
			}
		}
	}
	if slices.Contains(count[:], 0) || countKnown(level, s.now) == 0 {
		return nil
	}
	for d := range earlier {
		earlier[d] /= count[d]
	}
	c := &change{
		kind: Creep, at: s.DriftFrom, until: lasts, effect: make([]float64, s.days), from: earlier.Mean(),
		undated: !s.Exact || s.DriftFrom < knownSpan(alive).first+week, ongoing: s.DriftTo >= s.now.first+3,
	}
	last := min(s.now.last, knownSpan(alive).last)
	for t := s.before.first; t < s.days; t++ {
		if daily.Known(level[t]) {
			c.effect[t] = level[t] - earlier[t%week]
		} else if t > last && last >= week {
			c.effect[t] = c.effect[t-week]
		}
	}
	for t := max(0, last-week+1); t <= last; t++ {
		c.ahead[t%week] = fitted[t] - earlier[t%week]
	}
	c.to = c.from + c.ahead.Mean()
	moved := s.added(c.effect) / float64(countKnown(level, s.now)) / c.from
	doubt := s.Noise * math.Sqrt(1/float64(countKnown(level, s.now))+1/float64(countKnown(level, s.before)))
	if !(math.Abs(moved) >= 4*doubt) || moved > 0 != c.rises() {
		return nil
	}
	c.sharp, c.reached = math.Abs(s.added(c.effect)) >= s.least, last
	if s.DriftTo < last-week {
		c.reached = s.DriftTo
	}
	for _, step := range found {
		if step.kind == Step && step.at >= s.DriftTo && step.rises() != c.rises() && step.size() >= c.size()/2 {
			c.undone, c.ongoing, c.reached = true, false, min(last, step.at-1)
		}
	}
	return []*change{c}
}

// unexplained returns values less the effects of the changes, or of those that count.
func unexplained(values []float64, changes []*change, counts func(*change) bool) []float64 {
	rest := slices.Clone(values)
	for _, c := range changes {
		if counts == nil || counts(c) {
			for t, effect := range c.effect {
				if daily.Known(effect) {
					rest[t] -= effect
				}
			}
		}
	}
	return rest
}

// ends adds the line's start and stop. What starts takes all the cost that no later change does.
func (s *search) ends(changes []*change) []*change {
	if s.life.began && s.life.ended && s.passes(s.life.first, s.life.last) {
		if s.recurs(s.life.span, sum(s.used, s.life.span), -1) {
			return nil
		}
		c := s.passing(s.life.span, func(int) float64 { return 0 })
		c.kind = Added
		if s.life.len() >= 3 {
			c.halves = s.startAndStop(nil)
		}
		return []*change{c}
	}
	return s.startAndStop(changes)
}

func (s *search) startAndStop(changes []*change) []*change {
	if s.life.ended || s.life.idle == 1 && !s.life.sparse {
		changes = append(changes, s.stop())
	}
	if s.life.began {
		// A new line takes some days to find its level.
		level := s.First
		changes = slices.DeleteFunc(changes, func(c *change) bool {
			settling := c.kind == Step && c.at-s.life.first <= 4
			if settling {
				level = level.Less(shape.Week{}.Less(c.ahead))
			}
			return settling
		})
		c := &change{
			kind: Added, at: s.life.first, until: lasts, undated: !follows(s.used, s.life.first),
			effect: unexplained(s.used, changes, nil), ahead: level, sharp: true, undone: s.life.ended,
		}
		if s.life.sparse || s.life.len() < week && !s.Exact {
			days := span{s.life.first, knownSpan(s.used).last}
			c.ahead = shape.Week(slices.Repeat([]float64{mean(s.used, days)}, week))
		} else if !slices.ContainsFunc(changes, func(c *change) bool { return c.kind == Step }) {
			c.ahead = s.Last
		}
		if s.life.len() == 2 && s.used[s.life.first] < s.used[s.life.last] { // the first day was only part of one
			c.ahead = shape.Week(slices.Repeat([]float64{s.used[s.life.last]}, week))
		}
		c.to = c.ahead.Mean()
		changes = append(changes, c)
	}
	return changes
}

func (s *search) stop() *change {
	t := s.life.last
	step := shape.Step{At: t + 1, Settled: t + 1, Before: s.Last, Apart: sharpApart}
	if s.used[t] < s.Last[t%week]*(1-max(0.02, 3.5*s.Noise)) {
		step.At = t
	}
	for step.At < s.days-1 && step.At > t && (s.Last[step.At%week] == 0 || !daily.Known(s.used[step.At])) {
		step.At++
	}
	c := s.stepOf(s.used, step)
	c.kind, c.weak = Removed, !s.life.ended
	return c
}
