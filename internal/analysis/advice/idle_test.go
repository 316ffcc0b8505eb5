package advice_test

import (
	"fmt"
	"time"
)

func idleScenarios() []scenario {
	fetch := copying{seconds: 20, from: "Rest", to: "Json", rows: rows(1)}.as("Fetch")
	fill := copying{seconds: 20, from: "Json", to: "AzureSql"}.as("Fill")
	reload := fill
	reload.input = `{"source":{"type":"JsonSource"},"sink":{"type":"AzureSqlSink","preCopyScript":"truncate table t"}}`
	pull := func(timeout int) []job {
		return pipeline(daily, activity{name: "Pull", kind: "Copy", seconds: 1800, failsEvery: 15, timeout: timeout,
			output: func(n int) string {
				hours := 2
				if n%15 == 0 {
					hours = timeout / 900
				}
				return fmt.Sprintf("{%s}", billed("DataMovement", "AzureIR", float64(hours)))
			}})
	}
	private := pipeline(daily, activity{name: "Pull", kind: "Copy", seconds: 300})
	return []scenario{
		// 720 copies of a minute are 12 hours at 1.00, less 0.00025.
		{rule: "table-swap", when: "a file from an API replaces a table", bill: inApril(diuHours("3.2")),
			runs: pipeline(time.Hour, fetch, reload), want: "12.00", says: "Fetch had saved from an API"},
		{rule: "table-swap", when: "a file from an API is appended", bill: inApril(diuHours("3.2")),
			runs: pipeline(time.Hour, fetch, fill), want: silent},
		// Two hangs of 12 hours at 1.00 an hour would end after one.
		{
			rule: "timeouts", when: "a copy hangs twice", bill: inApril(diuHours("48")), runs: pull(43200),
			want: "22.00", says: "2 times, after 12 h",
		},
		{
			rule: "timeouts", when: "the timeout is tight already", bill: inApril(diuHours("48")), runs: pull(3600),
			want: silent,
		},
		// 4 DIUs for 15 minutes are one DIU-hour a day, so 39 go, at 0.25.
		{
			rule: "idle-dius", when: "far more is billed than used", bill: inApril(vnet("Data Movement", "40", "0.25")),
			runs: private, want: "292.50",
		},
		{
			rule: "idle-dius", when: "the bill is what the copies need",
			bill: inApril(vnet("Data Movement", "1", "0.25")), runs: private, want: silent,
		},
		// Three quarters of 8 vCore-hours of work and 8 of idling a day, at 0.30.
		{rule: "oversized-data-flow", when: "its cluster idles too", bill: inApril(flowHours("16")),
			runs: pipeline(daily, flow{seconds: 900, cores: 32, rows: 10}.activity()), want: "108.00",
			says: "idle time"},
	}
}
