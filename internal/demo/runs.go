package demo

import (
	"iter"
	"time"

	"spend/internal/bill"
	"spend/internal/tariff"
)

// run is one execution of an activity.
type run struct {
	*activity
	pipeline *pipeline
	// id is the luck of this run, and pipelineRun that of the pipeline's.
	id, pipelineRun luck
	start           time.Time
	length          time.Duration
	rows            int64
	failed          bool
}

// handover is the pause between one activity and the next.
const handover = 2 * time.Second

// firings lists when the pipeline starts on a day. No run lasts past midnight.
func (p *pipeline) firings(day bill.Day) []time.Time {
	var times []time.Time
	for after := time.Duration(p.trigger.hour) * time.Hour; p.live.Has(day) &&
		after < 24*time.Hour; after += p.trigger.every {
		times = append(times, day.Time().Add(after))
	}
	return times
}

// runs plays out a day.
func (p *pipeline) runs(day bill.Day) iter.Seq[run] {
	var activities []activity
	for _, a := range p.activities {
		activities = append(activities, a.on(day))
	}
	own := luckOf(p.name)
	return func(yield func(run) bool) {
		var played []run
		for _, fired := range p.firings(day) {
			played = p.play(played[:0], activities, fired, own.and(fired.Unix()))
			for _, r := range played {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// play appends the runs of one firing.
func (p *pipeline) play(runs []run, activities []activity, at time.Time, l luck) []run {
	rows := p.rowsFound(l)
	begin := func(a *activity) run {
		r := run{
			activity: a, pipeline: p, id: l.and(int64(len(runs)) + 100), pipelineRun: l, start: at.Add(handover),
			rows: rows,
		}
		r.length = seconds(r.id.vary(a.seconds, 8))
		if a.failsOneIn > 0 && r.id.and(2).below(a.failsOneIn) == 0 {
			r.failed, r.rows = true, 0
		}
		return r
	}
	for i := range activities {
		r := begin(&activities[i])
		place := len(runs)
		runs = append(runs, r)
		for range r.times {
			inner := begin(r.body)
			runs, r.length = append(runs, inner), max(r.length, inner.length+handover)
		}
		runs[place], at = r, r.start.Add(r.length)
		if r.failed {
			break
		}
	}
	return runs
}

func (p *pipeline) rowsFound(l luck) int64 {
	switch {
	case p.reloads:
		return l.and(2).vary(p.rows, 1)
	case l.and(3).below(100) < p.quiet:
		return 0
	}
	return l.and(2).vary(p.rows, 60)
}

// billed returns the run's billed time, times its DIUs or vCores, on the meter of its class.
func (r run) billed(class tariff.Class) time.Duration {
	minutes := time.Duration(tariff.BilledMinutes(r.length)) * time.Minute
	switch class {
	case tariff.Control:
		return 0
	case tariff.DataFlow:
		return r.length * time.Duration(r.units)
	case tariff.Copy:
		return minutes * time.Duration(max(1, r.units))
	default:
		return minutes
	}
}
