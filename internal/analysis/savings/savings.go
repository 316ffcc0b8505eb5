// Package savings measures from the bill what each recorded change has saved, and whether it still does.
package savings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"spend/analyze"
	"spend/internal/analysis/budget"
	"spend/internal/bill"
)

// State says whether a change still saves.
type State string

// The states.
const (
	Holding  State = "holding"
	Slipped  State = "slipped"
	TooEarly State = "too-early"
)

// Record is the changes as they stand on the last settled day of a month. Its amounts are estimates.
type Record struct {
	analyze.Heading
	Month   bill.Month `json:"month"`
	AsOf    bill.Day   `json:"as_of"`
	Savings []Saving   `json:"savings"`
	// Saved is nil if no change could be measured. Of changes to the same resources it counts only the first, whose
	// measure holds the later ones.
	Saved *bill.Money `json:"saved"`
}

// Saving is one change, measured. What the bill cannot tell is nil, and Note says why.
type Saving struct {
	Name     string        `json:"name"`
	Date     bill.Day      `json:"date"`
	Where    []bill.Filter `json:"where"`
	Basis    bill.Basis    `json:"basis"`
	Expected *bill.Money   `json:"expected"`
	// Monthly is a whole month's saving at the latest pace, and AtFirst at that of the first weeks.
	Monthly *bill.Money `json:"monthly_saving"`
	AtFirst *bill.Money `json:"first_monthly_saving"`
	Saved   *bill.Money `json:"saved"`
	State   *State      `json:"state"`
	// Within names the earlier change whose figures hold some of this one's, if there is one.
	Within string `json:"within"`
	Note   string `json:"note"`

	resources map[string]bool
}

// Is reports whether the saving is known to be in a state.
func (s Saving) Is(state State) bool { return s.State != nil && *s.State == state }

// Follow measures the question's changes.
func Follow(ctx context.Context, e analyze.Engine, q analyze.Question) (Record, error) {
	frame, err := analyze.Resolve(ctx, e, q)
	if err != nil {
		return Record{}, err
	}
	r := Record{Heading: frame.Heading, Month: frame.Month, AsOf: frame.Period.Last, Savings: []Saving{}}
	q.Basis, q.Currency = frame.Basis, frame.Currency
	changes := slices.SortedStableFunc(slices.Values(q.Changes), func(a, b bill.Change) int {
		return cmp.Compare(a.Date, b.Date)
	})
	for _, change := range changes {
		s, err := r.measure(ctx, e, q, change)
		if err != nil {
			return Record{}, fmt.Errorf("the saving %q: %w", change.Name, err)
		}
		if s.Note != "" {
			r.Warn("%s: %s", s.Name, s.Note)
		}
		r.add(s)
	}
	return r, nil
}

func (r *Record) add(s Saving) {
	for _, earlier := range r.Savings {
		for resource := range s.resources {
			if s.Saved != nil && earlier.Saved != nil && earlier.Within == "" && earlier.resources[resource] {
				s.Within = earlier.Name
			}
		}
	}
	if s.Saved != nil && s.Within == "" {
		r.Saved = new(cmp.Or(r.Saved, &bill.Money{}).Add(*s.Saved))
	}
	r.Savings = append(r.Savings, s)
}

func (r *Record) measure(ctx context.Context, e analyze.Engine, q analyze.Question, c bill.Change) (Saving, error) {
	s := Saving{Name: c.Name, Date: c.Date, Where: c.Where, Basis: q.Basis}
	// The expectation is for all that the change concerns, in the client's currency.
	if len(q.Where) == 0 && slices.Equal(budget.Currencies(c.Currency, e.Coverage()...), []bill.Currency{q.Currency}) {
		s.Expected = c.Expected
	}
	if c.Date > r.AsOf {
		s.State = new(TooEarly)
		return s, nil
	}
	h, err := readHistory(ctx, e, q, c, r.AsOf)
	if why, unknown := errors.AsType[unmeasurableError](err); unknown {
		s.Note = string(why)
		return s, nil
	}
	if err != nil {
		return s, err
	}
	s.resources = h.resources
	h.judge(&s, r.Month)
	return s, nil
}

// unmeasurableError says why the bill cannot tell what a change saved.
type unmeasurableError string

func (e unmeasurableError) Error() string { return string(e) }
