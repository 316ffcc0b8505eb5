package cell

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"spend/internal/bill"
)

// ErrOtherOrder is returned for a date that can only be read with day and month the other way round.
var ErrOtherOrder = errors.New("has day and month in another order than the rest of the file")

var errNotDate = errors.New("is not a date from 2010 to 2099, spelt like 2022-04-30 or 04/30/2022")

// Azure first billed in 2010. The bound keeps 22/04/05 from passing as a day in 2005.
const firstYear, lastYear = 2010, 2099

// clock is a time of day after a date. It is dropped: a billing day is the date as written, but see unshifted.
const clock = `(?:(?:T|,? +)\d{1,2}[:.]\d\d[\d:.,]*\s*(?:[AaPp]\.?[Mm]\.?)?)?\s*(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$`

var (
	yearFirst   = regexp.MustCompile(`^(\d{4})(?:[-/]|\. ?|年)(\d\d?)(?:[-/]|\. ?|月)(\d\d?)[.日]?` + clock)
	compact     = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)(?:[.,]0+|T\d{4,6}Z?)?$`)
	yearLast    = regexp.MustCompile(`^(\d\d?)([-/]|\. ?)(\d\d?)(?:[-/]|\. ?)(\d{4}|\d\d)` + clock)
	dayThenName = regexp.MustCompile(`^(?:\pL+,? )?(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(\pL{3,9})\.?,?[-/ ]?(\d{4}|\d\d)` +
		clock)
	nameThenDay = regexp.MustCompile(`^(?:\pL+,? )?(\pL{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d{4})` + clock)
	serial      = regexp.MustCompile(`^([3-6]\d{4})(?:[.,]\d+)?$`)
)

// Date reads a day from a fixed list of spellings. dayFirst says how to take 04/05/2022; 04.05.2022 is always day
// first.
func Date(text string, dayFirst bool) (bill.Day, Evidence, error) {
	text = strings.Trim(strings.Join(strings.Fields(width.Fold.String(text)), " "), "'\ufeff")
	var day bill.Day
	var ok bool
	if m := yearFirst.FindStringSubmatch(text); m != nil {
		day, ok = date(m[1], number(m[2]), m[3])
		day = unshifted(day, text)
	} else if m := compact.FindStringSubmatch(text); m != nil {
		day, ok = date(m[1], number(m[2]), m[3])
	} else if m := yearLast.FindStringSubmatch(text); m != nil && m[2][0] == '.' {
		day, ok = date(m[4], number(m[3]), m[1])
	} else if m != nil {
		return eitherOrder(m[1], m[3], m[4], m[2] == "-", dayFirst)
	} else if m := dayThenName.FindStringSubmatch(text); m != nil {
		day, ok = date(m[3], monthNamed(m[2]), m[1])
	} else if m := nameThenDay.FindStringSubmatch(text); m != nil {
		day, ok = date(m[3], monthNamed(m[1]), m[2])
	} else if m := serial.FindStringSubmatch(text); m != nil {
		day = bill.Date(1899, time.December, 30) + bill.Day(number(m[1])) // a spreadsheet's day count
		ok = day.Time().Year() >= firstYear
	}
	if !ok {
		return 0, 0, errNotDate
	}
	return day, 0, nil
}

// unshifted undoes a tool's turning of Azure's UTC midnight into local time, as in 2022-03-31T20:00:00-04:00.
func unshifted(day bill.Day, text string) bill.Day {
	text = strings.Replace(strings.Replace(text, " ", "T", 1), " ", "", 1)
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
	} {
		if moment, err := time.Parse(layout, text); err == nil && moment.Equal((day + 1).Time()) {
			return day + 1
		}
	}
	return day
}

func eitherOrder(first, second, year string, dashed, dayFirst bool) (bill.Day, Evidence, error) {
	if dayFirst {
		first, second = second, first
	}
	day, ok := date(year, number(first), second)
	other, otherOK := date(year, number(second), first)
	switch {
	case !ok && otherOK:
		return 0, 0, ErrOtherOrder
	case !ok:
		return 0, 0, errNotDate
	case !otherOK:
		return day, Proof, nil
	case day == other:
		return day, 0, nil
	case dashed:
		return day, Ambiguous | Unusual, nil
	}
	return day, Ambiguous, nil
}

// date refuses days that no calendar has, and years in which Azure bills nothing.
func date(yearText string, month int, dayText string) (bill.Day, bool) {
	year, dayNumber := number(yearText), number(dayText)
	if len(yearText) == 2 {
		year += 2000
	}
	day := bill.Date(year, time.Month(month), dayNumber)
	return day, year >= firstYear && year <= lastYear && month >= 1 && month <= 12 && dayNumber <= 31 &&
		day.Number() == dayNumber
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // the patterns match only short runs of digits
	return n
}

// monthNamed knows English names and their abbreviations, and the short names of the larger European languages.
func monthNamed(name string) int {
	name = strings.ToLower(name)
	for i, others := range [...]string{
		"januar janv ene gen", "februar févr fev", "mär märz mrz mrt mars", "avr abr", "mai mei mag maj",
		"juni juin giu",
		"juli juil lug", "août ago", "set", "okt oktober ott out", "", "dez dezember déc dic",
	} {
		if strings.HasPrefix(strings.ToLower(time.Month(i+1).String()), name) ||
			slices.Contains(strings.Fields(others), name) {
			return i + 1
		}
	}
	return 0
}
