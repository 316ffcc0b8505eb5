package factory

import (
	"fmt"
	"slices"
	"strings"
)

// Pair finds what two designs have in common under whatever names, so that both can stand on the same evidence.
// The surest likeness is tried first, and nothing gets two twins.
func Pair(a, b *Design) {
	places := map[*Activity]string{}
	for _, p := range slices.Concat(a.Pipelines, b.Pipelines) {
		survey(p, p.Activities, "", places)
	}
	pairPipelines(a.Pipelines, b.Pipelines)
	name := func(x *Activity) string { return string(x.Class()) + " " + strings.ToLower(x.Name) }
	shape := likeness
	place := func(x *Activity) string { return places[x] + likeness(x) }
	both := func(x *Activity) string { return name(x) + " " + place(x) }
	kind := func(x *Activity) string { return strings.ToLower(x.Type) }
	for _, p := range a.Pipelines {
		if p.Twin != nil {
			pairActivities([]*Pipeline{p}, []*Pipeline{p.Twin}, both, place, name, shape)
		}
	}
	pairActivities(a.Pipelines, b.Pipelines, func(x *Activity) string { return name(x) + " " + shape(x) }, shape)
	for _, p := range a.Pipelines {
		if p.Twin != nil {
			pairActivities([]*Pipeline{p}, []*Pipeline{p.Twin}, kind)
		}
	}
	pairActivities(a.Pipelines, b.Pipelines, name)
}

// survey notes each activity's pipeline, and the loops and branches around it.
func survey(p *Pipeline, activities []*Activity, around string, places map[*Activity]string) {
	for _, a := range activities {
		a.Pipeline, places[a] = p, around
		for _, b := range a.Branches {
			survey(p, b.Activities, fmt.Sprint(around, a.Type, a.Loop, b.Name, len(b.Activities), "/"), places)
		}
	}
}

// likeness is the same for activities that differ only in names and order.
func likeness(a *Activity) string {
	if len(a.Branches) == 0 && a.Call == nil {
		return strings.ToLower(a.Type) + a.shape
	}
	var inner []string
	for _, b := range a.Branches {
		for _, child := range b.Activities {
			inner = append(inner, b.Name+likeness(child))
		}
	}
	slices.Sort(inner)
	return fmt.Sprint(strings.ToLower(a.Type), a.Loop, inner)
}

// pairPipelines goes by name, and then by the most activities in common.
func pairPipelines(these, those []*Pipeline) {
	for _, p := range these {
		for _, q := range those {
			if strings.EqualFold(p.Name, q.Name) {
				p.Twin, q.Twin = q, p
			}
		}
	}
	type match struct {
		p, q   *Pipeline
		common int
	}
	traits := map[*Pipeline][]string{}
	for _, p := range slices.Concat(these, those) {
		for a := range All(p.Activities) {
			if p.Twin == nil {
				traits[p] = append(traits[p], likeness(a), a.Type+" "+strings.ToLower(a.Name), a.Type)
			}
		}
	}
	var matches []match
	for _, p := range these {
		for _, q := range those {
			m := match{p, q, 0}
			for _, trait := range traits[p] {
				if slices.Contains(traits[q], trait) {
					m.common++
				}
			}
			if m.common > 0 {
				m.common = 1000 * m.common / max(len(traits[p]), len(traits[q]))
				matches = append(matches, m)
			}
		}
	}
	slices.SortStableFunc(matches, func(x, y match) int { return y.common - x.common })
	for _, m := range matches {
		if m.p.Twin == nil && m.q.Twin == nil {
			m.p.Twin, m.q.Twin = m.q, m.p
		}
	}
}

func pairActivities(these, those []*Pipeline, keys ...func(*Activity) string) {
	single := func(pipelines []*Pipeline) (found []*Activity) {
		for _, p := range pipelines {
			found = slices.AppendSeq(found, All(p.Activities))
		}
		return slices.DeleteFunc(found, func(a *Activity) bool { return a.Twin != nil })
	}
	for _, key := range keys {
		waiting := map[string][]*Activity{}
		for _, b := range single(those) {
			waiting[key(b)] = append(waiting[key(b)], b)
		}
		for _, a := range single(these) {
			if k := key(a); len(waiting[k]) > 0 {
				a.Twin, waiting[k][0].Twin, waiting[k] = waiting[k][0], a, waiting[k][1:]
			}
		}
	}
}
