package factory

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"spend/internal/tariff"
	"spend/internal/words"
)

// Limits on what a design may state, each far past any real factory.
const (
	maxCount    = 1_000_000
	maxDuration = 366 * day
)

var (
	durationPart = regexp.MustCompile(`^(\d+(?:\.\d+)?) *([a-z]+)[ ,]*`)
	clockSpan    = regexp.MustCompile(`^(\d+):([0-5]\d):([0-5]\d(?:\.\d+)?)$`)
	plainNumber  = regexp.MustCompile(`^\+?\d{1,15}(\.\d{1,18})?([eE][-+]?\d)?$`)
)

// parseDuration reads "90s", "1h 30m", "10 minutes" or "00:06:06". A bare number other than 0 has no clear unit.
func parseDuration(text string) (time.Duration, error) {
	rest := clockSpan.ReplaceAllString(strings.ToLower(strings.TrimSpace(text)), "${1}h${2}m${3}s")
	if rest == "0" {
		return 0, nil
	}
	var seconds float64
	for first := true; first || rest != ""; first = false {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil || unitOf(part[2]) == 0 {
			return 0, fmt.Errorf(
				`%q is not a length of time: give a number and its unit, such as "40s", "10m" or "1h 30m"`, text)
		}
		n, _ := strconv.ParseFloat(part[1], 64)
		seconds += n * unitOf(part[2]).Seconds()
		rest = rest[len(part[0]):]
	}
	if seconds > maxDuration.Seconds() {
		return 0, fmt.Errorf("%q is longer than the limit of a year", text)
	}
	return time.Duration(seconds * float64(time.Second)).Round(time.Millisecond), nil
}

func unitOf(name string) time.Duration {
	switch name {
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return day
	case "w", "week", "weeks":
		return 7 * day
	}
	return 0
}

// parseEvery reads an interval: a length of time, or a bare unit such as "hour".
func parseEvery(text string) (*Schedule, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == "month" || text == "1 month" {
		return &Schedule{Frequency: Month, Interval: 1}, nil
	}
	every, err := parseDuration(text)
	if unit := unitOf(text); unit != 0 {
		every, err = unit, nil
	}
	if err != nil {
		return nil, err
	}
	if every == 0 || every%time.Minute != 0 {
		return nil, fmt.Errorf("%q is not a whole number of minutes, which a trigger's interval must be", text)
	}
	return &Schedule{Frequency: Minute, Interval: int(every / time.Minute)}, nil
}

func parseAmount(text string) (decimal.Decimal, error) {
	digits := strings.ReplaceAll(strings.TrimSpace(text), "_", "")
	if !plainNumber.MatchString(digits) {
		return decimal.Zero, fmt.Errorf("%q is not a plain number of zero or more, such as 1250.5", text)
	}
	return decimal.NewFromString(digits)
}

func parseCount(text string, least, most int) (int, error) {
	n, err := parseAmount(text)
	if err != nil || !n.IsInteger() || n.LessThan(decimal.NewFromInt(int64(least))) ||
		n.GreaterThan(decimal.NewFromInt(int64(most))) {
		return 0, fmt.Errorf("%q is not a whole number from %d to %s", text, least, words.Grouped(strconv.Itoa(most)))
	}
	return int(n.IntPart()), nil
}

func parseWeekday(text string) (time.Weekday, error) {
	text = strings.TrimSpace(text)
	for d := time.Sunday; d <= time.Saturday; d++ {
		if strings.EqualFold(text, d.String()) || strings.EqualFold(text, d.String()[:3]) {
			return d, nil
		}
	}
	return 0, fmt.Errorf("%q is not a day of the week, such as Monday", text)
}

func parseMeter(text string) (tariff.Meter, error) {
	var names []string
	meters := tariff.Meters()
	for _, meter := range meters {
		names = append(names, meter.String())
	}
	name, err := oneOf(text, "a meter", names...)
	if err != nil {
		return tariff.Meter{}, err
	}
	return meters[slices.Index(names, name)], nil
}

// oneOf finds a word among the choices, whatever its letter case, spaces, hyphens and underscores.
func oneOf[Word ~string](text, what string, choices ...Word) (Word, error) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		if squeeze(string(choice)) == squeeze(text) {
			return choice, nil
		}
		names[i] = string(choice)
	}
	return "", fmt.Errorf("%q is not %s: %s", text, what, suggest(text, names))
}

func squeeze(word string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(word, func(r rune) bool {
		return strings.ContainsRune(" \u00a0-_", r)
	}), ""))
}

// suggest names the choice that a word most likely means, or else all of them.
func suggest(word string, choices []string) string {
	if best := words.Nearest(word, choices); best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "use one of " + strings.Join(choices, ", ")
}
