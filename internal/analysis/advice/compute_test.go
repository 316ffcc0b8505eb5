package advice_test

import (
	"slices"
	"time"

	"spend/internal/bill"
	"spend/internal/testkit"
)

func computeScenarios() []scenario {
	memory := testkit.Line{Subcategory: "Data Flow - Memory Optimized", Meter: "vCore", Quantity: "8", Price: "0.34275"}
	weekdays := func(busy, quiet testkit.Line) []testkit.Line {
		return testkit.Each("2022-04-01", "2022-04-30", func(day bill.Day) testkit.Line {
			if day.Weekend() {
				return quiet
			}
			return busy
		})
	}
	lookup := activity{name: "Look", kind: "Lookup", seconds: 120}
	queuing := copying{seconds: 110, queued: 100, meter: "ManagedVNetIR"}
	inARow := queuing
	inARow.times = 30
	return []scenario{
		// 30 hours × 24 vCores × 0.30
		{rule: "oversized-data-flow", when: "32 vCores write 2,000 rows", bill: inApril(flowHours("32")),
			runs: pipeline(daily, flow{seconds: 3600, cores: 32, rows: 2000}.activity()), want: "216.00",
			says: "on 32 vCores, to write up to 2,000 rows"},
		// 240 vCore-hours × (0.34275 - 0.27325)
		{rule: "oversized-data-flow", when: "the tier is memory-optimized", bill: inApril(memory),
			runs: pipeline(daily, flow{seconds: 3600, rows: 2000, tier: "MemoryOptimized"}.activity()), want: "16.68"},
		{rule: "oversized-data-flow", when: "it writes millions", bill: inApril(flowHours("32")),
			runs: pipeline(daily, flow{seconds: 3600, cores: 32, rows: 50_000_000}.activity()), want: silent},
		{rule: "oversized-data-flow", when: "it has the smallest cluster", bill: inApril(flowHours("8")),
			runs: pipeline(daily, flow{seconds: 3600, rows: 2000}.activity()), want: silent},

		// Each night avoids 11 starts of 4 minutes and idles for 10: 30 × 34 / 60 × 8 × 0.30
		{rule: "data-flow-startup", when: "flows follow one another", bill: inApril(flowHours("8")),
			runs: pipeline(daily, flow{seconds: 300, startup: 240, times: 12}.activity()), want: "40.80",
			says: "80% of their time"},
		{rule: "data-flow-startup", when: "they are hours apart", bill: inApril(flowHours("8")),
			runs: pipeline(2*time.Hour, flow{seconds: 300, startup: 240}.activity()), want: unpriced,
			says: "about $57.60 a month"},
		{rule: "data-flow-startup", when: "the work outlasts the start", bill: inApril(flowHours("8")),
			runs: pipeline(daily, flow{seconds: 3600, startup: 240}.activity()), want: silent},

		// 30 × 20 minutes / 60 × 8 × 0.30
		{rule: "single-partition-sink", when: "the sink takes most of the run", bill: inApril(flowHours("8")),
			runs: pipeline(daily, flow{seconds: 3600, sink: 2400, partitions: 1}.activity()), want: "24.00",
			says: "40 min of its 60 min"},
		{rule: "single-partition-sink", when: "it is partitioned", bill: inApril(flowHours("8")),
			runs: pipeline(daily, flow{seconds: 3600, sink: 2400}.activity()), want: silent},
		{rule: "single-partition-sink", when: "the sink is a small part of the run", bill: inApril(flowHours("8")),
			runs: pipeline(daily, flow{seconds: 3600, sink: 900, partitions: 1}.activity()), want: silent},

		// 21 weekdays × 64 × 0.30
		{rule: "idle-data-flow", when: "weekdays bill eight more hours",
			bill: weekdays(flowHours("72"), flowHours("8")),
			runs: pipeline(daily, flow{seconds: 3600}.activity()), want: "403.20",
			says: "1,344 vCore-hours on 21 days"},
		{
			rule: "idle-data-flow", when: "the runs explain the bill", bill: inApril(flowHours("8")),
			runs: pipeline(daily, flow{seconds: 3600}.activity()), want: silent,
		},
		{rule: "idle-data-flow", when: "there is no history", bill: inApril(flowHours("72")), want: silent},

		// 720 hours, less 720 × 12 minutes
		{rule: "idle-vnet", when: "an hourly lookup keeps a node up",
			bill: inApril(vnet("Pipeline Activity", "24", "1")),
			runs: pipeline(time.Hour, lookup), want: "576.00", says: "80% of that is idle"},
		{
			rule: "idle-vnet", when: "there is no history",
			bill: inApril(vnet("External Pipeline Activity", "24", "1")), want: unpriced,
			says: "24 hours on a usual day",
		},
		{
			rule: "idle-vnet", when: "the time to live is short", bill: inApril(vnet("Pipeline Activity", "4.8", "1")),
			runs: pipeline(time.Hour, lookup), want: silent,
		},
		{rule: "idle-vnet", when: "it was shortened during the month",
			bill: stepped(vnet("Pipeline Activity", "24", "1"), vnet("Pipeline Activity", "4.8", "1")),
			runs: pipeline(time.Hour, lookup), want: silent},
		{
			rule: "idle-vnet", when: "the runtime is Azure's",
			bill: inApril(testkit.Line{Meter: "Cloud Pipeline Activity", Quantity: "240", Price: "0.005"}),
			want: silent,
		},

		// A night bills 60 minutes, and would bill 100 s + 30 × 10 s + 10 minutes: 30 × (1 - 1000 / 3600) × $1
		{rule: "vnet-copy-ttl", when: "thirty copies queue one after another",
			bill: inApril(vnet("Data Movement", "4", "0.25")),
			runs: pipeline(daily, inARow.as("Copy")), want: "21.67", says: "30 copies in a row"},
		{rule: "vnet-copy-ttl", when: "the copies are an hour apart",
			bill: inApril(vnet("Data Movement", "3.2", "0.25")),
			runs: pipeline(time.Hour, queuing.as("Copy")), want: silent},

		// A tenth of 150 / 180 of $450
		{rule: "long-notebooks", when: "one merge takes most of the night", resource: pool,
			bill: inApril(sparkHours("100")), want: unpriced,
			runs: pipeline(daily, notebook("MergeSales", 150), notebook("Dimensions", 30)),
			says: "83% of the pool's cost, so each tenth off its time is worth $37.50 a month. If it merges"},
		{rule: "long-notebooks", when: "the time is spread evenly", resource: pool, bill: inApril(sparkHours("100")),
			want: silent,
			runs: pipeline(daily, notebook("a", 30), notebook("b", 30), notebook("c", 30), notebook("d", 30),
				notebook("e", 30))},

		// Six nights in seven, of 30 / 180 of $450
		{rule: "table-upkeep", when: "it runs every night", resource: pool, bill: inApril(sparkHours("100")),
			want: "64.29", says: "7 times a week",
			runs: pipeline(daily, notebook("Load", 150), notebook("Optimize tables", 30))},
		{
			rule: "table-upkeep", when: "it runs weekly", resource: pool, bill: inApril(sparkHours("100")),
			runs: pipeline(7*daily, notebook("Vacuum", 30)), want: silent,
		},

		// 12 vCores × 0.15 × 30 × (24 - 2 hours)
		{rule: "idle-spark", when: "the pool never pauses", resource: pool, bill: inApril(sparkHours("288")),
			runs: pipeline(daily, notebook("Load", 110)), want: "1188.00",
			says: "12 vCores round the clock, while notebooks need it for 8% of the time"},
		{
			rule: "idle-spark", when: "it never pauses and there is no history", resource: pool,
			bill: inApril(sparkHours("288")), want: unpriced,
		},
		// Notebooks run on the 1st, 3rd and so on to the 29th: 14 days between them × 100 × 0.15,
		// carried from 29 days
		// to 30
		{rule: "idle-spark", when: "it bills on days without a notebook", resource: pool,
			bill: inApril(sparkHours("100")),
			runs: pipeline(2*daily, notebook("Load", 110)), want: "217.24", says: "$210.00 on 14 days"},
		{rule: "idle-spark", when: "it bills far more than its notebooks could", resource: pool,
			bill: inApril(sparkHours("800")),
			runs: pipeline(daily, notebook("Load", 30)), want: unpriced, says: "each has 1,600 vCores"},
		{
			rule: "idle-spark", when: "the notebooks explain it", resource: pool, bill: inApril(sparkHours("100")),
			runs: pipeline(daily, notebook("Load", 110)), want: silent,
		},
		{
			rule: "idle-spark", when: "it is up and busy", resource: pool, bill: inApril(sparkHours("288")),
			runs: pipeline(time.Hour, notebook("Load", 50)), want: silent,
		},
	}
}

