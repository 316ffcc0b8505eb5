// Package recurring knows which charges come again, and when. Events ask it what is no news, and forecasts what is due.
package recurring

import (
	"math"
	"strings"
)

// Frequency is the export's own word on how often a charge comes, in lower case and letters only.
type Frequency string

// The frequencies that decide anything.
const (
	Recurring Frequency = "recurring"
	OneTime   Frequency = "onetime"
)

// FrequencyOf reads the word as any layout spells it.
func FrequencyOf(word string) Frequency {
	return Frequency(strings.NewReplacer("-", "", " ", "").Replace(strings.ToLower(word)))
}

// Record is what is known of a charge that is not usage.
type Record struct {
	Frequency           Frequency
	Purchase, Committed bool
	// Months holds its total in each of some months in a row. Current is set when it fell in the period in question.
	Months  []float64
	Current bool
}

// Monthly reports whether a charge comes every month: by the export's word, or by having come alike in two in a row.
func (r Record) Monthly() bool {
	seen, inARow := r.count()
	switch {
	case r.Frequency == Recurring && r.Purchase:
		return r.Committed || seen > 1 || r.Current
	case r.Frequency == OneTime && r.Committed:
		return false
	}
	return inARow > 1 || seen > 2
}

// sure is Monthly for a forecast, which would repeat a mistake twelve times: a yearly plan is called recurring too.
func (r Record) sure() bool {
	_, inARow := r.count()
	switch n := len(r.Months); {
	case !r.Monthly() || r.Frequency == OneTime:
		return false
	case r.Frequency == Recurring:
		return r.Committed || n > 1 && r.Months[n-1] != 0 && r.Months[n-2] != 0
	}
	return inARow > 2
}

// count gives the number of months with a charge, and the most in a row that were alike.
func (r Record) count() (seen, most int) {
	run := 0
	for i, total := range r.Months {
		if total == 0 {
			continue
		}
		if i == 0 || !alike(total, r.Months[i-1]) {
			run = 0
		}
		seen, run = seen+1, run+1
		most = max(most, run)
	}
	return seen, most
}

func alike(a, b float64) bool { return math.Abs(a-b) <= 0.12*max(math.Abs(a), math.Abs(b)) }
