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
	azblob "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	azcontainer "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"spend/internal/blob"
)

// maxOutages is how many downloads in a row may use up their tries before the rest are not attempted.
const maxOutages = 8

type container struct {
	blob.Place
	outages atomic.Int32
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

func (c *container) list(ctx context.Context, prefix string) ([]Object, error) {
	var objects []Object
	for pages := c.Client.NewListBlobsFlatPager(&azcontainer.ListBlobsFlatOptions{Prefix: &prefix}); pages.More(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, blob.Explain(err)
		}
		for _, item := range page.Segment.BlobItems {
			p := item.Properties
			objects = append(objects, c.object(value(item.Name), p.ContentLength, p.LastModified, p.ETag,
				string(value(p.AccessTier))))
		}
	}
	return objects, nil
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
	listed := azcore.ETag(`"` + object.Version + `"`)
	response, err := c.Client.NewBlobClient(strings.TrimPrefix(object.Location, c.URL+"/")).
		DownloadStream(ctx, &azblob.DownloadStreamOptions{
			AccessConditions: &azblob.AccessConditions{
				ModifiedAccessConditions: &azblob.ModifiedAccessConditions{IfMatch: &listed},
			},
		})
	if err = blob.Explain(err); err != nil {
		if errors.Is(err, blob.ErrUnavailable) {
			c.outages.Add(1)
		}
		return nil, err
	}
	c.outages.Store(0)
	// After a dropped connection this reader resumes where it was, and only in the same version.
	return download{response.NewRetryReader(ctx, &azblob.RetryReaderOptions{MaxRetries: 4})}, nil
}

type download struct{ io.ReadCloser }

func (d download) Read(buffer []byte) (int, error) {
	n, err := d.ReadCloser.Read(buffer)
	return n, blob.Explain(err)
}
