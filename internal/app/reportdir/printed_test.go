package reportdir

import (
	"encoding/xml"
	"fmt"
	"html"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"spend/internal/bill"
	"spend/internal/testkit"
)

var (
	tableOf = regexp.MustCompile(`(?s)<table>.*?</table>`)
	rowOf   = regexp.MustCompile(`(?s)<tr>.*?</tr>`)
	cellOf  = regexp.MustCompile(`(?s)<t[dh][ >].*?</t[dh]>`)
	tagOf   = regexp.MustCompile(`<[^>]*>`)
	moneyOf = regexp.MustCompile(`^([-+]?)[$¥]([\d,.]+)$`)
)

// closedTables reads the tables of a page that end in a total, as a reader sees them.
func closedTables(page string) (tables [][][]string) {
	for _, table := range tableOf.FindAllString(page, -1) {
		var rows [][]string
		for _, row := range rowOf.FindAllString(table, -1) {
			cells := cellOf.FindAllString(row, -1)
			for i, cell := range cells {
				cells[i] = html.UnescapeString(tagOf.ReplaceAllString(cell, ""))
			}
			rows = append(rows, cells)
		}
		if strings.Contains(table, "<strong>") {
			tables = append(tables, rows)
		}
	}
	return tables
}

func amountIn(cell string) (amount bill.Money, isMoney bool) {
	if match := moneyOf.FindStringSubmatch(cell); match != nil {
		return testkit.Money(match[1] + strings.ReplaceAll(match[2], ",", "")), true
	}
	return amount, false
}

func addsUp(t *testing.T, page string) {
	t.Helper()
	tables := closedTables(page)
	if len(tables) < 5 {
		t.Fatalf("only %d tables have a total", len(tables))
	}
	for _, rows := range tables {
		last := rows[len(rows)-1]
		for column, cell := range last {
			var sum bill.Money
			for _, row := range rows[1 : len(rows)-1] {
				amount, _ := amountIn(row[column])
				sum = sum.Add(amount)
			}
			if total, isMoney := amountIn(cell); isMoney && total.Cmp(sum) != 0 {
				t.Errorf("column %d comes to %s in %q", column, sum, rows)
			}
		}
		if at := slices.Index(rows[0], "Change"); at == 3 {
			for _, row := range rows[1:] {
				before, _ := amountIn(row[1])
				now, _ := amountIn(row[2])
				if change, _ := amountIn(row[at]); now.Sub(before).Cmp(change) != 0 {
					t.Errorf("%q does not add up across", row)
				}
			}
		}
	}
}

func TestFiguresAddUpAsPrinted(t *testing.T) {
	for seed := range uint64(6) {
		random, currency := rand.New(rand.NewPCG(seed, 1)), []string{"USD", "JPY"}[seed%2]
		var lines []line
		for _, month := range []string{"2022-03", "2022-04"} {
			for range 40 {
				l := line{
					Currency: currency, Meter: fmt.Sprint("Meter ", random.IntN(16)),
					Service:  fmt.Sprint("Service ", random.IntN(12)),
					Quantity: fmt.Sprint(1 + random.IntN(50)), Price: fmt.Sprintf("%.5f", 3*random.Float64()-0.3),
					Tags:             map[string]string{"team": strings.Repeat("t", random.IntN(13))},
					Subscription:     fmt.Sprintf("%08d-0000-4000-8000-000000000001", random.IntN(2+int(seed)*3)),
					SubscriptionName: fmt.Sprint("Sub ", seed),
				}
				if random.IntN(4) == 0 {
					l.Service = ""
					l.Meter = []string{
						"Cloud Data Movement", "Cloud Pipeline Activity", "Self Hosted Data Movement",
					}[random.IntN(3)]
					l.Resource = strings.Replace(testkit.Factory(fmt.Sprint("adf/pipelines/p", random.IntN(14))),
						testkit.SubscriptionA, l.Subscription, 1)
				}
				lines = append(lines, daily(month, l)...)
			}
		}
		addsUp(t, write(t, testkit.Store(t, lines), april, Options{})["2022-04.html"])
	}
}

// hostile is a name that would be markup in Markdown, HTML, SVG, a template or a format string.
const hostile = "a|b <img src=x onerror=alert(1)> ![x](/seen) *c* `d` </style></title> &amp; {{.Cost}} %d \\"

func hostileReport(t *testing.T) map[string]string {
	t.Helper()
	l := line{Meter: hostile, Service: hostile, Unit: hostile, SubscriptionName: hostile,
		Tags:     map[string]string{hostile: hostile + "\n# heading"},
		Resource: testkit.Factory(strings.ReplaceAll(hostile, "/", ""))}
	piped := line{Resource: testkit.Factory("adf/pipelines/" + hostile), Quantity: "90", SubscriptionName: hostile}
	long := line{Meter: strings.Repeat("Long", 60), Subscription: testkit.SubscriptionB}
	more := l
	more.Quantity = "400"
	s := testkit.Store(t, daily("2022-03", l, long), daily("2022-04", l, long, piped), on("2022-04-20", more))
	notes := file(t, "notes.md", "![logo](/logo.png) <script src=/notes.js></script> [link](javascript:alert(1))")
	return write(t, s, april, Options{Client: hostile, Tag: hostile, Notes: notes})
}

func TestNamesStayText(t *testing.T) {
	files := hostileReport(t)
	page := files["2022-04.html"]
	if n := strings.Count(page, "<script"); n != 2 {
		t.Errorf("the page has %d scripts, where its own and its data make two", n)
	}
	says(t, page, "!<img src=x", "!<script src", "!<em>c", "!<code>", `!href="javascript`, "!<h1>heading",
		"!%!", `!src="/`)
	says(t, files["2022-04.md"], "!<img", "!\n# heading")
	addsUp(t, page)
	if !slices.ContainsFunc(closedTables(page), func(rows [][]string) bool {
		return slices.ContainsFunc(rows, func(row []string) bool { return row[0] == hostile })
	}) {
		t.Error("no table shows the name as it is")
	}
	for name, content := range files {
		if strings.HasSuffix(name, ".svg") {
			check(t, xml.Unmarshal([]byte(content), new(struct{})))
			says(t, content, "!<img")
		}
	}
}
