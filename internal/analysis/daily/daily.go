// Package daily holds what the statistical methods share: a series of daily costs, and the ways a day recurs monthly.
package daily

import (
	"math"
	"slices"

	"spend/internal/bill"
)

// Week is the length of the cycle that most cost follows.
const Week = 7

// Series is a cost for each day from First on. A day that is missing or unsettled is not zero but Unknown.
type Series struct {
	First bill.Day
	Cost  []float64
}

// Unknown returns the cost of a day that cannot be relied on.
func Unknown() float64 { return math.NaN() }

// Known reports whether a cost is not Unknown.
func Known(cost float64) bool { return !math.IsNaN(cost) }

// Blank returns a period's series with every day unknown.
func Blank(period bill.Period) Series {
	return Series{period.First, slices.Repeat([]float64{Unknown()}, period.Len())}
}

// At returns the cost at an index, which is unknown outside the series.
func (s Series) At(index int) float64 {
	if index < 0 || index >= len(s.Cost) {
		return Unknown()
	}
	return s.Cost[index]
}

// Day returns the day at an index.
func (s Series) Day(index int) bill.Day { return s.First + bill.Day(index) }

// Index returns the index of a day.
func (s Series) Index(day bill.Day) int { return int(day - s.First) }

// Median sorts the values and returns their middle, which is unknown if there are none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return Unknown()
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// KnownBefore counts the known days before a day.
func (s Series) KnownBefore(day bill.Day) (known int) {
	for t := range s.Index(day) {
		if Known(s.At(t)) {
			known++
		}
	}
	return known
}
