package advice

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
	"spend/internal/words"
)

func oversizedFlow() rule {
	const fewRows = 100_000
	return rule{
		name: "oversized-data-flow", title: "Run small data flows on the smallest cluster",
		assumption: "The flow takes no longer on 8 general-purpose vCores. A flow that only moves data could be a copy, for less still.",
		risk:       "A flow that reads much and writes little may slow down or run out of memory.",
		families:   only(tariff.DataFlowVCore),
		find: withIdleTime(eachStep(tariff.DataFlow, func(f *facts, s *step) *Case {
			meter, found := s.meter(tariff.DataFlowVCore)
			memory := meter.Tier == tariff.MemoryOptimized
			if !found || !s.still(func(a *attribution.Activity) bool {
				return a.Rows.Count > 0 && a.Rows.High <= fewRows &&
					(a.Cores > tariff.MinDataFlowCores || a.Cores > 0 && memory)
			}) {
				return nil
			}
			left, kind := min(1, tariff.MinDataFlowCores/s.Cores), ""
			if memory {
				general := tariff.Meter{Family: tariff.DataFlowVCore, Tier: tariff.General}
				left *= ratio(f.rate(s.Owner, general, meter.Meter), f.rate(s.Owner, meter.Meter, meter.Meter))
				kind = " memory-optimized"
			}
			evidence := fmt.Sprintf("%s ran %s on %s%s vCores, to write up to %s rows.", s.label(),
				words.Count(s.Runs, "time"), number(s.Cores), kind, number(s.Rows.High))
			idle := f.idleAfter(s, meter)
			if idle.Sign() > 0 {
				evidence += fmt.Sprintf(
					" About %s a month that no run used is taken to be its cluster's idle time, which shrinks too.",
					f.money(idle))
			}
			return &Case{
				Evidence: evidence, Saving: new(times(f.spent(s, tariff.DataFlowVCore).Add(idle), 1-left)),
				weight: idle.Float(),
			}
		})),
	}
}

// withIdleTime makes one case of a resource's, if any has the weight of some idle time. That time is on no pipeline's
// bill, so the saving is on the whole meter.
func withIdleTime(find func(*facts) []Case) func(*facts) []Case {
	return func(f *facts) (cases []Case) {
		byResource := map[string][]Case{}
		for _, c := range find(f) {
			byResource[c.resource] = append(byResource[c.resource], c)
		}
		for _, resource := range slices.Sorted(maps.Keys(byResource)) {
			own := byResource[resource]
			if !slices.ContainsFunc(own, func(c Case) bool { return c.weight > 0 }) {
				cases = append(cases, own...)
				continue
			}
			slices.SortStableFunc(own, func(a, b Case) int { return bySaving(a.Saving, b.Saving) })
			all := Case{resource: resource, Evidence: own[0].Evidence, Saving: &bill.Money{}}
			for _, c := range own {
				*all.Saving = all.Saving.Add(*c.Saving)
			}
			if len(own) > 1 {
				all.Evidence += fmt.Sprintf(" That is the largest of %s.", words.Count(len(own), "such flow"))
			}
			cases = append(cases, all)
		}
		return cases
	}
}

// idleAfter gives a flow's part of the hours that no run used, by its runs and size. It is no more than the longest
// usual time to live could explain: the rest is debugging, or history that is missing.
func (f *facts) idleAfter(s *step, meter attribution.Meter) bill.Money {
	const longTTL = 0.5 // hours
	var idle attribution.Amount
	for _, gap := range f.gaps[meter.Resource] {
		if gap.Meter == meter && gap.Reason == attribution.Unexplained {
			idle = idle.Add(gap.Amount)
		}
	}
	weight := func(s *step) float64 { return float64(s.Runs) * cmp.Or(s.Cores, tariff.MinDataFlowCores) }
	all := 0.0
	for _, user := range f.users(meter) {
		all += weight(user)
	}
	part := min(ratio(weight(s), all), ratio(weight(s)*longTTL, idle.Quantity))
	if idle.Quantity < all/60 { // under a minute a run is rounding
		return bill.Money{}
	}
	return times(f.fromRuns(meter, idle.Cost), part*s.pace)
}

