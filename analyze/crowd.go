package analyze

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/queries"
)

// A bill of short-lived resources has millions of rows by resource or by tag, of which a limit shows ten. The engine
// then picks the few that could be shown, and gives all the others as one: the crowd.

const (
	// crowdRows is the number of rows from which it does.
	crowdRows = 2000
	// crowdValue stands for every value of the crowd. No bill holds it.
	crowdValue = "\x1e"
)

// signedPeriod is a period whose cost counts with a sign.
type signedPeriod struct {
	bill.Period
	Sign int
}

// findCrowd sets Kept if there are too many rows to read, and returns how many there are.
func (g *grouping) findCrowd(
	ctx context.Context, e Engine, ledger Ledger, limit int, periods ...signedPeriod,
) (rows int, err error) {
	large := slices.ContainsFunc(periods, func(p signedPeriod) bool { return ledger.large(p.Period, g.Currency) })
	if limit == 0 || !large || !slices.ContainsFunc(g.By, countless) {
		return 0, nil
	}
	data := struct {
		grouping
		Periods []signedPeriod
		Most    int
	}{*g, periods, 2*limit + 10} // more than are shown, since a renamed meter's rows are joined later
	kept, err := queries.Collect(ctx, e, "crowd.sql", data,
		func(r *sql.Rows, hash *string) error { return r.Scan(hash, &rows) })
	if rows > max(crowdRows, data.Most) {
		g.Kept = kept
	}
	return rows, err
}

// large reports whether a period has lines enough for a crowd to be worth looking for.
func (l Ledger) large(period bill.Period, currency bill.Currency) bool {
	lines := 0
	for _, month := range period.Months() {
		c, _ := l.Coverage(month)
		lines += c.Lines(currency)
	}
	return lines > crowdRows
}

// countless reports whether a dimension can have a value for every line.
func countless(d bill.Dimension) bool {
	_, isTag := d.TagKey()
	return isTag || d == bill.Resource || d == bill.Pipeline
}

// Owners is the SQL of the key's values that are not a meter's, and Meters that of the others.
func (g grouping) Owners() string { return g.keys(false) }

func (g grouping) Meters() string { return g.keys(true) }

func (g grouping) keys(ofMeter bool) string {
	values := []string{"''"}
	for _, d := range g.By {
		if namesMeter(d) == ofMeter {
			values = append(values, g.Key(d))
		}
	}
	return strings.Join(values, ", ")
}

// Crowded reports whether a dimension's value gives way to the crowd's in the rows that are not kept.
func (g grouping) Crowded(d bill.Dimension) bool { return g.Kept != nil && !namesMeter(d) }

func (k Key) inCrowd() bool {
	return slices.ContainsFunc(k, func(p Part) bool { return p.Value == crowdValue })
}
