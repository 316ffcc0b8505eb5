package demo

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"spend/internal/bill"
)

// The days on which something happens.
const (
	firstDay       bill.Day = 18932          // 1 November 2021
	reservationDay          = firstDay + 70  // 10 January: four web servers are reserved for a year
	migrationDay            = firstDay + 105 // 14 February: an archive moves in from S3, over three days
	// GoLiveDay, 4 April, is when eight more pipelines start to run every ten minutes.
	GoLiveDay = firstDay + 154
	slowerDay = firstDay + 162 // 12 April: a notebook slows down
	spikeDay  = firstDay + 170 // 20 April: debug logging floods Log Analytics
	leakDay   = firstDay + 181 // 1 May: a cache starts to miss, and traffic out grows day by day
	resizeDay = firstDay + 189 // 9 May: the machine of the self-hosted runtime is doubled
	// SwapDay, 16 May, is when each copy from staging to its target gives way to a stored procedure.
	SwapDay   = firstDay + 196
	moveDay   = firstDay + 203 // 23 May: the shop's database moves to a group of its own
	tuningDay = firstDay + 217 // 6 June: a data flow and a Spark merge are tuned
	// LastRunDay, 24 June, is when the exports last ran, which leaves June open.
	LastRunDay = firstDay + 235
)

// story returns the days that have charges.
func story() bill.Period { return bill.Period{First: firstDay, Last: LastRunDay - 1} }

func from(day bill.Day) bill.Period { return bill.Period{First: day, Last: story().Last} }

func until(day bill.Day) bill.Period { return bill.Period{First: firstDay, Last: day - 1} }

func april() bill.Period { return GoLiveDay.Month().Period() }

// luck stands in for a random number. It depends only on what it is about, so no day's figures depend on another's.
type luck uint64

func luckOf(name string) luck { return luck(xxh3.HashString(name)) }

// and derives the luck of one case of many.
func (l luck) and(n int64) luck {
	var key [8]byte
	binary.LittleEndian.PutUint64(key[:], uint64(n))
	return luck(xxh3.HashSeed(key[:], uint64(l)))
}

func (l luck) below(n int64) int64 { return int64(uint64(l) % uint64(n)) }

// vary moves n by up to percent either way.
func (l luck) vary(n, percent int64) int64 {
	return n + n*(l.below(200*percent+1)-100*percent)/10_000
}

func (l luck) guid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", uint64(l>>32), uint64(l>>16&0xffff), uint64(l&0xfff),
		uint64(l.and(0)&0xfff), uint64(l.and(1)>>16))
}

func seconds(n int64) time.Duration { return time.Duration(n) * time.Second }
