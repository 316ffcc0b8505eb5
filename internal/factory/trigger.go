package factory

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

type startJSON struct {
	PipelineReference reference
	Parameters        arguments
}

type recurrenceJSON struct {
	Frequency, Interval, StartTime, EndTime, TimeZone loose
	Schedule                                          struct {
		Minutes, Hours, WeekDays, MonthDays loose
		MonthlyOccurrences                  []struct{ Day, Occurrence loose }
	}
}

func (f *factory) readTrigger(o object) (t *Trigger, err error) {
	var j struct {
		Type           string
		RuntimeState   loose
		Pipelines      []startJSON
		Pipeline       *startJSON
		TypeProperties struct {
			Recurrence recurrenceJSON
			recurrenceJSON
		}
	}
	if err := o.decode(&j); err != nil {
		return nil, err
	}
	t = &Trigger{Name: o.name, Stopped: j.RuntimeState.is("stopped") || j.RuntimeState.is("disabled")}
	if j.Pipeline != nil {
		j.Pipelines = append(j.Pipelines, *j.Pipeline)
	}
	for _, start := range j.Pipelines {
		call, err := f.call(start.PipelineReference, start.Parameters)
		if start.PipelineReference.name() == "" {
			continue // Git holds triggers that are not yet attached
		} else if err == nil {
			t.Starts = append(t.Starts, call)
		} else if !t.Stopped {
			f.broken(triggerKind, o, err)
		}
	}
	switch strings.ToLower(j.Type) {
	case "scheduletrigger":
		t.Schedule, err = j.TypeProperties.Recurrence.schedule()
	case "tumblingwindowtrigger": // a window counts in the month in which it opens
		t.Schedule, err = j.TypeProperties.schedule()
		t.Backfills = true
	case "":
		err = errors.New(`it has no "type"`)
	}
	return t, err
}

func (j recurrenceJSON) schedule() (*Schedule, error) {
	var fault error
	check := func(field string, err error) {
		if err != nil && fault == nil {
			fault = fmt.Errorf("%s: %w", field, err)
		}
	}
	numbers := func(field string, values loose, least, most int) (list []int) {
		for _, value := range values.list() {
			n, err := strconv.Atoi(strings.TrimSpace(value.text))
			if err != nil || n < least || n > most {
				check(field, fmt.Errorf("%q is not a whole number from %d to %d", value.text, least, most))
			}
			list = append(list, n)
		}
		return list
	}
	s := &Schedule{Zone: j.TimeZone.text}
	var err error
	s.Frequency, err = oneOf(j.Frequency.text, "a frequency", Minute, Hour, Day, Week, Month)
	check("frequency", err)
	s.Interval, err = parseCount(cmp.Or(j.Interval.text, "1"), 1, maxCount)
	check("interval", err)
	s.Start, err = wallClock(j.StartTime.text)
	check("startTime", err)
	s.End, err = wallClock(j.EndTime.text)
	check("endTime", err)
	s.Minutes = numbers("minutes", j.Schedule.Minutes, 0, 59)
	s.Hours = numbers("hours", j.Schedule.Hours, 0, 23)
	for _, name := range j.Schedule.WeekDays.list() {
		d, err := parseWeekday(name.text)
		check("weekDays", err)
		s.WeekDays = append(s.WeekDays, d)
	}
	s.MonthDays = numbers("monthDays", j.Schedule.MonthDays, -31, 31)
	for _, o := range j.Schedule.MonthlyOccurrences {
		d, err := parseWeekday(o.Day.text)
		check("monthlyOccurrences", err)
		s.Occurrences = append(s.Occurrences,
			Occurrence{d, cmp.Or(numbers("monthlyOccurrences", o.Occurrence, -5, 5)...)})
	}
	return s, fault
}

// wallClock reads the date and time that a timestamp shows, whatever its zone.
func wallClock(text string) (time.Time, error) {
	if text == "" || isUnset(text) { // a template's, which is given when it is deployed
		return time.Time{}, nil
	}
	for _, layout := range []string{
		"2006-01-02T15:04:05Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00",
		"2006-01-02T15:04", time.DateOnly,
	} {
		if t, err := time.Parse(layout, strings.Replace(strings.TrimSpace(text), " ", "T", 1)); err == nil {
			return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, time.UTC), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time such as 2022-04-19T06:00:00Z", text)
}
