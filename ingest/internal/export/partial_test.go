package export_test

import (
	"fmt"
	"strings"
	"testing"

	"spend/ingest/internal/export"
)

const (
	answerColumns = `"columns": [{"name": "Cost", "type": "Number"}, {"name": "UsageDate"}, {"name": "ServiceName"}, {"name": "Currency"}]`
	answerRows    = `"rows": [[1.234, 20220405, "Say \"caf\u00e9\", twice", "EUR"], [5e-05, 20220406, null, "EUR"]]`
)

func TestAQuerysAnswerInJSON(t *testing.T) {
	d := newDesk(t)
	table := answerColumns + ",\r\n" + answerRows
	for name, text := range map[string]string{
		"REST":       `{"id": "x", "tags": {"rows": "7"}, "properties": {"nextLink": null, ` + table + `}}`,
		"unwrapped":  "\ufeff\n{" + table + `, "nextLink": ""}` + "\n",
		"rows first": "{" + answerRows + "," + answerColumns + "}",
		"capitals": "{" + strings.NewReplacer("columns", "Columns", "rows", "Rows", `"name`, `"Name`).
			Replace(table) + "}",
	} {
		d.expect(t, d.load(t, export.Options{}, file(name, text)),
			"select date, cost, currency, service from lines order by 1",
			`2022-04-05 1.234 EUR Say "café", twice; 2022-04-06 0.00005 EUR `)
	}
	first, last := file("a.json", `{"nextLink": "next", `+table+"}"), file("b.json", "{"+table+"}")
	d.expect(t, d.load(t, export.Options{}, first, last), "select sum(cost) from lines", "2.4681")
	d.refuses(t, export.Options{}, file("a.json", "{"+strings.Replace(table, "Cost", "Kosten", 1)+"}"),
		"no cost column")
	d.refuses(t, export.Options{}, first, "one page", "nextLink")
	d.refuses(t, export.Options{}, file("a.json", "{"+table[:len(table)-9]), "cut off")
	d.refuses(t, export.Options{}, file("a.json", "{"+table+"}{"+table+"}"), "one whole answer")
	d.refuses(t, export.Options{}, file("a.json", "{"+strings.Replace(table, "UsageDate", "Other", 1)+"}"),
		"no date column")
	d.refuses(t, export.Options{}, file("a.json", "{"+strings.Replace(table, "5e-05", `"lots"`, 1)+"}"),
		"row 2", "lots")
}

func TestWhatLittleADownloadSaysIsKept(t *testing.T) {
	d := newDesk(t)
	download := func(headings string, lines ...string) export.File {
		return file("a.csv", "Usage Date (Billing Month),Cost,Currency,"+headings+"\n2022-04-01,1,USD,"+
			strings.Join(lines, "\n2022-04-01,1,USD,"))
	}
	for _, test := range []struct {
		file         export.File
		column, want string
	}{
		{download("TagKey,TagValue", "Team,data", "team,", ","), "tags::text", "{team=data}; {}; {}"},
		{download("MeterId", "M1", "M2"), "meter", "m1; m2"},
		{download("ResourceGroup,ResourceName", "A,Shop", "b,shop", "b,"), "resource_id", "; a/shop; b/shop"},
		{download("CostStatus", "Actual", "Forecast"), "cost", "1"},
	} {
		d.expect(t, d.load(t, export.Options{}, test.file), "select "+test.column+" from lines order by 1", test.want)
	}
	d.refuses(t, export.Options{}, download("TagKey,TagValue", "team,data", "env,prod"), "line 3", `"team" and "env"`)
}

func TestOverlongNamesAreCutAndStayApart(t *testing.T) {
	d := newDesk(t)
	const line = "2022-04-01,1,USD,%[1]s,/subscriptions/s/%[1]s,\"\"\"team\"\": \"\"%[1]s\"\"\"\n"
	long := strings.Repeat("é", 5000)
	content := d.load(t, export.Options{}, file("a.csv", "Date,Cost,Currency,Meter,ResourceId,Tags\n"+
		fmt.Sprintf(line, long+"a")+fmt.Sprintf(line, long+"b")+fmt.Sprintf(line, long[:2*260])))
	d.expect(t, content,
		"select length(meter), length(resource_id), length(tags['team']), count(distinct meter) from lines group by all order by 1",
		"69 86 69 2; 260 277 260 1")
	warns(t, content, "2 lines with a name of more than 260 characters")
}
