package events

import (
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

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
	var costs, quiet []float64
	for t := days.first; t <= days.last; t++ {
		switch {
		case !daily.Known(s.used[t]):
		case s.Quiet[t%week]:
			quiet = append(quiet, s.used[t])
		default:
			costs = append(costs, s.used[t])
		}
	}
	if len(quiet) > 1 && daily.Median(quiet) < 0.6*weekend { // a holiday leaves the weekends as they are
		return false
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
