package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// webhook is a chat. Its URL is its password.
type webhook struct {
	name, url string
	render    func(Message) object
	limit     int
}

func (w webhook) channel() Channel {
	return Channel{w.name, func(m Message) bool { return len(w.encode(m)) <= w.limit }, w.send}
}

func (w webhook) encode(m Message) []byte {
	body, _ := json.Marshal(w.render(m)) // text always encodes
	return body
}

var poster = &http.Client{
	Timeout:       30 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// failedAnyway is how Teams' old connectors word a failure, under the status 200.
var failedAnyway = regexp.MustCompile(`(?i)^(webhook message delivery failed|microsoft teams endpoint returned)`)

// send tries again only when throttled: after any other failure the message may have arrived.
func (w webhook) send(ctx context.Context, m Message) error {
	u, err := url.Parse(strings.Trim(w.url, " \t\r\n\"'"))
	switch {
	case w.url == "":
		return fmt.Errorf("the environment variable that %s names in [notify] is not set: export it", w.name)
	case err != nil || u.Host == "" ||
		u.Scheme != "https" && (u.Scheme != "http" || !net.ParseIP(u.Hostname()).IsLoopback()):
		return errors.New("its environment variable holds no https URL: copy the webhook's URL again")
	}
	const tries, longestWait = 3, 30
	for try := 1; ; try++ {
		got, err := post(ctx, u, w.encode(m))
		switch {
		case err != nil:
			return fmt.Errorf("%s: check the webhook's URL and the network", scrub(err.Error(), u))
		case got.status < http.StatusMultipleChoices && !failedAnyway.MatchString(got.text):
			return nil
		case got.status != http.StatusTooManyRequests || try == tries || got.wait > longestWait:
			return fmt.Errorf("it answered %d (%s): check that the webhook is still on", got.status,
				cmp.Or(scrub(got.text, u), http.StatusText(got.status)))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(max(got.wait, 1)) * time.Second):
		}
	}
}

type reply struct {
	status int
	text   string
	// wait is in seconds.
	wait int
}

func post(ctx context.Context, u *url.URL, body []byte) (reply, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, u.String(), bytes.NewReader(body))
	if err != nil {
		return reply{}, errors.New("the URL cannot be used")
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := poster.Do(request)
	if err != nil {
		return reply{}, errors.Unwrap(err) // the error around it quotes the URL
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16)) // the status says enough
	wait, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	return reply{response.StatusCode, string(text), wait}, nil
}

// scrub takes the long parts of a URL's path and query out of a reply, which may quote them.
func scrub(text string, u *url.URL) string {
	const shortestSecret = 8
	for _, part := range strings.FieldsFunc(u.RequestURI(), func(r rune) bool {
		return strings.ContainsRune("/?&=", r)
	}) {
		if len(part) >= shortestSecret {
			plain, _ := url.PathUnescape(part)
			text = strings.NewReplacer(part, "REDACTED", cmp.Or(plain, part), "REDACTED").Replace(text)
		}
	}
	return clip(text, 300)
}
