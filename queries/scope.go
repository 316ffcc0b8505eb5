package queries

import (
	"slices"
	"strings"

	"spend/internal/bill"
)

// Scope selects lines: always of one basis and one currency, so that no sum can mix them.
type Scope struct {
	Basis    bill.Basis
	Currency bill.Currency
	Period   bill.Period
	Where    []Condition
	// MeterIDs, when not nil, keeps only those meters. Files are sorted by meter ID, so this reads little.
	MeterIDs []string
	// TagAliases lists, by tag key, the other keys that mean the same.
	TagAliases map[string][]string
	Teams      bill.Teams
}

// Condition is a filter, widened to the meters that bore its name before or after a renaming.
type Condition struct {
	bill.Filter
	OrMeterIDs []string
	// OrKeys lists what the value stands for if it is a label. The filters of one key hold together.
	OrKeys [][]bill.Filter
}

// During returns the same scope over another period.
func (s Scope) During(period bill.Period) Scope {
	s.Period = period
	return s
}

// Value is the SQL for a dimension's value as the bill spells it; never null.
func (s Scope) Value(d bill.Dimension) string {
	if d == bill.Team {
		return s.team()
	}
	key, isTag := d.TagKey()
	if bill.ColumnNamed(string(d)).Source == bill.Detail {
		return "coalesce(" + string(d) + ", '')"
	}
	if !isTag {
		return string(d)
	}
	keys := []string{key}
	for name, aliases := range s.TagAliases {
		if name == key || slices.Contains(aliases, key) {
			keys = append([]string{name}, aliases...)
		}
	}
	var values []string
	for _, k := range keys {
		values = append(values, "nullif("+tag(k)+", '')")
	}
	return "coalesce(" + strings.Join(values, ", ") + ", '')"
}

// Key is the SQL to group a dimension by: letter case drifts in bills, and is no difference.
func (s Scope) Key(d bill.Dimension) string {
	switch d {
	case bill.Resource, bill.Pipeline, bill.ResourceGroup, bill.Subscription, bill.Region, bill.Family, bill.Runtime,
		bill.Client:
		return s.Value(d) // stored in lower case
	default:
		return "lower(" + s.Value(d) + ")"
	}
}

// Name is the SQL for what people call a dimension's value: a name in place of an ID.
func (s Scope) Name(d bill.Dimension) string {
	switch d {
	case bill.Resource:
		return "resource_name"
	case bill.Subscription:
		return "coalesce(nullif(subscription_name, ''), subscription)"
	default:
		return s.Value(d)
	}
}

// narrow wraps a relation in the scope's conditions.
func (s Scope) narrow(relation func(bill.Basis, bill.Period) (string, error)) (string, error) {
	sql, err := relation(s.Basis, s.Period)
	all := []string{"currency = " + text(s.Currency)}
	if s.MeterIDs != nil {
		all = append(all, "meter_id in ("+texts(s.MeterIDs)+")")
	}
	all = append(all, s.filters()...)
	return "(select * from (\n" + sql + "\n) where " + strings.Join(all, " and ") + ")", err
}
