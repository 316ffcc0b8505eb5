package lake_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"spend/internal/lake"
)

// TestMain lets the test binary stand in for a publisher, which waits to be killed once it has staged April.
func TestMain(m *testing.M) {
	if store := os.Getenv("SPEND_TEST_PUBLISH"); store != "" {
		job := lake.Job{Store: store, Client: "a", Target: os.Args[1]}
		must(lake.Publish(context.Background(), lake.BeforeSwap(job, func(path string) {
			if strings.Contains(path, "2022-04") {
				fmt.Fprintln(os.Stdout, "held")
				must(io.ReadAll(os.Stdin))
			}
		})))
		return
	}
	m.Run()
}

func TestAKilledPublisherLeavesWholeMonths(t *testing.T) {
	p, store := inFolder(t), twoMonths(t)
	p.publish(t, store, "a")
	restate(t, store, "2022-03")
	restate(t, store, "2022-04")

	publisher := exec.CommandContext(t.Context(), os.Args[0], p.target)
	publisher.Env = append(os.Environ(), "SPEND_TEST_PUBLISH="+store)
	said := bufio.NewReader(must(publisher.StdoutPipe()))
	defer must(publisher.StdinPipe()).Close()
	must(0, publisher.Start())
	line, _ := said.ReadString('\n')
	must(0, publisher.Process.Kill())
	if err := publisher.Wait(); err == nil || line != "held\n" {
		t.Fatalf("the publisher was not stopped before its swap: it said %q, and ended with %v", line, err)
	}
	staging := filepath.Join(p.target, "_staging", "a")
	if unfinished := must(os.ReadDir(staging)); len(unfinished) != 1 {
		t.Fatalf("April was not staged: %v", unfinished)
	}

	equal(t, p.totals(t), "a actual 2022-03 62.00, a actual 2022-04 30.00")
	equal(t,
		p.read(t,
			`select (sum(cost) = sum((month_coverage ->> '$.coverage.subtotals[0].cost')::decimal))::varchar from LINES`),
		"true")
	equal(t, p.publish(t, store, "a"), "+actual 2022-04")
	equal(t, p.totals(t), "a actual 2022-03 62.00, a actual 2022-04 60.00")
	if _, err := os.Stat(staging); err == nil {
		t.Error("the unfinished file was left")
	}
}
