package ingest

import (
	"fmt"
	"slices"

	"spend/ingest/internal/winner"
	"spend/internal/receipt"
	"spend/internal/store"
)

// admit adds a run to the books, or says why its overlap with them cannot be decided.
func (b *books) admit(run *store.Run) error {
	// The same run read again, or the parts that came before their manifest, give way entirely.
	others := slices.DeleteFunc(slices.Clone(b.runs), func(old *store.Run) bool {
		return old.ID == run.ID || old.Location == run.Location && hasScope(run) && !hasScope(old) ||
			isLoosePartOf(run, old)
	})
	if !hasScope(run) {
		succeed(run, others)
		settleFirsts(run, others)
	}
	indivisible := run.Monthly
	for _, other := range others {
		if !overlap(run, other) {
			continue
		}
		if grainOf(run) != grainOf(other) && mayShareSubscription(run, other) {
			return undecidable(other,
				"one of them is a summary that does not say which subscriptions and resource groups it covers")
		}
		indivisible = indivisible || other.Monthly ||
			slices.ContainsFunc(other.Segments, func(s store.Segment) bool { return s.Thinned })
	}
	all := append(slices.Clip(others), run)
	if indivisible {
		if err := checkWholeMonths(run, all); err != nil {
			return err
		}
	}
	b.runs = all
	return nil
}

// succeed makes a file that was overwritten in place retire its earlier version, unless it is now about other
// subscriptions.
func succeed(run *store.Run, others []*store.Run) {
	if !fromHub(run) {
		run.Scope = "file:" + run.ID
	}
	for _, old := range others {
		if old.Location == run.Location && !hasScope(old) && old.Period.Overlaps(run.Period) &&
			mayShareSubscription(run, old) {
			run.Scope, run.Sequence = old.Scope, max(run.Sequence, old.Sequence+1)
			if winner.Compare(old, run) > 0 {
				run.AsOf, run.Modified = old.AsOf, old.Modified
			}
		}
	}
}

// overlap reports whether two runs cover a day on the same basis, other than as versions of one file.
func overlap(run, other *store.Run) bool {
	return run.Period.Overlaps(other.Period) && slices.ContainsFunc(other.Segments, func(s store.Segment) bool {
		return slices.Contains(run.Bases, s.Basis) && len(s.Files) > 0
	}) && !winner.Superseded(other, []*store.Run{run})
}

// grain is how finely a run says whose its lines are. Only runs of one grain can replace each other line for line.
type grain struct{ summary, subscriptions, groups bool }

func grainOf(run *store.Run) grain {
	g := grain{summary: run.Summary}
	for _, segment := range run.Segments {
		for _, h := range segment.Holdings {
			g.subscriptions = g.subscriptions || run.Summary && h.Subscription != ""
			g.groups = g.groups || run.Summary && h.ResourceGroup != ""
		}
	}
	return g
}

func mayShareSubscription(a, b *store.Run) bool {
	ours, theirs := subscriptionsOf(a), subscriptionsOf(b)
	for subscription := range ours {
		if theirs[subscription] {
			return true
		}
	}
	return len(ours) == 0 || len(theirs) == 0
}

func subscriptionsOf(run *store.Run) map[string]bool {
	subscriptions := map[string]bool{}
	for _, segment := range run.Segments {
		for _, h := range segment.Holdings {
			subscriptions[h.Subscription] = true
		}
	}
	delete(subscriptions, "")
	return subscriptions
}

// checkWholeMonths refuses a run that would cut a line standing for a whole month into days.
func checkWholeMonths(run *store.Run, all []*store.Run) error {
	verdicts := winner.Decide(all)
	for _, holder := range all {
		for i := range holder.Segments {
			s := &holder.Segments[i]
			if (holder.Monthly || s.Thinned) && slices.ContainsFunc(s.Holdings, func(h store.Holding) bool {
				return h.Live != 0 && h.Live != h.Days
			}) {
				if holder == run {
					holder = verdicts[s].Takers[0]
				}
				return undecidable(holder, "one of them has only monthly totals for "+s.Month.String()+
					" and the other covers part of that month")
			}
		}
	}
	return nil
}

func undecidable(other *store.Run, why string) error {
	return fmt.Errorf("it overlaps run %s (%s), and %s, so they could count the same charges twice: "+
		"to use this one, run `spend forget --run %[1]s` and ingest it again; to keep both, load it into another --store",
		other.ID, receipt.ShortLocation(other.Location), why)
}
