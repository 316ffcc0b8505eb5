//go:build trino

package trino_test

import (
	"flag"
	"testing"
)

var benchStore = flag.String("store", "", "the store that BenchmarkQuestions publishes")

// BenchmarkQuestions reports the processor time of the cluster's tasks, which is what more workers would share.
func BenchmarkQuestions(b *testing.B) {
	if *benchStore == "" {
		b.Skip("-store names no store")
	}
	s := startServer(b)
	engine := "--engine=" + s.address("bench")
	spend(b, "publish", b.TempDir(), engine, "--store", *benchStore)
	used := func() (seconds float64) {
		check(b, s.admin.QueryRowContext(b.Context(), "select sum(split_cpu_time_ms) / 1e3 from system.runtime.tasks").
			Scan(&seconds))
		return seconds
	}
	for _, command := range []string{"top", "anomalies", "report"} {
		b.Run(command, func(b *testing.B) {
			want, before := spend(b, command, "--store", *benchStore, "--format=csv").stdout, used()
			for b.Loop() {
				if spend(b, command, engine, "--format=csv").stdout != want {
					b.Error("the cluster's answer is not the store's")
				}
			}
			b.ReportMetric((used()-before)/float64(b.N), "cpu-s/op")
		})
	}
}
