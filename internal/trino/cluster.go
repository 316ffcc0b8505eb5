// Package trino registers a lake with a Trino cluster and asks it spend's questions.
package trino

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"spend/internal/bill"
	"spend/internal/lake"
	"spend/queries"
)

// Cluster is a schema on a Trino cluster.
type Cluster struct {
	address   address
	db        *sql.DB
	transport *transport
}

// Connect reads an address, and the secrets that go with it from the environment. It sends no request.
func Connect(text string, getenv func(string) string) (*Cluster, error) {
	password, token := getenv(passwordVariable), strings.TrimSpace(getenv(tokenVariable))
	if password != "" && token != "" {
		return nil, fmt.Errorf("%s and %s are both set: unset the one that the cluster does not use", passwordVariable,
			tokenVariable)
	}
	if strings.ContainsAny(token, " \r\n") {
		return nil, fmt.Errorf("%s holds a space or a line break: set it to the token alone, without Bearer",
			tokenVariable)
	}
	a, err := parseAddress(text, password != "" || token != "")
	if err != nil {
		return nil, err
	}
	server := url.URL{Scheme: "http", Host: a.host, User: url.User(a.user)}
	config := driver.Config{
		Source: "spend", Catalog: a.catalog, Schema: a.schema, TimeZone: "UTC", AccessToken: token,
		RequestRetryTimeout: new(30 * time.Second), RequestRetryMaxAttempts: new(5),
		SessionProperties: a.session(),
	}
	if a.tls {
		server.Scheme = "https"
	}
	if password != "" {
		server.User = url.UserPassword(a.user, password)
	}
	trusted, err := (&driver.Config{ServerURI: "https://" + a.host, SSLCertPath: getenv(caVariable)}).TLSConfig()
	if err != nil {
		return nil, fmt.Errorf("%s must name a file of PEM certificates: %w", caVariable, err)
	}
	through := newTransport(trusted)
	config.ServerURI, config.HTTPClient = server.String(), &http.Client{Transport: through}
	connector, err := driver.NewConnector(&config)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", a, err)
	}
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(1) // Close can cancel only the last query
	return &Cluster{a, db, through}, nil
}

// Close frees the connections. If ctx has ended, it first stops what the cluster may still be running.
func (c *Cluster) Close(ctx context.Context) error {
	if ctx.Err() != nil {
		c.transport.cancelLast(ctx)
	}
	defer c.transport.CloseIdleConnections()
	return c.db.Close()
}

// String returns the address, which holds no secret.
func (c *Cluster) String() string { return c.address.String() }

// Query runs a named file that reads neither lines nor totals.
func (c *Cluster) Query(ctx context.Context, name string, data any) (*sql.Rows, error) {
	query, err := queries.Render(name, data, nil)
	if err != nil {
		return nil, err
	}
	return c.run(ctx, query)
}

func (c *Cluster) run(ctx context.Context, query string, headers ...any) (*sql.Rows, error) {
	rows, err := c.db.QueryContext(ctx, query, headers...)
	return rows, c.explain(ctx, err)
}

// Register implements lake.Catalog.
func (c *Cluster) Register(ctx context.Context, location, client string, months []bill.Coverage) (string, error) {
	type view struct {
		Name  string
		Basis bill.Basis
	}
	type table struct{ Schema, Table string }
	location = strings.TrimRight(location, "/")
	err := c.changeAll(ctx,
		step{"trino/create_schema.sql", c.address.schema},
		step{"trino/create_lines.sql", location + "/" + lake.Lines},
		step{"trino/create_runs.sql", location + "/" + lake.Runs},
		step{"trino/sync.sql", table{c.address.schema, lake.Lines}},
		step{"trino/sync.sql", table{c.address.schema, lake.Runs}})
	if err != nil {
		return "", err
	}
	seen, err := c.read(ctx, []string{client})
	if err != nil {
		return "", err
	}
	if !sameCoverage(merge(seen.months), months) {
		return "", c.errOtherLake(location)
	}
	var steps []step
	for _, column := range slices.Concat(seen.lacking(bill.Columns...), seen.lacking(bill.Column{Name: "cost_basis"})) {
		steps = append(steps, step{"trino/add_column.sql", column})
	}
	if !seen.wideRuns() {
		for _, column := range []string{
			"caller varchar", "trigger_name varchar", "table_name varchar", "replaces_table boolean",
			"timed_out boolean",
		} {
			steps = append(steps, step{"trino/add_run_column.sql", column})
		}
	}
	return c.String(), c.changeAll(ctx, append(steps,
		step{"trino/create_view.sql", view{"costs", bill.Actual}},
		step{"trino/create_view.sql", view{"amortized_costs", bill.Amortized}})...)
}

// step is a named statement with its data.
type step struct {
	file string
	data any
}

func (c *Cluster) changeAll(ctx context.Context, steps ...step) error {
	for _, s := range steps {
		if err := c.change(ctx, s.file, s.data); err != nil {
			return err
		}
	}
	return nil
}

// change runs a statement that is safe to repeat, and repeats it if the cluster refuses: another publisher
// may have been making the same change.
func (c *Cluster) change(ctx context.Context, name string, data any) error {
	query, err := queries.Render(name, data, nil)
	if err != nil {
		return err
	}
	for try := 1; ; try++ {
		_, err := c.db.ExecContext(ctx, query)
		if try == 4 || refusal(err) == nil {
			return c.explain(ctx, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(try) * 200 * time.Millisecond):
		}
	}
}

// errOtherLake is for tables that were already there and do not show what was just published.
func (c *Cluster) errOtherLake(location string) error {
	return fmt.Errorf(
		"the tables in %s do not show the months just published to %s. If they stand over another lake, choose another "+
			"schema, or drop lines and activity_runs (the files stay) and publish again; if the cluster caches listings, turn that off",
		c, location)
}
