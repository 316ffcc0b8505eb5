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
	for _, all.Currency = range currencies {
		var err error
		if q.Teams.Tag, err = likeliestOwnerTag(ctx, e, all); q.Teams.Tag != "" || err != nil {
			return q.Teams, err
		}
	}
	return q.Teams, nil
}

// likeliestOwnerTag asks for a line with a likelier key than the last that it found, since tags are slow to read whole.
func likeliestOwnerTag(ctx context.Context, e Engine, scope queries.Scope) (key string, err error) {
	data := grouping{Scope: scope}
	for _, key := range usualOwnerTags {
		data.By = append(data.By, bill.Tag(key))
	}
	for len(data.By) > 0 {
		found, err := queries.Collect(ctx, e, "tags_used.sql", data,
			func(rows *sql.Rows, at *int) error { return rows.Scan(at) })
		if len(found) == 0 {
			return key, err
		}
		key, data.By = usualOwnerTags[found[0]], data.By[:found[0]]
	}
	return key, nil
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
