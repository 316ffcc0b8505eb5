package export_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"spend/ingest/internal/export"
	"spend/internal/bill"
	"spend/internal/testkit"
)

// oneCharge gives a made-up charge's value under each name that Azure has for it. Every other cell holds a decoy.
var oneCharge = map[string]string{
	"04/05/2022":        "date",
	"2022-04-05":        "usagedatetime",
	"2022-04-05T00:00Z": "chargeperiodstart",
	"1.5":               "costinbillingcurrency cost pretaxcost extendedcost billedcost effectivecost listcost",
	"6":                 "quantity usagequantity consumedquantity pricingquantity",
	"0.25":              "listunitprice",
	"EUR":               "billingcurrencycode billingcurrency currency",
	"Storage":           "metercategory x_skumetercategory",
	"Blob":              "metersubcategory x_skumetersubcategory",
	"Hot Writes":        "metername skumeter x_skumetername",
	"ABC-1":             "meterid x_skumeterid",
	"10K":               "unitofmeasure x_pricingunitdescription",
	"RG-Web":            "resourcegroup resourcegroupname x_resourcegroupname",
	"S1":                "subscriptionguid subscriptionid",
	"/subscriptions/s1": "subaccountid",
	"West Europe":       "resourcelocation regionid region",
	"Usage":             "chargetype chargecategory",
	`{"Env": "prod"}`:   "tags",
	"Microsoft":         "providername",
	"0.9":               "exchangerate exchangeratepricingtobilling x_billingexchangerate",
	"/subscriptions/S1/resourceGroups/RG-Web/providers/Microsoft.Storage/storageAccounts/Logs": "resourceid instanceid instancename",
}

func chargeUnder(headings []string) table {
	noise := regexp.MustCompile(`.*\(|[) -]`)
	row := make([]string, len(headings))
	for i, heading := range headings {
		row[i] = "decoy"
		for value, names := range oneCharge {
			if strings.Contains(" "+names+" ", " "+strings.ToLower(noise.ReplaceAllString(heading, ""))+" ") {
				row[i] = value
			}
		}
	}
	return table{headings, row}
}

func TestEveryLayoutGivesTheSameLine(t *testing.T) {
	d := newDesk(t)
	for name, headings := range azureLayouts(t) {
		if strings.HasPrefix(name, "noncost") || strings.HasPrefix(name, "paygportal") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			content := d.load(t, export.Options{Currency: "EUR"}, file(name, chargeUnder(headings).csv()))
			d.expect(t, content,
				`select date, cost, currency, quantity, unit, service, subcategory, meter, meter_id, subscription,
				resource_group, resource_id, region, charge_type, tags['env'] from lines`,
				"2022-04-05 1.5 EUR 6 10K Storage Blob Hot Writes abc-1 s1 rg-web "+
					"/subscriptions/s1/resourcegroups/rg-web/providers/microsoft.storage/storageaccounts/logs westeurope Usage prod")
			warns(t, content)
			if content.Summary || content.Download || content.BothBases != strings.HasPrefix(name, "focus") {
				t.Errorf("taken for another kind of file: %+v", content)
			}
		})
	}
}

func TestOtherDatasetsAreKnownAndNotLoaded(t *testing.T) {
	d := newDesk(t)
	for name, headings := range azureLayouts(t) {
		f := file(name, chargeUnder(headings).csv())
		switch {
		case strings.HasPrefix(name, "noncost"):
			_, err := export.Read(t.Context(), d.writer, []export.File{f}, export.Options{})
			if other, ok := errors.AsType[*export.NotCostsError](err); !ok || !other.Known {
				t.Errorf("%s: got %v, want it known as another dataset", name, err)
			}
		case strings.HasPrefix(name, "paygportal"):
			d.refuses(t, export.Options{}, f, "no cost column", "pay-as-you-go")
		}
	}
}

