package anomaly_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"spend/internal/analysis/anomaly"
	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

const floor = 5

func find(s daily.Series) []anomaly.Finding {
	last := s.Day(len(s.Cost) - 1)
	return anomaly.NewDetector(bill.Period{First: s.First, Last: last}, last.Month(), floor).Find(s)
}

type costs func(bill.Day) float64

// apr counts from April 2022, whose 1st is a Friday: apr(0) is 31 March.
func apr(day int) bill.Day { return bill.Date(2022, 4, day) }

func flat(cost float64) costs { return func(bill.Day) float64 { return cost } }

func week(working, weekend float64) costs {
	return flat(working).where(bill.Day.Weekend, flat(weekend))
}

func (c costs) where(when func(bill.Day) bool, other costs) costs {
	return func(d bill.Day) float64 {
		if when(d) {
			return other(d)
		}
		return c(d)
	}
}

func (c costs) from(day int, other costs) costs {
	return c.where(func(d bill.Day) bool { return d >= apr(day) }, other)
}

func (c costs) on(cost float64, days ...int) costs {
	return c.where(func(d bill.Day) bool { return slices.Contains(days, int(d-apr(0))) }, flat(cost))
}

func weekday(w time.Weekday) func(bill.Day) bool {
	return func(d bill.Day) bool { return d.Weekday() == w }
}

