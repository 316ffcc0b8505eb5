// Package bill holds the values that every other package speaks in: days, months, money and dimensions.
package bill

import (
	"fmt"
	"time"
)

const secondsPerDay = 24 * 60 * 60

// Day is a billing day: a calendar date that no time zone shifts. It counts days from 1970-01-01.
type Day int32

// Date returns the day with that year, month and number.
func Date(year int, month time.Month, day int) Day {
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// DayOf returns the date that t shows in its own zone.
func DayOf(t time.Time) Day { return Date(t.Date()) }

// ParseDay reads YYYY-MM-DD.
func ParseDay(text string) (Day, error) {
	t, err := time.Parse("2006-1-2", text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a date: write it as YYYY-MM-DD, such as 2022-04-19", text)
	}
	return DayOf(t), nil
}

// Time returns the day's midnight in UTC.
func (d Day) Time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

// Month returns the month that holds the day.
func (d Day) Month() Month {
	t := d.Time()
	return Month(t.Year()*12 + int(t.Month()) - 1)
}

// Number returns the day of the month, from 1.
func (d Day) Number() int { return d.Time().Day() }

// Weekday returns the day of the week.
func (d Day) Weekday() time.Weekday { return d.Time().Weekday() }

// Weekend reports whether the day is a Saturday or a Sunday.
func (d Day) Weekend() bool { return d.Weekday() == time.Saturday || d.Weekday() == time.Sunday }

func (d Day) String() string { return d.Time().Format(time.DateOnly) }

// Short spells the day for a sentence: "19 Apr".
func (d Day) Short() string { return d.Time().Format("2 Jan") }

// MarshalText writes YYYY-MM-DD.
func (d Day) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads YYYY-MM-DD.
func (d *Day) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDay(string(text))
	return err
}

// Scan reads an SQL date.
func (d *Day) Scan(value any) error {
	t, ok := value.(time.Time)
	if !ok {
		return fmt.Errorf("%T is not a date", value)
	}
	*d = DayOf(t)
	return nil
}

// Month is a calendar month. Adding 1 gives the next; the zero value means none.
type Month int32

// ParseMonth reads YYYY-MM.
func ParseMonth(text string) (Month, error) {
	t, err := time.Parse("2006-1", text)
	if err != nil {
		return 0, fmt.Errorf("%q is not a month: write it as YYYY-MM, such as 2022-04", text)
	}
	return DayOf(t).Month(), nil
}

// First returns the month's first day.
func (m Month) First() Day { return Date(int(m)/12, time.Month(m%12+1), 1) }

// Last returns the month's last day.
func (m Month) Last() Day { return (m + 1).First() - 1 }

// Period returns all days of the month.
func (m Month) Period() Period { return Period{m.First(), m.Last()} }

func (m Month) String() string { return m.First().Time().Format("2006-01") }

// Name spells the month for a sentence: "April 2022".
func (m Month) Name() string { return m.First().Time().Format("January 2006") }

// Short spells the month for a column: "Apr 2022".
func (m Month) Short() string { return m.First().Time().Format("Jan 2006") }

// MarshalText writes YYYY-MM.
func (m Month) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads YYYY-MM.
func (m *Month) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMonth(string(text))
	return err
}

// Scan reads an SQL text of the form YYYY-MM.
func (m *Month) Scan(value any) error { return m.UnmarshalText(fmt.Append(nil, value)) }

// Period is a range of days, both ends included.
type Period struct {
	First Day `json:"from"`
	Last  Day `json:"to"`
}

// Len returns the number of days, which is 0 when the period ends before it starts.
func (p Period) Len() int { return max(0, int(p.Last-p.First)+1) }

// Has reports whether the period includes d.
func (p Period) Has(d Day) bool { return p.First <= d && d <= p.Last }

// Overlaps reports whether the periods share a day.
func (p Period) Overlaps(q Period) bool { return p.First <= q.Last && q.First <= p.Last }

// Months lists the months that the period touches.
func (p Period) Months() []Month {
	var months []Month
	for m := p.First.Month(); p.Len() > 0 && m <= p.Last.Month(); m++ {
		months = append(months, m)
	}
	return months
}

// In returns the period's days within m.
func (p Period) In(m Month) Days {
	first, last := max(p.First, m.First()), min(p.Last, m.Last())
	if first > last {
		return 0
	}
	return (1<<(last-first+1) - 1) << (first - m.First())
}

// WholeMonths reports whether the period starts and ends with a month.
func (p Period) WholeMonths() bool {
	return p.First == p.First.Month().First() && p.Last == p.Last.Month().Last()
}

// String spells the period for people: "April 2022", "1-8 Apr 2022" or "28 Mar 2022 to 8 Apr 2022".
func (p Period) String() string {
	const long = "2 Jan 2006"
	first, last := p.First.Month(), p.Last.Month()
	switch {
	case p.WholeMonths() && first == last:
		return first.Name()
	case p.WholeMonths():
		return first.Short() + " to " + last.Short()
	case p.First == p.Last:
		return p.First.Time().Format(long)
	case first == last:
		return fmt.Sprintf("%d-%s", p.First.Number(), p.Last.Time().Format(long))
	}
	return p.First.Time().Format(long) + " to " + p.Last.Time().Format(long)
}
