package ingest

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spend/internal/blob"
	"spend/internal/receipt"
	"spend/internal/store"
)

// historyFolder is a source folder with a store beside it.
type historyFolder struct {
	testing.TB
	in, store string
	opened    int
}

func newHistoryFolder(t testing.TB) *historyFolder {
	return &historyFolder{TB: t, in: filepath.Join(t.TempDir(), "in"), store: filepath.Join(t.TempDir(), "store[1]")}
}

func (h *historyFolder) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *historyFolder) write(name string, records ...string) {
	path := filepath.Join(h.in, name)
	h.must(os.MkdirAll(filepath.Dir(path), 0o777))
	h.must(os.WriteFile(path, []byte(strings.Join(records, "\n")), 0o666))
}

func (h *historyFolder) change(do func(*store.Writer) error) {
	h.Helper()
	w, err := store.OpenWriter(h.Context(), h.store, store.Limits{}, nil)
	h.must(err)
	h.must(do(w))
	h.must(w.Close())
}

func (h *historyFolder) ingest() (receipt receipt.Receipt) {
	step := ""
	watch := func(p Progress) {
		if p.Size > 0 && p.Step != step {
			h.opened++
		}
		step = p.Step
	}
	h.change(func(w *store.Writer) (err error) {
		receipt, err = Run(h.Context(), w, []string{h.in}, Options{Watch: watch})
		return err
	})
	return receipt
}

func (h *historyFolder) forget(name string) (removal receipt.Removal) {
	h.change(func(w *store.Writer) (err error) {
		removal, err = Forget(h.Context(), w, Target{Source: filepath.Join(h.in, name)}, blob.Access{})
		return err
	})
	return removal
}

func (h *historyFolder) expect(want string) {
	h.Helper()
	s, err := store.Open(h.Context(), h.store, store.Limits{})
	h.must(err)
	defer s.Close()
	answer, err := s.Answer(h.Context(),
		`select coalesce(string_agg(strftime(started, '%m-%d ') || status, ', ' order by started), '') from activity_runs`)
	h.must(err)
	var got string
	for row, err := range answer.Rows {
		h.must(err)
		got = *row[0]
	}
	if got != want {
		h.Errorf("got runs %q, want %q", got, want)
	}
}

func loggedRun(id int, start time.Time, status string) string {
	return fmt.Sprintf(
		`{"activityRunId":"%08x-0000-4000-8000-000000000001","pipelineRunId":"%08x-0000-4000-8000-000000000002","pipelineName":"load %d",`+
			`"activityName":"copy","activityType":"Copy","status":%q,"start":%q,"end":%q,`+
			`"resourceId":"/SUBSCRIPTIONS/AAAAAAAA-0000-4000-8000-000000000001/RESOURCEGROUPS/RG-DATA/PROVIDERS/MICROSOFT.DATAFACTORY/FACTORIES/DF",`+
			`"properties":{"Input":{"source":{"type":"AzureSqlSource"},"sink":{"type":"ParquetSink"}},"Output":{"dataRead":%d,"rowsCopied":400,"copyDuration":21,`+
			`"usedDataIntegrationUnits":4,"billingReference":{"billableDuration":[{"meterType":"AzureIR","duration":0.06666666666666667,"unit":"DIUHours"}]}}}}`,
		id, id/2, id%50, status, start.Format(time.RFC3339), start.Add(24*time.Second).Format(time.RFC3339), id)
}

func aprilAt(day int) time.Time { return time.Date(2022, 4, day, 6, 0, 0, 0, time.UTC) }

