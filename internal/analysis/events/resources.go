package events

import (
	"regexp"
	"slices"
	"strings"
)

// storiesOf names what a workload's changes mean for it.
func (in *inquiry) storiesOf(w *workload) (stories []*story) {
	var moved []*change
	for _, c := range w.changes() {
		switch l := c.line; {
		case l.unused:
			if !c.weak {
				c.commitment = l.commitments()[0]
				stories = append(stories, newStory(UnusedCommitment, c))
			}
		case c.kind == Price && l.formerly != nil && apart(c.at, l.renamed) <= lateDays:
			stories = append(stories, newStory(swapKind(l.formerly, l), c))
		case c.kind == Added || c.kind == Removed || c.kind == Step || c.kind == Spike:
			moved = append(moved, c)
		default:
			stories = append(stories, newStory(c.kind, c))
		}
	}
	slices.SortStableFunc(moved, func(a, b *change) int { return a.at - b.at })
	stories = append(stories, in.wholeLife(w, &moved)...)
	for _, alike := range groupBy(moved, (*change).passed) {
		for _, changes := range chains(alike, func(c *change) int { return c.at }, 1) {
			stories = append(stories, interpret(changes)...)
		}
	}
	for _, s := range stories {
		s.settled, s.later = !in.concerns(s), s.at >= in.now.first
		s.followOn(stories)
	}
	return stories
}

// followOn settles what lasts of a story whose new line later stops: all of it if another line takes over, else none.
func (s *story) followOn(stories []*story) {
	for _, c := range s.changes {
		if c.kind != Added || !c.undone {
			continue
		}
		handedOn := slices.ContainsFunc(stories, func(next *story) bool {
			return next.swaps() && slices.ContainsFunc(next.changes, func(stop *change) bool {
				return stop.line == c.line && stop.kind == Removed
			})
		})
		if handedOn {
			c.undone = false
		} else if s.swaps() && c == s.lead() {
			for _, each := range s.changes {
				each.undone = true
			}
			return
		}
	}
}

// chains cuts items into runs in which each comes within some days of the one before.
func chains[Item any](items []Item, day func(Item) int, within int) (runs [][]Item) {
	items = slices.Clone(items)
	slices.SortStableFunc(items, func(a, b Item) int { return day(a) - day(b) })
	for i, item := range items {
		if i == 0 || day(item)-day(items[i-1]) > within {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], item)
	}
	return runs
}

// wholeLife takes out of the changes those with which a workload began or ended, and returns their stories.
func (in *inquiry) wholeLife(w *workload, changes *[]*change) (stories []*story) {
	if w.form == pooled || len(*changes) == 0 {
		return nil
	}
	take := func(wanted func(*change) bool) (taken []*change) {
		*changes = slices.DeleteFunc(*changes, func(c *change) bool {
			if wanted(c) {
				taken = append(taken, c)
			}
			return wanted(c)
		})
		return taken
	}
	first := (*changes)[0]
	swapped := func(c *change) bool {
		return slices.ContainsFunc(*changes, func(other *change) bool {
			return other.up() != c.up() && apart(other.at, c.at) <= 1 && swappable(other, c) && other.at > first.at
		})
	}
	if first.kind == Added && w.usedIn(span{0, first.at - 1}) == 0 {
		// Meters that follow within days are a part of the same start.
		starts := slices.DeleteFunc(slices.Clone(*changes), func(c *change) bool {
			return c.kind != Added || c.at-first.at > week || c != first && c.at > first.at && swapped(c)
		})
		s := newStory(Added, take(func(c *change) bool { return slices.Contains(starts, c) })...)
		in.namePassing(s)
		stories = append(stories, s)
	}
	stops := slices.DeleteFunc(slices.Clone(*changes), func(c *change) bool { return c.kind != Removed || c.weak })
	if len(stops) == 0 {
		return stories
	}
	// A trickle may go on after a resource has stopped.
	main := heaviest(stops)
	before, after := span{main.at - week, main.at - 1}, span{main.at + 3, in.days}
	left := w.usedIn(after) / float64(max(1, countKnown(main.line.cost, after)))
	taken := slices.ContainsFunc(*changes, func(c *change) bool {
		return c.up() && apart(c.at, main.at) <= 1 && swappable(c, main)
	})
	if !taken && left <= w.usedIn(before)/week/10 {
		s := newStory(Removed, take(func(c *change) bool {
			return !c.up() && !c.passed() && apart(c.at, main.at) <= 3
		})...)
		s.at, s.undated = main.at, main.undated
		stories = append(stories, s)
	}
	return stories
}

