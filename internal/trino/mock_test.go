package trino_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"spend/internal/testkit"
)

const secret = "s3cret-Zq9"

func addressOf(s *httptest.Server) string {
	return "trino://ann@" + s.Listener.Addr().String() + "/lake/spend"
}

func serve(t *testing.T, secure bool, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	s := httptest.NewUnstartedServer(handler)
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	if secure {
		s.StartTLS()
	} else {
		s.Start()
	}
	t.Cleanup(s.Close)
	return s
}

func authority(t *testing.T, s *httptest.Server) string {
	t.Helper()
	return testkit.WriteFile(t, filepath.Join(t.TempDir(), "ca.pem"),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}))
}

// page writes a page of Trino's protocol with one row of text, or none. next is the path of the page after it.
func page(w http.ResponseWriter, r *http.Request, next string, row ...string) {
	body := map[string]any{"id": "q1"}
	if scheme := map[bool]string{true: "http://", false: "https://"}[r.TLS == nil]; next != "" {
		body["nextUri"] = scheme + r.Host + next
	}
	var columns []any
	for i := range row {
		columns = append(columns, map[string]any{
			"name": fmt.Sprint("c", i), "type": "varchar", "typeSignature": map[string]any{"rawType": "varchar"},
		})
	}
	if len(row) > 0 {
		body["columns"], body["data"] = columns, [][]string{row}
	}
	_ = json.NewEncoder(w).Encode(body)
}

// coordinator says that client a has published April, and leaves the pages of any other query to answer.
func coordinator(answer http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch query, _ := io.ReadAll(r.Body); {
		case strings.Contains(string(query), "month_coverage"):
			page(w, r, "/contents")
		case r.Method == http.MethodPost:
			page(w, r, "/first")
		case r.URL.Path == "/contents":
			page(w, r, "", "a", "2022-04", `{"format": 1, "coverage": {"basis": "actual", "month": "2022-04"}}`,
				"2022-05-06 00:00:00.000 UTC")
		default:
			answer(w, r)
		}
	}
}

func ask(ctx context.Context, address string, env map[string]string) outcome {
	return run(ctx, env, "sql", "select 1", "--engine", address, "--format", "csv")
}

func TestABadAddressIsWrongUsageAndIsNotRepeated(t *testing.T) {
	for address, want := range map[string]string{
		"": "not a Trino address",
		"https://ann:" + secret + "@127.0.0.1:1/a/b":    "not a Trino address",
		"trino://ann:" + secret + "%@127.0.0.1:1/a/b":   "not a Trino address",
		"trino://ann:" + secret + "@127.0.0.1:1/a/b":    "put it in TRINO_PASSWORD",
		"trino://ann@127.0.0.1:1/a/b?token=" + secret:   "takes only ?tls=",
		"trino://127.0.0.1:1/a/b":                       "names no user",
		"trino://ann@127.0.0.1:1/a":                     "needs a catalog and a schema",
		"trino://ann@127.0.0.1:1/a/b/c":                 "needs a catalog and a schema",
		`trino://ann@127.0.0.1:1/a/say "when" and stop`: "needs a catalog and a schema",
	} {
		got := ask(t.Context(), address, nil)
		got.fails(t, 2, want)
		if strings.Contains(got.stderr, secret) {
			t.Errorf("the secret shows in %q", got.stderr)
		}
	}
}

func TestAnUnreachableCluster(t *testing.T) {
	gone := serve(t, false, http.NotFound)
	gone.Close()
	ask(t.Context(), addressOf(gone), nil).fails(t, 1, "cannot reach Trino at "+gone.Listener.Addr().String())
}

func TestAServerThatIsNotTrino(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"answered 404 Not Found, which Trino would not": http.NotFound,
		"did not answer as Trino does": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "<html>")
		},
		"wants a sign-in": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusUnauthorized)
		},
		"is unavailable": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusInternalServerError)
		},
	} {
		ask(t.Context(), addressOf(serve(t, false, handler)), nil).fails(t, 1, want)
	}
}

