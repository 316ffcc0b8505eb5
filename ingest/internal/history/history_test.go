package history

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"spend/ingest/internal/cell"
	"spend/ingest/internal/delimited"
	"spend/internal/bill"
)

const (
	factory    = "/subscriptions/s/resourcegroups/rg/providers/microsoft.datafactory/factories/df"
	copyOutput = `{"rowsCopied":400,"copyDuration":21,"usedDataIntegrationUnits":"4","token":"hunter2",` +
		`"billingReference":{"billableDuration":[{"meterType":"AzureIR","duration":0.25,"unit":"DIUHours"}],"totalBillableDuration":[{"duration":9}]}}`
	restRun = `{"activityRunId":"A-1","pipelineRunId":"p-1","pipelineName":"Load Orders","activityName":"copy","activityType":"Copy",` +
		`"status":"Succeeded","activityRunStart":"2026-03-14T06:00:03Z","activityRunEnd":"2026-03-14T06:00:27+00:00","error":{"details":[]},` +
		`"id":"/SUBSCRIPTIONS/S/RESOURCEGROUPS/RG/PROVIDERS/MICROSOFT.DATAFACTORY/FACTORIES/DF/pipelineruns/p-1/activityruns/a-1","output":` +
		copyOutput + `}`
	blobRun = `{"Level":4,"level":"Informational","pipelineName":"Load Orders","activityName":"copy","activityRunId":"a-1","activityType":"Copy",` +
		`"status":%q,"start":"2026-03-14T06:00:03.0000000Z","end":%q,"properties":{"Output":%s}}` + "\n"
)

func read(text string, options Options) (runs []bill.ActivityRun, summary Summary, err error) {
	summary, err = Read(bufio.NewReaderSize(strings.NewReader(text), delimited.HeaderWindow), options,
		func(r *bill.ActivityRun) error {
			runs = append(runs, *r)
			return nil
		})
	return runs, summary, err
}

func formats() map[string]string {
	queued := fmt.Sprintf(blobRun, "Queued", "1601-01-01T00:00:00Z", "null")
	quoted := `"` + strings.ReplaceAll(copyOutput, `"`, `""`) + `"`
	return map[string]string{
		"REST":           `{"value":[` + restRun + `],"continuationToken":null}`,
		"bare array":     "[\r\n" + restRun + "]",
		"one record":     restRun,
		"documents":      `{"value":[]}` + "\n" + `{"Value":[` + restRun + `]}[]`,
		"array of pages": `[{"value":[` + restRun + `]}]`,
		"snake case":     strings.NewReplacer("activityRun", "activity_run_", "Name", "_name").Replace(restRun),
		"blob":           queued + fmt.Sprintf(blobRun, "Succeeded", "2026-03-14T06:00:27Z", copyOutput),
		"blob with text": fmt.Sprintf(blobRun, "Succeeded", "2026-03-14T06:00:27Z", strconv.Quote(copyOutput)),
		"old blob":       `{"records":[` + fmt.Sprintf(blobRun, "Succeeded", "2026-03-14T06:00:27Z", copyOutput) + `]}`,
		"PowerShell 5.1": `[{"ActivityRunId":"a-1","PipelineName":"Load Orders","ActivityName":"copy","ActivityType":"Copy",` +
			`"ActivityRunStart":"\/Date(1773468003000)\/","ActivityRunEnd":"\/Date(1773468027000)\/","Output":` +
			strconv.Quote(copyOutput) + `}]`,
		"Log Analytics API": `{"tables":[{"columns":[{"name":"PipelineName"},{"name":"ActivityName"},{"name":"ActivityRunId"},` +
			`{"name":"ActivityType"},{"name":"Start"},{"name":"End"},{"name":"Output"}],"rows":[["Load Orders","copy","a-1","Copy",` +
			`"2026-03-14T06:00:03Z","2026-03-14T06:00:27Z",` + strconv.Quote(copyOutput) + `]]}]}`,
		"AzureDiagnostics": "Category,pipelineName_s,activityName_s,activityRunId_g,activityType_s,start_t [UTC],end_t [UTC]," +
			"Output_rowsCopied_d,Output_usedDataIntegrationUnits_d,Output_billingReference_billableDuration_s\n" +
			"TriggerRuns,,,,,2026-03-14T06:00:00Z,2026-03-14T06:00:01Z,,,\n" +
			`ActivityRuns,Load Orders,copy,a-1,Copy,2026-03-14T06:00:03Z,2026-03-14T06:00:27Z,400,4,"[{""meterType"":""AzureIR"",""duration"":0.25}]"`,
		"Log Analytics": "Type,PipelineName,ActivityName,ActivityRunId,ActivityType,Status,Start [UTC],End [UTC],Output\r\n" +
			`ADFActivityRun,Load Orders,copy,a-1,Copy,InProgress,"3/14/2026, 6:00:03.000 AM","1/1/1601, 12:00:00.000 AM",` +
			"\r\n" +
			`ADFActivityRun,Load Orders,copy,a-1,Copy,Succeeded,"3/14/2026, 6:00:03.000 AM","3/14/2026, 6:00:27.000 AM",` +
			quoted + "\r\n",
	}
}

