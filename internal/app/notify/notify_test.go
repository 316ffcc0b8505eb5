package notify_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"spend/internal/app/notify"
	"spend/internal/app/settings"
)

// chats gives Teams and Slack, both answered by one handler.
func chats(t *testing.T, answer http.HandlerFunc) ([]notify.Channel, *httptest.Server) {
	server := httptest.NewServer(answer)
	t.Cleanup(server.Close)
	return notify.Channels(settings.Notify{Teams: "T", Slack: "S"}, func(name string) string {
		return server.URL + map[string]string{"T": "/invoke?sig=hushhush%2B1", "S": "/services/T1/hushhush2"}[name]
	}), server
}

// texts lists a message's text by the type of the object that holds it.
func texts(node any, found map[string][]string) {
	switch n := node.(type) {
	case []any:
		for _, item := range n {
			texts(item, found)
		}
	case map[string]any:
		if text, ok := n["text"].(string); ok {
			found[fmt.Sprint(n["type"])] = append(found[fmt.Sprint(n["type"])], text)
		}
		for _, member := range n {
			texts(member, found)
		}
	}
}

func TestALongMessageIsCutFairlyAndNamesStayText(t *testing.T) {
	t.Parallel()
	const name = "<!channel> [pay here](https://example.com) <at>all</at>"
	var body []byte
	channels, _ := chats(t, func(_ http.ResponseWriter, r *http.Request) { body, _ = io.ReadAll(r.Body) })
	m := notify.Message{Title: "Night", Clients: []notify.Section{
		{Name: "Busy", Lines: []string{strings.Repeat("<", 50_000)}}, {Name: name, Lines: []string{"its only finding"}},
	}}
	for i := range 500 {
		m.Clients[0].Lines = append(m.Clients[0].Lines, fmt.Sprintf("finding %d of a client with far too many.", i))
	}
	for i, limit := range []int{20_000, 12_000} {
		sent, err := channels[i].Send(t.Context(), m)
		var message any
		if err != nil || json.Unmarshal(body, &message) != nil || len(body) > limit || len(body) < limit-500 {
			t.Fatalf("%s: %d bytes, %v", channels[i].Name, len(body), err)
		}
		found := map[string][]string{}
		texts(message, found)
		plain := found[[]string{"TextRun", "plain_text"}[i]]
		shown := strings.Join(plain, "\n")
		for _, want := range []string{
			name, "its only finding", fmt.Sprintf("finding %d of", sent[0]-2),
			fmt.Sprintf("%d more findings of 1 client", 501-sent[0]),
		} {
			if !strings.Contains(shown, want) {
				t.Errorf("%s lacks %q in plain text", channels[i].Name, want)
			}
		}
		if strings.Contains(shown, fmt.Sprintf("finding %d of", sent[0]-1)) ||
			strings.Count(string(body), "pay here") != 1 {
			t.Errorf("%s shows more than it should: %s", channels[i].Name, body)
		}
		for _, text := range plain {
			if len(text) > 3000 {
				t.Errorf("%s has a block of %d bytes", channels[i].Name, len(text))
			}
		}
	}
}

func TestAFailureIsToldWithoutTheURL(t *testing.T) {
	t.Parallel()
	var status int
	channels, server := chats(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(status)
		fmt.Fprint(w, "Webhook message delivery failed: ", r.URL, " ", r.URL.Query())
	})
	for _, status = range []int{200, 307, 410, 429, 0} {
		want := fmt.Sprint("answered ", status)
		if status == 0 {
			server.Close()
			want = "the network"
		}
		for _, c := range channels {
			sent, err := c.Send(t.Context(), notify.Message{Clients: []notify.Section{{Lines: []string{"a"}}}})
			said := fmt.Sprint(err)
			if sent[0] != 0 || !strings.Contains(said, want) || strings.Contains(said, "hush") {
				t.Errorf("%s, %d: sent %v, and said %v", c.Name, status, sent, err)
			}
		}
	}
}

func TestAThrottledPostIsTriedAgain(t *testing.T) {
	t.Parallel()
	posts := 0
	channels, _ := chats(t, func(w http.ResponseWriter, _ *http.Request) {
		if posts++; posts == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	if _, err := channels[1].Send(t.Context(), notify.Message{Title: "Test"}); err != nil || posts != 2 {
		t.Errorf("%d posts, %v", posts, err)
	}
}
