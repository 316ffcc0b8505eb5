package advice_test

import (
	"slices"
	"time"

	"spend/internal/testkit"
)

func copyScenarios() []scenario {
	stage := copying{seconds: 24, from: "Rest", to: "AzureSql"}.as("Stage")
	publish := copying{seconds: 24, from: "AzureSql", to: "AzureSql"}.as("Publish")
	procedure := activity{name: "Swap", kind: "SqlServerStoredProcedure", seconds: 4}
	twoHourly := inApril(diuHours("3.2"), thousandRuns("0.072")) // 48 copies a day, each 4/60 DIU-hours
	small := copying{seconds: 24}.as("Copy")
	everyOther := func(n int) int { return 400 * (n % 2) }
	wide := copying{seconds: 200, dius: 16, bytes: 30e6}
	narrow := copying{seconds: 200, bytes: 30e6}
	return []scenario{
		// Published for this design: $156.96 before and $84.98 after, which is $71.98.
		{rule: "table-swap", when: "two copies run every ten minutes",
			bill: inApril(diuHours("19.2"), thousandRuns("0.432")),
			runs: pipeline(10*time.Minute, stage, publish), want: "71.98",
			says: "Publish in Load ran 4,320 times, just after Stage and with as many rows"},
		// 720 × (4 × 0.25 - 0.00025) / 60
		{rule: "table-swap", when: "the stores are not named but the rows match", bill: twoHourly,
			runs: pipeline(time.Hour, small, copying{seconds: 24}.as("Again")), want: "12.00",
			says: "does not name the stores"},
		// 720 × (4 × 0.20 - 0.0002) / 60
		{rule: "table-swap", when: "the bill has a discount",
			bill: inApril(testkit.Line{Quantity: "3.2", Price: "0.20"}),
			runs: pipeline(time.Hour, stage, publish), want: "9.60"},
		{rule: "table-swap", when: "one source goes to two sinks", bill: twoHourly, want: silent,
			runs: pipeline(time.Hour, stage, copying{seconds: 24, from: "Rest", to: "Parquet"}.as("Archive"))},
		{rule: "table-swap", when: "the staging area is files", bill: twoHourly, want: silent,
			runs: pipeline(time.Hour, copying{seconds: 24, from: "Rest", to: "Parquet"}.as("Land"),
				copying{seconds: 24, from: "Parquet", to: "AzureSql"}.as("Load"))},
		{rule: "table-swap", when: "the copies move different tables", bill: twoHourly, want: silent,
			runs: pipeline(time.Hour, stage,
				copying{seconds: 24, rows: rows(7), from: "AzureSql", to: "AzureSql"}.as("Other"))},
		{rule: "table-swap", when: "the swap was made during the month",
			bill: stepped(diuHours("3.2"), diuHours("1.6")), want: silent,
			runs: changed(pipeline(time.Hour, stage, publish), pipeline(time.Hour, stage, procedure))},
		{rule: "table-swap", when: "a procedure would keep a VNet node up",
			bill: inApril(vnet("Data Movement", "3.2", "0.25")), want: silent,
			runs: pipeline(time.Hour, copying{seconds: 24, meter: "ManagedVNetIR"}.as("Stage"),
				copying{seconds: 24, meter: "ManagedVNetIR"}.as("Publish"))},

		// Half of 1,440 × (4 × 0.25 / 60 + 0.001)
		{rule: "schedule", when: "a short copy runs every half hour",
			bill: inApril(diuHours("3.2"), thousandRuns("0.048")),
			runs: pipeline(30*time.Minute, small), want: "12.72", says: "Load ran 1,440 times, every 30 min"},
		// Half of 720 × 4 × 0.25 / 60
		{rule: "schedule", when: "an hourly copy often finds nothing", bill: inApril(diuHours("1.6")),
			runs: pipeline(time.Hour, copying{seconds: 24, rows: everyOther}.as("Copy")), want: "6.00",
			says: "50% of them found nothing"},
		{
			rule: "schedule", when: "an hourly copy always has work", bill: inApril(diuHours("1.6")),
			runs: pipeline(time.Hour, small), want: silent,
		},
		{
			rule: "schedule", when: "the copies are long", bill: inApril(diuHours("16")),
			runs: pipeline(30*time.Minute, copying{seconds: 300}.as("Copy")), want: silent,
		},
		{rule: "schedule", when: "it was slowed during the month", bill: stepped(diuHours("3.2"), diuHours("1.6")),
			runs: changed(pipeline(30*time.Minute, small), pipeline(time.Hour, small)), want: silent},

		// 120 loops of 12 minutes become 2 minutes each, at $1 an hour; 11 runs in 12 go.
		{rule: "tiny-copies", when: "a loop copies twelve small files",
			bill: inApril(diuHours("3.2"), thousandRuns("0.048")),
			runs: pipeline(6*time.Hour, copying{seconds: 9, times: 12}.as("Copy")), want: "21.32",
			says: "runs 12 times in each pipeline run"},
		{rule: "tiny-copies", when: "each copy fills most of its minute", bill: inApril(diuHours("3.2")),
			runs: pipeline(6*time.Hour, copying{seconds: 45, times: 12}.as("Copy")), want: silent},
		{
			rule: "tiny-copies", when: "there is no loop", bill: inApril(diuHours("1.6")),
			runs: pipeline(time.Hour, copying{seconds: 9}.as("Copy")), want: silent,
		},

		// 180 × 4 minutes × 12 DIUs × 0.25 / 60
		{rule: "excess-dius", when: "16 DIUs move 30 MB", bill: inApril(diuHours("6.4")),
			runs: pipeline(4*time.Hour, wide.as("Copy")),
			want: "36.00", says: "uses 16 DIUs to move up to 30 MB"},
		// As it is now: 180 × 4 minutes × 4 DIUs × 0.25 / 60
		// 30 nights × 4 minutes × 12 DIUs × 0.25 / 60
		{rule: "excess-dius", when: "one night of history stands for the month", bill: inApril(diuHours("1.06666667")),
			want: "6.00",
			runs: []job{{name: "Load", every: daily, to: "2022-04-01", activities: []activity{wide.as("Copy")}}}},
		{rule: "excess-dius", when: "it ran once, beside a nightly copy",
			bill: slices.Concat(inApril(diuHours("1")), testkit.On("2022-04-30", diuHours("64"))), want: silent,
			runs: append(pipeline(daily, narrow.as("Copy")), job{
				name: "Once", every: daily, from: "2022-04-30",
				activities: []activity{copying{seconds: 3600, dius: 64, bytes: 30e6}.as("Copy")},
			})},
		{rule: "excess-dius", when: "they were cut to 8 during the month",
			bill: stepped(diuHours("6.4"), diuHours("3.2")), want: "12.00", says: "uses 8 DIUs",
			runs: changed(pipeline(4*time.Hour, wide.as("Copy")),
				pipeline(4*time.Hour, copying{seconds: 200, dius: 8, bytes: 30e6}.as("Copy")))},
		{rule: "excess-dius", when: "they were cut to 4 during the month",
			bill: stepped(diuHours("6.4"), diuHours("1.6")), want: silent,
			runs: changed(pipeline(4*time.Hour, wide.as("Copy")), pipeline(4*time.Hour, narrow.as("Copy")))},
		{rule: "excess-dius", when: "16 DIUs move 10 GB", bill: inApril(diuHours("6.4")), want: silent,
			runs: pipeline(4*time.Hour, copying{seconds: 200, dius: 16, bytes: 10e9}.as("Copy"))},

		// 30 × 29 minutes × 4 × 0.25 / 60
		{rule: "full-reload", when: "every night copies the same rows", bill: inApril(diuHours("2")), want: "14.50",
			says: "5,000,000 rows",
			runs: pipeline(daily, copying{seconds: 1800, rows: rows(5_000_000)}.as("Copy"))},
		{rule: "full-reload", when: "the rows vary", bill: inApril(diuHours("2")), want: silent,
			runs: pipeline(daily,
				copying{seconds: 1800, rows: func(n int) int { return 1_000_000 * (1 + n%3) }}.as("Copy"))},
		{
			rule: "full-reload", when: "a migration is under way", bill: stepped(diuHours("1"), diuHours("512")),
			want: silent, runs: migrating(),
		},

		// 45 failures × 30 minutes × 4 × 0.25 / 60
		{rule: "failing-runs", when: "one run in four fails", bill: inApril(diuHours("12")), want: "22.50",
			says: "failed in 45 of its 180 runs (25%)",
			runs: pipeline(4*time.Hour, copying{seconds: 1800, failsEvery: 4}.as("Copy"))},
		// 10 of 30 nights, at 100 × 0.15 each
		{rule: "failing-runs", when: "a notebook fails", resource: pool, bill: inApril(sparkHours("100")),
			want: "150.00",
			runs: pipeline(daily, activity{name: "Score", kind: "SynapseNotebook", seconds: 3600, failsEvery: 3})},
		{rule: "failing-runs", when: "failures are rare", bill: inApril(diuHours("48")), want: silent,
			runs: pipeline(time.Hour, copying{seconds: 1800, failsEvery: 50}.as("Copy"))},
		{rule: "failing-runs", when: "it was fixed during the month", bill: inApril(diuHours("12")), want: silent,
			runs: changed(pipeline(4*time.Hour, copying{seconds: 1800, failsEvery: 2}.as("Copy")),
				pipeline(4*time.Hour, copying{seconds: 1800}.as("Copy")))},

		// Half of 30 × 40 runs, at a made-up cent a run
		{rule: "polling", when: "a loop waits and asks", bill: inApril(dearRuns()), want: "6.00",
			says: "goes round 20 times",
			runs: pipeline(daily, activity{name: "Until", kind: "Until"}, waits(),
				activity{name: "Ask", kind: "WebActivity", seconds: 1, times: 20})},
		{rule: "polling", when: "the loop is over a list", bill: inApril(dearRuns()), want: silent,
			runs: pipeline(daily, activity{name: "Each", kind: "ForEach"}, waits(),
				activity{name: "Send", kind: "WebActivity", seconds: 1, times: 20})},
	}
}

