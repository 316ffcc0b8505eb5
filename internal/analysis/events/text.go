package events

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"spend/internal/bill"
	"spend/internal/words"
)

// teller words one event. It says only what the lines show, and "about" before an estimate.
type teller struct {
	*inquiry
	*story
	event Event
}

func (in *inquiry) sentence(e Event) string {
	t := teller{in, e.story, e}
	text := t.what()
	if opening := t.opening(); opening != "" {
		text = opening + ", " + text
	} else if first, size := utf8.DecodeRuneInString(text); !t.opensWithName(text) {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	return text + t.amounts() + "."
}

// opensWithName reports whether a text starts with a resource's name, which keeps its letter case.
func (t teller) opensWithName(text string) bool {
	return slices.ContainsFunc(t.event.Resources, func(id string) bool {
		return strings.HasPrefix(text, bill.ResourceName(id)+" ")
	})
}

func (t teller) opening() string {
	e := t.event
	switch {
	case e.Date == nil || t.kind == Creep:
		return ""
	case t.ongoing():
		return "Since " + e.Date.Short()
	case e.Until != nil && *e.Until != *e.Date:
		return "From " + e.Date.Short() + " to " + e.Until.Short()
	case t.kind == Step && len(t.changes) > 0 && t.lead().reached > t.at:
		return "Between " + e.Date.Short() + " and " + t.day(t.lead().reached).Short()
	case t.staggered():
		return "Between " + e.Date.Short() + " and " + t.day(t.lastTurn()).Short()
	}
	return "On " + e.Date.Short()
}

// staggered reports whether several resources started, stopped or were swapped on different days.
func (t teller) staggered() bool {
	if t.passed() || len(workloadsOf(t.changes)) < 2 {
		return false
	}
	// Noise can hide that a day was only part of one.
	noisy := slices.ContainsFunc(t.changes, func(c *change) bool { return c.noise > 0 })
	return t.startsOrStops() && !noisy && t.lastTurn() > t.at ||
		(t.startsOrStops() || t.swaps()) && t.lastTurn() > t.at+1
}

func (t teller) what() string {
	if len(t.changes) == 0 {
		return t.charged()
	}
	who := t.subject(t.event, t.changes, true)
	switch t.kind {
	case Resize, Move, Replace:
		return t.swap()
	case Added, Removed:
		return who + t.running() + t.startOrStop()
	case SubscriptionAdded:
		return fmt.Sprintf("the subscription %s joined the bill, with %s",
			t.subscriptionName(t.lead().line.workload), who)
	case SubscriptionRemoved:
		return fmt.Sprintf("the subscription %s left the bill, with %s",
			t.subscriptionName(t.lead().line.workload), who)
	case Retag:
		return fmt.Sprintf("%s only changed %s, and so %s this part of the bill", who, labelName(t.label),
			t.byWay("left", "joined"))
	case Price:
		return t.prices(who)
	case ExchangeRate:
		return fmt.Sprintf("a new exchange rate made the same usage %s %s", t.percent(), t.byWay("cheaper", "dearer"))
	case CommitmentStarted, CommitmentEnded:
		return t.cover()
	case UnusedCommitment:
		if from, to := t.levels(); from == 0 && !t.passed() && !t.Monthly {
			return commitmentNames(t.story) + " began to go unused, at about " + t.roughly(to) + " a day"
		}
		return "the unused part of " + commitmentNames(t.story) + " " + t.course()
	default:
		return t.spend(who) + " " + t.course()
	}
}

func (t teller) byWay(fell, rose string) string {
	if t.rises() {
		return rose
	}
	return fell
}

// running names what a single kind of resource ran as.
func (t teller) running() string {
	l := t.lead().line
	if l.workload.form != single || len(meterNames(t.changes, (*line).meterName)) > 1 || l.meter == "" {
		return ""
	}
	return ", billed as " + l.meterName() + ","
}

func (t teller) startOrStop() string {
	switch {
	case t.kind == Removed && t.passed() && t.event.Date != nil:
		return " stopped, having run since " + t.day(t.at).Short()
	case t.kind == Removed && t.lead().job:
		return " did not run as in the two months before"
	case t.kind == Removed:
		return " stopped"
	case t.passed():
		return " ran for a while"
	}
	return " started"
}

func (t teller) spend(who string) string {
	meters := meterNames(t.changes, (*line).meterName)
	w := t.lead().line.workload
	if w.form == churning || meters[0] == "" || w.form == unnamed && t.lead().line.meter == "" {
		return "spend on " + who
	}
	if w.form == unnamed {
		who = cmp.Or(w.group, t.subscriptionName(w))
	}
	what := meters[0]
	if len(meters) > 1 {
		what += " and " + words.Count(len(meters)-1, "other item")
	}
	return "spend on " + what + when(who != "", " for "+who)
}

// course says how a daily cost went.
func (t teller) course() string {
	from, to := t.levels()
	switch {
	case t.Monthly:
		return t.byWay("fell", "rose")
	case slices.ContainsFunc(t.changes, (*change).besideOthers):
		if t.kind == Creep {
			return fmt.Sprintf("%s little by little, which now %s about %s a day", t.byWay("shrank", "grew"),
				t.byWay("saves", "adds"), t.roughly(math.Abs(to-from)))
		}
		return t.byWay("fell", "rose") + " by about " + t.roughly(math.Abs(to-from)) + " a day"
	case t.lead().job:
		return fmt.Sprintf("%s from about %s to %s a month", t.byWay("fell", "rose"), t.roughly(from*daysPerMonth),
			t.roughly(to*daysPerMonth))
	case t.kind == Creep:
		since := ""
		if t.event.Date != nil {
			since = " from " + t.event.Date.Short() + " on"
		}
		return fmt.Sprintf("%s little by little%s, from about %s a day %s to %s by %s",
			t.byWay("shrank", "grew"), since,
			t.roughly(from), during(t.Before), t.roughly(to), t.day(t.lead().reached).Short())
	case t.passed() && t.lead().line.tiers != nil && t.lead().from > 0 && t.lead().to > 0:
		// What such days cost depends on their place in the month, and so does what the others do.
		times := t.lead().to / t.lead().from
		return fmt.Sprintf("%s, as use went to about %.*f times the usual", t.byWay("fell", "rose"),
			map[bool]int{true: 1}[times < 10], times)
	case t.passed():
		days := span{t.at, t.until}
		excess := mean(t.effect(t.days), days)
		cost, earlier := 0.0, 0.0
		for _, l := range distinctLines(t.changes) {
			cost, earlier = cost+mean(l.cost, days), earlier+sum(l.cost, span{0, t.at - 1})
		}
		was := map[bool]string{false: "was", true: "has been"}[t.ongoing()]
		if cost == 0 {
			return "paused, from a usual " + t.roughly(-excess) + " a day"
		}
		none := map[bool]string{false: "none before", true: "none on a usual day"}[earlier > 0]
		return fmt.Sprintf("%s %s%s, against %s", was, t.roughly(cost), when(days.len() > 1, " a day on average"),
			map[bool]string{false: none, true: "a usual " + t.roughly(cost-excess)}[cost-excess > cost/1e6])
	case from == 0:
		return "began, at about " + t.roughly(to) + " a day"
	case to == 0:
		return "ended, from about " + t.roughly(from) + " a day"
	}
	return fmt.Sprintf("%s from about %s to %s a day", t.byWay("fell", "rose"), t.roughly(from), t.roughly(to))
}

func distinctLines(changes []*change) (lines []*line) {
	for _, same := range groupBy(changes, func(c *change) *line { return c.line }) {
		lines = append(lines, same[0].line)
	}
	return lines
}

func (t teller) swap() string {
	went, came := sides(t.changes)
	next := t.lead().line
	old := next.formerly
	if t.lead().kind == Price { // a meter that was renamed and repriced
		went, came = t.changes, t.changes
	} else {
		if sizes := slices.DeleteFunc(slices.Clone(came), (*change).licence); len(sizes) > 0 {
			next = heaviest(sizes).line
		}
		old = predecessor(next, went)
	}
	who := t.subject(t.event, came, t.kind != Move)
	pairs := len(meterNames(came, (*line).meterName)) > 1
	switch {
	case old.workload != next.workload && !t.sameNames && !strings.EqualFold(old.service, next.service) &&
		!shareStem(old.workload, next.workload): // only their group and their day connect them
		return t.subject(t.event, went, true) + " stopped, and " + t.subject(t.event, came, true) + " started"
	case old.workload != next.workload && !t.sameNames || t.kind == Replace && t.sameNames:
		return t.subject(t.event, went, true) + t.region(old, next) + " gave way to " + t.subject(t.event, came, true) +
			t.region(next, old)
	case t.kind == Move:
		return fmt.Sprintf("%s moved from %s to %s", t.subject(t.event, went, false), t.placeName(old, next),
			t.placeName(next, old)) +
			when(!pairs && swapKind(old, next) == Resize, ", and went from "+old.meter+" to "+next.meter)
	case t.kind == Replace:
		return fmt.Sprintf("%s came to be billed as %s%s in place of %s", who, sizeName(next, old),
			when(pairs, " and the like"), sizeName(old, next))
	case t.passed():
		return fmt.Sprintf("%s ran as %s in place of %s", who, sizeName(next, old), sizeName(old, next))
	}
	return fmt.Sprintf("%s %s from %s to %s", who,
		map[bool]string{false: "went", true: "changed size, mainly"}[pairs],
		sizeName(old, next), sizeName(next, old))
}

// licence reports whether a change is of what only follows a resource's size.
func (c *change) licence() bool {
	return strings.Contains(strings.ToLower(c.line.service+c.line.subcategory+c.line.meter), "licen")
}

func (t teller) region(l, other *line) string {
	return when(l.region != other.region && l.region != "" && other.region != "", " ("+l.region+")")
}

// placeName spells what tells a line's place from another's.
func (t teller) placeName(l, other *line) string {
	var parts []string
	if l.workload.group != other.workload.group {
		parts = append(parts, l.workload.group)
	}
	if l.workload.subscription != other.workload.subscription {
		parts = append(parts, "the subscription "+t.subscriptionName(l.workload))
	}
	if l.region != other.region {
		parts = append(parts, cmp.Or(l.region, "no region"))
	}
	return strings.Join(parts, " in ")
}

func (t teller) prices(who string) string {
	meters := meterNames(t.changes, (*line).meterName)
	what := "the price of " + meters[0]
	if len(meters) > 1 {
		what = fmt.Sprintf("the prices of %s and %s", meters[0], words.Count(len(meters)-1, "other item"))
	}
	if from, _ := t.levels(); from == 0 {
		return fmt.Sprintf("%s for %s rose from nothing", what, who)
	}
	return fmt.Sprintf("%s %s by %s for %s", what, t.byWay("fell", "rose"), t.percent(), who)
}

// percent spells by how much a rate moved.
func (t teller) percent() string {
	from, to := t.levels()
	same := !slices.ContainsFunc(t.changes, func(c *change) bool { return !near(c.to*from, c.from*to, 0.005) })
	return strings.TrimSuffix(fmt.Sprintf("%.1f", math.Abs(to/from-1)*100), ".0") + "%" + when(!same, " on average")
}

func (t teller) cover() string {
	covered := slices.DeleteFunc(slices.Clone(t.changes), func(c *change) bool { return c.line.unused })
	verb := map[Kind]string{CommitmentStarted: "began to cover", CommitmentEnded: "stopped covering"}[t.kind]
	if t.lead().partly {
		verb = map[Kind]string{
			CommitmentStarted: "began to cover more of", CommitmentEnded: "began to cover less of",
		}[t.kind]
	}
	text := fmt.Sprintf("%s %s %s", commitmentNames(t.story), verb, t.subject(t.event, covered, true))
	var each, ended bill.Money
	for _, p := range t.charges {
		if each = each.Add(p.monthly); p.monthly.Sign() < 0 {
			ended = ended.Sub(p.monthly)
		}
	}
	switch {
	case ended.Sign() > 0 && each.Add(ended).Sign() > 0:
		text += fmt.Sprintf(", as monthly payments of %s gave way to %s", t.money(ended), t.money(each.Add(ended)))
	case each.Sign() > 0:
		text += ", for " + t.money(each) + " a month"
	case each.Sign() < 0:
		text += ", and its payments of " + t.money(each.Neg()) + " a month ended"
	}
	return text
}

// charged words a story that has only payments.
func (t teller) charged() string {
	p := t.leadCharge()
	what := p.what() + when(len(t.charges) > 1, " and "+words.Count(len(t.charges)-1, "other item"))
	var now, before bill.Money
	for _, each := range t.charges {
		now, before = now.Add(each.now), before.Add(each.before)
	}
	noun := map[Kind]string{Purchase: "payment", Refund: "refund", Credit: "credit"}[p.kind]
	switch {
	case t.passed() && t.until > t.at:
		return fmt.Sprintf("there were one-off %ss of %s in all for %s", noun, t.money(now.Add(before).Abs()), what)
	case t.passed():
		return fmt.Sprintf("there was a one-off %s of %s for %s", noun, t.money(now.Add(before).Abs()), what)
	case p.monthly.IsZero() || t.kind == Price:
		return fmt.Sprintf("the %ss for %s came to %s, against %s %s", noun, what, t.money(now.Abs()),
			t.money(before.Abs()), during(t.Before))
	case p.monthly.Sign() > 0 == (p.kind == Purchase):
		return fmt.Sprintf("monthly %ss began for %s", noun, what)
	}
	return fmt.Sprintf("the monthly %s for %s did not come again", noun, what)
}

func (in *inquiry) retagText(d bill.Dimension, r *relabelling) string {
	return fmt.Sprintf("On %s, %s changed %s from %s to %s: %s moved with that, and the total is the same.",
		r.day.Short(),
		counted(r.resources, 0, ""), labelName(d), cmp.Or(r.from, "none"), cmp.Or(r.to, "none"), in.money(r.cost))
}

func labelName(d bill.Dimension) string {
	if key, isTag := d.TagKey(); isTag {
		return "the tag " + key
	}
	return strings.ReplaceAll(string(d), "_", " ")
}

// periodName is "July" for a month.
func periodName(p bill.Period) string {
	if p.WholeMonths() && len(p.Months()) == 1 {
		return p.First.Time().Format("January")
	}
	return p.String()
}

func during(p bill.Period) string {
	return map[bool]string{false: "over ", true: "in "}[p.WholeMonths()] + periodName(p)
}
