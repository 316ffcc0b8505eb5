package advice

import (
	"fmt"
	"slices"
	"strings"

	"spend/internal/analysis/attribution"
	"spend/internal/words"
)

func anyNumber(int) bool { return true }

func pauseDedicatedSQL() rule {
	sizes := []int{1, 2, 3, 4, 5, 10, 15, 20, 25, 30, 50, 60, 75, 100, 150, 300} // in hundreds of DWUs
	return rule{
		name: "pause-dedicated-sql", title: "Pause the dedicated SQL pool at night",
		assumption: "It can be paused for 12 hours a day. Storage and reserved hours cost the same.",
		risk:       "Nothing can query or load it while it is paused. A larger pool that already pauses for the same hours every day looks the same on a bill.",
		families:   only(dedicatedSQL),
		find: eachResource(only(dedicatedSQL), func(f *facts, _ string, u usage) *Case {
			units, always := f.alwaysOn(u, func(units int) bool { return slices.Contains(sizes, units) })
			if !always {
				return nil
			}
			return &Case{
				Saving: new(times(f.avoidable(u), 0.5)),
				Evidence: fmt.Sprintf("It is billed as %s DWUs for 24 hours a day, weekends included.",
					number(float64(100*units))),
			}
		}),
	}
}

func stopSSIS() rule {
	return rule{
		name: "stop-ssis", title: "Stop the SSIS runtime between jobs",
		assumption: "A pipeline starts it before its packages and stops it after them, which leaves it off for 12 hours a day.",
		risk:       "It is slow to start, and a package that is run while it is off fails.",
		families:   only(ssis),
		find: eachResource(only(ssis), func(f *facts, _ string, u usage) *Case {
			nodes, always := f.alwaysOn(u, anyNumber)
			if !always {
				return nil
			}
			return &Case{
				Saving: new(times(f.avoidable(u), 0.5)),
				Evidence: fmt.Sprintf("It is billed as %s for 24 hours a day, weekends included.",
					words.Count(nodes, "node")),
			}
		}),
	}
}

func ssisLicence() rule {
	return rule{
		name: "ssis-licence", title: "Use Azure Hybrid Benefit for SSIS",
		assumption: "The bill does not show the price without the licence, nor whether there are licences to spare.",
		risk:       "It needs SQL Server licences with Software Assurance.",
		families:   only(ssis),
		find: eachResource(only(ssis), func(f *facts, _ string, u usage) *Case {
			u = u.where(func(c attribution.Charge) bool {
				return f.Period.Has(c.Day) && strings.Contains(strings.ToLower(c.Meter), "license included")
			})
			if len(u) == 0 || f.byDay(f.Month) && u[len(u)-1].Day <= f.Period.Last-week {
				return nil
			}
			return &Case{
				Evidence: fmt.Sprintf("%s node-hours were billed with a SQL Server licence included, as %s.",
					number(u.quantity(f.Period)), u[len(u)-1].Meter),
			}
		}),
	}
}

func risingScans() rule {
	return rule{
		name: "rising-scans", title: "Make serverless SQL queries read less",
		assumption: "The bill does not say which queries read the data. Parquet, partitions and a daily limit all cut it; sys.dm_exec_requests_history has the largest.",
		risk:       "A limit makes queries fail once it is reached.",
		families:   only(serverlessSQL),
		find: eachResource(only(serverlessSQL), func(f *facts, _ string, u usage) *Case {
			if r, rising := f.rising(u, level.perDay, 0.1); rising {
				return &Case{Evidence: "The data processed in a day " + f.growth(r)}
			}
			return nil
		}),
	}
}

// storageGrowth is the least monthly growth of stored data that is worth a look.
const storageGrowth = 0.03

func lakeGrowth() rule {
	return rule{
		name: "lake-growth", title: "OPTIMIZE and VACUUM the lake's tables",
		assumption: "The bill cannot say how much is old versions of Delta tables. VACUUM with DRY RUN lists what would go.",
		risk:       "VACUUM shortens time travel, and growth may all be new data.",
		families:   only(dataStored),
		find: eachResource(only(dataStored), func(f *facts, resource string, u usage) *Case {
			if r, rising := f.rising(u, level.perMonth, storageGrowth); rising && !isCluster(resource) {
				return &Case{Evidence: "The data stored " + f.growth(r)}
			}
			return nil
		}),
	}
}
