// Package lake publishes a store as flat Parquet in a folder or a Blob container.
//
// A client's month on one basis is one file, which holds its lines and its coverage and is replaced in one step.
// Publishers of different clients share no file, so they need no lock between them.
package lake

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"spend/internal/bill"
	"spend/internal/blob"
	"spend/internal/receipt"
	"spend/internal/store"
	"spend/queries"
)

// Job is one client's store and where to publish it.
type Job struct {
	Store  string
	Limits store.Limits
	Client string
	// Target is a folder, a container URL or az://CONTAINER/PREFIX.
	Target string
	Access blob.Access
	// Replace allows taking over a client that another store has published, and renaming this store's.
	Replace bool
	// Catalog, when not nil, is told of the tables once they are written.
	Catalog Catalog
	// Location is the target as the catalog's cluster reaches it. Empty means the usual address.
	Location string
	// Progress, when not nil, is given a line of text before each slow step.
	Progress func(text string)
	// beforeSwap, when not nil, lets a test hold the publisher between staging a file and putting it in place.
	beforeSwap func(path string)
}

// Catalog is a query engine that keeps a list of a lake's partitions.
type Catalog interface {
	// Register makes the list match the lake at location, checks that the client's months can be read there,
	// and returns the name of the schema. It is safe to repeat.
	Register(ctx context.Context, location, client string, months []bill.Coverage) (string, error)
}

// target is a folder or a container. Paths have forward slashes and start at the top of the lake.
type target interface {
	// String returns the address with no secret in it.
	String() string
	// location returns the address in the form that Hadoop and Trino use.
	location() string
	// staging names a local folder for a client's unfinished files, where no reader of the tables looks.
	staging(job Job) string
	// list returns the stamps of the published files under a prefix, by path. A missing prefix has none.
	list(ctx context.Context, prefix string) (map[string]stamp, error)
	// swap puts a staged file at path in one step.
	swap(ctx context.Context, staged, path string, s stamp) error
	// ensure makes a table's folder exist even when it has no file, since a cluster registers no other kind.
	ensure(ctx context.Context, table string) error
	// remove succeeds if the file is already gone.
	remove(ctx context.Context, path string) error
}

// Publish makes the client's part of the lake match its store. If it stops early, every month is whole,
// old or new, and the result says which were done.
func Publish(ctx context.Context, job Job) (done receipt.Publication, err error) {
	if job.Client, err = ClientID(job.Client); err != nil {
		return done, err
	}
	to, err := openTarget(job)
	if err != nil {
		return done, err
	}
	done = receipt.Publication{
		Client: job.Client, Target: to.String(), Written: []receipt.Partition{}, Removed: []receipt.Partition{},
	}
	held, err := lock(ctx, job)
	if err != nil {
		return done, err
	}
	defer held.Close()
	s, err := store.Open(ctx, job.Store, job.Limits)
	if err != nil {
		return done, err
	}
	defer s.Close()
	err = mirror(ctx, job, s, to, &done)
	if err != nil {
		err = fmt.Errorf("publish to %s: %w", to, err)
	}
	_, damaged := errors.AsType[bill.Damage](err) // the other months were written, and want registering
	if job.Catalog == nil || err != nil && !damaged {
		return done, err
	}
	damage := err
	if job.Location == "" {
		job.Location = to.location()
	}
	job.tell("registering the tables")
	if err := errors.Join(to.ensure(ctx, Lines), to.ensure(ctx, Runs)); err != nil {
		return done, fmt.Errorf("publish to %s: %w", to, err)
	}
	if done.Registered, err = job.Catalog.Register(ctx, job.Location, job.Client, s.Coverage()); err != nil {
		return done, cmp.Or(damage, fmt.Errorf("the files are published, but registering them failed: %w", err))
	}
	return done, damage
}

func openTarget(job Job) (target, error) {
	if job.Target == "" {
		return nil, errors.New("the target is empty: give a folder, a container URL or az://CONTAINER/PREFIX")
	}
	if blob.IsAddress(job.Target) {
		place, err := blob.Open(job.Target, job.Access)
		return container{place}, err
	}
	return openFolder(job.Target, job.Store)
}

