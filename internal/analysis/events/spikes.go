package events

import (
	"slices"

	"spend/internal/analysis/anomaly"
	"spend/internal/analysis/daily"
)

func (in *inquiry) spikeDetector() *anomaly.Detector {
	d := anomaly.NewDetector(in.Scope.Period, in.Now.Last.Month(), min(in.Floor.Float(), in.least/3))
	d.Since(in.Scope.Period.First)
	return d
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
		if days.len() == 0 || len(changes) > 0 && days.first <= changes[len(changes)-1].until {
			continue
		}
		c := s.passing(days, usual)
		c.ongoing = f.Ongoing && countKnown(s.used, span{days.last + 1, s.days}) == 0
		c.sharp = c.sharp && !s.recurs(days, sum(c.effect, days), -1)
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
