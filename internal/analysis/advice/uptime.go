package advice

import (
	"slices"
	"time"
)

// shortTTL is the time to live that advice proposes.
const shortTTL = 10 * time.Minute

// span is a time in which an activity was busy, with no pause longer than shortTTL.
type span struct{ from, to time.Time }

// uptime is when compute would be up.
type uptime []span

// uptimeOf works out the uptime of compute that serves all the steps and idles for ttl, which is shortTTL or more.
func uptimeOf(steps []*step, ttl time.Duration) (up uptime) {
	var spans []span
	for _, s := range steps {
		spans = append(spans, s.spans...)
	}
	slices.SortFunc(spans, func(a, b span) int { return a.from.Compare(b.from) })
	for _, s := range spans {
		s.to = s.to.Add(ttl)
		if last := len(up) - 1; last < 0 || s.from.After(up[last].to) {
			up = append(up, s)
		} else if s.to.After(up[last].to) {
			up[last].to = s.to
		}
	}
	return up
}

func (up uptime) hours() (hours float64) {
	for _, s := range up {
		hours += s.to.Sub(s.from).Hours()
	}
	return hours
}
