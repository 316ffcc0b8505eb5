package events

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"spend/internal/bill"
)

// Resources with like names may run side by side for so many days, or leave a gap, and still be one move.
const overlapDays, gapDays = 14, 7

func (s *story) startsOrStops() bool { return (s.kind == Added || s.kind == Removed) && !s.passed() }

func succeeds(old, next *story) bool {
	return old.at-next.at <= overlapDays && next.at-old.at <= gapDays
}

// pairByName joins a resource that stopped with one of the same type and name that started elsewhere.
func pairByName(stories []*story) []*story {
	candidates := slices.DeleteFunc(slices.Clone(stories), func(s *story) bool {
		return !s.startsOrStops() || s.lead().line.workload.form != single
	})
	joined := map[*story]bool{}
	for _, namesakes := range groupBy(candidates, func(s *story) [2]string {
		id := s.lead().line.workload.id
		return [2]string{resourceType(id), bill.ResourceName(id)}
	}) {
		for _, old := range namesakes {
			at := slices.IndexFunc(namesakes, func(next *story) bool {
				return old.kind == Removed && next.kind == Added && !joined[next] && succeeds(old, next) &&
					next.lead().line.workload != old.lead().line.workload
			})
			if at < 0 {
				continue
			}
			next := namesakes[at]
			old.kind, old.sameNames, joined[next] = Move, true, true
			if placeOf(old.changes) == placeOf(next.changes) {
				old.kind = Replace
			}
			old.absorb(next)
		}
	}
	return slices.DeleteFunc(stories, func(s *story) bool { return joined[s] })
}

// resourceType returns the last type in an ID, such as "virtualmachines".
func resourceType(id string) string {
	return bill.ResourceName(strings.TrimSuffix(id, bill.ResourceName(id)))
}

// place is where a resource is.
type place struct{ subscription, group, region string }

func placeOf(changes []*change) place {
	l := heaviest(changes).line
	return place{l.workload.subscription, l.workload.group, l.region}
}

// wholeSubscriptions makes one story of the resources with which a subscription came or went.
func (in *inquiry) wholeSubscriptions(stories []*story) []*story {
	wholes := map[[2]string]*story{}
	return slices.DeleteFunc(stories, func(s *story) bool {
		w := s.lead().line.workload
		subscription, found := in.Subscriptions[w.subscription]
		if !found || w.subscription == "" || len(in.Subscriptions) < 2 || !s.startsOrStops() {
			return false
		}
		life, known := in.spanOf(subscription.Life), knownSpan(subscription.Blank.Cost)
		kind := SubscriptionAdded
		switch {
		case s.lead().up() && life.first > known.first && in.months[s.at] == in.months[life.first]:
		case !s.lead().up() && life.last+1 < known.last && in.months[s.at] == in.months[life.last+1]:
			kind = SubscriptionRemoved
		default:
			return false
		}
		key := [2]string{w.subscription, string(kind)}
		if whole := wholes[key]; whole != nil {
			at, sameDay := max(whole.at, s.at), apart(whole.at, s.at) <= 1 // noise hides that a day was cut short
			whole.absorb(s)
			if kind == SubscriptionRemoved && !sameDay { // it is gone with its last resource
				whole.at = at
			}
			return true
		}
		s.kind, wholes[key] = kind, s
		return false
	})
}

