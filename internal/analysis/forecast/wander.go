package forecast

import "math"

// wanderings lists how far a series' level may move at random each day and stay there, as a share of the
// variance of a day's noise, with the prior odds of each.
var wanderings = [...]struct{ share, odds float64 }{{0, 1}, {0.08, 0.3}, {1, 0.3}}

// filter takes a wandering level out of columns, which leaves the independent errors that least squares needs.
// It is the Kalman filter of a local level, and changes nothing when the level stays put.
type filter struct {
	layout
	share        float64
	gain, spread []float64 // for each known day
	doubt        float64   // the variance of the level on the last known day
}

func newFilter(l layout, share float64) filter {
	f, before := filter{layout: l, share: share}, l.known[0]
	for _, t := range l.known {
		f.doubt += share * float64(t-before)
		gain := f.doubt / (f.doubt + 1)
		f.gain, f.spread = append(f.gain, gain), append(f.spread, math.Sqrt(f.doubt+1))
		f.doubt, before = f.doubt*(1-gain), t
	}
	return f
}

// apply returns what the days before could not foresee of each of a column's values.
func (f filter) apply(c column) column {
	out, level, next := make(column, len(c)), 0.0, 0
	for i, t := range f.known {
		surprise := c[i] - level
		out[i], level = surprise/f.spread[i], level+f.gain[i]*surprise
		for ; next < len(f.wanted) && (i+1 == len(f.known) || f.wanted[next] < f.known[i+1]); next++ {
			at := len(f.known) + next
			out[at] = c[at] - level*f.scale[i]/f.size(t)*f.shape[f.wanted[next]%week]
		}
	}
	return out
}

// penalty is the log of the likelihood that the filter's wider errors cost.
func (f filter) penalty() (sum float64) {
	for _, spread := range f.spread {
		sum += math.Log(spread)
	}
	return sum
}

// variance returns that of the sum of the wanted days, from their own noise and from wandering, in days' variances.
func (f filter) variance(days []float64) float64 {
	variance, later := 0.0, 0.0
	for i := len(days) - 1; i >= 0; i-- {
		later += days[i]
		variance += days[i]*days[i] + f.share*later*later
	}
	return variance + f.doubt*later*later
}
