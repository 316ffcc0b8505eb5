package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	azblob "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	azcontainer "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"spend/internal/blob"
)

// maxOutages is how many downloads in a row may use up their tries before the rest are not attempted.
const maxOutages = 8

// maxIdlePages is how many pages in a row may list nothing new. Azure does send a few such.
const maxIdlePages = 1000

type container struct {
	blob.Place
	outages  atomic.Int32
	patience time.Duration
}

func (c *container) Location() string { return strings.TrimSuffix(c.URL+"/"+c.Path, "/") }

func (c *container) List(ctx context.Context) ([]Object, error) {
	if c.OneBlob {
		p, err := c.Client.NewBlobClient(c.Path).GetProperties(ctx, nil)
		return []Object{
			c.object(c.Path, p.ContentLength, p.LastModified, p.ETag, value(p.AccessTier)),
		}, blob.Explain(err)
	}
	objects, err := c.list(ctx, c.Path)
	root := c.Location()
	// A prefix names a blob or a folder: "costs" must not take in "costs-of-another-client".
	return slices.DeleteFunc(objects, func(o Object) bool {
		return len(o.Location) > len(root) && o.Location[len(root)] != '/'
	}), err
}

func (c *container) Siblings(ctx context.Context) ([]Object, error) {
	dir, _ := path.Split(c.Path)
	objects, err := c.list(ctx, dir)
	return slices.DeleteFunc(objects, func(o Object) bool {
		return strings.Contains(strings.TrimPrefix(o.Location, c.URL+"/"+dir), "/")
	}), err
}

var (
	errNoListing = errors.New(
		"the answer is no listing of a container, and may be a proxy's page: check the address, and sign in to any proxy")
	errEndless = errors.New("the listing goes round without ending: check any proxy, then try again")
)

func (c *container) list(ctx context.Context, prefix string) ([]Object, error) {
	var objects []Object
	names, markers, idle := map[string]bool{}, map[string]bool{}, 0
	for pages := c.Client.NewListBlobsFlatPager(&azcontainer.ListBlobsFlatOptions{Prefix: &prefix}); pages.More(); {
		page, err := c.nextPage(ctx, pages)
		if err != nil {
			return nil, err
		}
		idle++
		for _, item := range page.Segment.BlobItems {
			name, p := value(item.Name), value(item.Properties)
			if names[name] {
				continue
			}
			names[name], idle = true, 0
			if value(p.ResourceType) != "directory" { // a data lake lists each as an empty blob
				objects = append(objects, c.object(name, p.ContentLength, p.LastModified, p.ETag,
					string(value(p.AccessTier))))
			}
		}
		marker := value(page.NextMarker)
		if markers[marker] || idle > maxIdlePages {
			return nil, errEndless
		}
		markers[marker] = true
	}
	return objects, nil
}

func (c *container) nextPage(
	ctx context.Context, pages *runtime.Pager[azcontainer.ListBlobsFlatResponse],
) (azcontainer.ListBlobsFlatResponse, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 2*c.patience, errSlow)
	defer cancel()
	page, err := pages.NextPage(ctx)
	// The SDK keeps only the text of a failure to parse.
	if err == nil && page.Segment == nil || err != nil && strings.HasPrefix(err.Error(), "unmarshalling type") {
		return page, errNoListing
	}
	return page, explain(ctx, err)
}

func (c *container) object(name string, size *int64, modified *time.Time, tag *azcore.ETag, tier string) Object {
	return Object{
		Location: c.URL + "/" + name, Size: value(size), Modified: value(modified).UTC(),
		Version: strings.Trim(string(value(tag)), `"`), Archived: tier == string(azblob.AccessTierArchive),
	}
}

func value[T any](pointer *T) (v T) {
	if pointer != nil {
		v = *pointer
	}
	return v
}

func (c *container) Open(ctx context.Context, object Object) (io.ReadCloser, error) {
	if object.Archived {
		return nil, blob.ErrArchived
	}
	if c.outages.Load() >= maxOutages {
		return nil, fmt.Errorf("it was not tried, because %w: try again later", blob.ErrUnavailable)
	}
	// Go would unpack a blob marked as gzip, and a resumed download would then start at the wrong byte.
	ctx = policy.WithHTTPHeader(ctx, http.Header{"Accept-Encoding": {"identity"}})
	ctx, cancel := context.WithCancelCause(ctx)
	alarm := time.AfterFunc(2*c.patience, func() { cancel(errSlow) })
	listed := azcore.ETag(`"` + object.Version + `"`)
	response, err := c.Client.NewBlobClient(strings.TrimPrefix(object.Location, c.URL+"/")).
		DownloadStream(ctx, &azblob.DownloadStreamOptions{
			AccessConditions: &azblob.AccessConditions{
				ModifiedAccessConditions: &azblob.ModifiedAccessConditions{IfMatch: &listed},
			},
		})
	alarm.Stop()
	done := func(err error) error {
		err = explain(ctx, err)
		if errors.Is(err, blob.ErrUnavailable) {
			c.outages.Add(1)
		} else if errors.Is(err, io.EOF) {
			c.outages.Store(0)
		}
		return err
	}
	if err != nil {
		defer cancel(nil)
		return nil, done(err)
	}
	// After a dropped connection this reader resumes where it was, and only in the same version.
	body := response.NewRetryReader(ctx, &azblob.RetryReaderOptions{MaxRetries: 4})
	return &paced{body: body, patience: c.patience, alarm: alarm, done: done, cancel: func() { cancel(nil) }}, nil
}
