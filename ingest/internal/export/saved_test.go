package export_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"spend/ingest/internal/export"
	"spend/internal/bill"
	"spend/internal/testkit"
)

var (
	dateColumns = []string{
		"Date", "date", "ChargePeriodStart", "BillingPeriodEndDate", "billingPeriodEndDate", "BillingPeriodEnd",
	}
	numberColumns = []string{
		"CostInBillingCurrency", "costInBillingCurrency", "BilledCost", "EffectiveCost", "Quantity", "quantity",
		"PricingQuantity",
	}
)

// april costs 1001.25 on the 1st, 1002.25 on the 2nd and so on, so that a line on the wrong day shows.
func april() []testkit.Line {
	return testkit.Each("2022-04-01", "2022-04-30", func(day bill.Day) testkit.Line {
		return testkit.Line{
			Cost: fmt.Sprint(1000+day.Number(), ".25"), Quantity: "2.5",
			Tags: map[string]string{"owner": "Müller; \"B\", C"},
		}
	})
}

const (
	aprilQuery  = "select count(*), sum(cost), sum(quantity), min(date), max(date), max(abs(cost - day(date) - 1000.25)), min(tags['owner']) from lines"
	aprilAnswer = `30 30472.5 75 2022-04-01 2022-04-30 0 Müller; "B", C`
)

func (tb table) dated(layout string) table {
	return tb.with(func(text string) string {
		day, err := time.Parse("01/02/2006", text)
		if err != nil {
			day, _ = time.Parse(time.RFC3339, text)
		}
		return day.Format(layout)
	}, dateColumns...)
}

func (tb table) numbered(pairs ...string) table {
	return tb.with(strings.NewReplacer(pairs...).Replace, numberColumns...)
}

func encoded(t testing.TB, e encoding.Encoding, text string) string {
	text, err := e.NewEncoder().String(text)
	check(t, err)
	return text
}

func savedForms(t *testing.T, tb table) map[string]string {
	plain := tb.csv()
	header, body, _ := strings.Cut(plain, "\n")
	padding := strings.Repeat(",", len(tb[0])-1)
	grouped := tb.with(func(n string) string { return strings.Replace(n, "10", "1,0", 1) }, numberColumns...)
	var reversed, quoted table
	for _, row := range tb {
		backwards := slices.Clone(row)
		slices.Reverse(backwards)
		reversed, quoted = append(reversed, backwards), append(quoted, append([]string{"a,b"}, row...))
	}
	quotedHeader, quotedBody, _ := strings.Cut(quoted.csv(), "\n")
	return map[string]string{
		"plain":             plain,
		"no last line end":  strings.TrimSuffix(plain, "\n"),
		"CRLF":              strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(plain, "\n", "\r"),
		"mixed line ends":   strings.Replace(plain, "\n", "\r\n", 9),
		"two order marks":   "\ufeff" + quotedHeader + "\r\n\ufeff" + quotedBody,
		"gzip":              string(testkit.Gzip([]byte(plain))),
		"gzip members":      string(testkit.Gzip([]byte(plain[:999]))) + string(testkit.Gzip([]byte(plain[999:]))),
		"UTF-16 with tabs":  encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), tb.text('\t')),
		"UTF-16 big-endian": encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), plain),
		"German":            tb.dated("02.01.2006").numbered(".", ",").text(';'),
		"British":           tb.dated("02/01/2006").csv(),
		"short years":       tb.dated("1/2/06").csv(),
		"month names":       tb.dated("2-Jan-06").csv(),
		"times of day":      tb.dated("1/2/2006 3:04:05 PM").csv(),
		"zone offset":       strings.ReplaceAll(tb.dated("2006-01-02T15:04:05Z").csv(), "00Z", "00+13:00"),
		"thousands":         grouped.csv(),
		"German thousands":  grouped.numbered(",", ".", ".", ",").text(';'),
		"money format":      grouped.with(func(n string) string { return " $" + n + " " }, numberColumns...).csv(),
		"exponents":         tb.numbered(".25", "25E-02").csv(),
		"separator hint":    "sep=;\n" + tb.text(';'),
		"titles":            "Azure usage, April\nDate,1 May" + padding + "\n\n" + plain,
		"empty rows":        header + "\n" + padding + "\n\n" + body + padding + "\n  \n",
		"total row":         plain + "Total" + padding + "\n",
		"pasted together":   strings.TrimSuffix(plain, body) + strings.Replace(body, "\n", "\n\ufeff"+header+"\n", 1),
		"capital headings":  strings.ToUpper(header) + "\n" + body,
		"reversed columns":  reversed.csv(),
		"empty columns":     strings.ReplaceAll(plain, "\n", ",,\n"),
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	d := newDesk(t)
	for name, layout := range map[string]testkit.Layout{"EA": testkit.EA, "MCA": testkit.MCA, "FOCUS": testkit.FOCUS} {
		for form, text := range savedForms(t, tableOf(t, layout, april())) {
			t.Run(name+"/"+form, func(t *testing.T) {
				d.expect(t, d.load(t, export.Options{}, file("a.csv", text)), aprilQuery, aprilAnswer)
			})
		}
	}
}

func TestLegacyEncodingsMustBeNamed(t *testing.T) {
	d := newDesk(t)
	f := file("a.csv", encoded(t, charmap.Windows1252, tableOf(t, testkit.EA, april()).csv()))
	d.refuses(t, export.Options{}, f, "line 2", "--encoding windows-1252")
	d.refuses(t, export.Options{Encoding: "latin-99"}, f, "not an encoding")
	d.expect(t, d.load(t, export.Options{Encoding: "windows-1252"}, f), aprilQuery, aprilAnswer)
}

