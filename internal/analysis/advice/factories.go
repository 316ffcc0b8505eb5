package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
)

func onAzure(c attribution.Charge) bool { return c.Runtime == tariff.Azure }

// leastCopy is the DIU-hours of a copy that takes under a minute.
const leastCopy = tariff.MinDIUs / 60.0

// nearFloor allows for up to three runs that are no copies beside each one that is.
func nearFloor(hours, runs float64) bool {
	return hours >= runs*leastCopy/4 && hours <= runs*leastCopy*1.25
}

// pipelinesNearFloor lists the pipelines whose own lines show many small copies, the costliest first.
func (f *facts) pipelinesNearFloor(resource string) (names []string) {
	const manyRuns = 48 // a day
	hours, runs := map[string]float64{}, map[string]float64{}
	for _, c := range f.itemized[resource] {
		if c.Family == tariff.CloudMovement {
			hours[c.Pipeline] += c.Quantity
		}
		if c.Family == tariff.Orchestration {
			runs[c.Pipeline] += c.Quantity
		}
	}
	for name := range hours {
		if name != "" && runs[name] >= manyRuns*float64(len(f.days)) && nearFloor(hours[name], runs[name]) {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(hours[b], hours[a]), cmp.Compare(a, b)) })
	return names
}

// smallCopiesOnBill is what the bill alone shows of the schedule and tiny-copies rules.
func smallCopiesOnBill() rule {
	const manyRuns = 250 // a day
	return rule{
		name: "small-copies", title: "Look for frequent, tiny copies",
		assumption: "The bill cannot say which copies could be merged, dropped or run less often. Ingest the run history to price that.",
		risk:       "Many cheap activities around a few large copies give the same average.",
		families:   movementAndRuns(),
		find: eachResource(movementAndRuns(), func(f *facts, resource string, u usage) *Case {
			if !f.showsPattern() || f.logged(resource).Len() > 0 {
				return nil
			}
			hours, runs := f.usual(u.of(tariff.CloudMovement)), f.usual(u.of(tariff.Orchestration))
			if runs < manyRuns || !nearFloor(hours, runs) {
				return nil
			}
			evidence := fmt.Sprintf(
				"A usual day has %s activity runs and %s DIU-hours, or %.3f a run. The least that a copy is billed is %.3f, however little it moves.",
				number(runs), number(hours), hours/runs, leastCopy)
			if names := f.pipelinesNearFloor(resource); len(names) > 0 {
				evidence += " The bill shows this in " + some(names) + "."
			}
			return &Case{Evidence: evidence}
		}),
	}
}

func selfHosted() rule {
	// Below this many dollars a month, a pair of machines would take it all.
	const worthMachines = 300
	cloud := tariff.Meter{Family: tariff.CloudMovement, Runtime: tariff.Azure}
	return rule{
		name: "self-hosted", title: "Weigh a self-hosted runtime for steady copies",
		assumption: "The bill cannot say what the machines and their upkeep would cost. The break-even takes copies to use 4 DIUs and to be as fast there.",
		risk:       "Machines need patching and a spare, and copies queue when they are busy.",
		families:   movementAndRuns(),
		find: eachResource(movementAndRuns(), func(f *facts, resource string, u usage) *Case {
			if !f.showsPattern() {
				return nil
			}
			copies := u.of(tariff.CloudMovement).where(onAzure)
			rate := func(family tariff.Family, on tariff.Runtime) float64 {
				return f.rate(resource, tariff.Meter{Family: family, Runtime: on}, cloud)
			}
			hours, runs := f.usual(copies), f.usual(u.of(tariff.Orchestration).where(onAzure))
			daily := hours*rate(tariff.CloudMovement,
				tariff.Azure) - hours/tariff.MinDIUs*rate(tariff.SelfHostedMovement, tariff.SelfHosted) -
				runs*(rate(tariff.Orchestration, tariff.SelfHosted)-rate(tariff.Orchestration, tariff.Azure))
			margin := daily * float64(f.Month.Period().Len())
			if margin < f.dollars(worthMachines) || f.migrating(resource) {
				return nil
			}
			return &Case{Evidence: fmt.Sprintf(
				"Cloud copies use %s DIU-hours on a usual day. Moving them breaks even if the machines cost %s a month, and saves whatever they cost less.",
				number(hours), f.money(bill.Estimated(margin)))}
		}),
	}
}

// migrations lists the copies of a factory that look like one.
func (f *facts) migrations(resource string) []*step {
	return slices.DeleteFunc(slices.Clone(f.steps), func(s *step) bool {
		return s.Owner != resource || !f.migrates(s.Activity)
	})
}

