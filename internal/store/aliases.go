package store

import "spend/queries"

// FollowAliases gives each tag key, in the views that users query, the values of the keys that stand for it.
func (s *Store) FollowAliases(aliases map[string][]string) { s.aliases = aliases }

func (s *Store) aliased(lines string) (string, error) {
	if len(s.aliases) == 0 {
		return lines, nil
	}
	return queries.Render("store/aliased.sql", struct {
		Scope queries.Scope
		Lines string
	}{queries.Scope{TagAliases: s.aliases}, lines}, nil)
}