func TestDownloads(t *testing.T) {
	d := newDesk(t)
	const id = "/subscriptions/s1/resourcegroups/rg/providers/microsoft.web/sites/shop"
	for name, c := range map[string]struct {
		text, columns, want string
		summary             bool
	}{
		"cost analysis": {
			"UsageDate,ServiceName,ServiceTier,Meter,CostUSD,Cost,Currency\n2022-04-05,Storage,Blob,Hot,9,7.5,EUR\n",
			"service, subcategory, meter", "2022-04-05 7.5 EUR Storage Blob Hot", true,
		},
		"cost analysis in dollars only": {
			"UsageDate,CostUSD,Currency\n2022-04-05,9,EUR\n", "quantity", "2022-04-05 9 USD 0", true,
		},
		"cost analysis with a forecast": {
			"UsageDate,CostUSD,Cost,ForecastCost,Currency\n2022-04-05,9,7.5,,EUR\n2022-04-06,,,8,EUR\n", "quantity",
			"2022-04-05 7.5 EUR 0", true,
		},
		"cost analysis by resource": {
			"UsageDate,ResourceId,ResourceGroupName,Cost,Currency,Tags\n2022-04-05," + id +
				`,rg,7.5,EUR,"[""\""env\"":\""prod\""""]"` + "\n",
			"subscription, resource_group, tags['env']", "2022-04-05 7.5 EUR s1 rg prod", true,
		},
		"query result": {
			"PreTaxCost,UsageDate,ResourceGroup,Currency\n7.5,20220405,RG,EUR\n", "resource_group",
			"2022-04-05 7.5 EUR rg", true,
		},
		"sponsorship": {
			"SubscriptionName,SubscriptionGuid,Date,ResourceGuid,ServiceName,ServiceType,ServiceRegion,ServiceResource,Quantity,Cost\n" +
				"Grant,S1,4/5/2022,M1,Storage,Blob,EU West,Hot,3,7.5\n",
			"subscription, meter_id, service, subcategory, meter, quantity",
			"2022-04-05 7.5 EUR s1 m1 Storage Blob Hot 3", true,
		},
		"EA reporting API": {
			"SubscriptionId,SubscriptionGuid,Date,MeterId,ConsumedQuantity,Cost,InstanceId\n0,S1,2022-04-05T00:00:00,M1,3,7.5," +
				id + "\n",
			"subscription, resource_group, quantity", "2022-04-05 7.5 EUR s1 rg 3", false,
		},
		"Partner Center": {
			"CustomerName,UsageDate,SubscriptionId,EntitlementId,MeterId,ResourceURI,ChargeType,Quantity,BillingPreTaxTotal,BillingCurrency,PricingPreTaxTotal,PCToBCExchangeRate\n" +
				"Shop,2022-04-05T00:00:00Z,plan,S1,M1," + id + ",new,3,7.5,EUR,9,0.8\n",
			"customer, subscription, charge_type, exchange_rate", "2022-04-05 7.5 EUR Shop s1 Usage 0.8", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			content := d.load(t, export.Options{Currency: "EUR"}, file(name, c.text))
			d.expect(t, content, "select date, cost, currency, "+c.columns+" from lines", c.want)
			if content.Summary != c.summary {
				t.Errorf("Summary is %v", content.Summary)
			}
		})
	}
}

func TestMissingOrDoubledColumnsAreNamed(t *testing.T) {
	d := newDesk(t)
	plain := tableOf(t, testkit.EA, testkit.On("2022-04-05")).csv()
	rename := func(from, to string) export.File { return file("a.csv", strings.Replace(plain, from, to, 1)) }
	d.refuses(t, export.Options{}, rename(",Date,", ",When,"), "no date column", "usagedatetime")
	d.refuses(t, export.Options{}, rename("CostInBillingCurrency", "Amount"), "no cost column", "pretaxcost")
	d.refuses(t, export.Options{}, rename("BillingCurrencyCode", "Money"), "line 2", "--currency")
	d.refuses(t, export.Options{}, rename("EffectivePrice", "costInBillingCurrency"), "could both be meant")
}

