package analyze

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/queries"
)

// lateDays is how long lines under a meter's old name may still arrive after it was renamed.
const lateDays = 2

// Meter identifies a meter. A name can have several IDs, one for each region, and an ID several names over time.
type Meter struct{ ID, Service, Subcategory, Name string }

func (m Meter) value(d bill.Dimension) string {
	return map[bill.Dimension]string{bill.Service: m.Service, bill.Subcategory: m.Subcategory, bill.Meter: m.Name}[d]
}

func (m Meter) folded() Meter {
	return Meter{m.ID, strings.ToLower(m.Service), strings.ToLower(m.Subcategory), strings.ToLower(m.Name)}
}

// names drops the ID and letter case, which leaves what people take for one meter.
func (m Meter) names() Meter {
	m.ID = ""
	return m.folded()
}

func namesMeter(d bill.Dimension) bool {
	return d == bill.Service || d == bill.Subcategory || d == bill.Meter
}

// Renames maps meters under their earlier names to the same meters under their latest.
type Renames map[Meter]Meter

// Latest returns a meter under its latest name.
func (r Renames) Latest(m Meter) Meter {
	if latest, renamed := r[m.folded()]; renamed {
		return latest
	}
	return m
}

// bearing lists the IDs of the renamed meters that have had the name in a filter, or one of the keys that it labels.
func (r Renames) bearing(f bill.Filter, keys [][]bill.Filter) []string {
	named := func(m Meter) bool {
		return f.Names(m.value(f.Dimension)) || slices.ContainsFunc(keys, func(key []bill.Filter) bool {
			return !slices.ContainsFunc(key, func(part bill.Filter) bool {
				return !part.Names(m.value(part.Dimension))
			})
		})
	}
	var ids []string
	for old, latest := range r {
		if namesMeter(f.Dimension) && (named(old) || named(latest)) {
			ids = append(ids, old.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// FindRenames finds the meter IDs whose name gave way to another within a scope.
// Names that were in use side by side are different things that share an ID, and stay apart.
func FindRenames(ctx context.Context, e Engine, scope queries.Scope) (Renames, error) {
	type use struct {
		Meter
		bill.Period
	}
	uses, err := queries.Collect(ctx, e, "meter_names.sql", scope, func(rows *sql.Rows, u *use) error {
		var month bill.Day
		var days bill.Days
		err := rows.Scan(&u.ID, &u.Service, &u.Subcategory, &u.Name, &month, &days)
		u.Period = days.Span(month.Month())
		return err
	})
	spans, latest := map[Meter]bill.Period{}, map[string]use{}
	for _, u := range uses { // oldest first
		if earlier, ok := spans[u.folded()]; ok {
			u.Period = bill.Period{First: min(earlier.First, u.First), Last: max(earlier.Last, u.Last)}
		}
		spans[u.folded()] = u.Period
		if u.Last >= latest[u.ID].Last {
			latest[u.ID] = u
		}
	}
	renames := Renames{}
	for meter, span := range spans {
		if now := latest[meter.ID]; span.First < now.First && span.Last < min(now.Last, now.First+lateDays) {
			renames[meter] = now.Meter
		}
	}
	return renames, err
}
