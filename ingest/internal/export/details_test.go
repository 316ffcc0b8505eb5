package export_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"spend/internal/bill"
	"spend/internal/store"
	"spend/internal/testkit"
)

func storeOfText(t *testing.T, text string) *store.Store {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "store")
	testkit.Load(t, dir, testkit.WriteFile(t, filepath.Join(t.TempDir(), "costs.csv"), []byte(text)))
	return testkit.Open(t, dir)
}

func selects(t *testing.T, s *store.Store, query, want string) {
	t.Helper()
	if got := fmt.Sprint(testkit.Select(t, s, query)); got != want {
		t.Errorf("%s\n got %s\nwant %s", query, got, want)
	}
}

func TestDetailsOfEachLayout(t *testing.T) {
	const values = `0.25,0.2,6,"{""VCPUs"": 4}",Web RI,%s,%s,"VM, 3 Years",Contoso,Marketplace,Retail,G01`
	for name, text := range map[string]string{
		"native": "date,costInBillingCurrency,billingCurrency,PayGPrice,unitPrice,paygCostInBillingCurrency,additionalInfo," +
			"benefitName,term,frequency,productOrderName,publisherName,publisherType,invoiceSectionName,invoiceId\n" +
			"2022-04-13,4.8,USD," + fmt.Sprintf(values, "3Years", "OneTime"),
		"focus": "ChargePeriodStart,BilledCost,BillingCurrency,ListUnitPrice,ContractedUnitPrice,ListCost,x_SkuDetails," +
			"CommitmentDiscountName,x_SkuTerm,ChargeFrequency,x_SkuOrderName,PublisherName,x_PublisherCategory," +
			"x_InvoiceSectionName,x_InvoiceId\n2022-04-13,4.8,USD," + fmt.Sprintf(values, "36", "One-Time"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			selects(t, storeOfText(t, text), `select list_price::double, unit_price::double, list_cost::double,
				additional_info ->> 'VCPUs', commitment_name, term_months, frequency, product_order, publisher,
				publisher_type, invoice_section, invoice from costs`,
				"[[0.25 0.2 6.0 4 Web RI 36 OneTime VM, 3 Years Contoso Marketplace Retail G01]]")
		})
	}
}

func TestADetailThatIsMissingOrOddRefusesNothing(t *testing.T) {
	t.Parallel()
	s := storeOfText(t,
		`ChargePeriodStart,BilledCost,BillingCurrency,ListUnitPrice,ListCost,x_SkuTerm,x_SkuDetails,PublisherName
2022-04-13,1,USD,,,,,
2022-04-14,1,USD,n/a,n/a,soon,not JSON,M`+"\xfc"+`ller
2022-04-15,1,USD,0,0,0,"""a"": 1",NULL
2022-04-16,1,USD,2,2,P1Y,NULL,
`)
	selects(t, s,
		"select list_price::int, list_cost::int, term_months, additional_info, publisher, invoice from costs order by date",
		`[[<nil> <nil> <nil> <nil> <nil> <nil>] [<nil> <nil> <nil> "not JSON" M`+"\ufffd"+`ller <nil>] `+
			`[0 0 <nil> {"a": 1} <nil> <nil>] [2 2 12 <nil> <nil> <nil>]]`)
}

func TestEachLineKeepsItsOwnDetails(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	text.WriteString("Date,Cost,Currency,MeterName,paygCostInBillingCurrency,AdditionalInfo\n")
	for day := 1; day <= 30; day++ {
		listed := fmt.Sprint(day)
		if day == 7 {
			listed = ""
		}
		fmt.Fprintf(&text, "2022-04-%02d,1,USD,varied,%s,\"{\"\"n\"\":%d}\"\n", day, listed, day)
		fmt.Fprintf(&text, "2022-04-%02d,1,USD,resized,,\"{\"\"n\"\":%d}\"\n", day, day/21)
	}
	s := storeOfText(t, text.String())
	selects(t, s,
		`select count(*) filter ((additional_info ->> 'n')::int = day(date)), count(*) filter (list_cost = day(date)),
		count(list_cost) from costs where meter = 'varied'`, "[[30 29 29]]")

	// Days 11 to 30 list at 410. Ten of them come before the resize, and ten after.
	totals, err := s.Totals("actual", bill.Period{First: testkit.Day("2022-04-11"), Last: testkit.Day("2022-04-30")})
	if err != nil {
		t.Fatal(err)
	}
	selects(t, s, "select meter, additional_info, lines, list_cost::int from ("+totals+") order by all",
		`[[resized {"n":0} 10 <nil>] [resized {"n":1} 10 <nil>] [varied {"n":30} 20 410]]`)
}
