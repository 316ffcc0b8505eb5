package events

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/words"
)

// mostNamed bounds the names in a sentence. A list that is cut counts the rest.
const mostNamed = 3

// noun gives the word for a type of resource.
func noun(id string) string {
	return cmp.Or(map[string]string{
		"virtualmachines": "machine", "virtualmachinescalesets": "scale set", "disks": "disk", "snapshots": "snapshot",
		"storageaccounts": "storage account", "databases": "database", "serverfarms": "App Service plan",
		"sites": "app", "publicipaddresses": "public address", "factories": "data factory",
	}[resourceType(id)], "resource")
}

// counted spells some resources: "vm-a and vm-b", or "4 machines (vm-a, vm-b and 2 more)". where goes after the count.
func counted(ids []string, more int, where string) string {
	var names []string
	kind, ofKind := noun(ids[0]), 0
	for _, id := range ids {
		if noun(id) == kind {
			ofKind++
			names = append(names, bill.ResourceName(id))
		}
	}
	others := len(ids) - ofKind
	if kind == "resource" || more > 0 {
		names, kind, ofKind, others = nil, "resource", len(ids)+more, 0
		for _, id := range ids {
			names = append(names, bill.ResourceName(id))
		}
	}
	besides := ""
	if others > 0 {
		besides = " and " + words.Count(others, "other resource")
	}
	if ofKind < mostNamed {
		return words.And(names) + besides + where
	}
	if ofKind > mostNamed {
		names = append(names[:mostNamed-1], words.Grouped(fmt.Sprint(ofKind-mostNamed+1))+" more")
	}
	return plural(ofKind, kind) + " (" + words.And(names) + ")" + besides + where
}

// Few names an event's resources by the first: "vm-a and 1 more", or "8 machines such as vm-a". What moved has an ID in
// each place, and counts once.
func Few(kind Kind, ids []string, more int) string {
	var names []string
	thing := noun(ids[0])
	for _, id := range ids {
		if names = append(names, bill.ResourceName(id)); noun(id) != thing || more > 0 {
			thing = "resource"
		}
	}
	if kind == Move {
		names = distinct(names)
	}
	switch n := len(names) + more; n {
	case 1:
		return names[0]
	case 2:
		return names[0] + " and 1 more"
	default:
		return plural(n, thing) + " such as " + names[0]
	}
}

func plural(n int, noun string) string {
	return strings.Replace(words.Count(n, noun), "factorys", "factories", 1)
}

// subject names the workloads of some changes, and with placed the resource group if they share one.
func (in *inquiry) subject(e Event, changes []*change, placed bool) string {
	var ids, parts, places []string
	more := 0
	for _, w := range workloadsOf(changes) {
		places = append(places, w.group)
		switch w.form {
		case single:
			ids = append(ids, w.id)
		case churning:
			parts = append(parts, "the short-lived resources in "+cmp.Or(w.group, in.subscriptionName(w)))
		case unnamed:
			parts = append(parts, cmp.Or(w.lines[0].service, "unnamed charges")+when(w.group != "", " in "+w.group))
		case pooled:
			more = -1
		}
	}
	if more < 0 && len(e.Resources) > 0 {
		ids, more = e.Resources, e.MoreResources
	} else if more < 0 {
		parts = append(parts, "many small resources")
	}
	if len(ids) > 0 {
		oneGroup := placed && len(distinct(places)) == 1 && places[0] != ""
		parts = slices.Insert(parts, 0, counted(ids, max(more, 0), when(oneGroup, " in "+places[0])))
	}
	return words.Some(distinct(parts), mostNamed)
}

func (in *inquiry) subscriptionName(w *workload) string {
	return cmp.Or(in.Subscriptions[w.subscription].Name, w.subscription)
}

// meterName says what a line is for, with its service where the meter's own name would not do.
func (l *line) meterName() string { return meterName(l.service, l.meter) }

func meterName(service, meter string) string {
	service = strings.TrimPrefix(service, "Azure ")
	if meter == "" || service == "" || strings.Contains(strings.ToLower(meter), strings.ToLower(service)) {
		return cmp.Or(meter, service)
	}
	return meter + " (" + service + ")"
}

// meterNames lists the meters of some changes, the one that moved most first.
func meterNames(changes []*change, name func(*line) string) []string {
	changes = slices.Clone(changes)
	slices.SortStableFunc(changes, func(a, b *change) int { return cmp.Compare(b.weight(), a.weight()) })
	var names []string
	for _, c := range changes {
		names = append(names, name(c.line))
	}
	return distinct(names)
}

// distinct keeps the first spelling of each text.
func distinct(texts []string) (kept []string) {
	for _, alike := range groupBy(texts, strings.ToLower) {
		kept = append(kept, alike[0])
	}
	return kept
}

// sizeName returns what tells a line's meter from another's.
func sizeName(l, other *line) string {
	switch {
	case !strings.EqualFold(l.meter, other.meter):
		return l.meter
	case !strings.EqualFold(l.subcategory, other.subcategory):
		return cmp.Or(l.subcategory, l.meter)
	}
	return l.meterName()
}

func (c *commitment) String() string {
	kind := map[bool]string{false: "reservation", true: "savings plan"}[c.plan]
	if c.name == "" {
		return "a " + kind
	}
	return "the " + kind + " " + c.name
}

// commitmentNames spells the commitments of a story.
func commitmentNames(s *story) string {
	var all []*commitment
	for _, c := range s.changes {
		if !slices.Contains(all, c.commitment) {
			all = append(all, c.commitment)
		}
	}
	if len(all) == 1 {
		return all[0].String()
	}
	return words.Grouped(fmt.Sprint(len(all))) + " reservations or savings plans"
}

// what names the thing for which a charge was made.
func (c *charge) what() string {
	if c.commitment != nil {
		return c.commitment.String() + when(c.commitment.name == "" && c.meter != "", " for "+c.meter)
	}
	name := cmp.Or(meterName(c.service, c.meter), "an item that the bill does not name")
	return name + when(c.resource != "", " on "+bill.ResourceName(c.resource))
}

// when gives the text only if a condition holds.
func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}
