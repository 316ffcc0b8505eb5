package analyze

import (
	"context"
	"database/sql"
	"slices"

	"spend/internal/bill"
	"spend/internal/engine"
	"spend/queries"
)

// usualOwnerTags are the keys by which people say who owns a resource, the likeliest first.
var usualOwnerTags = []string{
	"team", "cost-center", "costcenter", "costcentre", "cost center", "department", "owner", "project",
}

// teams settles the tag that teams follow, if the question is about teams and leaves that open.
func (q Question) teams(
	ctx context.Context, e Engine, all queries.Scope, currencies []bill.Currency,
) (bill.Teams, error) {
	filters := slices.ContainsFunc(q.Where, func(f bill.Filter) bool { return f.Dimension == bill.Team })
	if !q.Teams.ByTag() || q.Teams.Tag != "" || !q.byTeam && !filters {
		return q.Teams, nil
	}
	data := grouping{Scope: all}
	used := make([]bool, len(usualOwnerTags))
	var columns []any
	for i, key := range usualOwnerTags {
		data.By, columns = append(data.By, bill.Tag(key)), append(columns, &used[i])
	}
	for _, data.Currency = range currencies {
		_, err := queries.Collect(ctx, e, "tags_used.sql", data, func(rows *sql.Rows, _ *struct{}) error {
			return rows.Scan(columns...)
		})
		if err != nil {
			return q.Teams, err
		}
		if first := slices.Index(used, true); first >= 0 {
			q.Teams.Tag = usualOwnerTags[first]
			break
		}
	}
	return q.Teams, nil
}

// warnOfUnpriced names the lines that a customer's figures lack.
func (f *Frame) warnOfUnpriced(e Engine, period bill.Period) {
	for _, month := range period.Months() {
		if lines := engine.UnpricedIn(e, f.Basis, month, f.Currency); len(lines) > 0 {
			f.Warn("the export gives no retail price for %s in %s, so the cost leaves that out and is too low",
				bill.NameUnpriced(lines), month.Name())
		}
	}
}
