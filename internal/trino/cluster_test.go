//go:build trino

package trino_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"spend/internal/bill"
	"spend/internal/lake"
	"spend/internal/receipt"
	"spend/internal/testkit"
	"spend/internal/trino"
	"spend/queries"
)

func TestOnARealCluster(t *testing.T) {
	s := startServer(t)
	t.Run("a released lake", s.releasedLake)
	t.Run("the same answers", s.sameAnswers)
	t.Run("run history", s.runHistory)
	t.Run("several clients", s.severalClients)
	t.Run("settings", s.settings)
	two := s.twoClients(t)
	t.Run("user SQL", two.userSQL)
	t.Run("user SQL only reads", two.onlyReads)
	t.Run("partitions are pruned", two.prunes)
	t.Run("signing in", two.signIn)
	t.Run("cancelling", two.cancels)
	t.Run("wrong names", two.wrongNames)
	t.Run("a lake that changes", s.changing)
}

// site is a lake and the schema over it.
type site struct {
	*server
	dir, schema string
}

func (s *server) newSite(t *testing.T) site {
	t.Helper()
	return site{s, filepath.Join(t.TempDir(), "the lake"), "s" + strings.ToLower(rand.Text())}
}

func connect(t *testing.T, address string, env map[string]string) *trino.Cluster {
	t.Helper()
	c := must(trino.Connect(address, func(name string) string { return env[name] }))
	t.Cleanup(func() { check(t, c.Close(context.WithoutCancel(t.Context()))) })
	return c
}

func (s site) publish(t *testing.T, store, client string) error {
	t.Helper()
	_, err := lake.Publish(t.Context(),
		lake.Job{Store: store, Client: client, Target: s.dir, Catalog: connect(t, s.address(s.schema), nil)})
	return err
}

func (s site) open(t *testing.T, clients ...string) *trino.Engine {
	t.Helper()
	return must(connect(t, s.address(s.schema), nil).Open(t.Context(), clients...))
}

func storeOf(t *testing.T, runs ...testkit.Run) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "store")
	testkit.Load(t, dir, testkit.Exports(t, runs...))
	return dir
}

// twoClients publishes, both at once to a new schema, a at 1 a day and b at 2 a day, for March and April.
func (s *server) twoClients(t *testing.T) site {
	t.Helper()
	two := s.newSite(t)
	var both errgroup.Group
	for client, line := range map[string]testkit.Line{
		"a": {}, "b": {Quantity: "8", Subscription: testkit.SubscriptionB},
	} {
		store := storeOf(t, testkit.Closed(testkit.Daily("2022-03", line), testkit.Daily("2022-04", line))...)
		both.Go(func() error { return two.publish(t, store, client) })
	}
	check(t, both.Wait())
	return two
}

// adminText gives the one value of a query that does not go through spend.
func (s *server) adminText(t *testing.T, query string) (text string) {
	t.Helper()
	check(t, s.admin.QueryRowContext(t.Context(), query).Scan(&text))
	return text
}

// column joins the first column of an answer, or gives the error.
func column(answer receipt.Answer, err error) string {
	if err != nil {
		return err.Error()
	}
	var values []string
	for row, err := range answer.Rows {
		if err != nil {
			return err.Error()
		}
		values = append(values, *row[0])
	}
	return strings.Join(values, " ")
}

func (s site) userSQL(t *testing.T) {
	all, one := s.open(t), s.open(t, "B")
	for _, c := range []struct {
		engine      *trino.Engine
		query, want string
	}{
		{
			all,
			"select client || cast(cast(sum(cost) as int) as varchar) from costs group by client order by client desc;",
			"b122 a61",
		},
		{one, "-- b's\nSELECT cast(sum(cost) as int) from costs -- only", "122"},
		{one, "/* with */ With c as (select cost from costs) select count(*) from c", "61"},
		{one, "with recursive n(i) as (values 1 union all select i + 1 from n where i < 3) select sum(i) from n", "6"},
		{one, "(select count(*) from amortized_costs) union all (select count(*) from activity_runs)", "0 0"},
		{one, "select 1\nfrom costs where nope", "on Trino, line 2 of the query: Column 'nope' cannot be resolved"},
		{one, "show tables", "activity_runs amortized_costs costs lines"},
	} {
		equal(t, column(c.engine.Answer(t.Context(), c.query)), c.want)
	}
	// The view is there for tools other than spend.
	equal(t, s.adminText(t, "select cast(sum(cost) as int) from lake."+s.schema+".costs"), "183")
}

func (s site) onlyReads(t *testing.T) {
	e := s.open(t)
	for _, query := range []string{
		"drop table lines", "select 1; drop table lines", "with a as (select 1) delete from lines",
		"explain analyze delete from lines", "/* select */ delete from lines", "show tables; drop table lines",
	} {
		if rows, err := e.Answer(t.Context(), query); err == nil {
			t.Errorf("%q gave %q", query, column(rows, nil))
		}
	}
	equal(t, column(e.Answer(t.Context(), "select count(*) from costs")), "122")
}

// total sums April with a file that every question's relations go through.
func total(t *testing.T, e *trino.Engine) string {
	t.Helper()
	scope := queries.Scope{Basis: bill.Actual, Currency: "USD", Period: testkit.Month("2022-04").Period()}
	lines := must(e.Totals(scope.Basis, scope.Period))
	return column(e.Answer(t.Context(), "select cast(sum(cost) as int) from ("+lines+"\n)"))
}

