package events

import (
	"context"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/shape"
)

// lasts stands for the last day of a change that has not passed.
const lasts = math.MaxInt

// change is one thing that one line did. Its kind is as far as the line alone can tell.
type change struct {
	line *line
	kind Kind
	// at is its first day, and until its last if it has passed.
	at, until int
	// undated is set when at is only the first day on which it can be seen.
	undated bool
	// effect is what it added to each day's cost, and ahead what it adds to each day from now on.
	effect []float64
	ahead  shape.Week
	// from and to are the cost of a mean day before and after.
	from, to float64
	// noise is a day's relative standard deviation in its line, and 0 if there is next to none.
	noise float64
	// sharp is set when it stands far out of the line's noise, and weak when it counts only as half of a swap.
	sharp, weak bool
	// ongoing is set for a spike whose end has not been seen, and undone when a later change takes a lasting one back.
	ongoing, undone bool
	// commitment is the one that began or ended. With partly, it only covers more or less than it did.
	partly bool
	// job is set for a change in something that runs once a month, whose days say nothing of its cost.
	job bool
	// reached is the last day of a creep, or of a step that took some days.
	reached int
	// halves are the start and the stop of a line that ran for only some days.
	halves []*change
	// origin is the change of many lines of which this is a share.
	origin     *change
	commitment *commitment
}

func (c *change) passed() bool { return c.until != lasts }
func (c *change) rises() bool  { return c.to > c.from }

// size is by how much it moved a day's cost.
func (c *change) size() float64 { return math.Abs(c.to - c.from) }

// besideOthers reports whether a change's levels are not the bill's: a pool also holds resources that did not move,
// a creep leaves out the steps on its way, and a step the new price or cover of its day.
func (c *change) besideOthers() bool {
	onItsWay := func(step *change) bool { return step.kind == Step && step.at <= c.reached && step.size() > c.to/20 }
	thatDay := func(r repricing) bool { return apart(r.at, c.at) <= 1 && !near(r.from, r.to, 0.05) }
	return c.line.workload.form == pooled || c.kind == Creep && slices.ContainsFunc(c.line.changes, onItsWay) ||
		c.kind == Step && !c.job && slices.ContainsFunc(c.line.rates, thatDay)
}

// scale values a change at another rate.
func (c *change) scale(by float64) {
	for t := range c.effect {
		c.effect[t] *= by
	}
	for d := range c.ahead {
		c.ahead[d] *= by
	}
	c.from, c.to = c.from*by, c.to*by
}

// follows reports whether the day before t is known, so that t is the very day on which something began.
func follows(values []float64, t int) bool { return t > 0 && daily.Known(values[t-1]) }

// findChanges gives each line its changes. Usage is judged first, at one rate. Then each change is valued at the rate
// of its own day, and a new rate takes the usage as it was going on, so that no cost is counted twice.
func (in *inquiry) findChanges(ctx context.Context, r *reading) error {
	var running errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		running.Go(func() error {
			spikes := in.spikeDetector()
			for i := worker; i < len(r.workloads) && ctx.Err() == nil; i += workers {
				w := r.workloads[i]
				for _, l := range w.lines {
					in.findRates(l)
					l.usual = mean(l.used, l.life())
				}
				for _, l := range w.judged() {
					l.changes = in.usageChanges(l, spikes)
				}
				in.joinCreeps(w)
				for more := true; more; {
					more = w.splitStage()
				}
			}
			return ctx.Err()
		})
	}
	if err := running.Wait(); err != nil {
		return err
	}
	in.findSpread(r.workloads)
	for _, w := range r.workloads {
		for _, l := range w.lines {
			in.reprice(l)
		}
	}
	in.findShiftedCover(r.workloads)
	return nil
}

// judged returns the lines whose usage is searched. Short-lived and pooled resources count only as a whole.
func (w *workload) judged() []*line {
	if w.form == single || w.form == unnamed || len(w.lines) == 1 {
		return w.lines
	}
	all := span{0, len(w.lines[0].cost) - 1}
	largest := w.lines[0]
	for _, l := range w.lines {
		if sum(l.cost, all) > sum(largest.cost, all) {
			largest = l
		}
	}
	whole := *largest
	whole.cost, whole.used, whole.meterIDs, whole.rates, whole.covered = largest.zeros(), largest.zeros(), nil, nil, nil
	whole.tiers = nil
	for _, l := range w.lines {
		whole.meterIDs = append(whole.meterIDs, l.meterIDs...)
		rate := l.usualRate()
		for t := range whole.cost {
			whole.cost[t], whole.used[t] = whole.cost[t]+l.cost[t], whole.used[t]+l.used[t]*rate
		}
	}
	w.whole = &whole
	return []*line{w.whole}
}

// splitStage finds a line that ran for some days as one stage between others, such as the second of three sizes, and
// makes a start and a stop of it. It reports whether there was one.
func (w *workload) splitStage() bool {
	for _, l := range w.lines {
		if len(l.changes) != 1 || l.changes[0].halves == nil {
			continue
		}
		for _, half := range l.changes[0].halves {
			if slices.ContainsFunc(w.changes(), func(other *change) bool {
				return !other.passed() && !other.weak && other.kind != Creep && other.up() != half.up() &&
					apart(other.at, half.at) <= 1 && swappable(other, half)
			}) {
				l.changes = l.changes[0].halves
				return true
			}
		}
	}
	return false
}

// changes lists all of a workload's.
func (w *workload) changes() (all []*change) {
	if w.whole != nil {
		all = append(all, w.whole.changes...)
	}
	for _, l := range w.lines {
		all = append(all, l.changes...)
	}
	return all
}
