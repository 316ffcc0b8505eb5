package analyze

import (
	"runtime"

	"golang.org/x/sync/errgroup"

	"spend/internal/bill"
)

// Both answers for the earlier period and the later at once, threads allowing. A small query keeps only one core busy.
func Both[T any](c Comparison, answer func(side int, period bill.Period) (T, error)) (both [2]T, err error) {
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	for side, period := range []bill.Period{c.Before, c.Period} {
		running.Go(func() (err error) {
			both[side], err = answer(side, period)
			return err
		})
	}
	err = running.Wait()
	return both, err
}