func flowStartup() rule {
	return rule{
		name: "data-flow-startup", title: "Start fewer data flow clusters",
		assumption: "With a time to live of 10 minutes, flows that follow one another share a cluster, and its idle time is paid for.",
		unpriced:   "These runs are too far apart for a time to live to pay. Combine flows or run them less often; the history cannot say which can be.",
		risk:       "A cluster runs one flow at a time, and with a time to live its cost moves to the factory's own line.",
		families:   only(tariff.DataFlowVCore),
		find: eachPipeline(func(f *facts, p *attribution.Pipeline, steps []*step) *Case {
			flows := slices.DeleteFunc(slices.Clone(steps), func(s *step) bool {
				return s.Class != tariff.DataFlow || !s.still(func(a *attribution.Activity) bool {
					return a.StartupSeconds > 0 && 2*a.StartupSeconds >= a.Seconds
				})
			})
			var cost bill.Money
			var runs, seconds, starting float64
			for _, s := range flows {
				n := float64(s.Runs)
				cost = cost.Add(f.spent(s, tariff.DataFlowVCore))
				runs += n
				seconds += n * s.Seconds
				starting += n * s.StartupSeconds
			}
			if cost.Sign() <= 0 {
				return nil
			}
			c := &Case{weight: cost.Float(),
				Evidence: fmt.Sprintf(
					"Data flows in %s ran %s times and spent %s of their time waiting for a cluster, which costs about %s a month.",
					p.Name, number(runs), percent(starting/seconds), f.money(times(cost, starting/seconds)))}
			up := uptimeOf(flows, shortTTL)
			starts := float64(len(up))
			idle, avoided := up.hours()*3600-seconds, (runs-starts)*starting/runs
			// Less idle time than the TTLs themselves means that flows overlap, and each needs its own cluster.
			if idle >= most*starts*shortTTL.Seconds() && avoided > idle {
				c.Saving = new(times(cost, (avoided-idle)/seconds))
			}
			return c
		}),
	}
}

func singlePartition() rule {
	return rule{
		name: "single-partition-sink", title: "Partition a data flow's slow sink",
		assumption: "Writing in several partitions halves the sink's time. The one published trial did better, but on few rows.",
		risk:       "The target takes more connections at once, and a sink that must write one file cannot be partitioned.",
		families:   only(tariff.DataFlowVCore),
		find: eachStep(tariff.DataFlow, func(f *facts, s *step) *Case {
			if !s.still(func(a *attribution.Activity) bool {
				return a.SinkPartitions == 1 && a.SinkSeconds >= max(60, a.Seconds/3)
			}) {
				return nil
			}
			return &Case{
				Evidence: fmt.Sprintf("%s spends %s of its %s writing through one partition.", s.label(),
					duration(s.SinkSeconds), duration(s.Seconds)),
				Saving: new(times(f.spent(s, tariff.DataFlowVCore), min(1, ratio(s.SinkSeconds, s.Seconds))/2)),
			}
		}),
	}
}

func idleFlows() rule {
	return rule{
		name: "idle-data-flow", title: "Switch off data flow debugging, or shorten the time to live", atMost: true,
		assumption: "The run history is whole, so the hours that no run used are debug sessions or idle clusters.",
		risk:       "Developers need some debug time, and without a time to live each flow waits minutes for its cluster.",
		families:   only(tariff.DataFlowVCore),
		find: eachResource(only(tariff.DataFlowVCore), func(f *facts, resource string, u usage) *Case {
			var idle attribution.Amount
			var saving bill.Money
			days := map[bill.Day]bool{}
			for _, gap := range f.gaps[resource] {
				if gap.Family == tariff.DataFlowVCore && gap.Reason == attribution.Unexplained {
					idle, saving = idle.Add(gap.Amount), saving.Add(f.fromRuns(gap.Meter, gap.Cost))
					for _, day := range gap.Days {
						days[day] = true
					}
				}
			}
			logged := f.logged(resource)
			share, lately := ratio(idle.Quantity, u.quantity(logged)), false
			for day := range days {
				lately = lately || day > logged.Last-week
			}
			if share < 0.2 || len(days) < 3 || !lately {
				return nil
			}
			return &Case{Saving: &saving,
				Evidence: fmt.Sprintf("%s vCore-hours on %s, %s of those billed, match no data flow run.",
					number(idle.Quantity), words.Count(len(days), "day"), percent(share))}
		}),
	}
}
