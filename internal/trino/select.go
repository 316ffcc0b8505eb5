package trino

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"spend/internal/bill"
	"spend/queries"
)

// errNotReadOnly refuses a statement that is not a query.
var errNotReadOnly = errors.New(
	"only one query that reads is allowed, such as: select meter, sum(cost) from costs group by meter")

// gap matches what may stand between two words.
const gap = `(?:\s|--[^\r\n]*[\r\n]|/\*(?:[^*]|\*+[^*/])*\*+/)`

var (
	startsWith    = regexp.MustCompile(`(?i)^` + gap + `*with\b(?:` + gap + `+recursive\b)?`)
	startsQuery   = regexp.MustCompile(`(?i)^` + gap + `*(?:\(|(?:select|values|table)\b)`)
	startsListing = regexp.MustCompile(`(?i)^` + gap + `*(?:show|describe)\b`)
	position      = regexp.MustCompile(`^line \d+:\d+: `)
)

// FollowAliases gives each tag key, in the views that users query, the values of the keys that stand for it.
func (e *Engine) FollowAliases(aliases map[string][]string) { e.aliases = aliases }

// FollowTeams gives those views a column team, if there are rules.
func (e *Engine) FollowTeams(teams bill.Teams) { e.teams = teams }

func (e *Engine) selectRows(ctx context.Context, query string) (*sql.Rows, error) {
	views, err := queries.Render("trino/views.sql", struct {
		Schema   string
		Clients  []string
		Lacking  []bill.Column
		Scope    queries.Scope
		WideRuns bool
	}{
		e.cluster.address.schema, e.chosen, e.lacking(bill.Columns...),
		queries.Scope{TagAliases: e.aliases, Teams: e.teams}, e.wideRuns(),
	}, nil)
	if err != nil {
		return nil, err
	}
	if query, err = withViews(query, strings.Join(strings.Fields(views), " ")); err != nil {
		return nil, err
	}
	rows, err := e.cluster.run(ctx, query)
	if r := refusal(err); r != nil && position.MatchString(r.Message) {
		// The views shift the columns of one line, but add no line.
		return nil, fmt.Errorf("on Trino, line %d of the query: %s", r.ErrorLocation.LineNumber,
			position.ReplaceAllString(r.Message, ""))
	}
	return rows, err
}

// withViews puts the views at the head of the query's with clause. Trino's grammar lets nothing but one query follow
// that clause, so whatever passes here cannot change a table. Wrapping the query instead would lose its order.
func withViews(query, views string) (string, error) {
	query = strings.TrimRight(strings.TrimPrefix(query, "\ufeff"), "; \t\r\n")
	switch head := startsWith.FindString(query); {
	case head != "":
		return head + " " + views + "," + query[len(head):], nil
	case startsQuery.MatchString(query):
		return "with " + views + " " + query, nil
	case startsListing.MatchString(query):
		return query, nil
	}
	return "", errNotReadOnly
}