func TestEveryFormatGivesTheSameRun(t *testing.T) {
	for name, text := range formats() {
		runs, summary, err := read(text,
			Options{Location: "logs/resourceId=" + strings.ToUpper(factory) + "/y=2026/PT1H.json"})
		if err != nil || len(runs) != 1 || len(summary.Warnings) > 0 {
			t.Errorf("%s: %d runs, %v, %v", name, len(runs), summary.Warnings, err)
			continue
		}
		r := runs[0]
		got := fmt.Sprintln(r.ID, r.Resource, r.Pipeline, r.Type, r.Start.Format(time.DateTime), r.End.Sub(r.Start),
			r.Runtime, *r.Billed, *r.DIUs, *r.Rows)
		if want := "a-1 " + factory + " Load Orders Copy 2026-03-14 06:00:03 24s azure 0.25 4 400\n"; got != want {
			t.Errorf("%s:\n got %swant %s", name, got, want)
		}
		if kept, _ := json.Marshal(r); strings.Contains(string(kept), "hunter2") {
			t.Errorf("%s: the output's secret was kept", name)
		}
	}
}

func TestALogTableInEverySpellingOfTime(t *testing.T) {
	for _, times := range []string{
		"2022-04-19 13:30;2022-04-19 15:00", "2022-04-19T15:30:00+02:00;2022-04-19 10:00:00.0000000 -05:00",
		"19.04.2022 13:30:00;19.04.2022 15:00:00",
		"4/19/2022 1:30 PM;4/19/2022 3:00 pm", "44670,5625;44670.625", "19 Apr 2022 13:30;19-Apr-22 15:00:00 UTC",
	} {
		runs, _, err := read("Nightly log\n\nPipeline Name;Notebook;Start Time;End Time;Factory\n;;;;\nload;merge;"+
			times+";DF\nload;merge;2022-04-20 01:00;NULL;DF\n", Options{})
		if err != nil || len(runs) != 1 || runs[0].Start != time.Date(2022, 4, 19, 13, 30, 0, 0, time.UTC) ||
			runs[0].End.Sub(runs[0].Start) != 90*time.Minute ||
			!runs[0].MadeID || runs[0].Resource != "df" {
			t.Errorf("%s: %+v, %v", times, runs, err)
		}
	}
}

func TestAPastedNameIsTheSameName(t *testing.T) {
	runs, _, err := read("pipeline,activity,start,end\n Load\u00a0Orders\x00,copy,2022-04-19 01:00,2022-04-19 02:00\n",
		Options{})
	if err != nil || len(runs) != 1 || runs[0].Pipeline != "Load Orders" {
		t.Errorf("%+v, %v", runs, err)
	}
}