func waits() activity { return activity{name: "Wait", kind: "Wait", seconds: 30, times: 20} }

func dearRuns() testkit.Line {
	l := thousandRuns("0.042")
	l.Price = "10"
	return l
}

// migrating copies from S3 for an hour twice a day, at 256 DIUs, from 21 April.
func migrating() []job {
	from := copying{seconds: 3600, dius: 256, bytes: 3.6e12, rows: rows(9_000_000), from: "AmazonS3", to: "Binary"}
	return []job{{name: "Move", every: 12 * time.Hour, from: "2022-04-21", activities: []activity{from.as("FromS3")}}}
}

func factoryScenarios() []scenario {
	calm := testkit.Between("2022-02-01", "2022-04-30", diuHours("10"))
	burst := func(first, last string) []testkit.Line { return testkit.Between(first, last, diuHours("1000")) }
	ofPipeline := func(l testkit.Line) testkit.Line {
		l.Resource = "/pipelines/orders"
		return l
	}
	inactive := testkit.Line{Meter: "Inactive Pipeline", Unit: "1/Month", Quantity: "0.5", Price: "0.80"}
	return []scenario{
		{rule: "small-copies", when: "the bill averages a minute a copy",
			bill: inApril(diuHours("19.2"), thousandRuns("0.432")),
			want: unpriced, says: "432 activity runs and 19 DIU-hours, or 0.044 a run"},
		{rule: "small-copies", when: "the bill names the pipelines",
			bill: inApril(ofPipeline(diuHours("19.2")), ofPipeline(thousandRuns("0.288"))),
			want: unpriced, says: "shows this in orders."},
		{
			rule: "small-copies", when: "the copies are long", bill: inApril(diuHours("200"), thousandRuns("0.432")),
			want: silent,
		},
		{rule: "small-copies", when: "the runs can be judged instead",
			bill: inApril(diuHours("19.2"), thousandRuns("0.432")),
			runs: pipeline(daily, copying{seconds: 24}.as("Copy")), want: silent},

		// 30 × (100 × 0.25 - 25 hours × 0.10 - 1,000 × 0.0005)
		{
			rule: "self-hosted", when: "copies are large and steady", bill: inApril(diuHours("100"), thousandRuns("1")),
			want: unpriced, says: "machines cost $660.00 a month",
		},
		{rule: "self-hosted", when: "machines would cost more", bill: inApril(diuHours("20")), want: silent},
		{
			rule: "self-hosted", when: "it was one burst", bill: slices.Concat(calm, burst("2022-04-10", "2022-04-14")),
			want: silent,
		},
		{
			rule: "self-hosted", when: "copies are in a managed VNet",
			bill: inApril(vnet("Data Movement", "100", "0.25")), want: silent,
		},

		// 5 × 1,000 × 0.25
		{rule: "one-off-migration", when: "a burst ends", bill: slices.Concat(calm, burst("2022-04-10", "2022-04-14")),
			want: unpriced,
			says: "on 10-14 Apr 2022, against 10 on a usual day, which cost $1,250.00 extra"},
		{rule: "one-off-migration", when: "a new wide copy from S3 is still running",
			bill: stepped(diuHours("1"), diuHours("512")), runs: migrating(),
			want: unpriced, says: "so far. FromS3 in Move is new"},
		{
			rule: "one-off-migration", when: "the rise may last",
			bill: slices.Concat(calm, burst("2022-04-20", "2022-04-30")), want: silent,
		},
		{
			rule: "one-off-migration", when: "it happens every month",
			bill: slices.Concat(calm, burst("2022-03-10", "2022-03-11"), burst("2022-04-10", "2022-04-11")),
			want: silent,
		},
		{
			rule: "one-off-migration", when: "it was last month's",
			bill: slices.Concat(calm, burst("2022-03-27", "2022-03-31")), want: silent,
		},
		{
			rule: "one-off-migration", when: "use grows month by month",
			bill: byMonth(diuHours(""), "50", "100", "200", "400"), want: silent,
		},

		// 30 × 0.5 × 0.80
		{rule: "inactive-pipelines", when: "the meter is on the bill", bill: inApril(inactive), want: "12.00"},
		{
			rule: "inactive-pipelines", when: "only other operations are",
			bill: inApril(testkit.Line{Meter: "Cloud Read Write Operations", Unit: "50K"}), want: silent,
		},

		{
			rule: "billing-by-pipeline", when: "lines name only the factory", bill: inApril(diuHours("4")),
			want: unpriced, says: "$30.00 a month",
		},
		{
			rule: "billing-by-pipeline", when: "it was turned on during the month",
			bill: stepped(diuHours("4"), ofPipeline(diuHours("4"))), want: silent,
		},
		{rule: "billing-by-pipeline", when: "it is Synapse, which has none", resource: synapse, want: silent,
			bill: inApril(testkit.Line{Service: testkit.Synapse, Meter: "Azure Hosted IR Data Movement"})},
	}
}
