package report_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"spend/analyze"
	"spend/internal/bill"
	kit "spend/internal/testkit"
	"spend/report"
)

// printed is a row's figures as a reader finds them.
type printed struct {
	Cost, Previous, Change decimal.Decimal
	Effects                map[string]decimal.Decimal
}

// randomBill has awkward fractions, credits, purchases, and meters that come and go. It returns each month's exact
// total.
func randomBill(r *rand.Rand, currency string) (runs []kit.Run, totals [2]decimal.Decimal) {
	for side, month := range []string{"2022-03", "2022-04"} {
		var lines []kit.Line
		for series := range 16 {
			if r.IntN(6) == 0 {
				continue
			}
			line := kit.Line{
				Currency: currency, Meter: fmt.Sprint("m", series%7), Resource: kit.Factory(fmt.Sprint("f", series%5)),
				ExchangeRate: []string{"0.81", "0.93"}[r.IntN(2)],
				ChargeType:   []string{"Usage", "Usage", "Usage", "Purchase"}[r.IntN(4)],
				PricingModel: []string{"OnDemand", "OnDemand", "OnDemand", "Reservation"}[r.IntN(4)],
			}
			scale := -int32(r.IntN(5)) - 5
			for _, line := range kit.Daily(month, line) {
				cost := decimal.New(r.Int64N(1e7)-1e6, scale)
				line.Cost, line.Quantity, totals[side] = cost.String(), fmt.Sprint(r.IntN(90)), totals[side].Add(cost)
				lines = append(lines, line)
			}
		}
		runs = append(runs, kit.Run{Lines: lines, Layout: kit.MCA})
	}
	return runs, totals
}

func TestFiguresAddUpAsPrintedInEveryFormat(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 4))
			currency := []string{"USD", "JPY", "KWD"}[seed%3]
			runs, exact := randomBill(r, currency)
			s := kit.StoreOf(t, runs...)
			for _, by := range [][]bill.Dimension{{bill.Meter}, {bill.Resource}, {bill.Resource, bill.Meter}} {
				m, err := analyze.Top(t.Context(), s, analyze.Question{}, analyze.Ranking{By: by, Limit: r.IntN(6)})
				if err != nil {
					t.Fatal(err)
				}
				show := func(format report.Format) string {
					var out bytes.Buffer
					must(t, report.Write(&out, report.Top(m, true), report.Style{Format: format, Width: 400}))
					return out.String()
				}
				places := []int32{2, 0, 3}[seed%3]
				for format, read := range map[report.Format]func(*testing.T, string) ([]printed, *printed){
					report.JSON: readJSON, report.CSV: readCSV, report.Terminal: readPage, report.Markdown: readPage,
				} {
					rows, total := read(t, show(format))
					digits := places
					if format == report.JSON || format == report.CSV {
						digits = 6
					}
					problem := checkSums(rows, total, exact[0].Round(digits), exact[1].Round(digits))
					if problem != "" {
						t.Fatalf("%s:\n%s", problem, show(format))
					}
				}
			}
		})
	}
}

func checkSums(rows []printed, total *printed, previous, cost decimal.Decimal) (problem string) {
	var sum printed
	for _, row := range rows {
		sum.Cost, sum.Previous = sum.Cost.Add(row.Cost), sum.Previous.Add(row.Previous)
	}
	if !sum.Cost.Equal(cost) || !sum.Previous.Equal(previous) {
		return fmt.Sprintf("rows come to %s and %s, want %s and %s", sum.Previous, sum.Cost, previous, cost)
	}
	if total != nil {
		if !total.Cost.Equal(cost) || !total.Previous.Equal(previous) {
			return "the total is not the bill's"
		}
		rows = append(rows, *total)
	}
	for i, row := range rows {
		var effects decimal.Decimal
		for _, amount := range row.Effects {
			effects = effects.Add(amount)
		}
		if !row.Change.Equal(row.Cost.Sub(row.Previous)) || !row.Change.Equal(effects) {
			return fmt.Sprintf("row %d does not add up: %+v", i, row)
		}
	}
	return ""
}

func readJSON(t *testing.T, text string) ([]printed, *printed) {
	t.Helper()
	var top struct {
		printed
		Rows []printed
		Rest *printed
	}
	must(t, json.Unmarshal([]byte(text), &top))
	if top.Rest != nil {
		top.Rows = append(top.Rows, *top.Rest)
	}
	return top.Rows, &top.printed
}

func readCSV(t *testing.T, text string) (rows []printed, total *printed) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	at := slices.Index(records[0], "cost")
	for _, record := range records[1:] {
		row := printed{figure(record[at]), figure(record[at+1]), figure(record[at+2]), map[string]decimal.Decimal{}}
		for i := slices.Index(records[0], "calendar"); i < len(record); i++ {
			row.Effects[records[0][i]] = figure(record[i])
		}
		rows = append(rows, row)
	}
	return rows, nil
}

var (
	cellBorder = regexp.MustCompile(`\s*\|\s*|\s{2,}`)
	amount     = regexp.MustCompile(`^[-+]?[\d,]+(\.\d+)?$`)
	signed     = regexp.MustCompile(`[-+][\d,]*\d(\.\d+)?`)
)

// readPage reads the movers, the total's split and the table of effects, whose last figure is the change again.
func readPage(t *testing.T, text string) (rows []printed, total *printed) {
	t.Helper()
	text, _, _ = strings.Cut(strings.NewReplacer(`\`, "", "*", "").Replace(text), "rivers")
	explained := 0
	for line := range strings.Lines(text) {
		var figures []decimal.Decimal
		for _, cell := range cellBorder.Split(strings.TrimSpace(line), -1) {
			if amount.MatchString(cell) {
				figures = append(figures, figure(cell))
			}
		}
		switch {
		case strings.HasPrefix(line, "The change by cause"):
			for i, part := range signed.FindAllString(line, -1) {
				total.Effects[fmt.Sprint(i)] = figure(part)
			}
		case len(figures) == 0:
		case total != nil:
			for i, part := range figures[:len(figures)-1] {
				rows[explained].Effects[fmt.Sprint(i)] = part
			}
			explained++
		case strings.Contains(line, "Total"):
			total = &printed{figures[1], figures[0], figures[2], map[string]decimal.Decimal{}}
		default:
			rows = append(rows, printed{figures[1], figures[0], figures[2], map[string]decimal.Decimal{}})
		}
	}
	if total == nil {
		t.Fatalf("there is no total:\n%s", text)
	}
	return rows, total
}

func figure(text string) decimal.Decimal {
	return decimal.RequireFromString(strings.ReplaceAll(text, ",", ""))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
