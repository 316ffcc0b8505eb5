package nightly

import (
	"context"
	"fmt"
	"time"
)

// DefaultTimeout leaves room for the first load of a large estate.
const DefaultTimeout = time.Hour

// grace is how long work that was told to stop gets to clear up.
const grace = 10 * time.Second

// step runs one part of a client's night within the timeout. A panic in it costs that part, and no other client.
func (n Night) step(ctx context.Context, what string, work func(context.Context) error) (err error) {
	limited, cancel := context.WithTimeout(ctx, n.Timeout)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s met a fault in spend: %v", what, cause)
		}
	}()
	err = work(limited)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return n.overdue(what)
	}
	return err
}

func (n Night) overdue(what string) error {
	return fmt.Errorf("%s was stopped after %s: check the connection, or allow longer with --timeout", what, n.Timeout)
}

// detached is step for work that changes nothing in the visit, and so can be left behind if it cannot be stopped, as
// in a read from a network drive that has gone.
func detached[T any](ctx context.Context, n Night, what string, work func(context.Context) (T, error)) (T, error) {
	var result, none T
	done := make(chan error, 1)
	go func() {
		done <- n.step(ctx, what, func(ctx context.Context) (err error) {
			result, err = work(ctx)
			return err
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
	case <-time.After(n.Timeout):
	}
	select {
	case err := <-done:
		return result, err
	case <-time.After(grace):
		return none, n.overdue(what)
	}
}
