package queries

import (
	"cmp"
	"fmt"
	"strings"

	"spend/internal/bill"
)

// team is the SQL for the team or shared pool that a line belongs to.
func (s Scope) team() string {
	otherwise := "''"
	if s.Teams.ByTag() {
		otherwise = s.Value(bill.Tag(cmp.Or(s.Teams.Tag, string(bill.Team))))
	}
	return s.firstRule(func(i int) string { return text(s.Teams.Rules[i].Name) }, otherwise)
}

// teamRule is the SQL for the index of the rule that takes a line, or -1.
func (s Scope) teamRule() string {
	return s.firstRule(func(i int) string { return fmt.Sprint(i) }, "-1")
}

func (s Scope) firstRule(then func(rule int) string, otherwise string) string {
	if len(s.Teams.Rules) == 0 {
		return otherwise
	}
	var sql strings.Builder
	for i, rule := range s.Teams.Rules {
		fmt.Fprintf(&sql, " when %s then %s", s.keeps(rule.Where), then(i))
	}
	return "(case" + sql.String() + " else " + otherwise + " end)"
}

// keeps is the SQL condition for filters from the settings.
func (s Scope) keeps(where []bill.Filter) string {
	s.Where = nil
	for _, filter := range where {
		s.Where = append(s.Where, Condition{Filter: filter})
	}
	return cmp.Or(strings.Join(s.filters(), " and "), "true")
}

// resold is the SQL condition for a customer's lines.
func resold(r bill.Resale) string {
	return Scope{TagAliases: r.TagAliases, Teams: r.Teams}.keeps(r.Where)
}
