package daily

import "spend/internal/bill"

// Schedule is a way to pin a monthly job to a day.
type Schedule int

// The schedules, likeliest first.
const (
	ByDate        Schedule = iota // the 15th
	ByMonthEnd                    // the last day but one
	ByWorkingDay                  // the second working day
	ByWorkingEnd                  // the last working day
	ByWeekday                     // the first Sunday
	ByLastWeekday                 // the last Friday
	Schedules                     // how many there are
)

// edge is how near to a month's start or end a job must be for anyone to count its day from there.
const edge = 3

// In returns the day of another month on which a job runs that the schedule puts on day. It is false if there is none.
func (s Schedule) In(other bill.Month, day bill.Day) (bill.Day, bool) {
	own := day.Month()
	working := func(d bill.Day) bool { return !d.Weekend() }
	sameWeekday := func(d bill.Day) bool { return (d-day)%Week == 0 }
	switch s {
	case ByDate:
		return min(other.First()+day-own.First(), other.Last()), true
	case ByMonthEnd:
		return other.Last() - (own.Last() - day), own.Last()-day < edge
	case ByWorkingDay:
		return counted(day, own.First(), other.First(), 1, edge, working)
	case ByWorkingEnd:
		return counted(day, own.Last(), other.Last(), -1, edge, working)
	case ByWeekday:
		return counted(day, own.First(), other.First(), 1, 4, sameWeekday)
	default:
		return counted(day, own.Last(), other.Last(), -1, 1, sameWeekday)
	}
}

// counted finds day's rank among the days that count from one start, and returns the day of that rank from another.
func counted(day, from, otherFrom, step bill.Day, limit int, counts func(bill.Day) bool) (bill.Day, bool) {
	rank := 0
	for d := from; d != day+step; d += step {
		if counts(d) {
			rank++
		}
	}
	if !counts(day) || rank > limit {
		return 0, false
	}
	for d := otherFrom; ; d += step {
		if counts(d) {
			rank--
			if rank == 0 {
				return d, true
			}
		}
	}
}

// MonthsOn returns the same day of another month, or its last.
func MonthsOn(day bill.Day, months bill.Month) bill.Day {
	other, _ := ByDate.In(day.Month()+months, day)
	return other
}
