package trino

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"spend/internal/bill"
	"spend/internal/engine"
	"spend/internal/lake"
	"spend/internal/words"
	"spend/queries"
)

// Engine answers questions about some or all of a lake's clients, as they were published when it was opened.
type Engine struct {
	cluster *Cluster
	chosen  []string // nil for all
	contents
	coverage []bill.Coverage
	aliases  map[string][]string
	teams    bill.Teams
}

var _ interface {
	queries.Relations
	queries.History
	engine.RunHistory
	engine.Restater
	engine.ManyClients
	engine.Speaker[queries.Dialect]
} = (*Engine)(nil)

// contents is what a lake holds.
type contents struct {
	months []clientMonth // by client, and then oldest first
	runs   []bill.Month
	// newest is the time of the last file written, as the cluster spells it, which sorts as text.
	newest string
	// columns are those of the table of lines.
	columns []string
}

// lacking lists the wanted columns that the table is without, because an earlier spend made it.
func (c contents) lacking(wanted ...bill.Column) []bill.Column {
	return slices.DeleteFunc(slices.Clone(wanted), func(w bill.Column) bool {
		return slices.Contains(c.columns, w.Name)
	})
}

// wideRuns reports whether the table of runs has the columns that the first release lacked.
func (c contents) wideRuns() bool { return slices.Contains(c.columns, "timed_out") }

type clientMonth struct {
	client string
	lake.About
}

// Open reads what is published for the given clients, or for all.
func (c *Cluster) Open(ctx context.Context, clients ...string) (*Engine, error) {
	e := &Engine{cluster: c}
	for _, client := range clients {
		e.chosen = append(e.chosen, strings.ToLower(client))
	}
	slices.Sort(e.chosen)
	e.chosen = slices.Compact(e.chosen)
	var err error
	e.contents, err = c.read(ctx, e.chosen)
	if r := refusal(err); r != nil && (r.ErrorName == "SCHEMA_NOT_FOUND" || r.ErrorName == "TABLE_NOT_FOUND") {
		return nil, c.errEmpty()
	}
	if err != nil {
		return nil, err
	}
	for _, client := range e.chosen {
		if !slices.Contains(clientsOf(e.months), client) {
			return nil, c.errNoClient(ctx, client)
		}
	}
	if len(e.months) == 0 {
		return nil, c.errEmpty()
	}
	e.coverage = merge(e.months)
	return e, nil
}

func (c *Cluster) read(ctx context.Context, clients []string) (contents, error) {
	type row struct {
		client, about, modified string
		month                   bill.Month
	}
	rows, err := queries.Collect(ctx, c, "trino/contents.sql", clients, func(rows *sql.Rows, r *row) error {
		return rows.Scan(&r.client, &r.month, &r.about, &r.modified)
	})
	if err != nil {
		return contents{}, cmp.Or(errors.Unwrap(err), err) // the message is whole without the name of the file
	}
	var all contents
	seen := map[string]bool{}
	for _, r := range rows {
		if r.client == "" {
			all.columns = append(all.columns, r.about)
			continue
		}
		if r.about == "" {
			all.runs = append(all.runs, r.month)
			continue
		}
		m := clientMonth{client: r.client}
		if err := json.Unmarshal([]byte(r.about), &m.About); err != nil || m.Format > lake.Format {
			return contents{}, fmt.Errorf("this spend cannot read what client %s published for %s: upgrade spend",
				r.client, r.month)
		}
		// Trino reads every file in a folder, so a copy left beside one would double the month.
		folder := fmt.Sprintf("%s/client=%s/basis=%s/month=%s", lake.Lines, r.client, m.Coverage.Basis, r.month)
		if seen[folder] || m.Coverage.Month != r.month {
			return contents{}, fmt.Errorf(
				"the lake's folder %s holds a stray file, whose lines would count twice: leave only the data.parquet that spend publish wrote",
				folder)
		}
		seen[folder] = true
		all.months, all.newest = append(all.months, m), max(all.newest, r.modified)
	}
	return all, nil
}

func (c *Cluster) errEmpty() error {
	return fmt.Errorf("nothing is published in %s: check the schema, or run spend publish TARGET with this engine", c)
}

func (c *Cluster) errNoClient(ctx context.Context, client string) error {
	known, err := queries.Collect(ctx, c, "trino/clients.sql", nil, func(rows *sql.Rows, name *string) error {
		return rows.Scan(name)
	})
	known = slices.DeleteFunc(known, func(name string) bool { return name == client })
	if near := words.Nearest(client, known); err == nil && near != "" {
		return fmt.Errorf("no client %s is published in %s: did you mean %s?", client, c, near)
	}
	return fmt.Errorf(
		"no client %s is published in %s: publish it with this engine, or list the clients with spend top --by client",
		client, c)
}

// Coverage lists what each month covers over all the engine's clients, by basis and then oldest first.
func (e *Engine) Coverage() []bill.Coverage { return slices.Clone(e.coverage) }

// Shows reports whether what is published is what a store with this coverage would publish.
func (e *Engine) Shows(coverage []bill.Coverage) bool { return sameCoverage(e.coverage, coverage) }

// Restatements lists the changes to closed months, oldest first. Each is one client's.
func (e *Engine) Restatements(context.Context) ([]bill.Restatement, error) {
	var all []bill.Restatement
	for _, m := range e.months {
		all = append(all, m.Restatements...)
	}
	slices.SortStableFunc(all, func(a, b bill.Restatement) int {
		return cmp.Or(cmp.Compare(a.On, b.On), cmp.Compare(a.Basis, b.Basis), cmp.Compare(a.Month, b.Month))
	})
	return all, nil
}

// Query runs a named file of the queries package.
func (e *Engine) Query(ctx context.Context, name string, data any) (*sql.Rows, error) {
	query, err := queries.Render(name, data, e)
	if err != nil {
		return nil, err
	}
	if name == "usage.sql" || name == "explore.sql" {
		return e.cluster.run(ctx, query, e.cluster.address.besideSmallTables())
	}
	return e.cluster.run(ctx, query)
}

// Dialect tells the queries package how to spell.
func (*Engine) Dialect() queries.Dialect { return queries.Trino }

// Lines implements queries.Relations.
func (e *Engine) Lines(basis bill.Basis, period bill.Period) (string, error) {
	return e.relation("trino/lines.sql", basis, period)
}

// Totals implements queries.Relations.
func (e *Engine) Totals(basis bill.Basis, period bill.Period) (string, error) {
	return e.relation("trino/totals.sql", basis, period)
}

func (e *Engine) relation(name string, basis bill.Basis, period bill.Period) (string, error) {
	return queries.Render(name, struct {
		Basis   bill.Basis
		Period  bill.Period
		Clients []string
		Newest  string
		Lacking []bill.Column
	}{basis, period, e.chosen, e.newest, e.lacking(bill.Columns...)}, nil)
}

// HasActivityRuns reports whether a run may have been under way in the period.
func (e *Engine) HasActivityRuns(period bill.Period) bool {
	return slices.ContainsFunc(e.runs, func(m bill.Month) bool {
		return m >= period.First.Month()-1 && m <= period.Last.Month()
	})
}

// ActivityRuns implements queries.History.
func (e *Engine) ActivityRuns(period bill.Period) (string, error) {
	return queries.Render("trino/activity_runs.sql", struct {
		First, Last bill.Month
		Clients     []string
		Wide        bool
	}{period.First.Month() - 1, period.Last.Month(), e.chosen, e.wideRuns()}, nil)
}