// namePassing calls a resource that ran for a day or two a spike, and one that is gone by the later period removed.
func (in *inquiry) namePassing(s *story) {
	switch {
	case !s.passed():
	case s.until-s.at < 3:
		s.kind = Spike
	case s.until < in.now.first:
		s.kind = Removed
	}
}

// usedIn returns the workload's usage over some days.
func (w *workload) usedIn(days span) (used float64) {
	for _, l := range w.lines {
		used += sum(l.used, days)
	}
	return used
}

// interpret names changes that came together on a workload that was there before, and is after.
func interpret(changes []*change) (stories []*story) {
	went, came := sides(changes)
	if len(went) > 0 && len(came) > 0 {
		if old, next := heaviest(went), heaviest(came); swappable(old, next) {
			s := newStory(swapKind(old.line, next.line), changes...)
			if next.at > s.at && next.kind == Added && sum(old.line.used, span{s.at, s.at}) == 0 {
				s.at = next.at // on a day off, neither ran
			}
			return []*story{s}
		}
	}
	for _, side := range [][]*change{went, came} {
		side = slices.DeleteFunc(side, func(c *change) bool { return c.weak })
		if len(side) == 0 {
			continue
		}
		s := newStory(Step, side...)
		if s.passed() {
			s.kind = Spike
		} else if c := s.lead(); c.line.workload.form == pooled && c.kind != Step {
			s.kind = c.kind // every resource of a pool started, or stopped
		}
		stories = append(stories, s)
	}
	return stories
}

// swappable reports whether one of two changes of a workload can have taken up the other's work.
func swappable(a, b *change) bool {
	if a.line == b.line {
		return false
	}
	ends := func(c *change) bool { return c.kind == Added || c.kind == Removed || min(c.from, c.to) <= c.size()/20 }
	akin := strings.EqualFold(a.line.service, b.line.service) && a.line.unit.Base == b.line.unit.Base
	free := a.line.covered != nil || b.line.covered != nil
	alike := free || min(a.size(), b.size()) >= max(a.size(), b.size())/10
	return ends(a) && ends(b) && (akin || alike) ||
		akin && alike && swapKind(a.line, b.line) == Resize
}

var (
	word = regexp.MustCompile(`[\pL\pN.]+`)
	// tier matches the words that name a level of service, and size those that name a size.
	tier = regexp.MustCompile(
		`^(free|shared|developer|basic|standard|premium|isolated|enterprise|ultra|general|business|` +
			`hyperscale|serverless|provisioned|burstable|memory|hot|cool|cold|archive|lrs|zrs|grs|gzrs|small|medium|large)$`)
	size = regexp.MustCompile(`\d`)
)

// swapKind tells from two meters' names whether a size or tier gave way to another, or only a name.
func swapKind(old, next *line) Kind {
	if strings.EqualFold(old.meter, next.meter) && old.region != next.region && old.region != "" && next.region != "" {
		return Move
	}
	own := func(l, other *line) bool {
		others := word.FindAllString(strings.ToLower(other.subcategory+" "+other.meter), -1)
		return slices.ContainsFunc(word.FindAllString(strings.ToLower(l.subcategory+" "+l.meter), -1),
			func(w string) bool {
				return !slices.Contains(others, w) &&
					(tier.MatchString(w) || l.unit.ByTheClock() && size.MatchString(w))
			})
	}
	if own(old, next) && own(next, old) {
		return Resize
	}
	return Replace
}

// predecessor returns the line that another took over from: of the same workload, if there is one.
func predecessor(next *line, went []*change) *line {
	own := slices.DeleteFunc(slices.Clone(went), func(c *change) bool { return c.line.workload != next.workload })
	if len(own) == 0 {
		own = went
	}
	// A database's compute and its licence change tier together, and each follows its own kind.
	spelt := func(l *line) []string { return word.FindAllString(strings.ToLower(l.subcategory+" "+l.meter), -1) }
	likeness := func(c *change) int {
		return len(slices.DeleteFunc(spelt(c.line), func(w string) bool { return !slices.Contains(spelt(next), w) }))
	}
	best := heaviest(own)
	for _, c := range own {
		if c.line.workload == best.line.workload && likeness(c) > likeness(best) {
			best = c
		}
	}
	return best.line
}