// pairByLikeness joins resources that stopped with others, under other names, that took up their work.
func pairByLikeness(stories []*story) []*story {
	const most = 300 // of the largest, since each is tried against every other
	candidates := slices.DeleteFunc(slices.Clone(stories), func(s *story) bool { return !s.startsOrStops() })
	slices.SortStableFunc(candidates, func(a, b *story) int { return cmp.Compare(b.size(), a.size()) })
	candidates = candidates[:min(len(candidates), most)]
	joined := map[*story]bool{}
	for _, old := range candidates {
		var best *story
		var kind Kind
		for _, next := range candidates {
			if old.kind != Removed || next.kind != Added || joined[next] || !succeeds(old, next) ||
				best != nil && apart(next.at, old.at) >= apart(best.at, old.at) {
				continue
			}
			if k := likeness(old, next); k != "" {
				best, kind = next, k
			}
		}
		if best != nil {
			old.kind, joined[best] = kind, true
			old.absorb(best)
		}
	}
	// Disks and addresses get new names as they follow their machines.
	for _, move := range stories {
		if move.kind != Move && move.kind != Replace {
			continue
		}
		went, came := sides(move.changes)
		for _, s := range candidates {
			side := map[Kind][]*change{Removed: went, Added: came}[s.kind]
			if !joined[s] && len(side) > 0 && placeOf(side) == placeOf(s.changes) &&
				apart(heaviest(side).at, s.at) <= 1 && s.size() < move.size()/3 {
				move.absorb(s)
				joined[s] = true
			}
		}
	}
	return slices.DeleteFunc(stories, func(s *story) bool { return joined[s] })
}

// likeness returns the kind of event that a stop and a start make together, or "" if the evidence is too thin.
func likeness(old, next *story) Kind {
	a, b := old.lead().line, next.lead().line
	if a.workload == b.workload || min(old.size(), next.size()) < max(old.size(), next.size())/5 && a.covered == nil {
		return ""
	}
	from, to := placeOf(old.changes), placeOf(next.changes)
	atOnce, named := apart(old.at, next.at) <= 1, shareStem(a.workload, b.workload)
	sameType := resourceType(a.workload.id) == resourceType(b.workload.id) || a.workload.form != single
	sameUsage := strings.EqualFold(a.meter, b.meter) && near(quantityOf(old, a), quantityOf(next, b), 0.15)
	sameService, overlap := strings.EqualFold(a.service, b.service), next.at < old.at && old.at-next.at <= 3
	// One machine of a common size that stops, and another that starts in another subscription, may be chance.
	related := from.subscription == to.subscription || from.region != to.region || len(old.changes) > 1
	switch {
	case from != to && (sameUsage && (atOnce && related || named) ||
		named && sameType && strings.EqualFold(a.meter, b.meter)):
		return Move
	case from != to && named && sameType && atOnce:
		return Move
	case from == to && (named && sameType || atOnce && (named || sameService) || overlap && sameType && sameService):
		return Replace
	case from.subscription == to.subscription &&
		(from.group == to.group && atOnce && near(old.size(), next.size(), 0.6) ||
			named && apart(old.at, next.at) <= 3):
		return Replace
	}
	return ""
}

// quantityOf returns a story's daily quantity of the meters that bear a line's name, while they ran.
func quantityOf(s *story, like *line) (quantity float64) {
	for _, c := range s.changes {
		if strings.EqualFold(c.line.meter, like.meter) {
			days := span{c.at - week, c.at - 1}
			if c.up() {
				days = span{c.at + 1, c.at + week}
			}
			quantity += mean(c.line.quantity, days)
		}
	}
	return quantity
}

var (
	letters = regexp.MustCompile(`\pL{3,}`)
	// common matches the words that unrelated resources share.
	common = regexp.MustCompile(
		`^(app|asp|aks|vmss|sql|sqldb|srv|server|node|pool|host|disk|osdisk|datadisk|data|pip|nic|` +
			`plan|log|law|prod|prd|dev|test|tst|uat|stg|stage|staging|new|old|main|core|base|azure|eus|wus|weu|neu|uks|` +
			`(east|west|north|south|central)\pL*|[a-f]+)$`)
)

// shareStem reports whether two workloads' names have a telling word in common.
func shareStem(a, b *workload) bool {
	stems := func(w *workload) []string {
		name := bill.ResourceName(w.id)
		return slices.DeleteFunc(letters.FindAllString(name, -1), common.MatchString)
	}
	own, others := stems(a), stems(b)
	// A firm's own name can be in every resource's, so all of the shorter name's words must be in the other.
	if len(own) > len(others) {
		own, others = others, own
	}
	return len(own) > 0 && !slices.ContainsFunc(own, func(stem string) bool { return !slices.Contains(others, stem) })
}
