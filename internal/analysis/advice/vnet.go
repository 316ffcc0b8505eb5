package advice

import (
	"cmp"
	"fmt"
	"slices"

	"spend/internal/analysis/attribution"
	"spend/internal/bill"
	"spend/internal/tariff"
)

func inVNet(c attribution.Charge) bool { return c.Runtime == tariff.ManagedVNet }

// users lists the steps that have a share of a meter.
func (f *facts) users(meter attribution.Meter) []*step {
	return slices.DeleteFunc(slices.Clone(f.steps), func(s *step) bool {
		return !slices.ContainsFunc(s.shares, func(share *attribution.Portion) bool { return share.Meter == meter })
	})
}

func vnetMeter(resource string, family tariff.Family) attribution.Meter {
	return attribution.Meter{Resource: resource, Meter: tariff.Meter{Family: family, Runtime: tariff.ManagedVNet}}
}

func idleVNet() rule {
	const longDay = 8 // node-hours
	families := only(tariff.PipelineActivity, tariff.ExternalActivity)
	return rule{
		name: "idle-vnet", title: "Shorten the managed VNet's time to live",
		assumption: "Nodes idle for 10 minutes after their last activity, where they now idle for up to 60.",
		unpriced:   "The data does not show idle time that a shorter time to live would remove. Bunch the schedules, or move work that needs no private link to the Azure runtime.",
		risk:       "More activities wait a minute or two for a node. Leaving the VNet is a security decision.",
		families:   families, runtime: tariff.ManagedVNet,
		find: eachResource(families, func(f *facts, resource string, u usage) *Case {
			u = u.where(inVNet)
			if !f.showsPattern() {
				return nil
			}
			daily := f.usual(u)
			var saving bill.Money
			var billed, needed float64
			for _, family := range families {
				meter := vnetMeter(resource, family)
				total, steps := u.of(family).total(f.logged(resource)), f.users(meter)
				if len(steps) == 0 || total.Quantity <= 0 {
					continue
				}
				// Hours beyond what the longest TTL explains have another cause, and would stay.
				short, long := uptimeOf(steps, shortTTL).hours(), uptimeOf(steps, tariff.VNetTTL).hours()
				pace := ratio(f.avoidable(u.of(family)).Float(), f.monthly(u.of(family).cost(f.Period)).Float())
				idle := max(0, min(total.Quantity*pace, long)-short)
				saving = saving.Add(f.fromRuns(meter, times(total.Cost, idle/total.Quantity)))
				billed += total.Quantity
				needed += total.Quantity - idle
			}
			evidence := fmt.Sprintf("Managed VNet nodes are billed for %s hours on a usual day.", number(daily))
			switch {
			case needed < most*billed && daily > 0:
				return &Case{
					Saving: &saving,
					Evidence: fmt.Sprintf("%s Going by the runs, %s of that is idle time beyond 10 minutes.", evidence,
						percent(1-needed/billed)),
				}
			case daily >= longDay:
				return &Case{Evidence: evidence}
			}
			return nil
		}),
	}
}

func vnetCopyTTL() rule {
	return rule{
		name: "vnet-copy-ttl", title: "Keep compute up between managed VNet copies",
		assumption: "With a time to live of 10 minutes only the first copy of a series queues, and its DIUs are paid for until 10 minutes after the last.",
		risk:       "It costs more if the copies move apart, or run side by side.",
		families:   only(tariff.CloudMovement), runtime: tariff.ManagedVNet,
		find: eachPipeline(func(f *facts, p *attribution.Pipeline, steps []*step) *Case {
			meter := vnetMeter(p.Owner, tariff.CloudMovement)
			copies := slices.DeleteFunc(slices.Clone(steps), func(s *step) bool {
				own, _ := s.meter(tariff.CloudMovement)
				return own != meter || !s.still(func(a *attribution.Activity) bool {
					return a.Billed > 0 && 2*a.QueueSeconds >= copySeconds(a)
				})
			})
			var cost bill.Money
			var runs, seconds, queued, billed, dius float64
			for _, s := range copies {
				n := float64(s.Runs)
				cost, dius = cost.Add(f.spent(s, tariff.CloudMovement)), max(dius, cmp.Or(s.DIUs, tariff.MinDIUs))
				runs, seconds, queued, billed = runs+n, seconds+n*s.Seconds, queued+n*s.QueueSeconds, billed+n*s.Billed
			}
			up := uptimeOf(copies, shortTTL)
			starts := float64(len(up))
			if starts == 0 || up.hours()*3600-seconds < most*starts*shortTTL.Seconds() {
				return nil
			}
			reserved := dius * (up.hours() - (runs-starts)*queued/runs/3600)
			return &Case{Saving: new(times(cost, 1-reserved/billed)),
				Evidence: fmt.Sprintf("%s runs %s copies in a row, and each queues for %s of its %s.",
					p.Name, number(runs/starts), duration(queued/runs), duration(seconds/runs))}
		}),
	}
}

func idleDIUs() rule {
	return rule{
		name: "idle-dius", title: "Reserve fewer DIUs in the managed VNet", atMost: true,
		assumption: "The run history is whole, and the runtime keeps up only the DIUs that the copies use side by side, for 10 minutes after the last.",
		risk:       "Copies queue when more run at once than the reserved DIUs can serve.",
		families:   only(tariff.CloudMovement), runtime: tariff.ManagedVNet,
		find: eachResource(only(tariff.CloudMovement), func(f *facts, resource string, u usage) *Case {
			meter := vnetMeter(resource, tariff.CloudMovement)
			u = u.where(inVNet)
			steps, billed := f.users(meter), u.total(f.logged(resource))
			var used, widest float64
			for _, s := range steps {
				dius := cmp.Or(s.DIUs, tariff.MinDIUs)
				used, widest = used+float64(s.Runs)*dius*billedMinutes(s.Seconds)/60, max(widest, dius)
			}
			needed := max(used, widest*uptimeOf(steps, shortTTL).hours())
			if !f.showsPattern() || needed == 0 || billed.Quantity < 2*needed {
				return nil
			}
			pace := ratio(f.avoidable(u).Float(), f.monthly(u.cost(f.Period)).Float())
			return &Case{Saving: new(f.fromRuns(meter, times(billed.Cost, pace-needed/billed.Quantity))),
				Evidence: fmt.Sprintf(
					"The managed VNet billed %s DIU-hours while its copies used %s, so reserved DIUs stand idle.",
					number(billed.Quantity), number(used))}
		}),
	}
}
