package analyze_test

import (
	"flag"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
)

var (
	estates   = flag.Int("estates", 4, "how many estates of each sort to score events on")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first estate")
)

// tally counts what a run of estates got right and wrong.
type tally struct {
	sync.Mutex
	planted, told, invented, rises, heard, needless int
}

// TestEventsOnMadeUpEstates is the benchmark of docs/methods.md, and by default a small sample of it.
func TestEventsOnMadeUpEstates(t *testing.T) {
	t.Parallel()
	var busy, quiet tally
	t.Run("estates", func(t *testing.T) {
		for n := range uint64(*estates) {
			for _, sort := range []struct {
				events int
				*tally
			}{{8, &busy}, {0, &quiet}} {
				t.Run(fmt.Sprint(*firstSeed+n, "-", sort.events), func(t *testing.T) {
					t.Parallel()
					sort.score(t, newEstate(*firstSeed+n, sort.events))
				})
			}
		}
	})
	t.Logf("%d of %d material events told rightly, %d invented; %d of %d rises heard, %d needless alarms", busy.told,
		busy.planted, busy.invented, busy.heard, busy.rises, busy.needless)
	t.Logf("in %d estates with nothing planted: %d events, %d alarms", *estates, quiet.invented, quiet.needless)
	if 100*busy.told < 95*busy.planted || 100*busy.heard < 95*busy.rises ||
		10*(quiet.invented+quiet.needless) > *estates {
		t.Error("the goals are 95% told and heard, and one false event or alarm in ten quiet estates")
	}
}

func (s *tally) score(t *testing.T, e *estate) {
	store := kit.StoreOf(t, e.runs()...)
	q := analyze.Question{Month: e.now.First.Month()}
	m, err := analyze.Top(t.Context(), store, q, analyze.Ranking{Limit: 1})
	if err != nil || m.Period != e.now || m.Before != e.before {
		t.Fatalf("compared %s with %s: %v", m.Period, m.Before, err)
	}
	alarms, err := analyze.Anomalies(t.Context(), store, q, analyze.Watch{})
	if err != nil {
		t.Fatal(err)
	}
	s.Lock()
	defer s.Unlock()
	touches := func(p planted, resources []string) bool {
		return len(resources) > 0 && slices.Contains(p.resources, resources[0])
	}
	events, raised := slices.Clone(m.Events), slices.Clone(alarms.Anomalies)
	for _, p := range e.planted {
		at := slices.IndexFunc(events, func(e analyze.Event) bool { return touches(p, e.Resources) })
		if material := math.Abs(p.change) >= m.Total.Cost.Float()/200; material {
			s.planted++
			if at >= 0 && p.toldBy(events[at]) {
				s.told++
			} else {
				t.Logf("missed: %s on %s, %.2f", p.name, p.day, p.change)
			}
		}
		if at >= 0 && !p.toldBy(events[at]) {
			t.Logf("told as %s: %s", events[at].Kind, events[at].Text)
		}
		if at >= 0 {
			events = slices.Delete(events, at, at+1)
		}
		at = slices.IndexFunc(raised, func(a analyze.Anomaly) bool { return touches(p, a.Resources) })
		if p.change <= 0 || p.day != 0 && !e.now.Has(p.day) {
			continue
		}
		s.rises++
		if at >= 0 {
			s.heard, raised = s.heard+1, slices.Delete(raised, at, at+1)
		} else {
			t.Logf("unheard: %s on %s, %.2f", p.name, p.day, p.change)
		}
	}
	for _, event := range events {
		t.Logf("invented %s: %s", event.Kind, event.Text)
	}
	for _, a := range raised {
		t.Logf("needless %s: %s", a.Event, a.Text)
	}
	s.invented, s.needless = s.invented+len(events), s.needless+len(raised)
	for _, event := range m.Events {
		e.readBack(t, event)
	}
}

func (p planted) toldBy(e analyze.Event) bool {
	return string(e.Kind) == p.kind && (p.day == 0 || e.Date != nil && *e.Date == p.day) &&
		math.Abs(e.Change.Float()-p.change) <= math.Abs(p.change)/10
}

