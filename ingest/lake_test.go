package ingest_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	kit "spend/internal/testkit"
)

const madeUpSAS = "?sp=rl&sig=made-up"

// dataLake serves the client's folder as an account with a hierarchical namespace does, which Azurite cannot: each
// directory is an empty blob with no slash after its name. Older service versions do not say which those are.
func (c *client) dataLake(typed bool) (container string) {
	const root = "/account/exports"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("comp") != "list" {
			w.Header().Set("ETag", `"1"`)
			http.ServeFileFS(w, r, os.DirFS(c.in), strings.TrimPrefix(r.URL.Path, root))
			return
		}
		page := "<EnumerationResults><Blobs>"
		_ = fs.WalkDir(os.DirFS(c.in), ".", func(name string, entry fs.DirEntry, _ error) error {
			info, _ := entry.Info()
			kind, size := "file", info.Size()
			if entry.IsDir() {
				kind, size = "directory", 0
			}
			if kind = "<ResourceType>" + kind + "</ResourceType>"; !typed {
				kind = ""
			}
			if name != "." && strings.HasPrefix(name, r.URL.Query().Get("prefix")) {
				page += fmt.Sprintf(
					"<Blob><Name>%s</Name><Properties><Last-Modified>%s</Last-Modified><Etag>1</Etag>%s"+
						"<Content-Length>%d</Content-Length></Properties></Blob>",
					name, info.ModTime().UTC().Format(http.TimeFormat), kind, size)
			}
			return nil
		})
		_, _ = fmt.Fprint(w, page, "</Blobs><NextMarker/></EnumerationResults>")
	}))
	c.Cleanup(server.Close)
	return server.URL + root
}

func TestADataLakesDirectoriesHideNoRun(t *testing.T) {
	for _, typed := range []bool{true, false} {
		t.Run(fmt.Sprint("typed ", typed), func(t *testing.T) {
			c := newClient(t)
			run := strings.TrimPrefix(c.export(with(april(2, 6), func(r *kit.Run) { r.Parts = 2 })), c.in)
			c.file("march.csv", 1, kit.Daily("2022-03"))
			lake := c.dataLake(typed)
			equal(t, len(c.load(lake+filepath.ToSlash(run)+madeUpSAS).Loaded), 1)
			receipt := c.load(lake + madeUpSAS)
			c.holds("2022-03 31.00, 2022-04 60.00")
			equal(t, receipt.Unchanged, 1)
			equal(t, len(receipt.Skipped) == 0, typed)
		})
	}
}

func TestAHubsIngestionContainer(t *testing.T) {
	const folder = "Costs/2022/04" + scopeA + "/"
	// Formats go by their bytes, so CSV can stand in for a hub's Parquet.
	ingested := func(c *client, id string, saved int, cost string) {
		for i, group := range []string{"data", "data", "web" + id} {
			c.file(fmt.Sprintf("%s%s__part_%d_0001.parquet", folder, id, i), saved,
				kit.Daily("2022-04", kit.Line{Cost: cost, Group: group}))
		}
	}
	for name, manifest := range map[string]string{
		"no manifest": "absent", "an empty one": "", "braces": "{}",
		"the export's": `{"manifestVersion":"2024-04-01","blobs":[{"blobName":"x/part_0_0001.csv"}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t)
			ingested(c, "b", 1, "1")
			kit.WriteFile(t, filepath.Join(c.in, "Prices/2022/04"+scopeA, "b__prices.parquet"), []byte("unread"))
			if manifest != "absent" {
				kit.WriteFile(t, filepath.Join(c.in, folder, "manifest.json"), []byte(manifest))
			}
			lake := c.dataLake(true) + madeUpSAS
			c.load(lake)
			c.holds("2022-04 90.00")

			ingested(c, "a", 2, "2") // a copy of the container keeps the earlier run beside it
			equal(t, strings.Join(c.load(lake).Warnings, ""), "")
			c.holds("2022-04 180.00")
		})
	}
	t.Run("a run of the month's last day does not close it", func(t *testing.T) {
		c := newClient(t)
		c.load(c.save(folder+"a__export.parquet", "2022-04-30", string(kit.CSV(kit.FOCUS, kit.Daily("2022-04")))))
		equal(t, c.april().Unsettled.String(), "29-30")
	})
	t.Run("one part names its run, and a missing one is noticed", func(t *testing.T) {
		c := newClient(t)
		ingested(c, "a", 1, "1")
		c.load(filepath.Join(c.in, folder, "a__part_1_0001.parquet"))
		c.holds("2022-04 90.00")
		c.must(os.Remove(filepath.Join(c.in, folder, "a__part_1_0001.parquet")))
		c.refused(c.try(), "the part before a__part_2_0001.parquet is missing")
	})
}

func TestAnUnreadableSubfolderCostsAWarning(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("needs a user whom permissions bind")
	}
	c := newClient(t, april(1, 6))
	for name, mode := range map[string]fs.FileMode{"shut": 0, "listable": 0o400} {
		folder := filepath.Dir(c.file(name+"/march.csv", 1, kit.Daily("2022-03")))
		c.must(os.Chmod(folder, mode))
		t.Cleanup(func() { c.must(os.Chmod(folder, 0o700)) })
	}
	c.says(strings.Join(c.load().Warnings, ""), "shut cannot be read (permission denied)", "listable cannot be read")
	c.holds("2022-04 30.00")
}

// save writes a small file of someone's own making, saved at nine on a day.
func (c *client) save(name, day, text string) string {
	path := kit.WriteFile(c, filepath.Join(c.in, name), []byte(text))
	saved := kit.Day(day).Time().Add(9 * time.Hour)
	c.must(os.Chtimes(path, saved, saved))
	return path
}