func TestADataFlowAndAStagedCopy(t *testing.T) {
	var flow, staged bill.ActivityRun
	readInput(&flow, `{"compute":{"coreCount":"16"},"source":"odd"}`, "")
	readOutput(&flow, `{"runStatus":{"computeAcquisitionDuration":139000,"metrics":{
		"quick":{"rowsWritten":14,"sinkProcessingTime":900,"stages":[{"streams":{"quick":{"totalPartitions":8}}}]},
		"slow":{"rowsWritten":2086,"sinkProcessingTime":200000,"stages":[{"streams":{"source":{"totalPartitions":4},"slow":{"totalPartitions":1}}}]}}}}`)
	readOutput(&staged,
		`{"billingReference":{"billableDuration":[{"meterType":"SelfhostedIR","duration":0.5},{"meterType":"AzureIR","duration":2}]}}`)
	got := fmt.Sprint(*flow.Cores, *flow.StartupSeconds, *flow.Rows, *flow.SinkSeconds, *flow.SinkPartitions,
		*staged.Billed, *staged.StagedHours)
	if got != "16 139 2100 200 1 2 0.5" {
		t.Error(got)
	}
}

func TestWhatIsRefusedOrLeft(t *testing.T) {
	const header = "pipeline,activity,start,end\n"
	for text, want := range map[string]string{
		`{"name":"load","properties":{"activities":[{"name":"copy"}]}}`: ErrNotHistory.Error(),
		"name,start,end\na,b,c\n":                                 ErrNotHistory.Error(),
		`{"value":[{"runId":"p","pipelineName":"load"}]}`:         ErrNoActivities.Error(),
		`{"billingReference": {}}`:                                "save whole activity runs",
		`{"value": []}`:                                           ErrNoActivities.Error(),
		"[\n" + restRun + ",\n" + restRun[:200]:                   "f, line 3: the JSON is cut off",
		restRun + "\n\n{hunter2}":                                 "f, line 3: it is not valid JSON",
		strings.Repeat("[", 40) + restRun:                         "limit of 16 levels",
		restRun + `{"output":` + strings.Repeat("[", 20000):       "10,000 levels",
		restRun + `{"output":"` + strings.Repeat("x", 2*maxValue): "limit of 16 MiB",
		"pipeline,activity,start\na,b,2022-04-19 01:00\n":         "f, line 1: run history needs",
		"ActivityRunId,ActivityName,Start,End\n":                  "f, line 1: run history needs",
		header +
			"a,b,2022-04-19,2022-04-19\n": `f, line 2: the start "2022-04-19" is not a date with a time`,
		header + "\na,b,2022-04-19 02:00,2022-04-19 01:00\n":     "f, line 3: the run starts at",
		header + "a,b,c,2022-04-19 01:00,2022-04-19 02:00\n":     "5 fields but the header has 4",
		header + "a,b,04/05/2022 01:00,04/05/2022 02:00\n":       "--date-order",
		header + "a,b,19/04/2022 01:00,19/04/2022 02:00\n":       cell.ErrOtherOrder.Error(),
		header + "caf\xe9,b,2022-04-19 01:00,2022-04-19 02:00\n": "--encoding",
	} {
		if _, _, err := read(text, Options{Location: "f"}); err == nil || !strings.Contains(err.Error(), want) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		`{"value":[` + restRun + `],"continuationToken":"more"}`:                               "continuationToken",
		fmt.Sprintf(blobRun, "Failed", "2026-03-14T06:00:27Z", strconv.Quote(copyOutput[:30])): "cut off",
		"pipeline,activity,start,end\na,b,4/5/2022 1:00 AM,4/5/2022 2:00 AM\n":                 "month first",
	} {
		if runs, summary, err := read(text, Options{}); err != nil || len(runs) != 1 ||
			!strings.Contains(fmt.Sprint(summary.Warnings), want) {
			t.Errorf("want a run and a warning of %q: %d runs, %v, %v", want, len(runs), summary.Warnings, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range formats() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		runs, _, err := read(text, Options{Location: "f"})
		if err != nil && !errors.Is(err, ErrNotHistory) && !errors.Is(err, ErrNoActivities) &&
			!errors.Is(err, ErrLoneOutput) && !strings.HasPrefix(err.Error(), "f, line ") {
			t.Errorf("the error names no line: %v", err)
		}
		for _, r := range runs {
			length := r.End.Sub(r.Start)
			if r.ID == "" || r.Pipeline == "" || length < 0 || length > maxRun || r.Billed != nil && *r.Billed < 0 {
				t.Errorf("an impossible run: %+v", r)
			}
		}
	})
}

func TestWhatCannotBeTrustedIsSaid(t *testing.T) {
	const local = "PipelineName,ActivityName,Start [Local Time],End [Local Time]\nload,copy,2026-03-14 06:00%[1]s,2026-03-14 07:00%[1]s\n"
	if _, _, err := read(fmt.Sprintf(local, ""), Options{}); !strings.Contains(fmt.Sprint(err),
		"line 2: the column \"Start [Local Time]\"") {
		t.Errorf("local times gave %v", err)
	}
	if runs, _, err := read(fmt.Sprintf(local, "+02:00"), Options{}); err != nil || runs[0].Start.Hour() != 4 {
		t.Errorf("local times with an offset gave %v, %v", runs, err)
	}
	runs, summary, err := read(strings.Replace(restRun, "DATAFACTORY/FACTORIES", "TRIDENT/WORKSPACES", 1), Options{})
	if err != nil || len(runs) > 0 || !strings.Contains(fmt.Sprint(summary.Warnings), "1 run of Fabric") {
		t.Errorf("Fabric gave %v, %v, %v", runs, summary, err)
	}
	_, summary, _ = read(strings.TrimSuffix(formats()["Log Analytics API"], "}")+`,"error":{"code":"PartialError"}}`,
		Options{})
	if !strings.Contains(fmt.Sprint(summary.Warnings), "runs are missing") {
		t.Errorf("a partial answer gave %v", summary)
	}
}

func TestAzureDiagnosticsAfterASpreadsheet(t *testing.T) {
	runs, _, err := read("PIPELINENAME_S;ACTIVITYNAME_S;START_T;END_T;OUTPUT_COPYDURATION_D\n"+
		"load;copy;2026-03-14 06:00;2026-03-14 07:00;3.600\n", Options{})
	if err != nil || *runs[0].CopySeconds != 3600 {
		t.Errorf("got %v, %v", runs, err)
	}
}

func TestOnlyATablesNameIsKept(t *testing.T) {
	for input, want := range map[[2]string]string{
		{
			`{"source":{"sqlReaderQuery":"select 'from hunter2 ' /* from x */ from [Sales].[Orders] o"},"sink":{"type":"ParquetSink"}}`,
		}: "sales.orders",
		{
			`{"sink":{"type":"SqlSink","preCopyScript":"delete from stage.t;"}}`,
		}: "stage.t",
		{
			`{"sink":{"type":"SqlSink","preCopyScript":"-- truncate table old\ntruncate table [dbo].[Order Details]"}}`,
		}: "dbo.order details",
		{
			`{"sink":{"type":"SqlSink"}}`, `{"Destination":"[dbo].[T]"}`,
		}: "dbo.t",
		{
			`{}`, `{"Source":"https://example.invalid/?key=hunter2"}`,
		}: "",
		{
			`{"source":{"sqlReaderQuery":"select * from control.tables"}}`,
		}: "",
	} {
		var run bill.ActivityRun
		readInput(&run, input[0], input[1])
		if run.Table != want {
			t.Errorf("%s gave %q, want %q", input, run.Table, want)
		}
	}
}
