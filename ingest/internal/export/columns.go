package export

import (
	"fmt"
	"slices"
	"strings"

	"spend/ingest/internal/cell"
	"spend/internal/bill"
)

// field is something that a line says, whatever its layout calls it.
type field int

const (
	date field = iota
	cost
	amortizedCost
	forecastCost
	costStatus
	quantity
	consumedQuantity
	effectivePrice
	listPrice
	listCost
	additionalInfo
	// ignored columns differ from line to line. Naming them keeps lines of one series alike, and so on the fast path.
	ignored

	// The fields from here on describe a series.
	currency
	exchangeRate
	service
	subcategory
	meter
	meterID
	unit
	product
	resourceID
	resourceName
	resourceGroup
	subscription
	subscriptionName
	region
	chargeType
	chargeDetail
	pricingModel
	commitment
	commitmentType
	commitmentStatus
	customer
	costCenter
	account
	profile
	provider
	tags
	tagKey
	tagValue
	invoice
	periodStart
	periodEnd
	fieldCount
)

// columnNames binds every layout. Names are folded by cell.Names and listed best first:
// an amount or date comes from the first column present, a text from the first that is not blank.
var columnNames = [fieldCount]string{
	date:             "chargeperiodstart usagedatetime usagedate date billingmonth",
	cost:             "billedcost costinbillingcurrency pretaxcost extendedcost billingpretaxtotal cost totalcost costusd",
	amortizedCost:    "effectivecost",
	forecastCost:     "forecastcost",
	costStatus:       "coststatus",
	quantity:         "pricingquantity quantity usagequantity consumedquantity",
	consumedQuantity: "consumedquantity usagequantity",
	effectivePrice:   "xeffectiveunitprice",
	listPrice:        "listunitprice",
	listCost:         bill.ColumnNamed("list_cost").Headings,
	additionalInfo:   bill.ColumnNamed("additional_info").Headings,
	ignored: "chargeperiodend effectiveprice resourcerate costinusd costusd costinpricingcurrency " +
		"paygcostinusd pricingpretaxtotal contractedcost commitmentdiscountquantity xbilledcostinusd xeffectivecostinusd " +
		"xcontractedcostinusd xlistcostinusd xondemandcost xondemandcostinusd xbilledunitprice day " +
		"xchargeid id serviceperiodstartdate serviceperiodenddate xserviceperiodstart xserviceperiodend",

	currency:         "billingcurrencycode billingcurrency currency",
	exchangeRate:     "exchangeratepricingtobilling exchangerate xbillingexchangerate pctobcexchangerate",
	service:          "metercategory xskumetercategory servicename",
	subcategory:      "metersubcategory xskumetersubcategory servicetier servicetype",
	meter:            "metername skumeter xskumetername meter serviceresource productname product chargedescription xskudescription",
	meterID:          "meterid xskumeterid resourceguid",
	unit:             "unitofmeasure xpricingunitdescription pricingunit unit",
	product:          "productname product chargedescription xskudescription",
	resourceID:       "resourceid instanceid instancename resourceuri",
	resourceName:     "resourcename resource",
	resourceGroup:    "resourcegroup resourcegroupname xresourcegroupname",
	subscription:     "subscriptionguid entitlementid subscriptionid subaccountid",
	subscriptionName: "subscriptionname subaccountname entitlementdescription",
	region:           "regionid resourcelocation region serviceregion location",
	chargeType:       "chargetype chargecategory",
	chargeDetail:     "chargeclass chargesubcategory",
	pricingModel:     "pricingmodel pricingcategory",
	commitment:       "benefitid commitmentdiscountid reservationid",
	commitmentType:   "commitmentdiscounttype",
	commitmentStatus: "commitmentdiscountstatus",
	customer:         "customername xcustomername",
	costCenter:       "costcenter xcostcenter",
	account:          "xbillingaccountid billingaccountid",
	profile:          "xbillingprofileid billingprofileid",
	provider:         "providername",
	tags:             "tags",
	tagKey:           "tagkey",
	tagValue:         "tagvalue",
	invoice:          "invoicenumber",
	periodStart:      "billingperiodstartdate billingperiodstart chargestartdate",
	periodEnd:        "billingperiodenddate billingperiodend",
}

// layouts name a file's family by the first of these columns that it has. Families differ in how they count quantities.
var layouts = []struct{ column, name string }{
	{"billedcost", focus}, {"usagedatetime", "legacy"}, {"extendedcost", "ea-portal"},
	{"billingpretaxtotal", partnerCenter},
	{"costinusd", "mca"}, {"meterid", "ea"},
}

const focus, download, partnerCenter = "focus", "download", "partner-center"

// otherDatasets share containers and column names with cost exports, and hold no spend of their own.
var otherDatasets = map[string]string{
	"pricetype": "a price sheet", "baseprice": "a price sheet", "reservedhours": "reservation details",
	"lookbackperiod": "reservation recommendations", "armskuname": "reservation transactions",
}

