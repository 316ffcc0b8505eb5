package source

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	azblob "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	azcontainer "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"spend/internal/blob"
)

type container struct{ blob.Place }

func (c container) Location() string { return strings.TrimSuffix(c.URL+"/"+c.Path, "/") }

func (c container) List(ctx context.Context) ([]Object, error) {
	objects, err := c.list(ctx, c.Path)
	// A prefix names a blob or a folder: "costs" must not take in "costs-of-another-client".
	return slices.DeleteFunc(objects, func(o Object) bool {
		return o.Location != c.Location() && !strings.HasPrefix(o.Location, c.Location()+"/")
	}), err
}

func (c container) Siblings(ctx context.Context) ([]Object, error) {
	dir, _ := path.Split(c.Path)
	objects, err := c.list(ctx, dir)
	return slices.DeleteFunc(objects, func(o Object) bool {
		return strings.Contains(strings.TrimPrefix(o.Location, c.URL+"/"+dir), "/")
	}), err
}

func (c container) list(ctx context.Context, prefix string) ([]Object, error) {
	var objects []Object
	for pages := c.Client.NewListBlobsFlatPager(&azcontainer.ListBlobsFlatOptions{Prefix: &prefix}); pages.More(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, blob.Explain(err)
		}
		for _, item := range page.Segment.BlobItems {
			p := item.Properties
			objects = append(objects, Object{
				Location: c.URL + "/" + value(item.Name), Size: value(p.ContentLength), Modified: value(p.LastModified).UTC(),
				Version: strings.Trim(string(value(p.ETag)), `"`), Archived: value(p.AccessTier) == azblob.AccessTierArchive,
			})
		}
	}
	return objects, nil
}

func value[T any](pointer *T) (v T) {
	if pointer != nil {
		v = *pointer
	}
	return v
}

func (c container) Open(ctx context.Context, object Object) (io.ReadCloser, error) {
	if object.Archived {
		return nil, blob.ErrArchived
	}
	listed := azcore.ETag(`"` + object.Version + `"`)
	response, err := c.Client.NewBlobClient(strings.TrimPrefix(object.Location, c.URL+"/")).DownloadStream(ctx, &azblob.DownloadStreamOptions{
		AccessConditions: &azblob.AccessConditions{ModifiedAccessConditions: &azblob.ModifiedAccessConditions{IfMatch: &listed}},
	})
	if err != nil {
		return nil, blob.Explain(err)
	}
	// After a dropped connection this reader resumes where it was, and only in the same version.
	return download{response.NewRetryReader(ctx, &azblob.RetryReaderOptions{MaxRetries: 4})}, nil
}

type download struct{ io.ReadCloser }

func (d download) Read(buffer []byte) (int, error) {
	n, err := d.ReadCloser.Read(buffer)
	return n, blob.Explain(err)
}
