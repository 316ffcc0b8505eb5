package ingest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"spend/ingest"
	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/receipt"
	"spend/internal/store"
	kit "spend/internal/testkit"
)

const (
	scopeA = "/subscriptions/" + kit.SubscriptionA
	scopeB = "/subscriptions/" + kit.SubscriptionB
)

// client is a folder of exports and the store that they are loaded into.
type client struct {
	*testing.T
	in, store string
	options   ingest.Options
}

func newClient(t *testing.T, runs ...kit.Run) *client {
	t.Helper()
	t.Parallel()
	return &client{
		T: t, in: kit.Exports(t, runs...), store: filepath.Join(t.TempDir(), "store"),
		options: ingest.Options{Today: kit.Day("2022-07-01")},
	}
}

// april is a closed run that charges so many dollars a day, made on a day of May.
func april(dollars, made int) kit.Run {
	return kit.Run{
		Lines: kit.Daily("2022-04", kit.Line{Cost: fmt.Sprint(dollars)}), Submitted: fmt.Sprintf("2022-05-%02d", made),
	}
}

func with(run kit.Run, change func(*kit.Run)) kit.Run {
	change(&run)
	return run
}

func (c *client) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *client) export(run kit.Run) (folder string) { return run.Write(c, c.in) }

// file writes lines with no manifest, modified on a day of June.
func (c *client) file(name string, modified int, lines ...[]kit.Line) string {
	c.Helper()
	path := kit.WriteFile(c, filepath.Join(c.in, name), kit.CSV(kit.EA, slices.Concat(lines...)))
	when := time.Date(2022, 6, modified, 0, 0, 0, 0, time.UTC)
	c.must(os.Chtimes(path, when, when))
	return path
}

func (c *client) edit(path string, change func([]byte) []byte) {
	c.Helper()
	content, err := os.ReadFile(path)
	c.must(err)
	kit.WriteFile(c, path, change(content))
}

// try ingests the sources, or else the whole folder.
func (c *client) try(sources ...string) receipt.Receipt {
	c.Helper()
	if len(sources) == 0 {
		sources = []string{c.in}
	}
	return kit.Ingest(c, c.store, c.options, sources...)
}

func (c *client) load(sources ...string) receipt.Receipt {
	c.Helper()
	receipt := c.try(sources...)
	if len(receipt.Refused) > 0 {
		c.Fatalf("refused: %v", receipt.Refused)
	}
	return receipt
}

// refused expects one refusal, which says all of the words.
func (c *client) refused(receipt receipt.Receipt, words ...string) {
	c.Helper()
	if len(receipt.Refused) != 1 {
		c.Fatalf("refused %v, want one refusal", receipt.Refused)
	}
	c.says(receipt.Refused[0].Reason, words...)
}

func (c *client) says(text string, words ...string) {
	c.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			c.Errorf("%q does not say %q", text, word)
		}
	}
}

func (c *client) change(action func(*store.Writer) error) {
	c.Helper()
	w := kit.Writer(c, c.store)
	c.must(action(w))
	c.must(w.Close())
}

func (c *client) forget(target ingest.Target) (removal receipt.Removal) {
	c.Helper()
	c.change(func(w *store.Writer) (err error) {
		removal, err = ingest.Forget(c.Context(), w, target, blob.Access{})
		return err
	})
	return removal
}

// ask returns a query's rows, joined by commas.
func (c *client) ask(query string) string {
	c.Helper()
	s, err := store.Open(c.Context(), c.store, store.Limits{})
	c.must(err)
	defer s.Close()
	var rows []string
	for _, row := range kit.Select(c, s, query) {
		rows = append(rows, strings.Join(row, " "))
	}
	return strings.Join(rows, ", ")
}

func monthly(view string) string {
	return "select strftime(date, '%Y-%m'), sum(cost)::decimal(18, 2) from " + view + " group by 1 order by 1"
}

// holds compares the sums of the actual lines, as in "2022-03 31.00, 2022-04 30.00".
func (c *client) holds(want string) {
	c.Helper()
	equal(c, c.ask(monthly("costs")), want)
}

func (c *client) april() bill.Coverage {
	c.Helper()
	for _, m := range kit.Open(c, c.store).Coverage() {
		if m.Month == kit.Month("2022-04") {
			return m
		}
	}
	c.Fatal("April is not loaded")
	return bill.Coverage{}
}

// stored lists the store's files.
func (c *client) stored() (names []string) {
	c.Helper()
	c.must(filepath.WalkDir(c.store, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, path)
		}
		return err
	}))
	return names
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
