package pull_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"spend/internal/app/pull"
	"spend/internal/azure"
	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/store"
	kit "spend/internal/testkit"
)

// audienceToken signs in to nothing. Its token is the audience that was asked for.
type audienceToken struct{}

func (audienceToken) GetToken(_ context.Context, o policy.TokenRequestOptions) (azcore.AccessToken, error) {
	return azcore.AccessToken{Token: o.Scopes[0], ExpiresOn: time.Now().Add(time.Hour)}, nil
}

// standIn is Resource Manager on loopback, and on another port the hosts that must not see its token.
type standIn struct {
	*testing.T
	arm, other       *http.ServeMux
	armURL, otherURL string
	transport        http.RoundTripper
	writer           *store.Writer

	mu    sync.Mutex
	paths []string
}

func newStandIn(t *testing.T) *standIn {
	t.Parallel()
	s := &standIn{T: t, arm: http.NewServeMux(), other: http.NewServeMux()}
	serve := func(mux *http.ServeMux) string {
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			token := r.Header.Get("Authorization")
			if (token == "Bearer https://management.core.windows.net//.default") != (mux == s.arm) {
				t.Errorf("%s got the token %q", r.URL.Path, token)
			}
			s.mu.Lock()
			s.paths = append(s.paths, r.URL.Path)
			s.mu.Unlock()
			mux.ServeHTTP(w, r)
		}))
		t.Cleanup(server.Close)
		s.transport = server.Client().Transport
		return server.URL
	}
	s.armURL, s.otherURL = serve(s.arm), serve(s.other)
	var err error
	if s.writer, err = store.OpenWriter(t.Context(), t.TempDir(), store.Limits{Threads: 1}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.writer.Close() })
	return s
}

func (s *standIn) pull(today string, job pull.Job) receipt.Receipt {
	s.Helper()
	s.paths, job.Today = nil, kit.Day(today)
	job.Access = azure.Access{
		Endpoint: s.armURL, Transport: s.transport,
		SignIn: func(azcore.ClientOptions) (azcore.TokenCredential, error) { return audienceToken{}, nil },
	}
	got, err := pull.Run(s.Context(), s.writer, job)
	if err != nil {
		s.Fatal(err)
	}
	return got
}

// asked counts the last pull's requests whose path holds a word.
func (s *standIn) asked(word string) int { return strings.Count(strings.Join(s.paths, " "), word) }

func (s *standIn) wantCost(basis bill.Basis, want string) {
	s.Helper()
	var got bill.Money
	for _, c := range s.writer.Months() {
		if c.Basis == basis {
			got = got.Add(c.Cost("USD"))
		}
	}
	if got.Cmp(kit.Money(want)) != 0 {
		s.Errorf("%s cost is %v, want %s", basis, got, want)
	}
}

func (s *standIn) wantSaid(got any, wants ...string) {
	s.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			s.Errorf("%q is not in %v", want, got)
		}
	}
}

func answer(status int, format string, args ...any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprintf(w, format, args...)
	}
}

func sent(r *http.Request) (body map[string]any) {
	_ = json.NewDecoder(r.Body).Decode(&body)
	return body
}
