package ingest

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"spend/internal/bill"
	"spend/internal/store"
)

// settleFirsts tells a day's file from a month's. One dated only the 1st is taken for the month's total, as the portal
// dates that, until the files of the following days show otherwise.
func settleFirsts(run *store.Run, others []*store.Run) {
	for _, other := range others {
		if continues(other, run) {
			cutToFirst(run)
		} else if continues(run, other) {
			cutToFirst(other)
		}
	}
}

// continues reports whether a run is daily cost that goes on from the 1st, which is all that first has lines for.
func continues(next, first *store.Run) bool {
	day := first.Period.First
	if !first.Monthly || next.Monthly || hasScope(first) || hasScope(next) ||
		first.Period.Last.Month() != day.Month() || next.Period.First.Month() != day.Month() ||
		next.Period.First == day || !slices.Equal(first.Bases, next.Bases) || grainOf(first) != grainOf(next) ||
		!mayShareSubscription(first, next) {
		return false
	}
	return next.Period.First == day+1 || next.Period.Len() == 1 && namedAlike(first.Location, next.Location)
}

// namedAlike reports whether two files' names differ only in their digits.
func namedAlike(a, b string) bool {
	pattern := func(r rune) rune {
		if unicode.IsDigit(r) {
			return '0'
		}
		return r
	}
	return strings.Map(pattern, path.Base(a)) == strings.Map(pattern, path.Base(b))
}

func cutToFirst(run *store.Run) {
	first := run.Period.First
	run.Monthly, run.Period, run.AsOf = false, bill.Period{First: first, Last: first}, endOf(first)
	for _, segment := range run.Segments {
		for i := range segment.Holdings {
			segment.Holdings[i].Days &= run.Period.In(segment.Month)
		}
	}
}