func TestSecretsComeFromTheEnvironmentAndAreNeverShown(t *testing.T) {
	s := serve(t, true, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		header := r.Header.Get("Authorization")
		if user+":"+password != "ann:"+secret+"@/ %" && header != "Bearer "+secret {
			http.Error(w, "refused "+header+" "+password, http.StatusUnauthorized)
			return
		}
		coordinator(func(w http.ResponseWriter, r *http.Request) { page(w, r, "", "in") })(w, r)
	})
	ca := authority(t, s)
	for _, c := range []struct{ ca, password, token, want string }{
		{ca, secret + "@/ %", "", "c0\nin\n"},
		{ca, "", secret + "\r\n", "c0\nin\n"},
		{ca, secret, "", "did not let ann in"},
		{ca, "", secret + "x", "did not let ann in"},
		{ca, "", secret + "\nx", "TRINO_TOKEN holds a space or a line break"},
		{ca, secret, secret, "are both set"},
		{"", secret, "", "is not trusted"},
		{ca + ".gone", secret, "", "TRINO_CA_FILE must name a file"},
		{ca, "", "", "add ?tls=true"},
	} {
		got := ask(t.Context(), addressOf(s),
			map[string]string{"TRINO_CA_FILE": c.ca, "TRINO_PASSWORD": c.password, "TRINO_TOKEN": c.token})
		contains(t, got.stdout+got.stderr, c.want)
		if strings.Contains(got.stderr, secret) {
			t.Errorf("the secret shows in %q", got.stderr)
		}
	}
}

func TestASecretIsNeverSentWithoutTLS(t *testing.T) {
	plain := serve(t, false, func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("got a request with %v", r.Header)
	})
	for _, variable := range []string{"TRINO_PASSWORD", "TRINO_TOKEN"} {
		env := map[string]string{variable: secret}
		ask(t.Context(), addressOf(plain), env).fails(t, 1, "does not speak TLS")
		ask(t.Context(), addressOf(plain)+"?tls=false", env).fails(t, 1, "only over TLS")

		// A coordinator behind a proxy that ends TLS gives such addresses unless it is told of the proxy.
		proxied := serve(t, true, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"id": "q1", "nextUri": "%s/next"}`, plain.URL)
		})
		env["TRINO_CA_FILE"] = authority(t, proxied)
		ask(t.Context(), addressOf(proxied), env).fails(t, 1, "http-server.process-forwarded")
	}
}

func TestAnInterruptCancelsTheQuery(t *testing.T) {
	for name, before := range map[string][]string{"before any row": nil, "between rows": {"one"}} {
		t.Run(name, func(t *testing.T) {
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			var cancelled atomic.Bool
			s := serve(t, false, coordinator(func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.Method == http.MethodDelete:
					cancelled.Store(true)
					w.WriteHeader(http.StatusNoContent)
				case r.URL.Path == "/first":
					page(w, r, "/slow", before...)
				default:
					interrupt()
					<-r.Context().Done()
				}
			}))
			ask(ctx, addressOf(s), nil).fails(t, 130, "interrupted")
			if !cancelled.Load() {
				t.Error("the command ended without telling the cluster")
			}
		})
	}
}

func TestAnAnswerThatIsCutOffFails(t *testing.T) {
	for want, last := range map[string]http.HandlerFunc{
		"is unavailable": func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusInternalServerError)
		},
		"Trino: a worker died": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `{"id": "q1", "error": {"message": "a worker died", "errorName": "REMOTE_TASK_ERROR"}}`)
		},
	} {
		s := serve(t, false, coordinator(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/first" {
				page(w, r, "/last", "one")
				return
			}
			last(w, r)
		}))
		// The driver reports rows and errors on separate channels, so once would prove little.
		for range 50 {
			ask(t.Context(), addressOf(s), nil).fails(t, 1, want)
		}
	}
}
