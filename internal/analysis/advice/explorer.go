package advice

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/words"
)

func explorerRetention() rule {
	families := only(explorer, machines, dataStored)
	return rule{
		name: "explorer-retention", title: "Down-sample old Data Explorer data, and trim retention", atMost: true,
		assumption: "All but the newest month of data is down-sampled to a hundredth of its size, and the raw data is dropped. Only storage is priced: compute falls only if the cluster can then lose nodes.",
		unpriced:   "The bill cannot say how much data is old. Compute falls only if the cluster can then lose nodes, and it keeps at least two.",
		risk:       "The raw data must be dropped for anything to be saved, and cannot be brought back.",
		families:   families,
		find: eachResource(families, func(f *facts, resource string, u usage) *Case {
			if r, rising := f.rising(u.of(dataStored), level.perMonth, storageGrowth); rising && isCluster(resource) {
				// What was stored a month ago is at least a month old.
				levels := f.levels(u.of(dataStored))
				old := times(r.to.cost, levels[len(levels)-2].quantity/r.to.quantity)
				c := &Case{Evidence: "The data stored " + f.growth(r)}
				if saving := times(old, 0.99); saving.Float() >= f.dollars(leastSaving) {
					c.Saving = &saving
				}
				return c
			}
			if r, rising := f.rising(u.of(explorer), level.perDay, 0.05); rising {
				return &Case{Evidence: "The engine's vCore-hours in a day " + f.growth(r)}
			}
			return nil
		}),
	}
}

var outsideProduction = regexp.MustCompile(
	`(?:^|[^a-z]|adx|kusto)(dev|development|test|qa|uat|sandbox|nonprod)(?:$|[^a-z]|adx|kusto)`)

// stage gives the word in a resource's name or group that says it is not for production.
func stage(resource string) string {
	_, group, _ := strings.Cut(resource, "/resourcegroups/")
	group, _, _ = strings.Cut(group, "/")
	if match := outsideProduction.FindStringSubmatch(bill.ResourceName(resource) + " " + group); match != nil {
		return match[1]
	}
	return ""
}

func explorerDevTest() rule {
	return rule{
		name: "explorer-dev-test", title: "Move a Data Explorer test cluster to the dev/test tier",
		assumption: "The cluster is not for production, as its name suggests, and the dev/test tier has no markup. Stopping it when idle would save on its machines too.",
		unpriced:   "The cluster is far larger than the dev/test tier, and the bill cannot say whether its work would fit. Try fewer nodes first, or stop it when idle.",
		risk:       "The dev/test tier is one node of 2 cores, which cannot grow, and has no SLA.",
		families:   only(explorer),
		find: eachResource(only(explorer), func(f *facts, resource string, u usage) *Case {
			cores, always := f.alwaysOn(u, anyNumber)
			if !always || stage(resource) == "" {
				return nil
			}
			c := &Case{Evidence: fmt.Sprintf("Its name or group says %q, and it pays the markup on %s round the clock.",
				stage(resource), words.Count(cores, "vCore"))}
			if cores <= 16 { // two nodes, the least that a production tier has, of a small size
				c.Saving = new(f.avoidable(u))
			}
			return c
		}),
	}
}

func explorerReservation() rule {
	const discount, steadyDays = 0.15, 84
	return rule{
		name: "explorer-reservation", title: "Reserve Data Explorer's steady vCores for a year",
		assumption: "A one-year reservation takes the list discount of 15% off the markup, and the cluster gets no smaller.",
		risk:       "Reserved hours that go unused are lost, so shrink the cluster first.",
		families:   only(explorer),
		find: eachResource(only(explorer), func(f *facts, resource string, u usage) *Case {
			days := f.knownDays()
			if len(days) < steadyDays || !f.showsPattern() || stage(resource) != "" {
				return nil
			}
			u = u.where(uncommitted)
			total, cores := u.total(f.Period), int(slices.Min(u.quantities(days[len(days)-steadyDays:]))/24+0.01)
			hours := float64(cores * 24 * f.Month.Period().Len())
			return &Case{Saving: new(times(total.Cost, discount*ratio(hours, total.Quantity))),
				Evidence: fmt.Sprintf(
					"On every day of the last 12 weeks it paid the markup on %s or more at the on-demand rate.",
					words.Count(cores, "vCore"))}
		}),
	}
}
