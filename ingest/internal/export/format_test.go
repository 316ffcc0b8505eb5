package export_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"github.com/xuri/excelize/v2"

	"spend/ingest/internal/export"
	"spend/internal/bill"
	"spend/internal/testkit"
)

// parquetOf has DuckDB write a query's rows.
func (d desk) parquetOf(t testing.TB, query, options string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.parquet")
	_, err := d.db.ExecContext(t.Context(), fmt.Sprintf("copy (%s) to '%s' (format parquet %s)", query, path, options))
	check(t, err)
	content, err := os.ReadFile(path)
	check(t, err)
	return content
}

func aprilAs(date, number, tags string) string {
	return fmt.Sprintf(`select (date '2022-03-31' + n::int)::%s as ChargePeriodStart, (1000.25 + n)::%s as BilledCost,
		2.5::%[2]s as PricingQuantity, 'USD' as BillingCurrency, null::varchar as ResourceId, [n] as x_Unknown, %s as Tags from range(1, 31) t(n)`,
		date, number, tags)
}

const ownerJSON = `'{"owner": "Müller; \"B\", C"}'`

func TestParquetOfEveryColumnType(t *testing.T) {
	d := newDesk(t)
	for _, c := range [][4]string{
		{"timestamp", "decimal(38, 18)", ownerJSON, ", compression snappy"},
		{"timestamp_ms", "decimal(18, 4)", ownerJSON, ", compression uncompressed"},
		{"timestamp_ns", "decimal(9, 2)", ownerJSON, ", compression gzip"},
		{"date", "double", `map {'Owner': 'Müller; "B", C', 'b': null}`, ", compression zstd"},
		{"varchar", "float", ownerJSON, ", parquet_version v2"},
		{"varchar", "varchar", ownerJSON, ""},
	} {
		t.Run(c[0]+" and "+c[1], func(t *testing.T) {
			d.expect(t, d.load(t, export.Options{}, file("part", d.parquetOf(t, aprilAs(c[0], c[1], c[2]), c[3]))),
				aprilQuery, aprilAnswer)
		})
	}
}

func TestParquetWithSparksTimestamps(t *testing.T) {
	d := newDesk(t)
	rows, _, err := array.RecordFromJSON(memory.DefaultAllocator, arrow.NewSchema([]arrow.Field{
		{Name: "Date", Type: arrow.FixedWidthTypes.Timestamp_ns},
		{Name: "Cost", Type: &arrow.Decimal128Type{Precision: 38, Scale: 28}},
	}, nil),
		strings.NewReader(
			`[{"Date": "2022-04-30T23:00:00Z", "Cost": "-0.125"}, {"Date": "2022-05-01T00:00:00Z", "Cost": "7"}]`))
	check(t, err)
	var content bytes.Buffer
	check(t, pqarrow.WriteTable(array.NewTableFromRecords(rows.Schema(), []arrow.RecordBatch{rows}), &content, 1,
		parquet.NewWriterProperties(), pqarrow.NewArrowWriterProperties(pqarrow.WithDeprecatedInt96Timestamps(true))))
	d.expect(t, d.load(t, export.Options{Currency: "USD"}, file("a.parquet", content.Bytes())),
		"select date, cost from lines order by date", "2022-04-30 -0.125; 2022-05-01 7")
}

func TestParquetAndCSVOfManySeriesAgree(t *testing.T) {
	d := newDesk(t)
	const source = `select date '2022-04-01' + (n % 30)::int as ChargePeriodStart, (n / 8)::decimal(38, 18) as BilledCost,
		(n / 4)::decimal(38, 18) as EffectiveCost, 'USD' as BillingCurrency, case when n % 7 > 0 then 'r' || n % 1999 end as ResourceId,
		'm' || n % 3 as x_SkuMeterId from range(30000) t(n)`
	const query = "select count(*), sum(cost), sum(cost * day(date)), sum(hash(resource_id, meter_id, cost::decimal(18, 3))) from "
	content := d.load(t, export.Options{}, file("a.parquet", d.parquetOf(t, source, ", row_group_size 4096")))
	for basis, column := range map[bill.Basis]string{bill.Actual: "BilledCost", bill.Amortized: "EffectiveCost"} {
		want := d.ask(t, content, basis, query+"(select ChargePeriodStart as date, "+column+
			" as cost, coalesce(ResourceId, '') as resource_id, x_SkuMeterId as meter_id from ("+source+"))")
		if got := d.ask(t, content, basis, query+"lines"); got != want {
			t.Errorf("%s: got %s, want %s", basis, got, want)
		}
	}
}

func TestBadParquetIsRefused(t *testing.T) {
	d := newDesk(t)
	whole := d.parquetOf(t, aprilAs("date", "double", ownerJSON), "")
	d.refuses(t, export.Options{}, file("a.parquet", whole[:len(whole)/2]), "cut off")
	d.refuses(t, export.Options{}, file("a.parquet", whole[1:]), "damaged")
	for cost, cause := range map[string]string{
		"null::double": "Cost is empty", "'nan'::double": "not a number", "[1]": "not a number",
	} {
		d.refuses(t, export.Options{Currency: "USD"},
			file("a.parquet", d.parquetOf(t, "select date '2022-04-01' as Date, "+cost+" as Cost", "")), "row 1", cause)
	}
}

func TestFilesWithNoRows(t *testing.T) {
	d := newDesk(t)
	for _, content := range [][]byte{
		testkit.CSV(testkit.EA, nil), d.parquetOf(t, aprilAs("date", "double", "''")+" where false", ""),
	} {
		if rows := d.load(t, export.Options{}, file("part", content)).Rows; rows != 0 {
			t.Errorf("got %d rows", rows)
		}
	}
}

// workbook holds each table on a sheet, below a title, with dates and amounts typed and shown rounded as Excel has
// them.
func workbook(t testing.TB, tables ...table) []byte {
	book := excelize.NewFile()
	check(t, book.SetCellValue("Sheet1", "A1", "Summary"))
	whole, err := book.NewStyle(&excelize.Style{NumFmt: 3})
	check(t, err)
	for n, tb := range tables {
		sheet := fmt.Sprint("Data", n)
		_, err := book.NewSheet(sheet)
		check(t, err)
		check(t, book.SetColStyle(sheet, "N:P", whole))
		check(t, book.SetCellValue(sheet, "A1", "Azure usage"))
		for i, row := range tb {
			var values []any
			for _, text := range row {
				if day, err := time.Parse("01/02/2006", text); err == nil {
					values = append(values, day)
				} else if number, err := strconv.ParseFloat(text, 64); err == nil {
					values = append(values, number)
				} else {
					values = append(values, text)
				}
			}
			check(t, book.SetSheetRow(sheet, fmt.Sprint("A", i+3), &values))
		}
	}
	content, err := book.WriteToBuffer()
	check(t, err)
	return content.Bytes()
}

func TestWorkbooks(t *testing.T) {
	d := newDesk(t)
	tb := tableOf(t, testkit.EA, april())
	whole := workbook(t, tb)
	d.expect(t, d.load(t, export.Options{}, file("a.xlsx", whole)), aprilQuery, aprilAnswer)
	d.refuses(t, export.Options{}, file("a.xlsx", whole[:len(whole)-100]), "save it again")
	d.refuses(t, export.Options{}, file("a.xlsx", workbook(t, tb, tb)), `"Data0" and "Data1"`)
	d.refuses(t, export.Options{}, file("a.xlsx", workbook(t, tb.numbered("1002.25", "#REF!"))), "row 5", "#REF!")
}