func TestWhatIsReportedInApril(t *testing.T) {
	office, unknown := week(400, 40), daily.Unknown()
	firsts := func(d bill.Day) bool { return d.Number() == 1 }
	age := func(d bill.Day) float64 { return float64(d - bill.Date(2022, 2, 1)) }
	for name, c := range map[string]struct {
		costs costs
		want  string
	}{
		"weekends":                       {office, ""},
		"a spike":                        {office.on(1600, 19), "spike 19 +1200"},
		"a spike on the last day":        {office.on(400, 30), "spike 30 +360"},
		"a weekend at the working level": {office.on(400, 16, 17), "spike 16 +720"},
		"a run on an idle day":           {week(400, 0).on(90, 16), "spike 16 +90"},
		"spikes a week apart":            {office.on(1600, 12, 19), "spike 12 +1200, spike 19 +1200"},
		"spikes in earlier months":       {office.on(1600, -40, -9, 19), "spike 19 +1200"},
		"a spike of four days":           {flat(100).on(300, 11, 12, 13, 14), "spike 11 +800"},
		"two bursts":                     {flat(100).on(300, 4, 5, 6, 7, 19, 20, 21), "spike 4 +800, spike 19 +600"},
		"under the floor":                {flat(0.1).on(4, 19), ""},
		"a small share":                  {flat(1000).on(1150, 19), ""},
		"a wobble before a spike":        {flat(1).on(2, 18).on(500, 19), "spike 19 +500"},

		"a step":                      {flat(100).from(11, flat(200)), "step 11 +2000"},
		"a step of 30%":               {flat(100).from(11, flat(130)), "step 11 +600"},
		"a step that multiplies":      {office.from(14, week(800, 80)), "step 14 +5000"},
		"a step that adds":            {office.from(12, week(700, 340)), "step 12 +5700"},
		"a step that adds, on Sunday": {office.from(10, week(700, 340)), "step 10 +6300"},
		"a step on working days":      {office.from(15, week(800, 40)), "step 15 +4400"},
		"a step at weekends":          {office.from(9, flat(400)), "step 9 +2520"},
		"a step in a weekly job": {
			flat(0).where(weekday(time.Monday), flat(100).from(4, flat(300))), "step 4 +800",
		},
		"a step last month": {office.from(-1, week(800, 80)), ""},
		"a step on the 1st": {flat(100).from(1, flat(200)), "step 1 +3000"},
		"two steps": {
			flat(100).from(6, flat(200)).from(21, flat(400)), "step 6 +2500, step 21 +2000",
		},
		"a spike after a step":   {flat(100).from(11, flat(200)).on(900, 15), "step 11 +2000, spike 15 +700"},
		"a step that was undone": {flat(100).from(5, flat(200)).from(19, flat(100)), "step 5 +1400"},

		"new":                   {flat(0).from(12, flat(50)), "new 12 +950"},
		"new on the 1st":        {flat(0).from(1, flat(50)), "new 1 +1500"},
		"new on a Saturday":     {flat(0).from(16, office), "new 16 +4200"},
		"new on working days":   {flat(0).from(15, week(100, 0)), "new 15 +1100"},
		"new, from midday":      {flat(0).from(12, flat(100)).on(2, 12), "new 13 +1802"},
		"new and weekly":        {flat(0).on(80, 4, 11, 18, 25), "new 4 +320"},
		"new last month":        {flat(0).from(-3, office), ""},
		"new, then out of hand": {flat(0).from(12, flat(50)).on(5000, 18), "new 12 +950, spike 18 +4950"},

		"growth":           {func(d bill.Day) float64 { return office(d) * math.Pow(1.02, age(d)) }, ""},
		"steep growth":     {func(d bill.Day) float64 { return math.Pow(1.06, age(d)) * 10 }, ""},
		"growth from zero": {func(d bill.Day) float64 { return 5 * age(d) }, ""},
		"a monthly price":  {func(d bill.Day) float64 { return 90000 / float64(d.Month().Period().Len()) }, ""},
		"a heavy Monday":   {office.where(weekday(time.Monday), flat(2000)), ""},
		"a weekly job":     {flat(0).where(weekday(time.Sunday), flat(300)), ""},
		"every other week": {
			flat(10).where(func(d bill.Day) bool { return int(age(d))%14 == 9 }, flat(300)).on(10, 7), "spike 21 +290",
		},
		"every third day":   {flat(0).where(func(d bill.Day) bool { return d%3 == 0 }, flat(300)), ""},
		"a job on the 1st":  {office.where(firsts, flat(3000)), ""},
		"nothing but a job": {flat(0).where(firsts, flat(3000)), ""},
		"a job at the end":  {office.where(func(d bill.Day) bool { return d == d.Month().Last() }, flat(3000)), ""},
		"a job of 3 days":   {office.where(func(d bill.Day) bool { return d.Number() <= 3 }, flat(3000)), ""},
		"last working day":  {office.on(3000, -31, 0, 29), ""},
		"second Sunday":     {office.on(3000, -46, -18, 10), ""},
		"a job out of hand": {flat(100).where(firsts, flat(500)).on(2000, 1), "spike 1 +1500"},
		"a free allowance":  {flat(50).where(func(d bill.Day) bool { return d.Number() < 9 }, flat(0)), ""},

		"a holiday":             {office.on(40, 15, 18), ""},
		"a pause":               {office.from(6, flat(0)).from(18, office), ""},
		"a fall":                {office.from(6, week(100, 10)), ""},
		"a spike after a fall":  {flat(400).from(4, flat(100)).on(400, 19), "spike 19 +300"},
		"back after six weeks":  {flat(400).from(-30, flat(0)).from(12, flat(400)), "step 12 +7600"},
		"a correction":          {flat(100).on(-900, 12), ""},
		"missing days":          {office.on(unknown, 5, 6, 7, 8, 9, 10, 11, 12), ""},
		"a step across a gap":   {flat(100).from(11, flat(200)).on(unknown, 12, 13), "step 11 +1800"},
		"a first month":         {flat(unknown).from(1, office), ""},
		"a first month's spike": {flat(unknown).from(1, office).on(1600, 12), "spike 12 +1200"},
		"a first week's spike":  {flat(unknown).from(1, office).on(1600, 5), "spike 5 +1200"},
		"a job seen once":       {flat(unknown).from(-30, office.where(firsts, flat(3000))), ""},
	} {
		s := daily.Blank(bill.Period{First: bill.Date(2022, 2, 1), Last: apr(30)})
		for i := range s.Cost {
			s.Cost[i] = c.costs(s.Day(i))
		}
		var got []string
		for _, f := range find(s) {
			if f.Day >= apr(1) {
				got = append(got, fmt.Sprintf("%s %d %+.0f", f.Kind, f.Day.Number(), f.Excess))
			}
		}
		if got := strings.Join(got, ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// A nightly run knows a finding by its date, so later days must neither move nor withdraw it.
func TestLaterDaysKeepEveryDate(t *testing.T) {
	r := rand.New(rand.NewPCG(*seed, 1))
	total := 0
	for range 150 {
		s := madeUp(r, 2)
		for range 3 {
			from, length, factor := r.IntN(len(s.Cost)), 1+r.IntN(40), between(r, 0, 3)
			for t := from; t < min(from+length, len(s.Cost)); t++ {
				s.Cost[t] *= factor
			}
			s.spike(r)
		}
		var before []bill.Day
		for end := s.Index(s.month.First()); end <= len(s.Cost); end++ {
			now := ours(daily.Series{First: s.First, Cost: s.Cost[:end]})
			for _, day := range before {
				if day.Month() == s.month && !slices.Contains(now, day) {
					t.Fatalf("%s was reported, and is gone on %s: %v", day, s.Day(end-1), s.Cost)
				}
			}
			before = now
		}
		total += len(before)
	}
	if total < 300 {
		t.Errorf("only %d findings were followed", total)
	}
}
