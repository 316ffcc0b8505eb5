package store

import (
	"context"
	"fmt"
	"sync"
)

// views names the relations that questions have read. Parsing one takes DuckDB longer than a small store takes to
// answer, and a report reads the same few some forty times.
type views struct {
	lock  sync.Mutex
	names map[string]string
}

// named returns a short select that stands for a relation.
func (s *Store) named(relation string, err error) (string, error) {
	if err != nil {
		return "", err
	}
	s.views.lock.Lock()
	defer s.views.lock.Unlock()
	name, found := s.views.names[relation]
	if !found {
		name = fmt.Sprint("relation_", len(s.views.names))
		// It reads no line, so there is nothing to interrupt.
		if err := s.exec(context.Background(), "store/view.sql",
			struct{ Name, Select string }{name, relation}); err != nil {
			return "", err
		}
		if s.views.names == nil {
			s.views.names = map[string]string{}
		}
		s.views.names[relation] = name
	}
	return "select * from " + name, nil
}
