//go:build trino

package trino_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"spend/internal/bill"
	"spend/internal/testkit"
	"spend/queries"
)

// runHistory compares the rows of the files that lean most on the dialect, on runs that are rougher than the demo's:
// they cross midnights and months, fail, lack figures and last fractions of a second.
func (s *server) runHistory(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var log []string
	for i := range 300 {
		start := time.Date(2022, 3, 30, 0, 0, 0, 0, time.UTC).Add(time.Duration(r.Int64N(int64(120 * time.Hour))))
		length := time.Duration(r.Int64N(int64([]time.Duration{time.Minute, time.Hour, 50 * time.Hour}[i%3])))
		output := fmt.Sprintf(`"rowsCopied": %d, "dataRead": %d, "usedDataIntegrationUnits": %d`, r.IntN(3),
			r.IntN(1e9), 4<<r.IntN(4))
		log = append(log, fmt.Sprintf(
			`{"activityRunId": "a%d", "pipelineRunId": "p%d", "pipelineName": %q, "activityName": "copy %d", "activityType": "Copy",
			"status": %q, "start": %q, "end": %q, "resourceId": %q, "output": {%s}}`,
			i, i/4, []string{"Load", "LOAD"}[r.IntN(2)], r.IntN(7), []string{"Failed", "Succeeded"}[min(1, r.IntN(5))],
			start.Format(time.RFC3339Nano), start.Add(length).Format(time.RFC3339Nano), testkit.Factory("adf-main"),
			[]string{"", output}[min(1, r.IntN(4))]))
	}
	lake, store := s.newSite(t), storeOf(t, testkit.Closed(testkit.Daily("2022-04"))...)
	testkit.Load(t, store, testkit.WriteFile(t, filepath.Join(t.TempDir(), "runs.json"),
		[]byte(strings.Join(log, "\n"))))
	check(t, lake.publish(t, store, "a"))
	local, remote, april := testkit.Open(t, store), lake.open(t), testkit.Month("2022-04").Period()
	spans := struct {
		Period    bill.Period
		Pipelines []string
		Pause     int
	}{april, []string{"load"}, 600}
	work := struct {
		Period bill.Period
		By     string
	}{april, "table"}
	for name, data := range map[string]any{
		"work": work, "activities": april, "pipeline_runs": april, "typical_runs": april, "chained_copies": april,
		"busy_spans": spans,
	} {
		t.Run(name, func(t *testing.T) {
			got, want := rowsOf(t, remote, name, data), rowsOf(t, local, name, data)
			if len(want) == 0 || len(got) != len(want) {
				t.Fatalf("Trino has %d rows and the store %d", len(got), len(want))
			}
			for i := range want {
				equal(t, got[i], want[i])
			}
		})
	}
}

func rowsOf(t *testing.T, engine queries.Runner, name string, data any) []string {
	t.Helper()
	all, err := queries.Collect(t.Context(), engine, "platform/"+name+".sql", data,
		func(rows *sql.Rows, row *string) error {
			cells := make([]any, len(must(rows.Columns())))
			into := make([]any, len(cells))
			for i := range cells {
				into[i] = &cells[i]
			}
			err := rows.Scan(into...)
			*row = fmt.Sprintln(cells...)
			return err
		})
	check(t, err)
	return all
}