func datesFile(separator string, dates ...string) export.File {
	return file("a.csv", strings.ReplaceAll("Date|Cost|Currency\n"+strings.Join(dates, "|1|USD\n")+"|1|USD\n", "|",
		separator))
}

func TestDayAndMonthAreNeverSwappedSilently(t *testing.T) {
	d := newDesk(t)
	const days = "select strftime(date, '%m-%d') from lines order by date"
	d.expect(t, d.load(t, export.Options{}, datesFile(",", "04/05/2022")), days, "04-05")
	d.expect(t, d.load(t, export.Options{}, datesFile(",", "04/05/2022", "04/06/2022")), days, "04-05; 04-06")
	d.expect(t, d.load(t, export.Options{}, datesFile(",", "04/05/2022", "13/05/2022")), days, "05-04; 05-13")
	d.expect(t, d.load(t, export.Options{}, datesFile(",", "04/05/2022"), datesFile(",", "13/05/2022")), days,
		"05-04; 05-13")
	d.expect(t, d.load(t, export.Options{},
		file("a.csv", "Date,Cost,Currency,BillingPeriodEndDate\n04/05/2022,1,USD,31/05/2022\n")), days, "05-04")

	for _, hinted := range []export.File{
		datesFile(",", "01/04/2022", "02/04/2022", "03/04/2022"), datesFile(";", "01/04/2022"),
		datesFile(",", "01-04-2022"),
		file("a.csv", "Datum (Date),Cost,Currency\n01/04/2022,1,USD\n"),
	} {
		d.refuses(t, export.Options{}, hinted, "line 2", "--date-order dmy")
		d.expect(t, d.load(t, export.Options{DateOrder: export.DayFirst}, hinted), "select min(date) from lines",
			"2022-04-01")
		d.expect(t, d.load(t, export.Options{DateOrder: export.MonthFirst}, hinted), "select min(date) from lines",
			"2022-01-04")
	}
	d.refuses(t, export.Options{}, datesFile(",", "04/13/2022", "13/04/2022"), "line 2", "line 3", "one way")
	d.refuses(t, export.Options{DateOrder: export.DayFirst}, datesFile(",", "04/13/2022"),
		"does not fit --date-order dmy")
	d.refuses(t, export.Options{}, datesFile(",", "2022-11-04", "2022-12-04", "04/13/2022"),
		"a spreadsheet has swapped")
}

func TestThreeDigitsAfterAMarkAreNeverGuessed(t *testing.T) {
	d := newDesk(t)
	costs := func(amounts ...string) export.File {
		return file("a.csv", "Date;Currency;Cost\n2022-04-01;EUR;"+strings.Join(amounts, "\n2022-04-01;EUR;"))
	}
	const total = "select sum(cost) from lines"
	d.refuses(t, export.Options{}, costs("2", "1.250"), "line 3", "--decimal")
	d.refuses(t, export.Options{}, costs("1,250"), "line 2", "--decimal")
	d.refuses(t, export.Options{}, costs("1,25", "1.25"), "line 2", "line 3")
	d.refuses(t, export.Options{DecimalMark: '.'}, costs("1,25"), "does not fit --decimal point")
	d.expect(t, d.load(t, export.Options{DecimalMark: ','}, costs("1.250")), total, "1250")
	d.expect(t, d.load(t, export.Options{}, costs("1.250", "0,5")), total, "1250.5")
	d.expect(t, d.load(t, export.Options{}, costs("1.250", "0.5")), total, "1.75")
}

func TestAmountsAreExact(t *testing.T) {
	d := newDesk(t)
	var lines []testkit.Line
	for _, cost := range []string{
		"90071992547409.93", "0.0000000000000000014999", "0.0000000000000000015", "2.5E-07", "-0.1",
	} {
		lines = append(lines, testkit.Line{Date: "2022-04-01", Cost: cost})
	}
	d.expect(t, d.load(t, export.Options{}, file("a.csv", testkit.CSV(testkit.EA, lines))),
		"select sum(cost) from lines", "90071992547409.830000250000000003")
}

func TestABadLineRefusesTheFileAndIsLocated(t *testing.T) {
	d := newDesk(t)
	// The bad line repeats a series that is known by then, as most lines do.
	const start = "Date,Tags,Cost,Currency\n2022-04-01,\"\"\"a\"\": \"\"two\nlines\"\"\",1,USD\n2022-04-01,,1,USD\n"
	for line, cause := range map[string]string{
		"2022-04-02,,oops,USD":    `Cost "oops" is not a number`,
		"2022-04-02,,,USD":        "Cost is empty",
		"2022-04-02,,NaN,USD":     "not a number",
		"2022-04-02,,1e17,USD":    "too large",
		",,1,USD":                 "Date is empty",
		"2022-02-30,,1,USD":       "not a date",
		"2022-04-02,,1,5,USD":     "5 fields where the header has 4",
		"2022-04-02,,1,$":         `Currency "$" is not a currency`,
		"2022-04-02,,1":           "3 fields where the header has 4",
		"2022-04-02":              "1 field where the header has 4",
		`2022-04-02,"cut,1,USD`:   "never closed",
		`2022-04-02,"a"b"",1,USD`: "must be doubled",
	} {
		d.refuses(t, export.Options{}, file("a.csv", start+line+"\n"), "line 5", cause)
	}
}
