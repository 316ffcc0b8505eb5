package analyze

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"spend/internal/bill"
	"spend/internal/engine"
)

// Books is an engine that also knows how its lines came to be loaded.
type Books interface {
	Engine
	Restatements(context.Context) ([]bill.Restatement, error)
	// ActivityCounts gives the number of activity runs in each month that has any.
	ActivityCounts() map[bill.Month]int
	// Forgotten lists the locations that ingest was told to leave out.
	Forgotten(context.Context) ([]string, error)
}

// Inventory is what a store holds.
type Inventory struct {
	// Months has, for each basis, every month from the first loaded to the last.
	Months       []Stock
	Restatements []bill.Restatement
	Activity     map[bill.Month]int
	Forgotten    []string
	// Damaged lists the months whose files are not as they were written. Months has what they held.
	Damaged []bill.Damage
}

// Stock is one month on one basis.
type Stock struct {
	bill.Coverage
	// State is empty for a month of which nothing is loaded.
	State   bill.State
	Missing bill.Days
}

// Status takes stock of the books, or of one month of them. It returns ErrEmpty when they hold nothing.
func Status(ctx context.Context, b Books, only bill.Month, today bill.Day) (Inventory, error) {
	restatements, err := b.Restatements(ctx)
	forgotten, forgottenErr := b.Forgotten(ctx)
	if err = cmp.Or(err, forgottenErr); err != nil {
		return Inventory{}, err
	}
	inv := Inventory{stocks(b.Coverage(), today), restatements, b.ActivityCounts(), forgotten, nil}
	if checker, ok := b.(engine.Checker); ok {
		inv.Damaged = slices.DeleteFunc(checker.Damage(), func(d bill.Damage) bool {
			return only != 0 && d.Month != only
		})
	}
	if len(inv.Months)+len(inv.Activity)+len(inv.Forgotten) == 0 {
		return inv, ErrEmpty
	}
	if only == 0 {
		return inv, nil
	}
	inv.Months = slices.DeleteFunc(inv.Months, func(s Stock) bool { return s.Month != only || s.State == "" })
	inv.Restatements = slices.DeleteFunc(inv.Restatements, func(r bill.Restatement) bool { return r.Month != only })
	runs := inv.Activity[only]
	clear(inv.Activity)
	if runs > 0 {
		inv.Activity[only] = runs
	} else if len(inv.Months) == 0 {
		return inv, fmt.Errorf("nothing is loaded for %s: leave out --month to see what is", only)
	}
	return inv, nil
}

func stocks(coverage []bill.Coverage, today bill.Day) (all []Stock) {
	for _, basis := range []bill.Basis{bill.Actual, bill.Amortized} {
		l, err := OpenLedger(coverage, Question{Basis: basis, Today: today})
		if err != nil {
			continue // nothing is loaded on this basis
		}
		for month := l.months[0].Month; month <= l.months[len(l.months)-1].Month; month++ {
			c, loaded := l.Coverage(month)
			stock := Stock{Coverage: c, Missing: month.Days()}
			if loaded {
				stock.State, stock.Missing = c.State(today), l.Missing(month)
			}
			all = append(all, stock)
		}
	}
	return all
}

// Pruning is what thinning a store would do.
type Pruning struct {
	// Thin lists the months that would lose their days.
	Thin []bill.Coverage
	// Spared lists old months that are open or have gaps: as monthly totals they would pass for whole.
	Spared []bill.Month
}

// Prunable picks the months older than the newest keep. A line dated after today does not make the others old.
func Prunable(coverage []bill.Coverage, keep int, today bill.Day) Pruning {
	var p Pruning
	var newest bill.Month
	for _, c := range coverage {
		if c.Month <= today.Month() {
			newest = max(newest, c.Month)
		}
	}
	old := slices.DeleteFunc(stocks(coverage, today), func(s Stock) bool {
		return s.State == "" || s.Thinned || int(newest-s.Month) < keep
	})
	for _, s := range old {
		if (s.State == bill.Open || s.Missing != 0) && !slices.Contains(p.Spared, s.Month) {
			p.Spared = append(p.Spared, s.Month)
		}
	}
	for _, s := range old {
		if !slices.Contains(p.Spared, s.Month) {
			p.Thin = append(p.Thin, s.Coverage)
		}
	}
	return p
}