// layout is one file's columns, bound to fields.
type layout struct {
	name     string
	headings []string
	columns  [fieldCount][]int
	// details has the columns of each of detailColumns.
	details [][]int
	// other is set when the file is some other dataset.
	other string
	// inDollars is set when the only cost column is the portal's CostUSD.
	inDollars bool
}

func bind(headings []string) *layout {
	l := &layout{name: download, headings: headings}
	byName := map[string][]int{}
	for column, heading := range headings {
		for _, name := range slices.Compact(cell.Names(heading)) {
			byName[name] = append(byName[name], column)
			if dataset, ok := otherDatasets[name]; ok {
				l.other = dataset
			}
		}
	}
	for f, names := range columnNames {
		for name := range strings.FieldsSeq(names) {
			for _, column := range byName[name] {
				if !slices.Contains(l.columns[f], column) { // one heading can hold two names
					l.columns[f] = append(l.columns[f], column)
				}
			}
		}
	}
	for _, detail := range detailColumns {
		var columns []int
		for name := range strings.FieldsSeq(detail.Headings) {
			columns = append(columns, byName[name]...)
		}
		l.details = append(l.details, columns)
	}
	for _, candidate := range slices.Backward(layouts) {
		if byName[candidate.column] != nil {
			l.name = candidate.name
		}
	}
	if l.name == "ea" && !l.has(quantity) { // a query grouped by meter ID
		l.name = download
	}
	if l.has(resourceID) {
		l.columns[resourceName] = nil
	}
	if l.name != focus {
		l.columns[amortizedCost], l.columns[consumedQuantity], l.columns[listPrice] = nil, nil, nil
	}
	// A blank subcategory is a value, which ServiceTier would make differ between layouts.
	l.columns[subcategory] = l.columns[subcategory][:min(1, len(l.columns[subcategory]))]
	l.inDollars = l.has(cost) && slices.Contains(byName["costusd"], l.columns[cost][0])
	return l
}

func (l *layout) has(f field) bool { return len(l.columns[f]) > 0 }

// isHeader tells a row of column names from a title. A cost export with a column missing must be refused, not skipped.
func (l *layout) isHeader() bool {
	azure := 0
	for _, f := range []field{
		service, subcategory, meterID, unit, subscription, resourceGroup, resourceID, quantity, currency,
	} {
		if l.has(f) {
			azure++
		}
	}
	return l.has(date) && l.has(cost) || l.other != "" && len(l.headings) > 3 || azure >= 4 && l.has(service)
}

// check says why the layout cannot be loaded, if it cannot.
func (l *layout) check() error {
	switch {
	case l.has(date) && l.has(cost):
	case l.other != "":
		return &NotCostsError{What: l.other, Known: true}
	case !l.has(cost):
		return fmt.Errorf("it has no cost column (tried %s): export it again with all columns; "+
			"the old pay-as-you-go portal file has no daily cost and cannot be used", tried(cost))
	default:
		return fmt.Errorf("it has no date column (tried %s): download it again with daily granularity", tried(date))
	}
	for _, f := range []field{date, cost} {
		if c := l.columns[f]; len(c) > 1 && slices.ContainsFunc(cell.Names(l.headings[c[0]]), func(name string) bool {
			return slices.Contains(cell.Names(l.headings[c[1]]), name)
		}) {
			return fmt.Errorf("columns %q and %q could both be meant: remove or rename one", l.headings[c[0]],
				l.headings[c[1]])
		}
	}
	return nil
}

func tried(f field) string { return strings.ReplaceAll(columnNames[f], " ", ", ") }

// translated reports whether the date column goes by a local name, with Azure's in brackets.
func (l *layout) translated() bool {
	names := cell.Names(l.headings[l.columns[date][0]])
	return len(names) == 2 && slices.Contains(strings.Fields(columnNames[date]), names[0])
}

// byMonth reports whether the date column says that it holds months.
func (l *layout) byMonth() bool {
	return slices.Contains(cell.Names(l.headings[l.columns[date][0]]), "billingmonth")
}

// summary reports whether the file fails to say which subscription and resource group its lines belong to.
func (l *layout) summary() bool {
	return !l.has(subscription) || !l.has(resourceGroup) && !l.has(resourceID)
}

// costs returns the number of cost bases that each line gives.
func (l *layout) costs() int {
	if l.has(amortizedCost) {
		return 2
	}
	return 1
}

// used lists the columns that are read, those that differ per line first.
func (l *layout) used() []int {
	var used []int
	for f, columns := range slices.Concat(l.columns[:], l.details) {
		for _, column := range columns {
			if field(f) != ignored && !slices.Contains(used, column) {
				used = append(used, column)
			}
		}
	}
	return used
}
