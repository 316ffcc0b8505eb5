package azure

import (
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"spend/internal/bill"
)

var errNoCostData = errors.New("neither of Azure's cost APIs serves its offer, " +
	"as with sponsorship, student and classic CSP subscriptions: download its usage from the offer's own portal")

// usageColumns gives each heading, and then the properties that legacy and modern lines have it in.
var usageColumns = [][]string{
	{"Date", "date"}, {"CostInBillingCurrency", "costInBillingCurrency", "cost"},
	{"BillingCurrencyCode", "billingCurrencyCode", "billingCurrency"}, {"Quantity", "quantity"},
	{"EffectivePrice", "effectivePrice"}, {"UnitPrice", "unitPrice"}, {"PayGPrice", "payGPrice"},
	{"MeterId", "meterId"}, {"MeterName", "meterName"}, {"MeterCategory", "meterCategory"},
	{"MeterSubCategory", "meterSubCategory"}, {"UnitOfMeasure", "unitOfMeasure"}, {"ProductName", "product"},
	{"SubscriptionId", "subscriptionGuid", "subscriptionId"}, {"SubscriptionName", "subscriptionName"},
	{"ResourceGroup", "resourceGroup"}, {"ResourceId", "resourceId", "instanceName"},
	{"ResourceLocation", "resourceLocation"}, {"ChargeType", "chargeType"}, {"PricingModel", "pricingModel"},
	{"Frequency", "frequency"}, {"PublisherName", "publisherName"}, {"PublisherType", "publisherType"},
	{"ReservationId", "reservationId"}, {"ReservationName", "reservationName"}, {"BenefitId", "benefitId"},
	{"BenefitName", "benefitName"}, {"Term", "term"}, {"CostCenter", "costCenter"},
	{"AdditionalInfo", "additionalInfo"}, {"Tags", "tags"},
}

// usageLine keeps amounts as Azure wrote them, with no detour through a float.
type usageLine struct {
	Tags       json.RawMessage
	Properties map[string]json.RawMessage
}

func (l usageLine) cells() []string {
	values := map[string]json.RawMessage{}
	_ = json.Unmarshal(l.Properties["meterDetails"], &values) // only legacy lines have it
	cells := make([]string, len(usageColumns))
	for i, column := range usageColumns {
		for _, name := range column[1:] {
			cells[i] = cmp.Or(cells[i], cell(l.Properties[name]), cell(values[name]))
		}
	}
	cells[0], _, _ = strings.Cut(cells[0], "T")
	cells[len(cells)-1] = cell(l.Tags)
	return cells
}

// cell gives a string's content, nothing for null, and any other value's JSON.
func cell(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// Usage writes the actual cost of a pay-as-you-go subscription to dir, as an export's run.
func (c *Client) Usage(ctx context.Context, r Report, dir string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, reportPatience, errSlow)
	defer cancel()
	const part = "part_0_0001.csv"
	file, err := create(filepath.Join(dir, part))
	if err != nil {
		return err
	}
	rows, lines := csv.NewWriter(file), 0
	var headings []string
	for _, column := range usageColumns {
		headings = append(headings, column[0])
	}
	_ = rows.Write(headings) // rows.Error has it
	err = eachItem(ctx, c.management, r.usageLink(), func(line usageLine) error {
		cells := line.cells()
		// A filter that Azure does not understand brings the open period, which must not replace the month.
		if day, err := bill.ParseDay(cells[0]); err != nil || !r.Period.Has(day) {
			return fmt.Errorf("the answer has a line dated %.20q, so Azure ignored the dates: set up an export",
				cells[0])
		}
		lines++
		return rows.Write(cells)
	})
	rows.Flush()
	switch err = cmp.Or(err, rows.Error(), file.Close()); {
	case refusesOffer(err):
		return errNoCostData
	case err != nil:
		return r.Scope.advise(err)
	case lines == 0:
		return ErrNoLines
	}
	return r.writeManifest(dir, "Usage", []string{part})
}

// usageLink gives the dates twice: legacy accounts read the filter, and modern ones the other two.
func (r Report) usageLink() string {
	first, last := r.Period.First.String(), r.Period.Last.String()
	query := url.Values{
		"api-version": {"2023-05-01"}, "metric": {"ActualCost"}, "$top": {"1000"},
		"$expand":   {"properties/meterDetails,properties/additionalInfo"},
		"$filter":   {fmt.Sprintf("properties/usageStart ge '%s' and properties/usageEnd le '%s'", first, last)},
		"startDate": {first}, "endDate": {last},
	}
	return string(r.Scope) + "/providers/Microsoft.Consumption/usageDetails?" +
		strings.ReplaceAll(query.Encode(), "+", "%20")
}