func serviceScenarios() []scenario {
	const lake, blobs = "Azure Data Lake Storage Gen2 Hierarchical Namespace", "General Block Blob v2"
	const testCluster = "Microsoft.Kusto/clusters/adx-dev-%d"
	scans := testkit.Line{
		Service: testkit.Synapse, Subcategory: "Serverless SQL Pool", Meter: "Standard Data Processed", Unit: "1 TB",
		Price: "5",
	}
	notAtWeekends := slices.DeleteFunc(inApril(dwuHours("120")), func(l testkit.Line) bool {
		return testkit.Day(l.Date).Weekend()
	})
	begunInMarch := slices.DeleteFunc(stored(lake, 9000, 9000), func(l testkit.Line) bool {
		return l.Date < "2022-03-15"
	})
	return []scenario{
		// 30 × 12 hours × 5 × 1.20
		{
			rule: "pause-dedicated-sql", when: "it runs all month", resource: sqlPool, bill: inApril(dwuHours("120")),
			want: "2160.00", says: "500 DWUs",
		},
		// 30 × 12 hours × 1 × 1.20
		{
			rule: "pause-dedicated-sql", when: "it was made smaller during the month", resource: sqlPool,
			bill: stepped(dwuHours("120"), dwuHours("24")), want: "432.00", says: "100 DWUs",
		},
		{
			rule: "pause-dedicated-sql", when: "it runs ten hours a day", resource: sqlPool,
			bill: inApril(dwuHours("50")), want: silent,
		},
		{
			rule: "pause-dedicated-sql", when: "it pauses at weekends", resource: sqlPool, bill: notAtWeekends,
			want: silent,
		},
		{
			rule: "pause-dedicated-sql", when: "it is reserved", resource: sqlPool,
			bill: inApril(reserved(dwuHours("120"))), want: silent,
		},
		{
			rule: "pause-dedicated-sql", when: "it was just deleted", resource: sqlPool,
			bill: testkit.Between("2022-04-01", "2022-04-28", dwuHours("120")), want: silent,
		},

		// 30 × 12 hours × 2 nodes × $2
		{
			rule: "stop-ssis", when: "two nodes run all month", bill: inApril(ssisHours("D8 v3 AHB", "48")),
			want: "1440.00", says: "2 nodes",
		},
		{rule: "stop-ssis", when: "it runs six hours a day", bill: inApril(ssisHours("D8 v3 AHB", "6")), want: silent},
		{
			rule: "ssis-licence", when: "the licence is included",
			bill: inApril(ssisHours("D8 v3 License Included", "6")), want: unpriced, says: "180 node-hours",
		},
		{
			rule: "ssis-licence", when: "it changed during the month",
			bill: stepped(ssisHours("D8 v3 License Included", "6"), ssisHours("D8 v3 AHB", "6")), want: silent,
		},

		{rule: "rising-scans", when: "they rise every month", resource: synapse, bill: byMonth(scans, "1", "1.5", "2"),
			want: unpriced,
			says: "since February 2022, by 100% in all, and the cost went from $140.00 to $300.00"},
		{
			rule: "rising-scans", when: "only the months get longer", resource: synapse,
			bill: byMonth(scans, "2", "2", "2"), want: silent,
		},
		{
			rule: "rising-scans", when: "they go up and down", resource: synapse, bill: byMonth(scans, "1", "3", "2"),
			want: silent,
		},

		{rule: "lake-growth", when: "it only grows", resource: account, bill: stored(lake, 9000, 10000, 11000, 12000),
			want: unpriced,
			says: "by 33% in all, and the cost went from $180.00 to $240.00"},
		{
			rule: "lake-growth", when: "it is level", resource: account, bill: stored(lake, 9000, 9000, 9000, 9000),
			want: silent,
		},
		{
			rule: "lake-growth", when: "it was cleaned once", resource: account,
			bill: stored(lake, 9000, 14000, 11000, 12000), want: silent,
		},
		{rule: "lake-growth", when: "its first month was a part", resource: account, bill: begunInMarch, want: silent},
		{
			rule: "lake-growth", when: "it is no lake", resource: account,
			bill: stored(blobs, 9000, 10000, 11000, 12000), want: silent,
		},

		{
			rule: "explorer-retention", when: "its storage grows", resource: cluster,
			bill: stored(blobs, 2000, 2500, 3000), want: "49.50", says: "data stored rose", // 99% of 2,500 GB at 0.02
		},
		{
			rule: "explorer-retention", when: "it gains nodes", resource: cluster,
			bill: byMonth(markup(""), "96", "144", "192"), want: unpriced, says: "vCore-hours in a day rose",
		},
		{
			rule: "explorer-retention", when: "it is level", resource: cluster,
			bill: slices.Concat(stored(blobs, 2000, 2000, 2000), byMonth(markup(""), "96", "96", "96")), want: silent,
		},

		// 30 × 96 × 0.11
		{
			rule: "explorer-dev-test", when: "a dev cluster pays the markup", resource: testCluster,
			bill: inApril(markup("96")), want: "316.80", says: `says "dev"`,
		},
		{
			rule: "explorer-dev-test", when: "the name only has those letters",
			resource: "Microsoft.Kusto/clusters/adx-devices-%d", bill: inApril(markup("96")), want: silent,
		},

		// 15% of the 4 vCores that it always had: 0.15 × 30 × 96 × 0.11
		{
			rule: "explorer-reservation", when: "a floor has held for months", resource: cluster,
			bill: byMonth(markup(""), "96", "96", "96", "192"), want: "47.52", says: "4 vCores or more",
		},
		{
			rule: "explorer-reservation", when: "the cluster is new", resource: cluster,
			bill: byMonth(markup(""), "96", "96"), want: silent,
		},
		{
			rule: "explorer-reservation", when: "it is reserved", resource: cluster,
			bill: byMonth(reserved(markup("")), "96", "96", "96", "96"), want: silent,
		},
	}
}
