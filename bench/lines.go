//go:build unix

package main

import (
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

const (
	linesPerMonth = 1_000_000
	// Quantities have six decimals, as prices do, so a cost has twelve.
	quantityPlaces, costPlaces = 6, 12
	slashDate                  = "01/02/2006"
)

// total is what a set of lines comes to, by integer arithmetic of the generator's own.
type total struct {
	Lines int
	Cost  decimal.Decimal
}

func (t total) plus(other total) total { return total{t.Lines + other.Lines, t.Cost.Add(other.Cost)} }

// writeLines writes a period's lines, day by day and each day's in random order.
func writeLines(w io.Writer, estate []series, period bill.Period, lines int) (total, error) {
	out := bufio.NewWriterSize(w, 1<<20)
	month := period.First.Month()
	random := rand.New(rand.NewPCG(uint64(period.First), uint64(period.Last)))
	billingPeriod := month.First().Time().Format(slashDate) + "," + month.Last().Time().Format(slashDate)
	var sum decimal128.Num
	text := []byte("\ufeff" + eaHeader + "\r\n")
	for day, written := period.First, 0; day <= period.Last; day++ {
		date, today := day.Time().Format(slashDate), (lines-written)/int(period.Last-day+1)
		for _, n := range inUse(random, len(estate), today) {
			s := &estate[n]
			quantity := s.quantity(random, day, n == 0)
			text = s.line(text, date, quantity, billingPeriod)
			_, _ = out.Write(text) // Flush reports it
			text, sum, written = text[:0], sum.Add(decimal128.FromI64(quantity*s.price)), written+1
		}
	}
	return total{lines, decimal.NewFromBigInt(sum.BigInt(), -costPlaces)}, out.Flush()
}

// line appends one of the series' lines.
func (s *series) line(text []byte, date string, quantity int64, billingPeriod string) []byte {
	text = append(append(append(text, s.pieces[0]...), date...), s.pieces[1]...)
	text = append(appendScaled(text, quantity, quantityPlaces), s.pieces[2]...)
	text = append(appendScaled(text, quantity*s.price, costPlaces), s.pieces[3]...)
	return append(append(text, billingPeriod...), s.pieces[4]...)
}

// inUse picks the series that have a line today. Most have one every day, and the rest take turns.
func inUse(random *rand.Rand, series, today int) []int {
	chosen, always := make([]int, series), today*9/10
	for n := range chosen {
		chosen[n] = n
	}
	shuffle := func(s []int) { random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] }) }
	shuffle(chosen[always:])
	shuffle(chosen[:today])
	return chosen[:today]
}

func (s *series) quantity(random *rand.Rand, day bill.Day, spiking bool) int64 {
	quantity := s.usual
	if !s.steady {
		quantity *= 0.7 + 0.6*random.Float64()
		if day.Time().Weekday()%6 == 0 {
			quantity *= 0.6
		}
	}
	if spiking && day == lastMonth.First()+19 {
		quantity *= 2000
	}
	return int64(quantity * 1e6)
}

// appendScaled spells n / 10^places, for n that is not negative, without trailing zeros.
func appendScaled(text []byte, n int64, places int) []byte {
	unit := int64(decimal128.GetScaleMultiplier(places).LowBits())
	text = strconv.AppendInt(text, n/unit, 10)
	if n%unit == 0 {
		return text
	}
	point := len(text)
	text = strconv.AppendInt(text, unit+n%unit, 10)
	text[point] = '.'
	return bytes.TrimRight(text, "0")
}
