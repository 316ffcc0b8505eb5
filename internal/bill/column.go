package bill

import "slices"

// Column is a column of the costs and amortized_costs views.
type Column struct {
	Name   string
	Type   ColumnType
	Source ColumnSource
	// Headings are what exports call a detail: best first, in lower case, and with only letters and digits.
	Headings string
}

// ColumnType is what a column holds.
type ColumnType int

// The types. A detail of NameType is a dimension.
const (
	NameType ColumnType = iota
	DecimalType
	MonthsType
	JSONType
	DateType
	TagsType
)

// ColumnSource says where a column's values come from.
type ColumnSource int

// The sources.
const (
	// Measure columns are a line's day and amounts.
	Measure ColumnSource = iota
	// Core columns are fields of store.Series, which every stored file has.
	Core
	// Derived columns are worked out by queries/store/attributed.sql.
	Derived
	// Detail columns are kept as the export gives them, once for each series. They are null where it gives none.
	Detail
	// LineDetail columns are details that differ from line to line, so each has its own field in store.Line.
	LineDetail
)

// Columns drives the readers, the store, the lake and the cluster's tables. Add rows only at the end, and remove none:
// a store tells from their number which of its runs to read again.
var Columns = []Column{
	{"date", DateType, Measure, ""},
	{"cost", DecimalType, Measure, ""},
	{"currency", NameType, Core, ""},
	{"quantity", DecimalType, Measure, ""},
	{"unit", NameType, Core, ""},
	{"service", NameType, Core, ""},
	{"subcategory", NameType, Core, ""},
	{"meter", NameType, Core, ""},
	{"meter_id", NameType, Core, ""},
	{"family", NameType, Derived, ""},
	{"runtime", NameType, Derived, ""},
	{"product", NameType, Core, ""},
	{"resource", NameType, Derived, ""},
	{"resource_name", NameType, Derived, ""},
	{"resource_id", NameType, Core, ""},
	{"pipeline", NameType, Derived, ""},
	{"resource_group", NameType, Core, ""},
	{"subscription", NameType, Core, ""},
	{"subscription_name", NameType, Core, ""},
	{"region", NameType, Core, ""},
	{"charge_type", NameType, Core, ""},
	{"pricing_model", NameType, Core, ""},
	{"commitment", NameType, Core, ""},
	{"customer", NameType, Core, ""},
	{"cost_center", NameType, Core, ""},
	{"billing_account", NameType, Core, ""},
	{"billing_profile", NameType, Core, ""},
	{"exchange_rate", DecimalType, Core, ""},
	{"layout", NameType, Core, ""},
	{"tags", TagsType, Core, ""},
	{"list_price", DecimalType, Detail, "paygprice marketprice listunitprice"},
	{"unit_price", DecimalType, Detail, "unitprice contractedunitprice xondemandunitprice"},
	{"list_cost", DecimalType, LineDetail, "listcost paygcostinbillingcurrency"},
	{"additional_info", JSONType, LineDetail, "additionalinfo xskudetails skupricedetails"},
	{"commitment_name", NameType, Detail, "benefitname commitmentdiscountname reservationname"},
	{"term_months", MonthsType, Detail, "term xskuterm"},
	{"frequency", NameType, Detail, "frequency chargefrequency"},
	{"product_order", NameType, Detail, "productordername xskuordername productorderid xskuorderid"},
	{"publisher", NameType, Detail, "publishername"},
	{"publisher_type", NameType, Detail, "publishertype xpublishercategory"},
	{"invoice_section", NameType, Detail, "invoicesectionname xinvoicesectionname invoicesection"},
	{"invoice", NameType, Detail, "invoiceid xinvoiceid invoicenumber"},
}

// ColumnsFrom lists, in order, the columns that have one of the sources.
func ColumnsFrom(sources ...ColumnSource) []Column {
	return slices.DeleteFunc(slices.Clone(Columns), func(c Column) bool { return !slices.Contains(sources, c.Source) })
}

// ColumnNamed returns the column with that name, or the zero Column.
func ColumnNamed(name string) Column {
	if at := slices.IndexFunc(Columns, func(c Column) bool { return c.Name == name }); at >= 0 {
		return Columns[at]
	}
	return Column{}
}

// detailDimensions lists the details that hold names.
func detailDimensions() (names []string) {
	for _, c := range ColumnsFrom(Detail) {
		if c.Type == NameType {
			names = append(names, c.Name)
		}
	}
	return names
}
