package estimate

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"spend/internal/factory"
	"spend/internal/tariff"
)

// Limits that keep an estimate quick, each far past any real factory.
const (
	maxWork = 5_000_000
	maxRuns = 1e12
)

var errTooLarge = errors.New(
	"it is past the limit of what can be played out in a month: check its loops, calls and schedules, or price its pipelines apart")

// trace is what a part of a pipeline does when it runs once. Times are seconds from its start.
type trace struct {
	length float64
	uses   []use
	// spans holds the work on computes with a TTL, for which it matters when things happen.
	spans []span
}

type use struct {
	*step
	times float64
}

type span struct {
	*draw
	start float64
	// width is how many run side by side.
	width float64
}

// frame is a pipeline that is being played out, with the lengths of its array parameters.
type frame struct {
	*factory.Pipeline
	lists  map[string]int
	values factory.Values
}

// spend counts work against the limit, and reports whether any is left.
func (p *pricing) spend(work float64) bool {
	p.work += work
	return p.work <= maxWork
}

// add puts so many runs of another trace into t, at a time.
func (p *pricing) add(t *trace, other trace, at, times float64) {
	p.count(t, other, times)
	p.place(t, other, at, 1)
}

func (p *pricing) count(t *trace, other trace, times float64) {
	for _, u := range other.uses {
		u.times *= times
		if u.times > maxRuns {
			p.work = math.Inf(1)
		}
		if p.spend(1) && u.times > 0 {
			t.uses = append(t.uses, u)
		}
	}
}

func (p *pricing) place(t *trace, other trace, at, width float64) {
	for _, s := range other.spans {
		s.start, s.width = s.start+at, s.width*width
		if p.spend(max(1, s.width/s.atOnce)) {
			t.spans = append(t.spans, s)
		}
	}
}

// call plays out a pipeline. from holds the caller's own parameters.
func (p *pricing) call(c factory.Call, from frame) trace {
	f := frame{c.Pipeline, map[string]int{}, c.Values(from.values)}
	maps.Copy(f.lists, f.Lists)
	for name, list := range c.Lists {
		f.lists[name] = list.Len(from.lists)
	}
	t := p.sequence(f, f.Activities)
	t.uses = append(t.uses, use{&step{pipeline: f.Pipeline}, 1})
	return t
}

// sequence starts each activity when the last of those that it waits for ends.
func (p *pricing) sequence(f frame, activities []*factory.Activity) (t trace) {
	ends := map[*factory.Activity]float64{}
	for _, a := range activities {
		for _, before := range a.After {
			ends[a] = max(ends[a], ends[before])
		}
		switch {
		case a.Idle == factory.Inactive:
			p.assume(f.Name+"/"+a.Name, "Inactive activities do not run")
		case a.Idle == factory.OnFailure:
			p.assume(f.Name+"/"+a.Name, "Nothing fails, so these do not run")
		case p.spend(1):
			own := p.activity(f, a)
			p.add(&t, own, ends[a], 1)
			ends[a] += own.length
		}
		t.length = max(t.length, ends[a])
	}
	return t
}

func (p *pricing) activity(f frame, a *factory.Activity) trace {
	s := p.step(f, a)
	t := trace{length: s.seconds, uses: []use{{s, 1}}}
	for i := range s.draws {
		if s.draws[i].ttl > 0 {
			t.spans = append(t.spans, span{&s.draws[i], 0, 1})
		}
	}
	var inner trace
	switch {
	case a.Call != nil:
		inner = p.call(*a.Call, f)
		if a.Detached {
			inner.length = 0
		}
	case a.Loop != nil && len(a.Branches) == 0:
		return p.repeat(t, float64(a.Loop.Items), a.Loop.Parallel)
	case a.Loop != nil:
		inner = p.repeat(p.sequence(f, a.Branches[0].Activities), p.items(f, a), a.Loop.Parallel)
	case len(a.Branches) > 0:
		inner = p.choose(f, a)
	}
	p.add(&t, inner, 0, 1)
	t.length += inner.length
	return t
}

func (p *pricing) items(f frame, a *factory.Activity) float64 {
	about := f.Name + "/" + a.Name
	if n := a.Loop.Len(f.lists); n != factory.Unknown {
		p.assume(about, "These loops run %s", times(float64(n)))
		return float64(n)
	}
	// An activity that ran once in each run of its pipeline may not have been in the loop then.
	_, logged := p.logbook.find(f.Pipeline, a)
	if turns := p.logbook.turns(f.Pipeline, a, a.Branches[0]); turns > 0 && (logged || turns != 1) {
		p.assume(about, "As in the run history, these loops run %s", times(turns))
		return turns
	}
	p.assume(about,
		"Only a run would show how often these loops turn, so each counts once (say more with --assume NAME.items=20)")
	if a.Twin == nil && !slices.Contains(p.newLoops, about) {
		p.newLoops = append(p.newLoops, about)
	}
	return 1
}

// repeat runs a trace in rounds of so many at once.
func (p *pricing) repeat(body trace, items float64, parallel int) (t trace) {
	p.count(&t, body, items)
	items, width := math.Ceil(items), float64(parallel)
	t.length = math.Ceil(items/width) * body.length
	for done := 0.0; done < items && len(body.spans) > 0 && p.spend(0); done += width {
		p.place(&t, body, done/width*body.length, min(width, items-done))
	}
	return t
}

// choose takes the branch that someone named or parameters settle, else each as often as the history shows, else the
// dearest.
func (p *pricing) choose(f frame, a *factory.Activity) (t trace) {
	if a.Taken != nil {
		return p.sequence(f, a.Taken.Activities)
	}
	about := f.Name + "/" + a.Name
	if settled := a.Settled(f.values); settled != nil {
		p.assume(about+" ("+settled.Name+")", "Parameters settle these branches")
		return p.sequence(f, settled.Activities)
	}
	for _, branch := range a.Branches {
		if share := min(1, p.logbook.turns(f.Pipeline, a, branch)); share > 0 {
			p.assume(about, "Each branch is taken as often as in the run history")
			taken := p.sequence(f, branch.Activities)
			p.add(&t, taken, 0, share)
			t.length += share * taken.length
		}
	}
	if len(t.uses) > 0 {
		return t
	}
	most, name := -1.0, ""
	for _, branch := range a.Branches {
		taken := p.sequence(f, branch.Activities)
		if cost := taken.listCost(p.rough); cost > most {
			t, most, name = taken, cost, branch.Name
		}
	}
	p.assume(about+" ("+strings.TrimSpace(name)+")",
		"Every run takes the dearest branch (choose with --assume NAME.branch=false)")
	return t
}

// listCost is good enough to rank branches: it lets no two runs share a machine.
func (t trace) listCost(prices map[tariff.Meter]float64) (cost float64) {
	for _, u := range t.uses {
		cost += u.times * prices[u.orchestration]
		for _, d := range u.draws {
			cost += u.times * prices[d.meter] * d.size * (d.seconds + d.ttl) / secondsPerHour
		}
	}
	return cost
}
