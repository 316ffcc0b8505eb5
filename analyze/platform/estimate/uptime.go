package estimate

import (
	"cmp"
	"math"
	"slices"
)

// uptime gives the seconds for which machines with a TTL are up, to do the spans of one compute.
//
// A further machine starts when those before it are full. The month is taken to repeat, so that a node that never
// goes down bills the month's hours and no more.
func uptime(spans []span, month float64) (seconds float64) {
	type event struct{ at, change float64 }
	events, on := make([]event, 0, 2*len(spans)), *spans[0].draw
	for _, s := range spans {
		events = append(events, event{s.start, s.width}, event{s.start + s.seconds, -s.width})
		on.startup = max(on.startup, s.startup)
	}
	slices.SortFunc(events, func(a, b event) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.change, b.change))
	})
	// Between two jobs a machine idles, or else outlasts its TTL and must start again.
	between := func(end, next float64) float64 { return min(next-end, on.ttl+on.startup) }

	type machine struct{ first, since float64 }
	var machines []machine
	busy, running := 0, 0.0
	for _, e := range events {
		running += e.change
		needed := int(math.Ceil(running / on.atOnce))
		if running > 0 {
			needed = max(1, needed)
		}
		for ; busy < needed; busy++ {
			if busy == len(machines) {
				machines = append(machines, machine{e.at, e.at})
			}
			seconds, machines[busy].since = seconds+between(machines[busy].since, e.at), e.at
		}
		for ; busy > max(0, needed); busy-- {
			seconds, machines[busy-1].since = seconds+e.at-machines[busy-1].since, e.at
		}
	}
	for _, m := range machines {
		seconds += between(m.since, m.first+month)
	}
	return seconds
}
