package forecast

import (
	"math"
	"slices"
)

const (
	// expansions bounds the search. Each tries every term on top of one model.
	expansions = 25
	// negligible is the log of a weight too small to matter, beside the likeliest model's.
	negligible = -9.0
	// leastNoise keeps a perfect fit from being infinitely likely.
	leastNoise = 0.001
)

// column is a term's values: weighted on the known days, then plain on the days to predict.
// Least squares looks at the first part only, and carries the second along.
type column []float64

// term is one thing that may have happened to a series.
type term struct {
	values column
	odds   float64 // the log of its prior odds
}

// model is a least-squares fit of the week and some terms.
type model struct {
	parent   *model
	term     int
	key      uint64  // the same for the same terms in any order
	size     int     // the number of fitted values
	odds     float64 // of its terms
	squares  float64 // the sum of squared residuals
	total    float64 // the prediction for all wanted days
	leverage float64 // the variance of total, in days' variances
	score    float64 // the log of its posterior weight

	// Only expanded models have these. Both are what is left after taking out the model's terms.
	residual column // on the wanted days, the prediction negated
	terms    []column
}

// search weighs the explanations of one series.
type search struct {
	known int // how many values of a column belong to known days
	terms []term
	odds  float64 // the log of a weight that all its models share
}

func (s search) dot(a, b column) (sum float64) {
	for i, value := range a[:s.known] {
		sum += value * b[i]
	}
	return sum
}

func (s search) ahead(c column) (sum float64) {
	for _, value := range c[s.known:] {
		sum += value
	}
	return sum
}

// with returns the model with one more column, or nil if that adds nothing.
func (s search) with(m *model, c column) *model {
	length := s.dot(c, c)
	if length < 1e-9 {
		return nil
	}
	along, ahead := s.dot(c, m.residual), s.ahead(c)
	return &model{
		parent: m, key: m.key, size: m.size + 1, odds: m.odds,
		squares: max(0, m.squares-along*along/length), total: m.total + along/length*ahead,
		leverage: m.leverage + ahead*ahead/length,
	}
}

// expand takes a model's last column out of the residual and of every term.
func (s search) expand(m *model, c column) {
	length, room := s.dot(c, c), make(column, len(c)*(len(m.parent.terms)+1))
	without := func(from column) column {
		share, left := s.dot(from, c)/length, room[:len(c)]
		room = room[len(c):]
		for i := range left {
			left[i] = from[i] - share*c[i]
		}
		return left
	}
	m.residual = without(m.parent.residual)
	m.terms = make([]column, len(m.parent.terms))
	for i, t := range m.parent.terms {
		m.terms[i] = without(t)
	}
}

// run fits the base columns, then keeps adding terms to the likeliest model not yet tried.
// It returns every model that it met, the likeliest first; that one is expanded.
func (s search) run(costs column, base []column) []*model {
	root := &model{residual: costs, squares: s.dot(costs, costs), total: -s.ahead(costs)}
	for _, t := range s.terms {
		root.terms = append(root.terms, t.values)
	}
	root.terms = append(root.terms, base...)
	for i := range base {
		c := root.terms[len(s.terms)+i]
		if next := s.with(root, c); next != nil {
			s.expand(next, c)
			root = next
		}
	}
	root.terms = root.terms[:len(s.terms)]
	root.parent, root.score = nil, s.score(root)
	models, seen := []*model{root}, map[uint64]bool{}
	best := root
	for next, n := root, 0; next != nil; n++ {
		if next != root {
			s.expand(next, next.parent.terms[next.term])
		}
		if next.score > best.score {
			best = next
		}
		if n == expansions || next.score < best.score+negligible/2 {
			break
		}
		for i, c := range next.terms {
			key := next.key + mix(i)
			if m := s.with(next, c); m != nil && m.size <= s.known/2+1 && !seen[key] {
				m.term, m.key, m.odds = i, key, m.odds+s.terms[i].odds
				m.score, seen[key] = s.score(m), true
				if m.score > best.score+negligible {
					models = append(models, m)
				}
			}
		}
		next = likeliestUntried(models)
	}
	at := slices.Index(models, best)
	models[0], models[at] = best, models[0]
	return models
}

func likeliestUntried(models []*model) (best *model) {
	for _, m := range models {
		if m.residual == nil && (best == nil || m.score > best.score) {
			best = m
		}
	}
	return best
}

// score is the Bayesian information criterion, with each term's prior odds and a correction for short series.
func (s search) score(m *model) float64 {
	n, size := float64(s.known), float64(m.size)
	return s.odds + m.odds - n/2*math.Log(m.squares+n*leastNoise*leastNoise) - size/2*math.Log(n) - size*(size+1)/max(1,
		n-size-1)
}

// mix spreads term numbers over 64 bits, so that sums of different sets differ.
func mix(term int) uint64 {
	x := uint64(term+1) * 0x9e3779b97f4a7c15 //nolint:gosec // never negative
	x = (x ^ x>>31) * 0xbf58476d1ce4e5b9
	return x ^ x>>29
}
