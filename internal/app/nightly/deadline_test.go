package nightly

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStepThatHangsOrPanicsCostsOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		released := make(chan struct{})
		defer close(released)
		for want, work := range map[string]func(context.Context) (int, error){
			"loading was stopped after 1h0m0s": func(ctx context.Context) (int, error) {
				<-ctx.Done()
				return 0, ctx.Err()
			},
			"stopped after":                    func(context.Context) (int, error) { <-released; return 0, nil },
			"loading met a fault in spend: no": func(context.Context) (int, error) { panic("no") },
		} {
			_, err := detached(t.Context(), Night{Timeout: time.Hour}, "loading", work)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}
