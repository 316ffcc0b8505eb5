package store

// Paths returns where the named data files are, for a query that reads them as they are stored.
func (s *Store) Paths(names ...string) []string { return s.paths(names) }
