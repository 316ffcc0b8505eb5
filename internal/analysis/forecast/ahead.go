package forecast

import (
	"math"
	"slices"

	"spend/internal/analysis/daily"
	"spend/internal/bill"
)

// Course is the usage to expect in the months from one that has not begun.
type Course struct {
	first bill.Month
	// weekday and weekend are the cost of such a day in the first month, and extra what monthly jobs add to that.
	weekday, weekend, extra float64
	// The rest are shares of that level. growth is for one month, and fades by damping in each.
	growth, damping float64
	// fit is the doubt about the level itself, step how far it moves in a month, and drift the doubt about growth.
	fit, step, drift float64
}

// Ahead carries on the outlook for a whole month. past holds the usage of the whole months before it, oldest first,
// and is unknown for those that are not loaded in full.
func Ahead(month bill.Month, first Outlook, past []float64) Course {
	c := Course{first: month}
	var kinds [2][]float64
	var rises []float64
	total := 0.0
	for day := month.First(); day <= month.Last(); day++ {
		kind := int(when(day.Weekend(), 1))
		kinds[kind], total = append(kinds[kind], first.Days[day]), total+first.Days[day]
		if day+2*week <= month.Last() {
			rises = append(rises, first.Days[day+2*week]-first.Days[day])
		}
	}
	if total <= 0 {
		return c
	}
	c.weekday, c.weekend = daily.Median(kinds[0]), daily.Median(kinds[1])
	c.extra = total - c.plain(month)
	c.fit = (first.Below + first.Above) / 2 / reach / total

	moves := c.moves(past)
	days := float64(month.Period().Len())
	slope := daily.Median(rises) / (2 * week) * days * days / total
	// The median passes over a step or a spike. Either moves two months, so it takes five, and the days' own slope
	// stands in for those that are missing.
	const fewestMoves = 5
	c.growth = daily.Median(slices.Concat(moves, slices.Repeat([]float64{slope}, max(0, fewestMoves-len(moves)))))
	// A few months of tidying up are no trend, so a fall must show in the days too.
	const mostUnseenFall = 0.02
	c.growth = max(c.growth, min(slope, 0)-mostUnseenFall)
	c.damping = map[bool]float64{false: 0.9, true: 0.97}[len(moves) >= 3]
	c.measureDoubt(moves)
	return c
}

// moves gives each month's move as a share of today's level, without the calendar. What runs on working days now may
// have run every day then, which shows in far smaller moves when all days count alike.
func (c Course) moves(past []float64) []float64 {
	by := func(size func(bill.Month) float64) (moves []float64, small float64) {
		level := func(i int) float64 { return past[i] / size(c.first-bill.Month(len(past)-i)) }
		for i := 1; i < len(past); i++ {
			if move := level(i) - level(i-1); daily.Known(move) {
				moves = append(moves, move)
			}
		}
		sizes := []float64{math.Inf(1)}
		for _, move := range moves {
			sizes = append(sizes, math.Abs(move))
		}
		slices.Sort(sizes)
		return moves, sizes[len(moves)/4]
	}
	weekly, weeklySmall := by(c.plain)
	even, evenSmall := by(func(month bill.Month) float64 {
		return c.plain(c.first) * float64(month.Period().Len()) / float64(c.first.Period().Len())
	})
	if evenSmall < weeklySmall/5 {
		return even
	}
	return weekly
}

// reach is how many standard deviations a range of Coverage spans on either side.
const reach = 1.2816

// measureDoubt starts from what bills usually do, so that a short or quiet past never gives a range of nothing.
func (c *Course) measureDoubt(moves []float64) {
	const usualStep, usualMonths, mostStep = 0.07, 1, 0.25
	squares := usualMonths * usualStep * usualStep
	for _, move := range moves {
		squares += math.Pow(min(math.Abs(move-c.growth), mostStep), 2)
	}
	c.step = math.Sqrt(squares / float64(usualMonths+len(moves)))
	c.drift = c.step / math.Sqrt(float64(len(moves)+2))
}

// plain is a month's cost at the first month's level.
func (c Course) plain(month bill.Month) float64 {
	weekends := month.Weekends().Len()
	return c.weekday*float64(month.Period().Len()-weekends) + c.weekend*float64(weekends) + c.extra
}

// Cost returns the usage to expect in a month.
func (c Course) Cost(month bill.Month) float64 {
	level := 1.0
	for ahead := 1; ahead <= int(month-c.first); ahead++ {
		level += c.growth * math.Pow(c.damping, float64(ahead))
	}
	return max(0, level*c.plain(month))
}

// Reach returns how far the range reaches on either side of the sum of some months. A move in one month stays in all
// later ones, so their errors do not cancel.
func (c Course) Reach(from, to bill.Month) float64 {
	var rest, steps, drift float64
	for month := to; month >= c.first; month-- {
		own := when(month >= from, c.plain(month))
		// On average a move comes in the middle of its month.
		steps += (rest+own/2)*(rest+own/2) + own*own/12
		drift += own * (float64(month-c.first) + 0.5)
		rest += own
	}
	return reach * math.Sqrt(c.fit*c.fit*rest*rest+c.step*c.step*steps+c.drift*c.drift*drift*drift)
}
