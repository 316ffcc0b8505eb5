package analyze

import (
	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

// daySet is a set of days in any months.
type daySet map[bill.Month]bill.Days

func (s daySet) has(day bill.Day) bool { return s[day.Month()].Has(day.Number()) }

// count returns the number of weekdays and of weekend days.
func (s daySet) count() (weekdays, weekends int) {
	for month, days := range s {
		n := (days & month.Weekends()).Len()
		weekdays, weekends = weekdays+days.Len()-n, weekends+n
	}
	return weekdays, weekends
}

func (s daySet) len() (n int) {
	for _, days := range s {
		n += days.Len()
	}
	return n
}

// months returns the set's length in months: half of April and all of May is 1.5.
func (s daySet) months() (length decimal.Decimal) {
	for month, days := range s {
		length = length.Add(bill.Ratio(whole(days.Len()), whole(month.Days().Len())))
	}
	return length
}

func whole(n int) decimal.Decimal { return decimal.NewFromInt(int64(n)) }
