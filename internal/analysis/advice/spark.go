package advice

import (
	"cmp"
	"fmt"
	"regexp"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

// A notebook's name is all that the history says of what it does.
var (
	merges = regexp.MustCompile(`(?i)merge|upsert`)
	upkeep = regexp.MustCompile(`(?i)optimi[sz]e|vacuum|z.?order|compact`)
)

func longNotebooks() rule {
	const dominant, long = 0.25, 10 * 60
	return rule{
		name: "long-notebooks", title: "Tune the notebooks that take most of the Spark pool",
		assumption: "Only a trial can say how much faster a notebook gets. The pool's cost is shared by run time, which is an estimate.",
		risk:       "Tuning takes an engineer's time, and low-shuffle merge has slowed tables of under a million rows.",
		families:   only(tariff.SparkVCore),
		find: eachStep("", func(f *facts, s *step) *Case {
			pool, found := s.meter(tariff.SparkVCore)
			cost := f.spentOn(s, func(share *attribution.Portion) bool { return share.Meter == pool })
			share := ratio(cost.Float(),
				f.cost(Spend{Resource: pool.Resource, Families: only(tariff.SparkVCore)}).Float())
			if !found || share < dominant || !s.still(func(a *attribution.Activity) bool { return a.Seconds >= long }) {
				return nil
			}
			evidence := fmt.Sprintf(
				"%s takes %s a run and about %s of the pool's cost, so each tenth off its time is worth %s a month.",
				s.label(), duration(s.Seconds), percent(share), f.money(times(cost, 0.1)))
			if merges.MatchString(s.Name) {
				evidence += " If it merges into a large Delta table, try low-shuffle merge, the default from Spark 3.3."
			}
			return &Case{resource: pool.Resource, Evidence: evidence, weight: share}
		}),
	}
}

func tableUpkeep() rule {
	weekly := func(a *attribution.Activity) float64 {
		return ratio(float64(a.Runs-1)*week*24, a.Last.Sub(a.First).Hours()) / max(1, perRun(a))
	}
	return rule{
		name: "table-upkeep", title: "Run OPTIMIZE and VACUUM weekly", atMost: true,
		assumption: "The notebook does what its name suggests, and a weekly run takes no longer than one does now.",
		risk:       "Small files pile up between runs and slow the readers. ZORDER on a hashed key gains nothing, and can go altogether.",
		families:   only(tariff.SparkVCore),
		find: eachStep("", func(f *facts, s *step) *Case {
			pool, found := s.meter(tariff.SparkVCore)
			if !found || !upkeep.MatchString(s.Name) || s.Last.Sub(s.First).Hours() < (week-1)*24 ||
				!s.still(func(a *attribution.Activity) bool { return weekly(a) >= 4 }) {
				return nil
			}
			cost := f.spentOn(s, func(share *attribution.Portion) bool { return share.Meter == pool })
			return &Case{resource: pool.Resource, Saving: new(times(cost, 1-1/weekly(s.Activity))),
				Evidence: fmt.Sprintf("%s runs %s times a week, for %s.", s.label(), number(weekly(s.Activity)),
					duration(s.Seconds))}
		}),
	}
}

func idleSpark() rule {
	return rule{
		name: "idle-spark", title: "Let the Spark pool pause when no notebook runs", atMost: true,
		assumption: "The run history is whole, nobody works on the pool by hand, and it pauses after 10 idle minutes.",
		unpriced:   "The data does not say how large the pool is, and so how much of that is idle. Check its automatic pause, and the number and size of its nodes.",
		risk:       "A paused pool takes minutes to start. Interactive sessions and streaming jobs are in no run history.",
		families:   only(tariff.SparkVCore),
		find: eachResource(only(tariff.SparkVCore), func(f *facts, resource string, u usage) *Case {
			meter := attribution.Meter{Resource: resource, Meter: tariff.Meter{Family: tariff.SparkVCore}}
			logged := f.logged(resource)
			up := uptimeOf(f.users(meter), shortTTL)
			cores, always := f.alwaysOn(u, func(cores int) bool {
				return cores >= tariff.MinSparkCores && cores%4 == 0
			})
			evidence := fmt.Sprintf("The pool is billed as %d vCores round the clock", cores)
			switch busy := ratio(up.hours(), 24*float64(logged.Len())); {
			case always && len(up) == 0:
				return &Case{Evidence: evidence + "."}
			case always && busy < 0.5:
				return &Case{
					Evidence: fmt.Sprintf("%s, while notebooks need it for %s of the time.", evidence, percent(busy)),
					Saving:   new(times(f.avoidable(u), 1-busy)),
				}
			}
			return cmp.Or(f.daysWithoutNotebooks(meter, u, up), f.farAboveNotebooks(meter, u))
		}),
	}
}

// farAboveNotebooks finds a pool that bills more than even a large instance would for its notebooks' time.
func (f *facts) farAboveNotebooks(meter attribution.Meter, u usage) *Case {
	const largeInstance = 200 // vCores
	var hours float64
	for _, s := range f.users(meter) {
		hours += float64(s.Runs) * s.Seconds / 3600
	}
	billed := u.quantity(f.logged(meter.Resource))
	if ratio(billed, hours) < largeInstance {
		return nil
	}
	return &Case{Evidence: fmt.Sprintf(
		"The pool billed %s vCore-hours while notebooks ran for %s: either it idles, or each has %s vCores.",
		number(billed), duration(hours*3600), number(billed/hours))}
}

// daysWithoutNotebooks finds the days on which a pool was billed and no pipeline used it.
func (f *facts) daysWithoutNotebooks(meter attribution.Meter, u usage, up uptime) *Case {
	if !f.byDay(f.Month) || len(up) == 0 {
		return nil
	}
	owner, logged := attribution.Owner(meter.Resource), f.logged(meter.Resource)
	days, ran := u.daily(logged), f.charges[owner].of(tariff.Orchestration).daily(logged)
	for _, s := range up {
		for day := bill.DayOf(s.from); day <= bill.DayOf(s.to); day++ {
			delete(days, day)
		}
	}
	var cost bill.Money
	n, lately := 0, false
	for day, amount := range days {
		// Billed runs on a day without history are a hole in the history.
		if _, billed := ran[day]; !billed || f.ledger.Logged[owner][day] {
			cost, n, lately = cost.Add(amount.Cost), n+1, lately || day > logged.Last-week
		}
	}
	if n < 3 || !lately || cost.Float() < u.cost(logged).Float()/10 {
		return nil
	}
	return &Case{
		Saving: new(f.fromRuns(meter, cost)),
		Evidence: fmt.Sprintf("The pool cost %s on %s on which no pipeline ran a notebook.", f.money(cost),
			words.Count(n, "day")),
	}
}
