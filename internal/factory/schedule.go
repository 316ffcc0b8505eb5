package factory

import (
	"slices"
	"time"

	"spend/internal/bill"
)

const (
	minutesPerDay = 24 * 60
	day           = 24 * time.Hour
)

// Frequency is the unit of a schedule's interval.
type Frequency string

// The frequencies.
const (
	Minute Frequency = "minute"
	Hour   Frequency = "hour"
	Day    Frequency = "day"
	Week   Frequency = "week"
	Month  Frequency = "month"
)

// Schedule is a recurrence, read on its own wall clock: Zone shifts nothing.
type Schedule struct {
	Frequency Frequency
	Interval  int
	// Start is zero for the start of whichever month is priced. End is zero for none; nothing fires at it.
	Start, End time.Time
	Zone       string

	Minutes, Hours []int
	// Times lists minutes of the day, for times that are not a cross product of hours and minutes.
	Times       []int
	WeekDays    []time.Weekday
	MonthDays   []int // negative ones count from the month's end
	Occurrences []Occurrence
}

// Occurrence is the Nth such weekday of a month: from its end if negative, and each of them if zero.
type Occurrence struct {
	Day time.Weekday
	N   int
}

// Firings gives the times at which the trigger fires, in seconds from the start of the month.
func (t *Trigger) Firings(month bill.Month) (firings []float64) {
	switch {
	case t.Stopped:
	case t.Runs != nil:
		for i := range *t.Runs {
			firings = append(firings, float64(month.Period().Len())*day.Seconds()*float64(i)/float64(*t.Runs))
		}
	case t.Schedule != nil:
		return t.Schedule.firings(month)
	}
	return firings
}

func (s Schedule) firings(month bill.Month) (firings []float64) {
	if s.Start.IsZero() {
		s.Start = month.First().Time()
	}
	start := s.Start.Unix() / 60
	for d := month.First(); d <= month.Last(); d++ {
		if !s.firesOn(d) {
			continue
		}
		for minute := range minutesPerDay {
			at := int64(d)*minutesPerDay + int64(minute)
			if at >= start && (s.End.IsZero() || at*60 < s.End.Unix()) && s.firesAt(minute, at-start) {
				firings = append(firings, float64(int(d-month.First())*minutesPerDay+minute)*60)
			}
		}
	}
	return firings
}

func (s Schedule) firesOn(d bill.Day) bool {
	first := bill.DayOf(s.Start)
	fromEnd := int(d-d.Month().Last()) - 1
	listed := slices.Contains(s.WeekDays, d.Weekday()) ||
		slices.Contains(s.MonthDays, d.Number()) || slices.Contains(s.MonthDays, fromEnd) ||
		slices.ContainsFunc(s.Occurrences, func(o Occurrence) bool {
			return o.Day == d.Weekday() && (o.N == 0 || o.N == (d.Number()+6)/7 || o.N == (fromEnd-6)/7)
		})
	none := len(s.WeekDays)+len(s.MonthDays)+len(s.Occurrences) == 0
	switch s.Frequency {
	case Day:
		return int(d-first)%s.Interval == 0 && (listed || none)
	case Week:
		return int(monday(d)-monday(first))/7%s.Interval == 0 && (listed || none && d.Weekday() == first.Weekday())
	case Month:
		usual := min(first.Number(), d.Month().Last().Number())
		return int(d.Month()-first.Month())%s.Interval == 0 && (listed || none && d.Number() == usual)
	default:
		return listed || none
	}
}

func monday(d bill.Day) bill.Day { return d - bill.Day(d.Weekday()+6)%7 }

// firesAt tests a minute of the day, so many minutes after the start. What a schedule does not list comes from
// its start, except that minutes without hours mean every hour.
func (s Schedule) firesAt(ofDay int, since int64) bool {
	if len(s.Times) > 0 {
		return slices.Contains(s.Times, ofDay)
	}
	hour, minute := ofDay/60, ofDay%60
	if len(s.Hours) > 0 && !slices.Contains(s.Hours, hour) ||
		len(s.Minutes) > 0 && !slices.Contains(s.Minutes, minute) {
		return false
	}
	switch {
	case s.Frequency == Minute:
		return since%int64(s.Interval) == 0
	case len(s.Minutes) == 0 && minute != s.Start.Minute():
		return false
	case s.Frequency == Hour:
		return (since+int64(s.Start.Minute()))/60%int64(s.Interval) == 0
	}
	return len(s.Hours)+len(s.Minutes) > 0 || hour == s.Start.Hour()
}

// WindowsBefore gives the number of windows that a tumbling window would backfill, if it were started with the month.
func (t *Trigger) WindowsBefore(month bill.Month) int {
	s, until := t.Schedule, month.First().Time()
	if !t.Backfills || s == nil || s.Start.IsZero() {
		return 0
	}
	if !s.End.IsZero() && s.End.Before(until) {
		until = s.End
	}
	units := int(bill.DayOf(until).Month() - bill.DayOf(s.Start).Month())
	if s.Frequency != Month {
		units = int(until.Sub(s.Start) / unitOf(string(s.Frequency)))
	}
	return max(0, units/s.Interval)
}
