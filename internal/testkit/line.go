// Package testkit makes up cost data for tests: lines, the exports that hold them, loaded stores and a Blob server.
//
//	s := testkit.Store(t, testkit.Daily("2022-03"), testkit.Daily("2022-04", testkit.Line{Quantity: "8"}))
//
// Dates and amounts are text, as in a file. One that does not parse is a slip in the test, and panics.
package testkit

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

// Made-up IDs, and the names of the two services that tests use most.
const (
	SubscriptionA = "aaaaaaaa-0000-4000-8000-000000000001"
	SubscriptionB = "bbbbbbbb-0000-4000-8000-000000000002"
	Account       = "1234567"
	DataFactory   = "Azure Data Factory v2"
	Synapse       = "Azure Synapse Analytics"
)

// None leaves a field of a Line blank, where "" would take its default.
const None = "\x00"

// Line is one charge. Empty fields take defaults that come to a dollar of Cloud Data Movement in one factory.
type Line struct {
	Date string // YYYY-MM-DD

	Quantity string // 4
	Price    string // 0.25
	Cost     string // Quantity times Price
	// Amortized is the cost in a FOCUS export's EffectiveCost, and in an AmortizedCost export. It defaults to Cost.
	Amortized    string
	Currency     string // USD
	ExchangeRate string // none; the EA layout has no such column

	Service     string // DataFactory
	Subcategory string
	Meter       string // Cloud Data Movement
	MeterID     string // the same for the same service, subcategory and meter
	Unit        string // 1 Hour

	Resource         string // the ID of the factory adf-main in Subscription and Group
	Group            string // the one in Resource, else rg-data
	Subscription     string // the one in Resource, else SubscriptionA
	SubscriptionName string // Sub A, Sub B and so on
	Region           string // eastus
	Account          string // Account
	Profile          string // the line's Account

	ChargeType     string // Usage; spelled as in an EA export, whatever the layout
	PricingModel   string // OnDemand; likewise
	Commitment     string
	CommitmentName string
	Frequency      string
	CostCenter     string
	Customer       string
	Tags           map[string]string
}

// Resource returns the ID of a resource in SubscriptionA and rg-data. kind is like "Microsoft.Synapse/workspaces".
func Resource(kind, name string) string { return resourceIn(SubscriptionA, "rg-data", kind, name) }

// Factory returns the ID of a data factory in SubscriptionA and rg-data.
func Factory(name string) string { return Resource(factories, name) }

const factories = "Microsoft.DataFactory/factories"

func resourceIn(subscription, group, kind, name string) string {
	return fmt.Sprintf("/subscriptions/%s/resourceGroups/%s/providers/%s/%s", subscription, group, kind, name)
}

// Daily charges the lines, or one default line, on every day of a month such as "2022-04".
func Daily(month string, lines ...Line) []Line {
	m := Month(month)
	return Between(m.First().String(), m.Last().String(), lines...)
}

// On charges the lines, or one default line, on one day.
func On(day string, lines ...Line) []Line { return Between(day, day, lines...) }

// Between charges the lines, or one default line, on every day from first to last.
func Between(first, last string, lines ...Line) []Line {
	if len(lines) == 0 {
		lines = []Line{{}}
	}
	var all []Line
	for day := Day(first); day <= Day(last); day++ {
		for _, line := range lines {
			line.Date = day.String()
			all = append(all, line)
		}
	}
	return all
}

// Each charges, on every day from first to last, the line that charge gives for it.
func Each(first, last string, charge func(bill.Day) Line) []Line {
	var all []Line
	for day := Day(first); day <= Day(last); day++ {
		all = append(all, On(day.String(), charge(day))...)
	}
	return all
}

// Day reads YYYY-MM-DD.
func Day(text string) bill.Day { return must(bill.ParseDay(text)) }

// Month reads YYYY-MM.
func Month(text string) bill.Month { return must(bill.ParseMonth(text)) }

// Money reads an amount.
func Money(text string) bill.Money { return must(bill.ParseMoney(text)) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// filled returns the line with its defaults.
func (l Line) filled() Line {
	l.Quantity, l.Price, l.Currency = cmp.Or(l.Quantity, "4"), cmp.Or(l.Price, "0.25"), cmp.Or(l.Currency, "USD")
	if l.Cost == "" {
		l.Cost = decimal.RequireFromString(l.Quantity).Mul(decimal.RequireFromString(l.Price)).String()
	}
	l.Amortized = cmp.Or(l.Amortized, l.Cost)
	l.Service = cmp.Or(l.Service, DataFactory)
	l.Meter = cmp.Or(l.Meter, "Cloud Data Movement")
	l.Unit = cmp.Or(l.Unit, "1 Hour")
	l.MeterID = cmp.Or(l.MeterID, guid(l.Service, l.Subcategory, l.Meter))
	l.Subscription = cmp.Or(l.Subscription, segmentAfter(l.Resource, "subscriptions"), SubscriptionA)
	if l.Subscription == None {
		l.SubscriptionName, l.Group = cmp.Or(l.SubscriptionName, None), cmp.Or(l.Group, None)
	}
	l.SubscriptionName = cmp.Or(l.SubscriptionName, "Sub "+strings.ToUpper(l.Subscription[:1]))
	l.Group = cmp.Or(l.Group, segmentAfter(l.Resource, "resourcegroups"), "rg-data")
	if l.Group == None {
		l.Resource = cmp.Or(l.Resource, None)
	}
	l.Resource = cmp.Or(l.Resource, resourceIn(l.Subscription, l.Group, factories, "adf-main"))
	l.Region, l.Account = cmp.Or(l.Region, "eastus"), cmp.Or(l.Account, Account)
	l.Profile = cmp.Or(l.Profile, l.Account)
	l.ChargeType = cmp.Or(l.ChargeType, "Usage")
	l.PricingModel = cmp.Or(l.PricingModel, "OnDemand")
	return l
}

func segmentAfter(id, name string) string {
	segments := strings.Split(id, "/")
	for i := 1; i < len(segments); i++ {
		if strings.EqualFold(segments[i-1], name) {
			return segments[i]
		}
	}
	return ""
}

// guid is the same for the same texts.
func guid(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "/")))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
