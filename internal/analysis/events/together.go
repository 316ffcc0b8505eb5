package events

import (
	"fmt"
	"slices"
	"strings"
)

// bond is one way in which stories of a kind can have happened together.
type bond struct {
	// shared returns what such stories have in common, and "" for one that cannot be bound this way.
	shared func(*story) string
	// days is how far one may follow another, and fewest how many it takes.
	days, fewest int
}

// crowd is how many changes are too many to meet by chance.
const crowd = 20

func (in *inquiry) bonds() []bond {
	const always = 1 << 16
	of := func(shared func(*story) string, kinds ...Kind) func(*story) string {
		return func(s *story) string {
			if !slices.Contains(kinds, s.kind) {
				return ""
			}
			return "=" + shared(s)
		}
	}
	usage := []Kind{Resize, Move, Replace, Added, Removed, Step, Spike, Retag}
	cover := []Kind{CommitmentStarted, CommitmentEnded, UnusedCommitment}
	anything := func(*story) string { return "" }
	return []bond{
		{origin, always, 2},
		// A roll-out takes a few days.
		{of(func(s *story) string { return groups(s) + meters(s) }, Resize, Move, Replace), week, 2},
		{of(func(s *story) string { return groups(s) + meters(s) }, Added, Removed), 2, 2},
		{of(func(s *story) string { return groups(s) + meters(s) + fmt.Sprint(s.later) }, Added, Removed), week - 2, 3},
		{of(func(s *story) string { return groups(s) + meters(s) }, Step), 1, 2},
		{of(groups, Move, Added, Removed), 1, 2},
		// Disks come and go at a weekend, and the machines of office hours on Monday.
		{of(func(s *story) string { return fmt.Sprint(groups(s), in.workingDay(s.at)) }, Added, Removed), 2, 2},
		{of(groups, usage...), 0, 2},
		{databricks, 0, 2},
		{of(meters, Resize, Move, Replace, Retag), 0, 2},
		{of(meters, Step, Spike, Added, Removed), 0, 3},
		// Among many, noise puts some on another day.
		{of(meters, Step), 3, crowd},
		{of(func(s *story) string { return s.lead().line.workload.id }, Creep), always, 2},
		{of(func(s *story) string { return groups(s) + meters(s) }, Creep), always, 2},
		{of(service, Replace), 0, 2},
		{of(func(s *story) string { return service(s) + ratio(s) }, Price), week, 2},
		{of(service, Price), 1, 2},
		{of(ratio, Price), 0, 2},
		{of(anything, ExchangeRate), 0, 2},
		{of(func(s *story) string { return s.lead().commitment.order }, cover...), 1, 2},
		{of(anything, cover...), 0, 2},
	}
}

// workingDay returns a day, or the Monday after a weekend.
func (in *inquiry) workingDay(t int) int {
	for in.day(t).Weekend() {
		t++
	}
	return t
}

// together makes one story of those that happened together.
func (in *inquiry) together(stories []*story) []*story {
	type key struct {
		kind                 Kind
		rises, passed, named bool
		settled              bool
		shared               string
	}
	for _, b := range in.bonds() {
		var joined []*story
		for _, alike := range groupBy(stories, func(s *story) key {
			k := key{
				kind: s.kind, passed: s.passed(), shared: b.shared(s),
				settled: s.settled && s.kind == Added && b.days > 1,
			}
			if !slices.Contains([]Kind{Move, Replace, Added, Removed, CommitmentStarted, CommitmentEnded}, s.kind) {
				k.rises = s.rises()
			}
			// One resource's new meter is not the same thing as one resource for another.
			k.named = s.kind == Replace && len(workloadsOf(s.changes)) == len(workloadsOf(s.newSide()))
			return k
		}) {
			if b.shared(alike[0]) == "" {
				joined = append(joined, alike...)
				continue
			}
			for _, run := range chains(alike, func(s *story) int { return s.at }, b.days) {
				joined = append(joined, join(run, b.fewest)...)
			}
		}
		stories = joined
	}
	return withUnused(stories)
}

func join(run []*story, fewest int) []*story {
	count := 0
	for _, s := range run {
		count += len(s.changes)
	}
	// Two large groups are no coincidence, and two small ones may be.
	if len(run) < fewest && count < crowd {
		return run
	}
	for _, s := range run[1:] {
		run[0].absorb(s)
		run[0].sameNames = run[0].sameNames || s.sameNames
	}
	// One day before the rest, a part that wavers may only have had a low day.
	s := run[0]
	early := s.kind == Removed && s.lastTurn() == s.at+1 &&
		!slices.ContainsFunc(s.changes, func(c *change) bool { return c.at == s.at && c.noise == 0 })
	if s.kind == Step || s.kind == Spike || early {
		s.dateByMost()
	}
	return run[:1]
}

// dateByMost dates a story by the day that most of it has, since noise can move a small part's.
func (s *story) dateByMost() {
	weights, best := map[int]float64{}, s.at
	for _, c := range s.changes {
		weights[c.at] += c.size()
		if weights[c.at] > 2*weights[s.at] && weights[c.at] > weights[best] {
			best = c.at
		}
	}
	if weights[best] > 2*weights[s.at] {
		s.at = best
	}
}

// newSide returns what came in a swap, and all the changes of any other story.
func (s *story) newSide() []*change {
	if _, came := sides(s.changes); len(came) > 0 && s.swaps() {
		return came
	}
	return s.changes
}

func origin(s *story) string {
	if o := s.lead().origin; o != nil {
		return fmt.Sprintf("%p", o)
	}
	return ""
}

// databricks binds a workspace's units to the machines that it starts in a group of their own.
func databricks(s *story) string {
	l := s.lead().line
	ours := l.family == "databricks" || strings.HasPrefix(l.workload.group, "databricks")
	if !ours || !slices.Contains([]Kind{Step, Spike, Added, Removed, Creep}, s.kind) {
		return ""
	}
	return "=" + l.workload.subscription
}

// both spells something of a story's leading line, and of the one that it took over from.
func both(s *story, spell func(*line) string) string {
	text := spell(s.lead().line)
	if went, _ := sides(s.changes); s.swaps() && len(went) > 0 {
		text += " for " + spell(heaviest(went).line)
	}
	return strings.ToLower(text)
}

func groups(s *story) string {
	return both(s, func(l *line) string {
		if l.workload.group == "" {
			return l.workload.id
		}
		return l.workload.subscription + "/" + l.workload.group
	})
}

func meters(s *story) string {
	return both(s, func(l *line) string { return l.service + "/" + l.meter })
}

func service(s *story) string { return both(s, func(l *line) string { return l.service }) }

func ratio(s *story) string {
	from, to := s.levels()
	return fmt.Sprintf("%.3f", to/from)
}

// withUnused counts the unused part of a commitment that begins or ends as a part of that.
func withUnused(stories []*story) []*story {
	turns := slices.DeleteFunc(slices.Clone(stories), func(s *story) bool {
		return s.kind != CommitmentStarted && s.kind != CommitmentEnded
	})
	return slices.DeleteFunc(stories, func(s *story) bool {
		at := slices.IndexFunc(turns, func(turn *story) bool {
			return s.kind == UnusedCommitment && apart(turn.at, s.at) <= 1 && turn.concerns(s.lead().commitment)
		})
		if at >= 0 {
			turns[at].absorb(s)
		}
		return at >= 0
	})
}

func (s *story) concerns(c *commitment) bool {
	return slices.ContainsFunc(s.changes, func(own *change) bool { return own.commitment == c })
}
