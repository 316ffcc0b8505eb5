package events

import (
	"context"
	"reflect"
	"sync"

	"spend/queries"
)

// Memo keeps the latest findings, so that a report's events, anomalies and forecast read the bill once.
// A nil Memo keeps nothing.
type Memo struct {
	lock   sync.Mutex
	latest []Findings
}

// Find is the package's Find, unless earlier findings answer the inquiry too.
func (m *Memo) Find(ctx context.Context, engine queries.Runner, q Inquiry) (Findings, error) {
	if m == nil {
		return Find(ctx, engine, q)
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	for _, f := range m.latest {
		if f.engine == engine && f.answers(q) {
			asked := *f.inquiry
			asked.Inquiry = q
			return Findings{&asked, f.stories, f.tiered}, nil
		}
	}
	const kept = 2
	f, err := Find(ctx, engine, q)
	if err == nil {
		m.latest = append(m.latest[max(0, len(m.latest)-kept+1):], f)
	}
	return f, err
}

// answers reports whether the findings are about the same days and lines, and looked as closely.
func (f Findings) answers(q Inquiry) bool {
	if !reflect.DeepEqual(f.Scope, q.Scope) || f.Before != q.Before || f.Now != q.Now {
		return false
	}
	if q.Watch {
		return q.Floor.Cmp(f.Floor) >= 0 && (f.Watch || !f.pools)
	}
	return !f.Watch && q.Floor.Cmp(f.Floor) == 0 || !f.pools
}
