package ingest

import (
	"slices"

	"spend/ingest/internal/export"
	"spend/internal/bill"
)

// A file that names no period speaks for the days from its first line to its last. These rules keep a few lines far
// from the rest from stretching that, and so from retiring the days between.

// firstOwnDay passes over late usage.
func firstOwnDay(c *export.Content) bill.Day {
	if c.Partner && len(c.About) == 1 { // one invoice bills one month
		first, _ := slices.BinarySearch(c.Days, fullestMonth(c.Days).First())
		return c.Days[first]
	}
	for i, day := range c.Days {
		if i > 0 && day.Month() != c.Days[i-1].Month() && areLate(c.Days[:i], c.Days[i:], c.Lines) {
			return day
		}
	}
	// A day's file, with a few lines of the days before. A month to date would begin with the 1st.
	if last := c.Days[len(c.Days)-1]; c.Days[0].Number() != 1 && few*(c.Rows-c.Lines[last]) <= c.Lines[last] {
		return last
	}
	return c.Days[0]
}

// few is one line in so many.
const few = 4

// longWeekend is the most days in a row that a daily bill may have no lines on.
const longWeekend = 3

// areLate reports whether the early days are few beside a daily bill, and either scattered or much thinner than it.
func areLate(early, rest []bill.Day, lines map[bill.Day]int) bool {
	count := func(days []bill.Day) (n int) {
		for _, day := range days {
			n += lines[day]
		}
		return n
	}
	before, span := int(rest[0].Month().First()-early[0]), int(rest[len(rest)-1]-rest[0])+1
	scattered := before > longWeekend && 2*len(early) <= before
	thin := len(early) <= longWeekend && few*count(early)*len(rest) <= count(rest)*len(early)
	return 2*len(rest) > span && few*count(early) <= count(rest) && (scattered || thin)
}

// fullestMonth returns the month with most of the days, and of equals the last.
func fullestMonth(days []bill.Day) (fullest bill.Month) {
	counts := map[bill.Month]int{}
	for _, day := range days {
		counts[day.Month()]++
		if counts[day.Month()] >= counts[fullest] {
			fullest = day.Month()
		}
	}
	return fullest
}

// lastOwnDay passes over lines that are dated after today and months after the rest.
func lastOwnDay(days []bill.Day, today bill.Day) bill.Day {
	const far = 62
	for i, day := range days[1:] {
		if today != 0 && day > today && day-days[i] > far {
			return days[i]
		}
	}
	return days[len(days)-1]
}