func (f *facts) migrating(resource string) bool { return len(f.migrations(resource)) > 0 }

func migration() rule {
	// A burst is so many times the usual day, has so many calm days on each side, and costs so many dollars.
	const burst, calm, leastExcess = 4, 3, 50
	return rule{
		name: "one-off-migration", title: "Treat a burst of copying as a one-off", housekeeping: true,
		assumption: "There is nothing to save on a one-off. Leave it out of budgets and trends, and pilot the next one on a small part.",
		risk:       "A job that runs less often than the loaded months can show looks the same.",
		families:   only(tariff.CloudMovement),
		find: eachResource(only(tariff.CloudMovement), func(f *facts, resource string, u usage) *Case {
			days := f.knownDays()
			if !f.showsPattern() {
				return nil
			}
			quantities := u.quantities(days)
			usual, peak := median(quantities), slices.Max(u.quantities(f.days))
			high := func(quantity float64) bool { return quantity > max(burst*usual, peak/10) }
			first := slices.IndexFunc(quantities, high)
			if first < calm {
				return nil // there is none, or for all the bill shows it has always been so
			}
			last := first
			for last+1 < len(days) && high(quantities[last+1]) {
				last++
			}
			named, after := f.migrations(resource), len(days)-1-last
			if slices.ContainsFunc(quantities[last+1:], high) || len(named) == 0 && after < calm ||
				days[last] < f.Period.First {
				return nil // it repeats, is not this month's, or could as well be a lasting step
			}
			period := bill.Period{First: days[first], Last: days[last]}
			total := u.total(period)
			excess := times(total.Cost, 1-usual*float64(last-first+1)/total.Quantity)
			if excess.Float() < f.dollars(leastExcess) {
				return nil
			}
			evidence := fmt.Sprintf("Copies used %s DIU-hours on %s, against %s on a usual day, which cost %s extra",
				number(total.Quantity), period, number(usual), f.money(excess))
			if after > 0 {
				evidence += ". Use then fell back."
			} else {
				evidence += " so far."
			}
			if len(named) > 0 {
				evidence += fmt.Sprintf(" %s is new, and moves up to %s a run at %s DIUs.", named[0].label(),
					size(named[0].Bytes.High), number(named[0].DIUs))
			}
			return &Case{Evidence: evidence}
		}),
	}
}

func inactivePipelines() rule {
	return rule{
		name: "inactive-pipelines", title: "Delete inactive pipelines", atMost: true,
		assumption: "None of the pipelines that have no trigger and did not run is still needed.",
		risk:       "Some may be kept for recovery: keep those in Git.",
		families:   only(operations),
		find: eachResource(only(operations), func(f *facts, _ string, u usage) *Case {
			cost := f.monthly(u.where(func(c attribution.Charge) bool {
				return strings.EqualFold(c.Meter, "Inactive Pipeline")
			}).cost(f.Period))
			return &Case{
				Evidence: fmt.Sprintf("The Inactive Pipeline meter costs %s a month.", f.money(cost)), Saving: &cost,
			}
		}),
	}
}

func billingByPipeline() rule {
	return rule{
		name: "billing-by-pipeline", title: "Turn on billing by pipeline", housekeeping: true,
		assumption: "It saves nothing itself. It makes the bill name each pipeline: see Manage, Factory settings.",
		risk:       "It starts within about a day and never rewrites the past. Exports get more lines.",
		families:   attribution.RunFamilies(),
		find: eachResource(movementAndRuns(), func(f *facts, resource string, _ usage) *Case {
			if !attribution.IsFactory(resource) ||
				slices.ContainsFunc(f.charges[resource], func(c attribution.Charge) bool {
					return c.Pipeline != "" && (c.Day > f.Period.Last-week || f.Period.Has(c.Day) && !f.byDay(f.Month))
				}) {
				return nil
			}
			var unnamed bill.Money
			for _, c := range f.itemized[resource] {
				if c.Usage && c.Pipeline == "" && !c.Trigger && attribution.CausedByRuns(c.Family) {
					unnamed = unnamed.Add(c.Cost)
				}
			}
			unnamed = f.monthly(unnamed)
			if unnamed.Float() < f.dollars(leastSpend) {
				return nil
			}
			return &Case{
				Evidence: fmt.Sprintf("Pipeline runs cost %s a month on lines that name only the factory.",
					f.money(unnamed)),
			}
		}),
	}
}
