package history

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"spend/ingest/internal/cell"
)

var errNotTime = errors.New("is not a date with a time of day: write it as 2022-04-19T06:00:03Z")

var (
	dateAndTime = regexp.MustCompile(
		`^(.+?)(?:T|,? )(\d\d?)[:.](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))? ?(?:([AaPp])\.?([Mm])\.?)? ?(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)?$`)
	// Windows PowerShell writes milliseconds since 1970 in UTC. An offset after them changes nothing.
	dotNetTime = regexp.MustCompile(`^\\?/Date\((\d{12,13})(?:[-+]\d{4})?\)\\?/$`)
	serialTime = regexp.MustCompile(`^(\d{5})(?:[.,](\d+))?$`)
)

// clock reads a file's times, which are UTC unless they say otherwise, and remembers what they showed of day and month.
type clock struct {
	dayFirst    bool
	evidence    cell.Evidence
	example     string
	exampleLine int
	// american is set when the example has AM or PM in capitals, as the portal writes it in US English.
	american bool
}

func (c *clock) read(text string, line func() int) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339Nano, text); err == nil && t.Year() >= 2000 && t.Year() < 2100 {
		return t.UTC(), nil
	}
	text = strings.Trim(strings.Join(strings.Fields(text), " "), "'")
	if m := dotNetTime.FindStringSubmatch(text); m != nil {
		return time.UnixMilli(int64(figure(m[1]))).UTC(), nil
	}
	if m := serialTime.FindStringSubmatch(text); m != nil {
		day, _, err := cell.Date(m[1], false)
		return day.Time().Add(time.Duration(math.Round(figure("0."+m[2])*86400)) * time.Second), err
	}
	m := dateAndTime.FindStringSubmatch(text)
	if m == nil {
		return time.Time{}, errNotTime
	}
	day, evidence, err := cell.Date(m[1], c.dayFirst)
	if errors.Is(err, cell.ErrOtherOrder) {
		return time.Time{}, err
	}
	hours, minutes, seconds := figure(m[2]), figure(m[3]), figure(m[4])
	if err != nil || hours > 23 || minutes > 59 || seconds >= 61 || m[5] != "" && hours > 12 {
		return time.Time{}, errNotTime
	}
	c.evidence |= evidence
	if evidence&cell.Ambiguous != 0 && c.example == "" {
		c.example, c.exampleLine, c.american = text, line(), m[6] == "M" && evidence&cell.Unusual == 0
	}
	if m[5] != "" {
		hours = math.Mod(hours, 12)
	}
	if strings.EqualFold(m[5], "p") {
		hours += 12
	}
	minutes -= figure(m[7]+m[8])*60 + figure(m[7]+m[9])
	return day.Time().Add(time.Duration(math.Round((hours*3600+minutes*60+seconds)*1e6)) * time.Microsecond), nil
}

// unproven returns a time that could be read two ways, if no other settled which.
func (c *clock) unproven() string {
	if c.evidence&cell.Proof != 0 {
		return ""
	}
	return c.example
}

// suspect adds to an error that day and month may be what is wrong.
func (c *clock) suspect(err error) error {
	if c.unproven() == "" {
		return err
	}
	return fmt.Errorf("%w, or add --date-order if the file %w", err, cell.ErrOtherOrder)
}

// figure reads digits that a pattern matched. None are zero.
func figure(digits string) float64 {
	n, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	return n
}
