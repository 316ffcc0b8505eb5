package analyze

import (
	"cmp"
	"sync"

	"spend/internal/bill"
)

// Both answers for the earlier period and the later at once. A small query keeps only one core busy.
func Both[T any](c Comparison, answer func(side int, period bill.Period) (T, error)) (both [2]T, err error) {
	var failed [2]error
	var running sync.WaitGroup
	for side, period := range []bill.Period{c.Before, c.Period} {
		running.Go(func() { both[side], failed[side] = answer(side, period) })
	}
	running.Wait()
	return both, cmp.Or(failed[:]...)
}