var (
	dayInText    = regexp.MustCompile(`\b\d{1,2} [A-Z][a-z]{2}\b( \d{4})?`)
	moneyInText  = regexp.MustCompile(`[-+]?\$[\d,]+(\.\d\d)?`)
	countInText  = regexp.MustCompile(`\b(\d+) (machines|storage accounts|other resources|resources)\b`)
	shareInText  = regexp.MustCompile(`by ([\d.]+)%`)
	periodInText = regexp.MustCompile(`\d+-\d+ [A-Z][a-z]{2}( \d{4})?`)
)

// readBack checks every date, amount, count and percentage of an event's sentence against the estate's own lines.
func (e *estate) readBack(t *testing.T, event analyze.Event) {
	own := slices.DeleteFunc(slices.Clone(e.lines), func(l kit.Line) bool {
		return !slices.Contains(event.Resources, strings.ToLower(l.Resource))
	})
	wrong := func(what string) { t.Errorf("%s is not borne out: %s", what, event.Text) }
	text := periodInText.ReplaceAllString(event.Text, "")
	mean := func(first, last bill.Day) float64 {
		days := bill.Period{First: max(first, e.days.First), Last: min(last, e.now.Last)}
		return costOf(own, days) / float64(days.Len())
	}
	// What the lines allow a figure to be, each with the share by which an estimate of it may be off.
	figures := map[float64]float64{event.Change.Float(): 0, math.Abs(event.Change.Float()): 0}
	days := []string{e.now.Last.Short()}
	if event.Monthly != nil {
		figures[event.Monthly.Float()] = 0.03
	}
	switch first := event.Date; {
	case event.Kind == "creep":
		figures[mean(e.before.First, e.before.Last)], figures[mean(e.now.Last-6, e.now.Last)*1.04] = 0.05, 0.12
	case first != nil && event.Until != nil:
		days = append(days, first.Short(), event.Until.Short())
		figures[mean(*first, *event.Until)], figures[mean(*first-14, *first-1)] = 0.02, 0.35
	case first != nil:
		days = append(days, first.Short())
		earlier, later := mean(*first-14, *first-1), mean(*first+1, *first+7)
		figures[earlier], figures[later] = 0.15, 0.15
		paid := costOf(slices.DeleteFunc(slices.Clone(own), func(l kit.Line) bool { return l.ChargeType == "" }),
			bill.Period{First: *first, Last: *first})
		figures[paid] = 0.001
		if monthly := (later-earlier)*30.4375 + paid; event.Monthly != nil && !event.Monthly.IsZero() &&
			math.Abs(monthly-event.Monthly.Float()) > 0.15*max(earlier, later)*30.4375 {
			wrong(fmt.Sprint("the monthly amount, against ", monthly))
		}
	}
	for _, day := range dayInText.FindAllString(text, -1) {
		if !slices.Contains(days, day) {
			wrong(day)
		}
	}
	for _, amount := range moneyInText.FindAllString(text, -1) {
		said, fits := kit.Money(strings.NewReplacer("$", "", ",", "", "+", "").Replace(amount)).Float(), false
		for figure, share := range figures {
			fits = fits || math.Abs(said-figure) <= share*math.Abs(figure)+0.001
		}
		if !fits {
			wrong(fmt.Sprint(amount, " against ", figures))
		}
	}
	counted := 0
	for _, count := range countInText.FindAllStringSubmatch(text, -1) {
		counted += int(kit.Money(count[1]).Float())
	}
	if counted > len(event.Resources) {
		wrong("the number of resources")
	}
	for _, share := range shareInText.FindAllStringSubmatch(text, -1) {
		low, high := math.Inf(1), 0.0
		for _, l := range own {
			low, high = min(low, kit.Money(l.Price).Float()), max(high, kit.Money(l.Price).Float())
		}
		if math.Abs(100*(high/low-1)-kit.Money(share[1]).Float()) > 0.1 {
			wrong(share[0])
		}
	}
}
