package forecast

import "math"

// outcome is one model's view of the total: a normal distribution, and the weight of that view.
type outcome struct{ weight, mean, deviation float64 }

// mixture is all models' views together. Its weights add up to 1.
type mixture []outcome

// blend weighs all models. Future noise is in proportion to the days that the best fit predicts.
func blend(fits []fit, best fit) mixture {
	const (
		leastDoubt = 0.002 // of the total: no bill is perfectly steady
		earlyDoubt = 0.25  // of the total, with one day known; it fades over the first week
	)
	doubt := max(leastDoubt, earlyDoubt*float64(week+1-best.known)/week)
	var views mixture
	sum := 0.0
	for _, f := range fits {
		noise, persistence := f.filter.variance(best.days()), f.persistence(f.models[0].residual)
		for _, m := range f.models {
			if weight := m.score - best.models[0].score; weight >= negligible {
				// Two fewer degrees of freedom stand in for the wider tails of Student's t.
				variance := m.squares / float64(max(1, f.known-m.size-2)) * (noise + m.leverage) * persistence
				views = append(views, outcome{
					math.Exp(weight), m.total, math.Hypot(math.Sqrt(variance), doubt*m.total),
				})
				sum += math.Exp(weight)
			}
		}
	}
	for i := range views {
		views[i].weight /= sum
	}
	return views
}

// persistence is how many times more a sum of days varies because high days follow high days.
func (s search) persistence(residual column) float64 {
	const most = 0.9
	squares, products := s.dot(residual, residual), 0.0
	for i := 1; i < s.known; i++ {
		products += residual[i] * residual[i-1]
	}
	if products <= 0 {
		return 1
	}
	correlation := min(products/squares, most)
	return (1 + correlation) / (1 - correlation)
}

// quantiles returns the median and the ends of the range, none below zero.
func (m mixture) quantiles() (low, middle, high float64) {
	const tail = (1 - Coverage) / 2
	return m.quantile(tail), m.quantile(0.5), m.quantile(1 - tail)
}

func (m mixture) quantile(share float64) float64 {
	low, high := 0.0, 0.0
	for _, o := range m {
		high = max(high, o.mean+3*o.deviation)
	}
	for range 30 {
		middle, below := (low+high)/2, 0.0
		for _, o := range m {
			below += o.weight * math.Erfc((o.mean-middle)/(max(o.deviation, 1e-12)*math.Sqrt2)) / 2
		}
		if below < share {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
