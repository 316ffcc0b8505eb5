package azure

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"time"
)

// refusalError is an answer that is no success.
type refusalError struct {
	status  int
	message string
	wait    time.Duration
}

type fault struct{ Code, Message string }

func refusalOf(response *http.Response, body []byte) error {
	var answer struct {
		Error fault
		fault
	}
	_ = json.Unmarshal(body, &answer) // without it, the status says enough
	return &refusalError{
		status: response.StatusCode, wait: waitOf(response.Header),
		message: brief(cmp.Or(answer.Error.Message, answer.Message, http.StatusText(response.StatusCode))),
	}
}

func (r *refusalError) Error() string {
	if r.status == http.StatusTooManyRequests {
		return fmt.Sprintf("Azure is throttling requests, and asks for a wait of %s: pull again later", r.wait)
	}
	return fmt.Sprintf("Azure answered %d (%s)", r.status, r.message)
}

var namesOffer = regexp.MustCompile(`(?i)\boffer|WebDirect|agreement`)

// refusesOffer reports whether an API does not serve this kind of subscription.
func refusesOffer(err error) bool {
	r, refused := errors.AsType[*refusalError](err)
	return refused && (r.status == http.StatusUnprocessableEntity ||
		(r.status == http.StatusBadRequest || r.status == http.StatusNotFound) && namesOffer.MatchString(r.message))
}

// advise adds what to do about a refusal.
func (s Scope) advise(err error) error {
	r, refused := errors.AsType[*refusalError](err)
	switch {
	case !refused:
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		return fmt.Errorf("%w: %s", err, s.role())
	case r.status == http.StatusNotFound:
		return fmt.Errorf("%w: check the ID, and that you are signed in to its tenant", err)
	}
	return err
}

// unreachable keeps nothing of the URL, which may hold a signature.
func unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return fmt.Errorf("the request failed (%s): check the network, then pull again", brief(err.Error()))
}
