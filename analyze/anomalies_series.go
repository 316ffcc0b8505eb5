package analyze

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
	"spend/queries"
)

// suspect is the daily usage of one resource and meter.
type suspect struct {
	subscription, resource string
	meter                  Meter
	daily.Series
}

type renaming struct{ ID, Old, Latest string }

func (m Meter) path() string { return m.Service + "/" + m.Subcategory + "/" + m.Name }

// eachSuspect visits the series that the engine cannot rule out. It holds one at a time.
func (f Frame) eachSuspect(
	ctx context.Context, e Engine, window bill.Period, floor bill.Money, blanks map[string]daily.Series,
	visit func(suspect),
) error {
	renames, err := FindRenames(ctx, e, f.Scope.During(window))
	if err != nil {
		return err
	}
	var renamed []renaming
	for old, latest := range renames {
		renamed = append(renamed, renaming{old.ID, old.path(), latest.path()})
	}
	data := struct {
		queries.Scope
		Month   bill.Month
		Renamed []renaming
		Floor   bill.Money
	}{f.Scope.During(window), f.Month, renamed, floor}
	_, err = queries.Collect(ctx, e, "anomalies.sql", data, func(rows *sql.Rows, _ *struct{}) error {
		var s suspect
		var spelling, costs string
		if err := rows.Scan(&s.subscription, &s.resource, &spelling, &costs); err != nil {
			return err
		}
		names := strings.SplitN(spelling, "\x1f", 4)
		s.meter = renames.Latest(Meter{names[0], names[1], names[2], names[3]})
		s.Series = daily.Series{First: window.First, Cost: slices.Clone(blanks[s.subscription].Cost)}
		if err := s.fill(costs); err != nil {
			return err
		}
		visit(s)
		return nil
	})
	return err
}

// fill reads "DAY:COST DAY:COST ..." into the days that are known.
func (s suspect) fill(costs string) error {
	for pair := range strings.FieldsSeq(costs) {
		day, amount, _ := strings.Cut(pair, ":")
		t, badDay := strconv.Atoi(day)
		cost, badCost := strconv.ParseFloat(amount, 64)
		if badDay != nil || badCost != nil {
			return fmt.Errorf("%q is not a day and its cost", pair)
		}
		if daily.Known(s.At(t)) {
			s.Cost[t] = cost
		}
	}
	return nil
}
