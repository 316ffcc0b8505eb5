package trino

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// The environment variables that hold what an address must not.
const (
	passwordVariable = "TRINO_PASSWORD"
	tokenVariable    = "TRINO_TOKEN"
	caVariable       = "TRINO_CA_FILE"
)

const addressForm = "write it as trino://USER@HOST:PORT/CATALOG/SCHEMA"

var identifier = regexp.MustCompile(`^[a-z0-9_][a-z0-9_-]*$`)

// address is a cluster and a schema in it.
type address struct {
	user, host      string
	catalog, schema string
	tls             bool
}

// CheckAddress says what is wrong with an address, without quoting it.
func CheckAddress(text string) error {
	_, err := parseAddress(text, false)
	return err
}

// parseAddress never quotes the text, which could hold a password. A secret turns TLS on.
func parseAddress(text string, hasSecret bool) (address, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Scheme != "trino" || u.Hostname() == "" {
		return address{}, errors.New("the engine is not a Trino address: " + addressForm)
	}
	if _, set := u.User.Password(); set {
		return address{}, errors.New(
			"the engine's address holds a password, where logs and other users could read it: put it in " +
				passwordVariable)
	}
	a := address{user: u.User.Username()}
	a.catalog, a.schema, _ = strings.Cut(strings.ToLower(strings.Trim(u.Path, "/")), "/")
	switch {
	case a.user == "":
		return address{}, errors.New("the engine's address names no user: " + addressForm)
	case !identifier.MatchString(a.catalog) || !identifier.MatchString(a.schema):
		return address{}, errors.New(
			"the engine's address needs a catalog and a schema, in letters, digits, - and _: " + addressForm)
	}
	if a.tls, err = wantsTLS(u, hasSecret); err != nil {
		return address{}, err
	}
	port := "8080"
	if a.tls {
		port = "443"
	}
	a.host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
	return a, nil
}

func wantsTLS(u *url.URL, hasSecret bool) (bool, error) {
	if u.RawQuery == "" {
		return hasSecret || u.Port() == "443" || u.Port() == "8443", nil
	}
	value, ok := strings.CutPrefix(u.RawQuery, "tls=")
	tls, err := strconv.ParseBool(value)
	switch {
	case !ok || err != nil:
		return false, errors.New("the engine's address takes only ?tls=true or ?tls=false after the schema")
	case hasSecret && !tls:
		return false, fmt.Errorf("a password or token is sent only over TLS: remove ?tls=false, or unset %s and %s",
			passwordVariable, tokenVariable)
	}
	return tls, nil
}

func (a address) String() string {
	return fmt.Sprintf("trino://%s@%s/%s/%s", url.User(a.user), a.host, a.catalog, a.schema)
}
