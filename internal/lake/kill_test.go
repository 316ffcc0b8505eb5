package lake_test

import (
	"context"
	"encoding/hex"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"spend/internal/lake"
	"spend/internal/testkit"
)

// TestMain lets the test binary stand in for a publisher that can be killed.
func TestMain(m *testing.M) {
	if store := os.Getenv("SPEND_TEST_PUBLISH"); store != "" {
		must(lake.Publish(context.Background(), lake.Job{Store: store, Client: "a", Target: os.Args[1]}))
		return
	}
	m.Run()
}

// largeApril restates April to 10,000, with tags that pack into no less than 5 MB.
func largeApril() testkit.Run {
	noise, bytes := rand.NewChaCha8([32]byte{}), make([]byte, 500)
	run := testkit.Run{Submitted: "2022-05-20"}
	for range 10_000 {
		must(noise.Read(bytes))
		run.Lines = append(run.Lines, testkit.Line{
			Date: "2022-04-15", Tags: map[string]string{"noise": hex.EncodeToString(bytes)},
		})
	}
	return run
}

func TestAKilledPublisherLeavesWholeMonths(t *testing.T) {
	const before, after = "a actual 2022-03 31.00, a actual 2022-04 30.00",
		"a actual 2022-03 31.00, a actual 2022-04 10000.00"
	p, store := inFolder(t), twoMonths(t)
	p.publish(t, store, "a")
	testkit.Load(t, store, testkit.Exports(t, largeApril()))

	publisher := exec.CommandContext(t.Context(), os.Args[0], p.target)
	publisher.Env = append(os.Environ(), "SPEND_TEST_PUBLISH="+store)
	must(0, publisher.Start())
	ended := make(chan error, 1)
	go func() { ended <- publisher.Wait() }()
	staging := filepath.Join(p.target, "_staging", "a")
	for unfinished := []os.DirEntry(nil); len(unfinished) == 0 && len(ended) == 0; time.Sleep(100 * time.Microsecond) {
		unfinished, _ = os.ReadDir(staging)
	}
	_ = publisher.Process.Kill() // on a busy machine it may have finished
	t.Log("the publisher ended with", <-ended)

	totals := p.totals(t)
	if totals != before && totals != after {
		t.Fatalf("the lake holds %s", totals)
	}
	t.Log("killed before the swap:", totals == before)
	equal(t,
		p.read(t,
			`select (sum(cost) = sum((month_coverage ->> '$.coverage.subtotals[0].cost')::decimal))::varchar from LINES`),
		"true")
	p.publish(t, store, "a")
	equal(t, p.totals(t), after)
	if _, err := os.Stat(staging); err == nil {
		t.Error("the unfinished file was left")
	}
}
