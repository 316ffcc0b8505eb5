package lake

import (
	"context"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/bloberror"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	azure "github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"spend/internal/blob"
)

// container is a lake in Blob Storage.
type container struct{ blob.Place }

func (c container) String() string { return strings.TrimSuffix(c.URL+"/"+c.Path, "/") }

func (c container) location() string {
	u, err := url.Parse(c.URL)
	if err != nil {
		return c.String()
	}
	return "abfss://" + path.Base(u.Path) + "@" + path.Join(strings.Replace(u.Host, ".blob.", ".dfs.", 1), c.Path)
}

// staging is in the store, because the system's folder for temporary files is often too small for a month.
func (container) staging(job Job) string { return filepath.Join(job.Store, "publishing") }

func (c container) name(name string) string { return strings.TrimPrefix(c.Path+"/"+name, "/") }

func (c container) list(ctx context.Context, prefix string) (map[string]stamp, error) {
	stamps := map[string]stamp{}
	pages := c.Client.NewListBlobsFlatPager(&azure.ListBlobsFlatOptions{
		Prefix: new(c.name(prefix)), Include: azure.ListBlobsInclude{Metadata: true},
	})
	for pages.More() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, blob.Explain(err)
		}
		for _, item := range page.Segment.BlobItems {
			name := strings.TrimPrefix(*item.Name, c.name(""))
			if _, ours := parsePath(name); ours {
				stamps[name] = stampOf(item.Metadata)
			}
		}
	}
	return stamps, nil
}

func stampOf(metadata map[string]*string) stamp {
	for key, value := range metadata {
		if strings.EqualFold(key, stampKey) && value != nil {
			return parseStamp(*value)
		}
	}
	return stamp{}
}

// swap relies on block blobs: readers see the old blob until one request commits the new content and metadata.
func (c container) swap(ctx context.Context, staged, name string, s stamp) error {
	file, err := os.Open(staged)
	if err != nil {
		return err
	}
	defer file.Close()
	// UploadFile would send up to 256 MB in one request, which a slow link cannot finish in time.
	_, err = c.Client.NewBlockBlobClient(c.name(name)).UploadStream(ctx, file, &blockblob.UploadStreamOptions{
		BlockSize: 4 << 20, Concurrency: 4, Metadata: map[string]*string{stampKey: new(s.Value())},
	})
	return blob.Explain(err)
}

// ensure writes an empty blob with a name that Hive and Spark pass over.
func (c container) ensure(ctx context.Context, table string) error {
	_, err := c.Client.NewBlockBlobClient(c.name(table+"/_keep")).UploadBuffer(ctx, nil, nil)
	return blob.Explain(err)
}

func (c container) remove(ctx context.Context, name string) error {
	_, err := c.Client.NewBlobClient(c.name(name)).Delete(ctx, nil)
	if bloberror.HasCode(err, bloberror.BlobNotFound) {
		return nil
	}
	return blob.Explain(err)
}