func mirror(ctx context.Context, job Job, s *store.Store, to target, done *receipt.Publication) error {
	publisher, err := publisherID(job.Store)
	if err != nil {
		return err
	}
	files, err := plan(ctx, s, job.Client, publisher)
	if err != nil {
		return err
	}
	published, err := survey(ctx, job, to, publisher)
	if err != nil {
		return err
	}
	if len(files) == 0 && (len(published) == 0 || job.Replace) {
		return errNothingLoaded(job)
	}
	if len(published) == 0 || job.Replace {
		if err := dropOtherNames(ctx, job, to, publisher, done); err != nil {
			return err
		}
	}
	staging := to.staging(job)
	defer os.RemoveAll(staging) // with whatever a killed publisher left
	var damage error
	for _, f := range files {
		current := published[f.Path] == f.Stamp
		delete(published, f.Path)
		if current {
			done.Unchanged++
			continue
		}
		if cause := s.Fault(f.stored...); cause != "" { // the lake keeps what it has of this month
			damage = cmp.Or[error](damage, bill.Damage{Month: f.Month, Basis: f.Basis, Cause: cause})
			continue
		}
		job.tell("writing " + f.Path)
		if err := stage(ctx, s, &f, staging); err != nil {
			return fmt.Errorf("write %s: %w", f.Path, err)
		}
		if job.beforeSwap != nil {
			job.beforeSwap(f.Path)
		}
		if err := to.swap(ctx, f.To, f.Path, f.Stamp); err != nil {
			return fmt.Errorf("replace %s: %w", f.Path, err)
		}
		done.Written = append(done.Written, f.Partition)
	}
	return cmp.Or(remove(ctx, to, published, done), damage)
}

// dropOtherNames keeps a store from being in the lake as two clients, which a sum over all would count twice.
func dropOtherNames(ctx context.Context, job Job, to target, publisher string, done *receipt.Publication) error {
	own, err := listTables(ctx, to, func(table string) string { return table + "/" })
	if err != nil {
		return err
	}
	maps.DeleteFunc(own, func(path string, s stamp) bool {
		return s.publisher != publisher || clientOf(path) == job.Client
	})
	if len(own) > 0 && !job.Replace {
		return fmt.Errorf(
			"this store is already there as client %s, and would count twice: publish it under that name, "+
				"or add --replace once to rename it to %s", clientOf(slices.Min(slices.Collect(maps.Keys(own)))),
			job.Client)
	}
	return remove(ctx, to, own, done)
}

func remove(ctx context.Context, to target, files map[string]stamp, done *receipt.Publication) error {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if err := to.remove(ctx, path); err != nil {
			return fmt.Errorf("remove %s: %w", path, err)
		}
		gone, _ := parsePath(path)
		done.Removed = append(done.Removed, gone)
	}
	return nil
}

func listTables(ctx context.Context, to target, prefix func(table string) string) (map[string]stamp, error) {
	all := map[string]stamp{}
	for _, table := range []string{Lines, Runs} {
		stamps, err := to.list(ctx, prefix(table))
		if err != nil {
			return nil, err
		}
		maps.Copy(all, stamps)
	}
	return all, nil
}

// survey returns what the lake holds for the client, unless that is another store's.
func survey(ctx context.Context, job Job, to target, publisher string) (map[string]stamp, error) {
	published, err := listTables(ctx, to, func(table string) string { return clientFolder(table, job.Client) })
	if err != nil {
		return nil, err
	}
	for _, s := range published {
		// A file with no stamp is damaged, and is written again.
		if s.publisher != publisher && s != (stamp{}) && !job.Replace {
			return nil, fmt.Errorf(
				"the client %s there was published from another store, so nothing was changed: publish this one "+
					"under another name with --as, or run spend publish --replace once to put this store's months in place of all of that one's",
				job.Client)
		}
	}
	return published, nil
}

// stage writes a file in the staging folder, and fills in where it is and how large.
func stage(ctx context.Context, s *store.Store, f *file, staging string) error {
	if err := os.MkdirAll(staging, 0o777); err != nil {
		return err
	}
	f.To = filepath.Join(staging, f.Stamp.publisher+".tmp")
	written, err := queries.Collect(ctx, s, f.query, f, func(rows *sql.Rows, n *int) error { return rows.Scan(n) })
	if err != nil {
		return err
	}
	info, err := os.Stat(f.To)
	if err != nil {
		return err
	}
	f.Rows, f.Bytes = written[0], info.Size()
	return nil
}

func errNothingLoaded(job Job) error {
	return fmt.Errorf("nothing is loaded in %s: run spend ingest first, or choose another store", job.Store)
}

func (job Job) tell(text string) {
	if job.Progress != nil {
		job.Progress(text)
	}
}
