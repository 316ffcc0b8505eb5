package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"

	"github.com/duckdb/duckdb-go/v2"

	"spend/queries"
)

// DefaultMemory is the memory limit when none is given.
const DefaultMemory = 768 << 20

// threadBytes is what each of DuckDB's threads needs of the limit to spill in time.
const threadBytes = 160 << 20

// leastEngineBytes is what the tables of the largest query pin at once, however much is spilled.
const leastEngineBytes = 104 << 20

// Limits bound what a command may use. Zero values mean every core and DefaultMemory.
type Limits struct {
	Threads int
	Memory  int64
}

// Workers returns the number of threads to use.
func (l Limits) Workers() int {
	if l.Threads > 0 {
		return l.Threads
	}
	return runtime.GOMAXPROCS(0)
}

// Bytes returns the memory limit.
func (l Limits) Bytes() int64 {
	if l.Memory > 0 {
		return l.Memory
	}
	return DefaultMemory
}

// explain replaces DuckDB's advice on memory, which names settings that spend does not offer.
func (l Limits) explain(err error) error {
	if failed, ok := errors.AsType[*duckdb.Error](err); ok && failed.Type == duckdb.ErrorTypeOutOfMemory {
		return fmt.Errorf("this question needs more than %d MB of memory: raise --memory-limit, "+
			"or narrow it with --where", l.Bytes()/1e6)
	}
	return err
}

// openDuckDB starts an engine in memory that reaches no host and spills to a folder of its own.
func openDuckDB(limits Limits) (*sql.DB, error) {
	settings := url.Values{
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		"threads":                      {fmt.Sprint(min(int64(limits.Workers()), max(1, limits.Bytes()/threadBytes)))},
		"memory_limit":                 {fmt.Sprint(max(limits.Bytes()/2, leastEngineBytes), "B")}, // half is Go's
		"temp_directory":               {filepath.Join(os.TempDir(), "spend-"+rand.Text())},
	}
	more, err := queries.Render("store/settings.sql", nil, nil)
	if err != nil {
		return nil, err
	}
	connector, err := duckdb.NewConnector("?"+settings.Encode(), func(connection driver.ExecerContext) error {
		_, err := connection.ExecContext(context.Background(), more, nil)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("start DuckDB: %w", err)
	}
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(1)
	if limits.Workers() > 1 && limits.Bytes() >= DefaultMemory {
		db.SetMaxOpenConns(2) // queries share the memory limit
	}
	return db, nil
}
