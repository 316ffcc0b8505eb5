// Package source lists and opens the files of a folder or a Blob container.
package source

import (
	"context"
	"io"
	"time"

	"spend/internal/blob"
)

// Object is one file, as a listing showed it.
type Object struct {
	// Location is its absolute path or its URL without a query, with forward slashes.
	Location string
	Size     int64
	Modified time.Time
	// Version changes whenever the content may have.
	Version  string
	Archived bool
	// Unlisted is set for a folder that could not be listed, and says why.
	Unlisted error
}

// Source is a file, or a folder with all below it.
type Source interface {
	// Location returns where the source is, in the form of its objects' locations.
	Location() string
	// List returns the source's objects. A source that is one file lists an object with its own location.
	List(ctx context.Context) ([]Object, error)
	// Siblings returns the objects that share a folder with a source that is one file, itself included.
	Siblings(ctx context.Context) ([]Object, error)
	// Open streams an object. Reading fails with blob.ErrChanged if it is no longer the listed version.
	Open(ctx context.Context, object Object) (io.ReadCloser, error)
}

// Open understands a path, a container URL or az://CONTAINER/PREFIX.
func Open(address string, access blob.Access) (Source, error) {
	if !blob.IsAddress(address) {
		return openFolder(address)
	}
	place, err := blob.Open(address, access)
	return &container{Place: place, patience: patience}, err
}
