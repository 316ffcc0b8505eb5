package bill

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// Days is a set of days within one month: bit 0 is the 1st. Combine sets with |, & and &^.
type Days uint32

// DayBit returns the set that holds only that day of the month.
func DayBit(number int) Days { return 1 << (number - 1) }

// Days returns every day of the month.
func (m Month) Days() Days { return m.Period().In(m) }

// Weekends returns the month's Saturdays and Sundays.
func (m Month) Weekends() Days {
	var days Days
	for d := m.First(); d <= m.Last(); d++ {
		if d.Weekend() {
			days |= DayBit(d.Number())
		}
	}
	return days
}

// Has reports whether the set holds that day of the month.
func (s Days) Has(number int) bool { return s&DayBit(number) != 0 }

// Len returns the number of days in the set.
func (s Days) Len() int { return bits.OnesCount32(uint32(s)) }

// Span returns the first to the last day of the set, as days of m. It is empty for an empty set.
func (s Days) Span(m Month) Period {
	return Period{m.First() + Day(bits.TrailingZeros32(uint32(s))), m.First() + Day(bits.Len32(uint32(s))) - 1}
}

// String lists the days as ranges: "1-9, 12, 20-30".
func (s Days) String() string {
	var ranges []string
	for day := 1; day <= 31; day++ {
		if !s.Has(day) {
			continue
		}
		first := day
		for s.Has(day + 1) {
			day++
		}
		if first == day {
			ranges = append(ranges, strconv.Itoa(day))
		} else {
			ranges = append(ranges, fmt.Sprintf("%d-%d", first, day))
		}
	}
	return strings.Join(ranges, ", ")
}
