// Package demo writes the made-up bill of a made-up shop, with the run history and factory definitions behind it.
//
// Pipelines are described once. Their runs are played out day by day, and the bill is those runs under the rules
// of package tariff, so the three agree. All arithmetic is in integers and decimals, so every platform writes the same
// bytes.
package demo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// The folders that Write fills.
const (
	exportsFolder = "exports"
	runsFolder    = "runs"
	// FactoryBefore and FactoryAfter hold the retail factory's Git folder on either side of SwapDay.
	FactoryBefore = "factory"
	FactoryAfter  = "factory-after-swap"
)

// marker tells a folder that Write made from any other.
const marker = ".spend-demo"

// file has a slash-separated name below the demo's folder.
type file struct {
	name    string
	content []byte
}

// Sources lists what to ingest from a folder that Write filled.
func Sources(dir string) []string {
	return []string{filepath.Join(dir, exportsFolder), filepath.Join(dir, runsFolder)}
}

// Write fills dir, which must be new, empty or filled by Write before. It restores its own files and leaves any others.
func Write(ctx context.Context, dir string) error {
	if err := claim(dir); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	write := func(makeFiles func() ([]file, error)) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			files, err := makeFiles()
			for _, f := range files {
				err = errors.Join(err, f.save(dir))
			}
			return err
		})
	}
	services := dataServices()
	for _, s := range services {
		for _, month := range s.logged.Months() {
			write(func() ([]file, error) { return s.history(month) })
		}
	}
	for _, month := range story().Months() {
		write(func() ([]file, error) { return exports(month, services) })
	}
	write(func() ([]file, error) { return retailFactory().gitFolder(FactoryBefore, SwapDay-1) })
	write(func() ([]file, error) { return retailFactory().gitFolder(FactoryAfter, SwapDay) })
	return group.Wait()
}

// claim marks the folder before anything else is written, so that an interrupted demo can be run again.
func claim(dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return fmt.Errorf("%w: name a folder that the demo can create", err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if len(entries) > 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == marker }) {
		return fmt.Errorf("%s already holds other files, such as %s: name a new or empty folder for the demo", dir,
			entries[0].Name())
	}
	return file{
		marker, []byte("spend demo wrote this folder, and may write it again. All its data is made up.\n"),
	}.save(dir)
}

// save leaves a file that is already right untouched, so that ingest knows it as unchanged.
func (f file) save(dir string) error {
	path := filepath.Join(dir, filepath.FromSlash(f.name))
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, f.content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, f.content, 0o600)
}
