package forecast_test

import (
	"math"
	"testing"

	"spend/internal/analysis/daily"
	"spend/internal/analysis/forecast"
	"spend/internal/bill"
)

// A day costs 100, and each of a month's last three days 300 more.
func TestAJobOfSeveralDaysIsExpectedAndIsNoNewLevel(t *testing.T) {
	t.Parallel()
	for month := bill.Date(2022, 1, 1).Month(); month <= bill.Date(2022, 12, 1).Month(); month++ {
		for _, known := range []int{0, 20} {
			s := daily.Blank(bill.Period{First: (month - 2).First(), Last: month.Last()})
			for i := range s.Index(month.First()) + known {
				s.Cost[i] = 100 + float64(i%3)/10
				if day := s.Day(i); day.Month().Last()-day < 3 {
					s.Cost[i] += 300
				}
			}
			want := 100*float64(month.Period().Len()-known) + 900
			if got := sum(forecast.Month(s, month)); math.Abs(got/want-1) > 0.01 {
				t.Errorf("%s after %d days: got %.0f, want %.0f", month, known, got, want)
			}
		}
	}
}

// A machine ran round the clock at 80 a day until 9 August, and since then on working days at 40.
func TestOneStepIsNoDecline(t *testing.T) {
	t.Parallel()
	october := bill.Date(2026, 10, 1).Month()
	first := forecast.Outlook{Days: map[bill.Day]float64{}}
	for day := october.First(); day <= october.Last(); day++ {
		first.Days[day] = map[bool]float64{false: 40}[day.Weekend()]
	}
	past := []float64{2480, 2400, 2480, 2240, 2480, 2400, 2480, 2400, 2480, 9*80 + 16*40, 22 * 40}
	for _, months := range []int{4, len(past)} {
		april := forecast.Ahead(october, first, past[len(past)-months:]).Cost(october + 6)
		if math.Abs(april-22*40) > 1 {
			t.Errorf("from %d months, April's 22 working days come to %.0f", months, april)
		}
	}
}

func TestAFirstCloseIsNoNewLevel(t *testing.T) {
	t.Parallel()
	october := bill.Date(2026, 10, 1).Month()
	s := daily.Blank(bill.Period{First: (october - 1).First(), Last: october.Last()})
	for i := range 30 {
		s.Cost[i] = 99 + float64(i%3) + map[bool]float64{true: 50}[i >= 28]
	}
	if got := sum(forecast.Month(s, october)); math.Abs(got-3100) > 31 {
		t.Errorf("31 days at 100 come to %.0f", got)
	}
}