func TestChargesAreSpeltAlikeInEveryLayout(t *testing.T) {
	d := newDesk(t)
	const reservation, plan = "/providers/Microsoft.Capacity/reservationOrders/1",
		"/providers/Microsoft.BillingBenefits/savingsPlanOrders/2"
	lines := testkit.On("2022-04-05",
		testkit.Line{Cost: "-7", ChargeType: "Refund"},
		testkit.Line{
			Cost: "-0.02", ChargeType: "RoundingAdjustment", Service: "RoundingAdjustment", Subscription: testkit.None,
		},
		testkit.Line{Cost: "-0.01", Quantity: "-1"},
		testkit.Line{Cost: "1", PricingModel: "Spot"},
		testkit.Line{
			Cost: "2", ChargeType: "UnusedReservation", PricingModel: "Reservation", Commitment: reservation,
			Subscription: testkit.None,
		},
		testkit.Line{Cost: "3", ChargeType: "UnusedSavingsPlan", PricingModel: "SavingsPlan", Commitment: plan},
		testkit.Line{Cost: "4", ChargeType: "Purchase", PricingModel: "SavingsPlan", Commitment: plan})
	for _, layout := range []testkit.Layout{testkit.EA, testkit.MCA, testkit.FOCUS} {
		d.expect(t, d.load(t, export.Options{}, file("a.csv", testkit.CSV(layout, lines))),
			"select cost, charge_type, pricing_model from lines order by cost",
			"-7 Refund OnDemand; -0.02 RoundingAdjustment OnDemand; -0.01 Usage OnDemand; 1 Usage Spot; "+
				"2 UnusedReservation Reservation; 3 UnusedSavingsPlan SavingsPlan; 4 Purchase SavingsPlan")
	}
}

func TestLinesShowTheirBasis(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		line    testkit.Line
		want    bill.Basis
		prepaid bool
	}{
		{testkit.Line{}, "", false},
		{testkit.Line{PricingModel: "Reservation", ChargeType: "Purchase"}, bill.Actual, false},
		{testkit.Line{PricingModel: "Reservation", Cost: "0"}, bill.Actual, true},
		{testkit.Line{PricingModel: "SavingsPlan"}, bill.Amortized, false},
		{testkit.Line{PricingModel: "Reservation", ChargeType: "UnusedReservation"}, bill.Amortized, false},
	} {
		content := d.load(t, export.Options{}, file("a.csv", testkit.CSV(testkit.EA, testkit.On("2022-04-05", c.line))))
		warns(t, content)
		if content.Basis != c.want || content.Prepaid != c.prepaid {
			t.Errorf("%+v shows %q, prepaid %t; want %q", c.line, content.Basis, content.Prepaid, c.want)
		}
	}
}

func TestASavingsPlanIsNotAmortizedTwice(t *testing.T) {
	d := newDesk(t)
	content := d.load(t, export.Options{}, file("a.csv", testkit.CSV(testkit.FOCUS, testkit.On("2022-04-05",
		testkit.Line{ChargeType: "Purchase", PricingModel: "SavingsPlan", Cost: "100"},
		testkit.Line{PricingModel: "SavingsPlan", Cost: "0", Amortized: "100"},
		testkit.Line{ChargeType: "Purchase", Meter: "Support", Cost: "29"}))))
	for _, basis := range []bill.Basis{bill.Actual, bill.Amortized} {
		if got := d.ask(t, content, basis, "select sum(cost) from lines"); got != "129" {
			t.Errorf("%s cost is %s, want 129", basis, got)
		}
	}
	warns(t, content, "left out of amortized cost 1 line")
}

func TestFOCUSQuantityIsTheOneThatWasPriced(t *testing.T) {
	d := newDesk(t)
	content := d.load(t, export.Options{},
		file("a.csv",
			`ChargePeriodStart,BillingCurrency,BilledCost,ConsumedQuantity,PricingQuantity,ListUnitPrice,ListCost
2022-04-01,USD,1,20,0.002,0.05,1
2022-04-02,USD,2,40000,40,0.05,2
2022-04-03,USD,3,7,5,0,0
2022-04-04,USD,4,7,,,
`))
	d.expect(t, content, "select quantity from lines order by date", "20; 40; 5; 7")
}

func TestReservedHoursAreCoveredAndCountedWithoutAListPrice(t *testing.T) {
	d := newDesk(t)
	content := d.load(t, export.Options{}, file("a.csv",
		`ChargePeriodStart,BillingCurrency,BilledCost,EffectiveCost,ConsumedQuantity,PricingQuantity,ListUnitPrice,ListCost,x_EffectiveUnitPrice,PricingCategory,CommitmentDiscountId,CommitmentDiscountType
2022-04-01,USD,0,2.88,24,0.24,0,0,0.12,Standard,r1,Reservation
2022-04-02,USD,0,2.88,2400,24,0,0,0.12,Other,s1,Savings Plan
2022-04-03,USD,0,0,24,0.24,0.2,4.8,0,Standard,,
`))
	d.expect(t, content, "select quantity, pricing_model from lines order by date",
		"24 Reservation; 24 SavingsPlan; 24 OnDemand")
}

