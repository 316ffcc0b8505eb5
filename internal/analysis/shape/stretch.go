package shape

import (
	"math"
	"slices"

	"spend/internal/analysis/daily"
)

const (
	// A cut and a slope must each explain so many days' variances.
	cutPrice, slopePrice = 16, 11
	// slopeDays is the shortest stretch that may slope.
	slopeDays = 10
)

// stretch is a run of days on one level or slope.
type stretch struct {
	from, to int // its first and last days
	count    [2]float64
	// Each class's line passes through its mean value on its middle day.
	middle, mean [2]float64
	slope        float64
	// cost is each class's mean cost, which a flat stretch gives back exactly.
	cost [2]float64
}

func (s stretch) days() int { return int(s.count[0] + s.count[1]) }

func (s stretch) at(t, class int) float64 {
	return s.mean[class] + s.slope*(float64(t)-s.middle[class])
}

// doubt is the variance of a class's level at either end, in days' variances.
func (s stretch) doubt(class int) float64 {
	if s.slope != 0 {
		return 1/s.count[class] + 3/float64(s.days())
	}
	return 1 / s.count[class]
}

// cost returns what day d of the week costs at the level of day t.
func (f *fitting) cost(s stretch, t, d int) float64 {
	class := f.class[d]
	if s.slope == 0 {
		return s.cost[class] * math.Exp(f.lean[d])
	}
	return max(0, math.Exp(s.at(min(max(t, s.from), s.to), class)+f.lean[d])-f.offset)
}

func (f *fitting) level(s stretch, t int) (w Week) {
	for d := range w {
		w[d] = f.cost(s, t, d)
	}
	return w
}

// settle cuts the series, sets aside the days of stretches that too few days show, and cuts again.
func (f *fitting) settle() []stretch {
	const rounds = 4
	stretches := f.cut()
	for range rounds {
		if !f.setAside(stretches) {
			break
		}
		stretches = f.cut()
	}
	return stretches
}

func (f *fitting) setAside(stretches []stretch) (found bool) {
	longest := slices.MaxFunc(stretches, func(a, b stretch) int { return a.days() - b.days() })
	for i, s := range stretches {
		if s == longest || s.days() > 2*week {
			continue
		}
		// It is told from the nearest long stretch on each side, and may be a part of either.
		var fewest []int
		compared := false
		for _, way := range []int{-1, 1} {
			for j := i + way; j >= 0 && j < len(stretches); j += way {
				if other := stretches[j]; other.days() >= week || other == longest {
					if days := f.differing(s, other); !compared || len(days) < len(fewest) {
						fewest, compared = days, true
					}
					break
				}
			}
		}
		if len(fewest) < leastDays {
			for _, t := range fewest {
				f.odd[t], found = true, true
			}
		}
	}
	return found
}

// differing lists the days of a stretch that would not pass for another's.
func (f *fitting) differing(s, other stretch) (days []int) {
	for t := s.from; t <= s.to; t++ {
		class := f.class[t%week]
		level := other.at(min(max(t, other.from), other.to), class)
		if f.counts(t) && math.Abs(f.value[t]-level) > 2.5*f.noise[class] {
			days = append(days, t)
		}
	}
	return days
}

func (f *fitting) counts(t int) bool { return daily.Known(f.value[t]) && !f.odd[t] }

// sums are those that a least-squares line needs, for each class.
type sums [2]struct{ n, t, tt, v, tv, vv, cost, lean float64 }

// cut finds the stretches with the least misfit, counting the price of each cut and slope.
func (f *fitting) cut() []stretch {
	var days []int
	upTo := make([]sums, 1, len(f.value)+1)
	for t, v := range f.value {
		if !f.counts(t) {
			continue
		}
		next, x := upTo[len(days)], float64(t)
		s := &next[f.class[t%week]]
		s.n, s.t, s.tt, s.v, s.tv, s.vv = s.n+1, s.t+x, s.tt+x*x, s.v+v, s.tv+x*v, s.vv+v*v
		s.cost, s.lean = s.cost+max(f.Cost[t], 0), s.lean+math.Exp(f.lean[t%week])
		days, upTo = append(days, t), append(upTo, next)
	}
	n := len(days)
	misfit := func(i, j int) float64 {
		misfit, _ := f.fit(&upTo[i], &upTo[j], j-i >= slopeDays)
		return misfit
	}
	best, start := make([]float64, n+1), make([]int, n+1)
	if !plain(n, misfit) {
		for j := 1; j <= n; j++ {
			best[j] = misfit(0, j)
			for i := 1; i < j; i++ {
				if best[i]+cutPrice >= best[j] {
					continue
				}
				if total := best[i] + cutPrice + misfit(i, j); total < best[j] {
					best[j], start[j] = total, i
				}
			}
		}
	}
	var stretches []stretch
	for j := n; j > 0; j = start[j] {
		s := f.stretch(&upTo[start[j]], &upTo[j], j-start[j] >= slopeDays)
		s.from, s.to = days[start[j]], days[j-1]
		stretches = append(stretches, s)
	}
	slices.Reverse(stretches)
	f.fillIn(stretches)
	return stretches
}

// plain spares the search on a series that is no rougher than its noise, and that no single cut helps. Most are.
func plain(n int, misfit func(i, j int) float64) bool {
	whole := misfit(0, n)
	for i := 1; i < n; i++ {
		if misfit(0, i)+misfit(i, n)+cutPrice/2 < whole {
			return false
		}
	}
	return whole < 1.25*float64(n)
}

// fit returns the misfit of the days between two running sums, and their slope if one is worth its price.
func (f *fitting) fit(from, to *sums, maySlope bool) (misfit, slope float64) {
	var along, length float64
	for class := range to {
		a, b := &from[class], &to[class]
		n := b.n - a.n
		if n == 0 {
			continue
		}
		t, v, weight := b.t-a.t, b.v-a.v, 1/(f.noise[class]*f.noise[class])
		misfit += weight * (b.vv - a.vv - v*v/n)
		along += weight * (b.tv - a.tv - t*v/n)
		length += weight * (b.tt - a.tt - t*t/n)
	}
	if maySlope && along*along > slopePrice*length {
		return misfit - along*along/length + slopePrice, along / length
	}
	return misfit, 0
}

func (f *fitting) stretch(from, to *sums, maySlope bool) (s stretch) {
	_, s.slope = f.fit(from, to, maySlope)
	for class := range to {
		a, b := &from[class], &to[class]
		if n := b.n - a.n; n > 0 {
			s.count[class], s.middle[class], s.mean[class] = n, (b.t-a.t)/n, (b.v-a.v)/n
			s.cost[class] = (b.cost - a.cost) / (b.lean - a.lean)
		}
	}
	return s
}

// fillIn gives a class that a stretch has not seen the proportion that it has in the nearest stretch that has.
func (f *fitting) fillIn(stretches []stretch) {
	for i := range stretches {
		s := &stretches[i]
		for class := range s.count {
			if s.count[class] > 0 {
				continue
			}
			share, nearest := 1.0, 2*len(stretches)
			for j, other := range stretches {
				if distance := max(2*(i-j), 2*(j-i)+1); other.count[class] > 0 && other.cost[1-class] > 0 &&
					other.count[1-class] > 0 && distance < nearest {
					share, nearest = other.cost[class]/other.cost[1-class], distance
				}
			}
			s.cost[class], s.middle[class] = share*s.cost[1-class], s.middle[1-class]
			s.mean[class] = math.Log(s.cost[class] + f.offset)
		}
	}
}
