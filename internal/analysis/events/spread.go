package events

import (
	"math"
	"slices"
	"strings"

	"spend/internal/analysis/anomaly"
	"spend/internal/analysis/daily"
)

// fewestSpread is the least number of lines that a change can be spread over.
const fewestSpread = 3

// findSpread finds the changes that many lines of one meter share, and that each line's noise hides or blurs.
func (in *inquiry) findSpread(workloads []*workload) {
	var lines []*line
	for _, w := range workloads {
		if w.form != churning {
			lines = append(lines, slices.DeleteFunc(slices.Clone(w.searched()), func(l *line) bool {
				return l.covered != nil || l.life().len() == 0
			})...)
		}
	}
	meter := func(l *line) string { return strings.ToLower(l.service + "/" + l.meter) }
	group := func(l *line) string { return l.workload.subscription + "/" + l.workload.group }
	spikes := in.spikeDetector()
	for _, alike := range groupBy(lines, meter) {
		// The whole bill dates best what is plain in it, and a group shows what the rest would drown.
		in.searchCohort(alike, spikes, true)
		groups := groupBy(alike, group)
		for _, cohort := range groups {
			in.searchCohort(cohort, spikes, false)
		}
		if len(groups) > 1 {
			in.searchCohort(alike, spikes, false)
		}
	}
}

func (in *inquiry) searchCohort(cohort []*line, spikes *anomaly.Detector, onlyPlain bool) {
	if len(cohort) < fewestSpread {
		return
	}
	whole := &line{used: slices.Clone(in.usual.Cost), unit: cohort[0].unit}
	rests := make([][]float64, len(cohort))
	for i, l := range cohort {
		rests[i] = in.steadyRest(l)
		for t, rest := range rests[i] {
			whole.used[t] += rest
		}
	}
	for _, c := range in.usageChanges(whole, spikes) {
		if (c.kind == Step || c.kind == Spike || c.kind == Creep) && !c.weak && (c.sharp || !onlyPlain) {
			in.shareOut(c, cohort, rests)
		}
	}
}

// searched returns the lines that judged has chosen.
func (w *workload) searched() []*line {
	if w.whole != nil {
		return []*line{w.whole}
	}
	return w.lines
}

// steadyRest returns a line's usage without the changes that are plain in it alone. A line that starts is all change.
func (in *inquiry) steadyRest(l *line) []float64 {
	if slices.ContainsFunc(l.changes, func(c *change) bool { return c.kind == Added }) {
		return make([]float64, in.days)
	}
	rest := unexplained(l.used, l.changes, func(c *change) bool { return c.sharp })
	if countKnown(rest, span{0, in.days}) < countKnown(in.usual.Cost, span{0, in.days}) {
		return make([]float64, in.days) // its gaps would be the whole cohort's
	}
	return rest
}

// shareOut gives a cohort's change to the lines that took part, in place of their own blurred view of it.
func (in *inquiry) shareOut(whole *change, cohort []*line, rests [][]float64) {
	shares, clarities := make([]float64, len(cohort)), make([]float64, len(cohort))
	plain, total := 0.0, 0.0
	for i, rest := range rests {
		shares[i], clarities[i] = in.partOf(rest, whole.effect)
		if clarities[i] >= 2 {
			plain += shares[i]
		}
	}
	// Those that moved clearly are named, if they make up most of it; otherwise all that moved its way.
	moved := 0
	for i := range shares {
		if clarities[i] < 2 && plain >= 0.85 || shares[i] < 1e-6 {
			shares[i] = 0
			continue
		}
		total, moved = total+shares[i], moved+1
	}
	if moved < fewestSpread || slices.Max(shares) > total/2 {
		return
	}
	for i, l := range cohort {
		if shares[i] == 0 {
			continue
		}
		l.changes = slices.DeleteFunc(l.changes, func(c *change) bool {
			return !c.sharp && c.rises() == whole.rises() &&
				(apart(c.at, whole.at) <= week ||
					!c.passed() && !whole.passed() && (c.kind == Creep || whole.kind == Creep))
		})
		c := whole.shareFor(l, shares[i]/total)
		c.from = mean(rests[i], whole.earlier(in))
		c.to, c.sharp = max(0, c.from+(whole.to-whole.from)*shares[i]/total), true
		l.changes = append(l.changes, c)
	}
}

// earlier returns the days whose level a change is measured against.
func (c *change) earlier(in *inquiry) span {
	if c.kind == Creep {
		return in.before
	}
	return span{c.at - 4*week, c.at - 1}
}

// shareFor returns a part of a change as a line's own.
func (c *change) shareFor(l *line, share float64) *change {
	part := *c
	part.line, part.effect, part.origin = l, slices.Clone(c.effect), c
	part.scale(share)
	return &part
}

// partOf returns how much of an effect some values have, by least squares within working days and weekends, and how
// many standard errors that is.
func (in *inquiry) partOf(values, effect []float64) (share, clarity float64) {
	var class [2]struct{ n, e, v, ee, ev, vv float64 }
	for t, v := range values {
		if e := effect[t]; daily.Known(v+e) && t >= in.before.first-week {
			c := &class[map[bool]int{true: 1}[in.day(t).Weekend()]]
			c.n, c.e, c.v, c.ee, c.ev, c.vv = c.n+1, c.e+e, c.v+v, c.ee+e*e, c.ev+e*v, c.vv+v*v
		}
	}
	var n, ee, ev, vv float64
	for _, c := range class {
		if c.n > 0 {
			n, ee, ev, vv = n+c.n, ee+c.ee-c.e*c.e/c.n, ev+c.ev-c.e*c.v/c.n, vv+c.vv-c.v*c.v/c.n
		}
	}
	if ee <= 0 {
		return 0, 0
	}
	share = ev / ee
	return share, share * math.Sqrt(ee*(n-3)/max(vv-share*ev, 1e-12))
}
