package analyze

import (
	"context"
	"database/sql"
	"slices"

	"spend/internal/bill"
	"spend/queries"
)

// finestFirst lists what a download may be grouped by, apart from a tag.
var finestFirst = []bill.Dimension{
	bill.Meter, bill.Resource, bill.Subcategory, bill.Service, bill.ResourceGroup, bill.Subscription, bill.Region,
	bill.CostCenter, bill.Customer,
}

// metered notes, for each month with lines, whether any of them names a meter.
type metered map[bill.Month]bool

func (m metered) note(month bill.Month, meter Meter) { m[month] = m[month] || meter.Name != "" }

// finest returns what to show the months by in place of the meter, which a download may lack: the finest dimension
// that all of them have. It is nil when that is the meter.
func (m metered) finest(ctx context.Context, e Engine, scope queries.Scope) ([]bill.Dimension, error) {
	all := true
	for month, named := range m {
		all = all && named
		scope.Period = bill.Period{
			First: min(scope.Period.First, month.First()), Last: max(scope.Period.Last, month.Last()),
		}
	}
	if all {
		return nil, nil
	}
	// It is the file that lacks meters, not the few lines that a filter keeps.
	scope.Where = slices.DeleteFunc(slices.Clone(scope.Where), func(c queries.Condition) bool {
		return c.Dimension != bill.Client
	})
	type holding struct {
		month bill.Day
		tag   string
		has   []bool
	}
	months, err := queries.Collect(ctx, e, "finest.sql", grouping{Scope: scope, By: finestFirst},
		func(rows *sql.Rows, h *holding) error {
			h.has = make([]bool, len(finestFirst))
			columns := []any{&h.month, &h.tag}
			for i := range h.has {
				columns = append(columns, &h.has[i])
			}
			return rows.Scan(columns...)
		})
	months = slices.DeleteFunc(months, func(h holding) bool { _, asked := m[h.month.Month()]; return !asked })
	for i, d := range finestFirst {
		switch {
		case slices.ContainsFunc(months, func(h holding) bool { return !h.has[i] }):
		case d == bill.Meter:
			return nil, err
		case d == bill.Subcategory: // which means little without its service
			return []bill.Dimension{bill.Service, d}, err
		default:
			return []bill.Dimension{d}, err
		}
	}
	if tag := months[0].tag; tag != "" && !slices.ContainsFunc(months, func(h holding) bool { return h.tag != tag }) {
		return []bill.Dimension{bill.Tag(tag)}, err
	}
	return []bill.Dimension{bill.ChargeType}, err // every line has one
}
