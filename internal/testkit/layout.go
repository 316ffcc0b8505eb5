package testkit

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"path"
	"strings"
)

// Layout is a family of export columns.
type Layout int

// The layouts. Each has the columns that spend reads, under that family's names.
const (
	EA Layout = iota
	MCA
	FOCUS
)

// cell is a value under its heading in each layout. A layout with no heading lacks the column.
type cell struct {
	headings [3]string
	value    string
}

// CSV spells lines as an export file does.
func CSV(layout Layout, lines []Line) []byte {
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	out.UseCRLF = true
	write := func(l Line, pick func(cell) string) {
		var record []string
		for _, c := range l.filled().cells(layout) {
			if c.headings[layout] != "" {
				record = append(record, strings.ReplaceAll(pick(c), None, ""))
			}
		}
		_ = out.Write(record) // a buffer takes everything
	}
	write(Line{Date: "2022-01-01"}, func(c cell) string { return c.headings[layout] })
	for _, line := range lines {
		write(line, func(c cell) string { return c.value })
	}
	out.Flush()
	return text.Bytes()
}

func (l Line) cells(layout Layout) []cell {
	day, dates := Day(l.Date), "01/02/2006"
	end, tags := day.Month().Last(), ""
	if len(l.Tags) > 0 {
		tags = string(must(json.Marshal(l.Tags)))
	}
	var class, status, commitmentType string
	switch layout {
	case EA:
		tags = strings.TrimSuffix(strings.TrimPrefix(tags, "{"), "}")
	case MCA:
	case FOCUS:
		dates, end = "2006-01-02T15:04:05Z", end+1
		if l.Subscription != None {
			l.Subscription = "/subscriptions/" + l.Subscription
		}
		commitmentType = map[string]string{"Reservation": "Reservation", "SavingsPlan": "Savings Plan"}[l.PricingModel]
		l.PricingModel = map[string]string{
			"OnDemand": "Standard", "Spot": "Dynamic", "Reservation": "Committed", "SavingsPlan": "Committed",
		}[l.PricingModel]
		switch l.ChargeType {
		case "Refund":
			l.ChargeType, class = "Purchase", "Correction"
		case "UnusedReservation", "UnusedSavingsPlan":
			l.ChargeType, status = "Usage", "Unused"
		case "RoundingAdjustment":
			l.ChargeType = "Adjustment"
		}
	}
	return []cell{
		{[3]string{"BillingAccountId", "billingAccountId", "x_BillingAccountId"}, l.Account},
		{[3]string{"BillingProfileId", "billingProfileId", "x_BillingProfileId"}, l.Profile},
		{[3]string{"BillingPeriodEndDate", "billingPeriodEndDate", "BillingPeriodEnd"}, end.Time().Format(dates)},
		{[3]string{"SubscriptionId", "SubscriptionId", "SubAccountId"}, l.Subscription},
		{[3]string{"SubscriptionName", "subscriptionName", "SubAccountName"}, l.SubscriptionName},
		{[3]string{"ResourceGroup", "resourceGroupName", "x_ResourceGroupName"}, l.Group},
		{[3]string{"ResourceLocation", "resourceLocation", "RegionId"}, l.Region},
		{[3]string{"Date", "date", "ChargePeriodStart"}, day.Time().Format(dates)},
		{[3]string{"MeterCategory", "meterCategory", "x_SkuMeterCategory"}, l.Service},
		{[3]string{"MeterSubCategory", "meterSubCategory", "x_SkuMeterSubcategory"}, l.Subcategory},
		{[3]string{"MeterId", "meterId", "x_SkuMeterId"}, l.MeterID},
		{[3]string{"MeterName", "meterName", "x_SkuMeterName"}, l.Meter},
		{[3]string{"UnitOfMeasure", "unitOfMeasure", "x_PricingUnitDescription"}, l.Unit},
		{[3]string{"Quantity", "quantity", "PricingQuantity"}, l.Quantity},
		{[3]string{"EffectivePrice", "effectivePrice", "x_BilledUnitPrice"}, l.Price},
		{[3]string{"CostInBillingCurrency", "costInBillingCurrency", "BilledCost"}, l.Cost},
		{[3]string{"", "", "EffectiveCost"}, l.Amortized},
		{[3]string{"", "costInUsd", ""}, ""},
		{[3]string{"BillingCurrencyCode", "billingCurrency", "BillingCurrency"}, l.Currency},
		{[3]string{"", "exchangeRatePricingToBilling", "x_BillingExchangeRate"}, l.ExchangeRate},
		{[3]string{"ResourceId", "ResourceId", "ResourceId"}, l.Resource},
		{[3]string{"ResourceName", "", "ResourceName"}, path.Base(l.Resource)},
		{[3]string{"Tags", "tags", "Tags"}, tags},
		{[3]string{"CostCenter", "costCenter", "x_CostCenter"}, l.CostCenter},
		{[3]string{"", "customerName", "x_CustomerName"}, l.Customer},
		{[3]string{"ChargeType", "chargeType", "ChargeCategory"}, l.ChargeType},
		{[3]string{"", "", "ChargeClass"}, class},
		{[3]string{"PricingModel", "pricingModel", "PricingCategory"}, l.PricingModel},
		{[3]string{"benefitId", "benefitId", "CommitmentDiscountId"}, l.Commitment},
		{[3]string{"benefitName", "benefitName", "CommitmentDiscountName"}, l.CommitmentName},
		{[3]string{"Frequency", "frequency", "ChargeFrequency"}, l.Frequency},
		{[3]string{"", "", "CommitmentDiscountType"}, commitmentType},
		{[3]string{"", "", "CommitmentDiscountStatus"}, status},
		{[3]string{"", "", "ProviderName"}, "Microsoft"},
	}
}
