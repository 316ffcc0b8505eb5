package store

import (
	"spend/internal/bill"
	"spend/queries"
)

// FollowAliases gives each tag key, in the views that users query, the values of the keys that stand for it.
func (s *Store) FollowAliases(aliases map[string][]string) { s.aliases = aliases }

// FollowTeams gives those views a column team, if there are rules.
func (s *Store) FollowTeams(teams bill.Teams) { s.teams = teams }

func (s *Store) aliased(lines string) (string, error) {
	if len(s.aliases)+len(s.teams.Rules) == 0 {
		return lines, nil
	}
	return queries.Render("store/aliased.sql", struct {
		Scope queries.Scope
		Lines string
	}{queries.Scope{TagAliases: s.aliases, Teams: s.teams}, lines}, nil)
}