// prunes cuts short the files that a question about b's April has no reason to open.
func (s site) prunes(t *testing.T) {
	b, all := s.open(t, "b"), s.open(t)
	for _, folder := range []string{"client=a/basis=actual/month=2022-04", "client=b/basis=actual/month=2022-03"} {
		path := filepath.Join(s.dir, "lines", folder, "data.parquet")
		whole := must(os.ReadFile(path))
		check(t, os.Truncate(path, 20))
		defer testkit.WriteFile(t, path, whole)
	}
	equal(t, total(t, b), "60")
	contains(t, total(t, all), "data.parquet")
}

func (s site) signIn(t *testing.T) {
	ca := filepath.Join(s.server.dir, "ca.pem")
	secure := fmt.Sprintf("trino://ann@127.0.0.1:%d/lake/%s", s.tlsPort, s.schema)
	for _, c := range []struct {
		address string
		env     map[string]string
		want    string
	}{
		{secure, map[string]string{"TRINO_CA_FILE": ca, "TRINO_PASSWORD": s.password}, "<nil>"},
		{secure, map[string]string{"TRINO_CA_FILE": ca, "TRINO_TOKEN": s.token}, "<nil>"},
		{secure, map[string]string{"TRINO_CA_FILE": ca, "TRINO_PASSWORD": s.password + "x"}, "did not let ann in"},
		{secure + "?tls=true", map[string]string{"TRINO_CA_FILE": ca}, "did not let ann in"},
		{secure, map[string]string{"TRINO_PASSWORD": s.password}, "set TRINO_CA_FILE"},
		{secure, nil, "add ?tls=true"},
		{s.address(s.schema), map[string]string{"TRINO_TOKEN": s.token}, "does not speak TLS"},
	} {
		_, err := connect(t, c.address, c.env).Open(t.Context())
		contains(t, fmt.Sprint(err), c.want)
		if text := fmt.Sprint(err); strings.Contains(text, s.password) || strings.Contains(text, s.token) {
			t.Errorf("a secret shows in %q", text)
		}
	}
}

func (s site) cancels(t *testing.T) {
	mark := rand.Text()
	states := "from system.runtime.queries where \"user\" = 'ann' and query like '%" + mark + "%'"
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan outcome, 1)
	go func() {
		ended <- run(ctx, nil, "sql", "--engine", s.address(s.schema),
			"select sum(a.cost + b.cost + c.cost + d.cost + e.cost) from costs a, costs b, costs c, costs d, costs e -- "+
				mark)
	}()
	s.await(t, "select count_if(state = 'RUNNING') = 1 "+states)
	cancel()
	(<-ended).fails(t, 130, "interrupted")
	s.await(t, "select count_if(state = 'FAILED') = 1 "+states)
	// Left alone, it would fail only when the cluster gave up on its client.
	equal(t, s.adminText(t, "select error_code "+states), "USER_CANCELED")
}

func (s site) wrongNames(t *testing.T) {
	for address, want := range map[string]string{
		s.address("other"): "nothing is published in",
		strings.Replace(s.address(s.schema), "/lake/", "/sea/", 1):    "has no catalog sea",
		strings.Replace(s.address(s.schema), "/lake/", "/system/", 1): "does not use the Hive connector",
	} {
		_, err := connect(t, address, nil).Open(t.Context())
		contains(t, fmt.Sprint(err), want)
	}
	_, err := connect(t, s.address(s.schema), nil).Open(t.Context(), "zed")
	contains(t, fmt.Sprint(err), "no client zed is published")

	elsewhere := site{s.server, t.TempDir(), s.schema}
	contains(t, fmt.Sprint(elsewhere.publish(t, storeOf(t, testkit.Closed(testkit.Daily("2022-04"))...), "c")),
		"another lake")
}

func (s *server) changing(t *testing.T) {
	one := s.newSite(t)
	store := storeOf(t, testkit.Closed(testkit.Daily("2022-03"), testkit.Daily("2022-04"))...)
	check(t, one.publish(t, store, "a"))
	early := one.open(t)
	equal(t, total(t, early), "30")

	testkit.Load(t, store, testkit.Exports(t,
		testkit.Run{Lines: testkit.Daily("2022-04", testkit.Line{Quantity: "8"}), Submitted: "2022-05-20"}))
	check(t, one.publish(t, store, "a"))
	contains(t, total(t, early), "published again while this question ran")
	equal(t, total(t, one.open(t)), "60")

	// A publisher killed between removing a month and telling the cluster.
	months := filepath.Join(one.dir, "lines", "client=a", "basis=actual")
	check(t, os.RemoveAll(filepath.Join(months, "month=2022-03")))
	equal(t, fmt.Sprint(len(one.open(t).Coverage())), "1")

	april := filepath.Join(months, "month=2022-04", "data")
	testkit.WriteFile(t, april+" - Copy.parquet", must(os.ReadFile(april+".parquet")))
	_, err := connect(t, s.address(one.schema), nil).Open(t.Context())
	contains(t, fmt.Sprint(err), "count twice")
}
