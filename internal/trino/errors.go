package trino

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	driver "github.com/trinodb/trino-go-client/trino"
)

// refused is a statement that reached the cluster and failed there.
type refused struct {
	*driver.ErrTrino
	text string
}

func (r refused) Error() string { return r.text }

// refusal returns the cluster's own error, if err is one.
func refusal(err error) *driver.ErrTrino {
	if r, ok := errors.AsType[refused](err); ok {
		return r.ErrTrino
	}
	e, _ := errors.AsType[*driver.ErrTrino](err)
	return e
}

// explain turns an error of the driver into cause and remedy.
func (c *Cluster) explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, driver.ErrQueryCancelled):
		return errors.New("the query was cancelled on the cluster")
	}
	if e := refusal(err); e != nil {
		return refused{e, c.explainRefusal(e)}
	}
	if failed, ok := errors.AsType[*driver.ErrQueryFailed](err); ok && failed.StatusCode != 0 {
		return c.explainStatus(failed)
	}
	return c.explainConnection(err)
}

func (c *Cluster) explainRefusal(e *driver.ErrTrino) string {
	switch {
	case e.ErrorName == "CATALOG_NOT_FOUND", strings.Contains(e.Message, "catalog does not exist"):
		return fmt.Sprintf("Trino at %s has no catalog %s: name one that uses the Hive connector", c.address.host,
			c.address.catalog)
	case e.ErrorName == "INVALID_SESSION_PROPERTY":
		return fmt.Sprintf("the catalog %s does not use the Hive connector, which spend needs (%s)",
			c.address.catalog, e.Message)
	case e.ErrorName == "SERVER_STARTING_UP", e.ErrorName == "NO_NODES_AVAILABLE":
		return fmt.Sprintf("Trino at %s is not ready (%s): try again when its workers are up",
			c.address.host, e.Message)
	case strings.Contains(e.Message, "External location"):
		return fmt.Sprintf(
			"Trino cannot see the lake (%s): give the catalog access to it, or say with --location where the cluster finds it",
			e.Message)
	}
	return "Trino: " + e.Message
}

// explainStatus leaves out the body, in which a proxy could repeat the request's headers.
func (c *Cluster) explainStatus(failed *driver.ErrQueryFailed) error {
	answer := fmt.Sprint(failed.StatusCode, " ", http.StatusText(failed.StatusCode))
	switch code := failed.StatusCode; {
	case (code == http.StatusUnauthorized || code == http.StatusForbidden) && !c.address.tls:
		return fmt.Errorf("the cluster at %s wants a sign-in (%s): use its HTTPS port, and set %s or %s",
			c.address.host, answer, passwordVariable, tokenVariable)
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("the cluster at %s did not let %s in (%s): check the user, and %s or %s", c.address.host,
			c.address.user, answer, passwordVariable, tokenVariable)
	case code >= http.StatusInternalServerError || code == http.StatusTooManyRequests:
		return fmt.Errorf("the cluster at %s is unavailable (%s): try again later", c.address.host, answer)
	}
	return fmt.Errorf("%s answered %s, which Trino would not: check the port, and add ?tls=true if it expects TLS",
		c.address.host, answer)
}

func (c *Cluster) explainConnection(err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	host := c.address.host
	if unverified, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf(
			"the certificate of %s is not trusted (%w): check the host name, or set %s to its authority's PEM file",
			host, unverified.Err, caVariable)
	}
	if errors.Is(err, errDowngrade) {
		return fmt.Errorf("cannot go on with %s: %w", host, errDowngrade)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return fmt.Errorf(
			"%s does not speak TLS, which a password, a token or ?tls=true asks for: use the cluster's HTTPS port",
			host)
	}
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		return fmt.Errorf("cannot reach Trino at %s (%w): check the address, and that the coordinator is running",
			host, dial.Err)
	}
	return fmt.Errorf("%s did not answer as Trino does (%w): check the port, and add ?tls=true if it expects TLS", host,
		err)
}
