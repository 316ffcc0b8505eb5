package azure

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
)

const (
	// longestWait is the most that Azure may ask for. Told to wait longer, a request fails at once.
	longestWait = 5 * time.Minute
	// usualWait lets the retries outlast a quota that is counted by the minute.
	usualWait = 15 * time.Second
)

// throttle holds back every request once one is throttled. It also hands the cost APIs' own headers to the SDK's
// retries, which read only Retry-After.
type throttle struct {
	mu    sync.Mutex
	until time.Time
}

func (t *throttle) Do(request *policy.Request) (*http.Response, error) {
	for t.left() > 0 {
		if err := sleep(request.Raw().Context(), t.left()); err != nil {
			return nil, err
		}
	}
	response, err := request.Next()
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	wait := waitOf(response.Header)
	if response.StatusCode == http.StatusTooManyRequests {
		wait = cmp.Or(wait, usualWait)
	}
	response.Header.Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	t.mu.Lock()
	defer t.mu.Unlock()
	if until := time.Now().Add(wait); wait <= longestWait && until.After(t.until) {
		t.until = until
	}
	return response, nil
}

func (t *throttle) left() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Until(t.until)
}

// waitOf returns the longest wait that any header asks for.
func waitOf(header http.Header) (wait time.Duration) {
	for name, values := range header {
		switch name = strings.ToLower(name); {
		case strings.HasSuffix(name, "retry-after-ms"):
			asked, _ := time.ParseDuration(values[0] + "ms")
			wait = max(wait, asked)
		case strings.HasSuffix(name, "retry-after"):
			asked, _ := time.ParseDuration(values[0] + "s")
			if date, err := http.ParseTime(values[0]); err == nil {
				asked = time.Until(date)
			}
			wait = max(wait, asked)
		}
	}
	return wait
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