func TestARunCountsOnceWhileAnySourceHoldsIt(t *testing.T) {
	h := newHistoryFolder(t)
	h.expect("")
	h.write("a.json", loggedRun(1, aprilAt(1), "InProgress"), loggedRun(1, aprilAt(1), "Failed"),
		loggedRun(2, aprilAt(2), "Succeeded"))
	h.write("b.json", loggedRun(2, aprilAt(2), "Succeeded"), loggedRun(3, aprilAt(31), "Succeeded"),
		loggedRun(4, aprilAt(32), "Queued"))
	if got := h.ingest().History; got != (receipt.HistoryReceipt{Files: 2, Read: 4, Runs: 3}) || h.opened != 2 {
		t.Errorf("receipt %+v after opening %d files", got, h.opened)
	}
	h.expect("04-01 failed, 04-02 succeeded, 05-01 succeeded")
	if got := h.forget("b.json"); got.HistoryFiles != 1 || got.ActivityRuns != 1 {
		t.Errorf("receipt %+v", got)
	}
	h.expect("04-01 failed, 04-02 succeeded")
	if receipt := h.ingest(); receipt.Unchanged != 1 || receipt.Forgotten != 1 || h.opened != 2 {
		t.Errorf("receipt %+v after opening %d files", receipt, h.opened)
	}
	h.forget("")
	h.expect("")
}

func TestAnOverwrittenHistoryFileKeepsItsEarlierRuns(t *testing.T) {
	h := newHistoryFolder(t)
	h.write("runs.json", loggedRun(1, aprilAt(1), "Succeeded"))
	h.ingest()
	h.write("runs.json", loggedRun(2, aprilAt(2), "Failed"))
	h.ingest()
	h.expect("04-01 succeeded, 04-02 failed")
}

func TestADamagedHistoryFileLeavesNothing(t *testing.T) {
	h := newHistoryFolder(t)
	h.write("a.json", loggedRun(1, aprilAt(1), "Succeeded"))
	h.write("b.json", loggedRun(2, aprilAt(2), "Succeeded"), `{"activityRunId":`)
	h.write("c.json", loggedRun(3, aprilAt(3), "Succeeded"))
	if refused := h.ingest().Refused; len(refused) != 1 || !strings.Contains(refused[0].Reason, "b.json, line 2") {
		t.Errorf("refused %v", refused)
	}
	h.expect("04-01 succeeded, 04-03 succeeded")
}

func TestALogTableGivesWayToAzuresRecord(t *testing.T) {
	h := newHistoryFolder(t)
	h.write("log.csv", "pipeline,activity,start,end,status",
		"Load 1,copy,01/04/2022 06:00:02,01/04/2022 06:00:30,error",
		"Load 1,copy,13/04/2022 06:00,13/04/2022 06:01,error")
	h.write("runs.json", loggedRun(1, aprilAt(1), "Succeeded"))
	h.ingest()
	h.expect("04-01 succeeded, 04-13 failed")
}

func TestHourlyBlobsMakeAFileAMonth(t *testing.T) {
	h := newHistoryFolder(t)
	for hour := range 200 {
		h.write(fmt.Sprintf("h=%d/PT1H.json", hour),
			loggedRun(hour, aprilAt(1).Add(time.Duration(hour)*time.Hour), "Succeeded"))
	}
	runs := h.ingest().History.Runs
	if files, _ := os.ReadDir(filepath.Join(h.store, "lines")); runs != 200 || len(files) != 1 {
		t.Errorf("%d runs in %d files", runs, len(files))
	}
}

// BenchmarkHistory loads a month of a million runs, from one file and from 30,000.
func BenchmarkHistory(b *testing.B) {
	const runs = 1_000_000
	for _, files := range []int{1, 30_000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			h := newHistoryFolder(b)
			for n := range files {
				name := fmt.Sprintf("h=%d/PT1H.json", n)
				h.write(name)
				file, err := os.Create(filepath.Join(h.in, name))
				h.must(err)
				out := bufio.NewWriter(file)
				for id := n * runs / files; id < (n+1)*runs/files; id++ {
					fmt.Fprintln(out, loggedRun(id, aprilAt(1).Add(time.Duration(id)*2*time.Second), "Succeeded"))
				}
				h.must(out.Flush())
				h.must(file.Close())
			}
			for b.Loop() {
				h.must(os.RemoveAll(h.store))
				if got := h.ingest().History.Runs; got != runs {
					b.Fatal(got, "runs")
				}
			}
		})
	}
}