func TestACreditKeepsItsOnlyName(t *testing.T) {
	d := newDesk(t)
	content := d.load(t, export.Options{}, file("a.csv",
		`ChargePeriodStart,BillingCurrency,BilledCost,ChargeCategory,x_SkuMeterName,x_SkuDescription
2022-04-01,USD,-500,Credit,,Azure credits
2022-04-02,USD,800,Purchase,,MACC Shortfall
2022-04-03,USD,1,Usage,Hot Writes,Blob - Hot Writes
`))
	d.expect(t, content, "select meter from lines order by date", "Azure credits; MACC Shortfall; Hot Writes")
}

func TestNamesThatDriftStayOneResource(t *testing.T) {
	d := newDesk(t)
	id := testkit.Factory("Café")
	content := d.load(t, export.Options{}, file("a.csv", testkit.CSV(testkit.EA, testkit.On("2022-04-05",
		testkit.Line{Resource: id, Region: "EastUS2"},
		testkit.Line{
			Resource: strings.ToUpper(id), Region: "east us 2", Meter: "Cloud\u00a0Data Movement ", Currency: "usd.",
			Profile: testkit.Account + ".0",
		},
		testkit.Line{Resource: testkit.Factory("Cafe\u0301"), Region: "eastus2"}))))
	d.expect(t, content,
		"select count(*), count(distinct (resource_id, resource_group, subscription, region, meter, currency, billing_profile)) from lines",
		"3 1")
}

func TestTags(t *testing.T) {
	d := newDesk(t)
	plain := tableOf(t, testkit.EA, testkit.On("2022-04-05"))
	for spelt, want := range map[string]string{
		``:                                   "{}",
		`"env": "prod","a": "{x}"`:           "{a='{x}', env=prod}",
		` {"Cost Center":"7", " org":""}`:    "{cost center=7, org=''}",
		`{"ENV":"a","env":"b","Env":"c"}`:    "{env=b}",
		`{"ENV":"a","env":""}`:               "{env=a}",
		`{"n":1.5,"none":null,"on":true}`:    "{n=1.5, none='', on=true}",
		"\"note\": \"one\ntwo\"":             "{note=one\ntwo}",
		`{"$.a[0]; drop table x":"\u00e9t"}`: "{'$.a[0]; drop table x'=ét}",
	} {
		content := d.load(t, export.Options{},
			file("a.csv", plain.with(func(string) string { return spelt }, "Tags").csv()))
		d.expect(t, content, "select tags from lines", want)
		warns(t, content)
	}
	for _, spelt := range []string{
		`"env": "pr`, `env=prod`, `{"a":"b"} x`, `{"a":"\u0000"}`, `{"a":` + strings.Repeat("[", 20_000),
	} {
		content := d.load(t, export.Options{},
			file("a.csv", plain.with(func(string) string { return spelt }, "Tags").csv()))
		d.expect(t, content, "select cost, tags from lines", "1 {}")
		warns(t, content, "1 line with unreadable tags", "a.csv, line 2")
	}
}

func TestOddLinesAreCountedWithAWarning(t *testing.T) {
	d := newDesk(t)
	text := tableOf(t, testkit.FOCUS,
		testkit.On("2022-04-05", testkit.Line{ChargeType: "Levy"}, testkit.Line{Currency: "JPY"},
			testkit.Line{Currency: "xx"})).
		with(func(string) string { return "AWS" }, "ProviderName").csv()
	content := d.load(t, export.Options{Currency: "USD"}, file("a.csv", text))
	d.expect(t, content, "select currency, sum(cost) from lines group by 1 order by 1", "JPY 1; USD 1; XX 1")
	warns(t, content, "1 line with an unknown charge type", "3 lines from other clouds",
		"--currency was not applied to 2 lines", "1 line with a currency that is no ISO code")
}
