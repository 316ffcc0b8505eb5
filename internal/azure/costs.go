package azure

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"spend/internal/bill"
)

// reportPatience bounds the making and fetching of one report.
const reportPatience = 30 * time.Minute

var (
	// ErrNoLines says that Azure answered with no cost.
	ErrNoLines = errors.New("no lines")
	// ErrNoDetails says that a subscription is not under an EA or MCA, so that only Usage may serve it.
	ErrNoDetails = errors.New("its offer has no amortized cost in Azure: pull it with --basis actual")

	errSlow = fmt.Errorf("the report was not there after %s: pull again later, or set up an export", reportPatience)
)

// Report is some days of one month's cost.
type Report struct {
	Scope  Scope
	Basis  bill.Basis
	Period bill.Period
	// Asked decides between this and other runs of the same days.
	Asked time.Time
}

// EarliestDay is the first for which the APIs give cost.
func EarliestDay(today bill.Day) bill.Day { return bill.DayOf(today.Time().AddDate(0, -13, 0)) }

// outcome is the last answer of Cost Details.
type outcome struct {
	Status   string
	Error    fault
	Manifest struct {
		CompressData bool
		BlobCount    int
		Blobs        []struct {
			BlobLink  string
			ByteCount int64
		}
	}
}

// Details writes a report of the Cost Details API to dir, as an export's run.
func (c *Client) Details(ctx context.Context, r Report, dir string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, reportPatience, errSlow)
	defer cancel()
	metric := map[bill.Basis]string{bill.Actual: "ActualCost", bill.Amortized: "AmortizedCost"}[r.Basis]
	made, err := c.generate(ctx, r, metric)
	blobs := made.Manifest.Blobs
	switch {
	case refusesOffer(err) && r.Scope.IsSubscription():
		return ErrNoDetails
	case err != nil:
		return r.Scope.advise(err)
	case strings.EqualFold(made.Status, "NoDataFound"):
		return ErrNoLines
	case !strings.EqualFold(made.Status, "Completed"):
		return fmt.Errorf("the report failed in Azure (%s): pull again later",
			brief(cmp.Or(made.Error.Message, made.Error.Code, made.Status, "no reason given")))
	case len(blobs) < made.Manifest.BlobCount:
		return fmt.Errorf("the report lists %d of its %d files: pull again", len(blobs), made.Manifest.BlobCount)
	case len(blobs) == 0:
		return ErrNoLines
	}
	var parts []string
	for i, b := range blobs {
		name, size := fmt.Sprintf("part_%d_0001.csv", i), b.ByteCount
		if made.Manifest.CompressData {
			name, size = name+".gz", 0 // which size is meant is not documented, and gzip checks itself
		}
		if err := c.download(ctx, b.BlobLink, filepath.Join(dir, name), size); err != nil {
			return fmt.Errorf("file %d of the report: %w", i+1, err)
		}
		parts = append(parts, name)
	}
	return r.writeManifest(dir, metric, parts)
}

func (c *Client) generate(ctx context.Context, r Report, metric string) (made outcome, err error) {
	got, err := c.management.call(ctx,
		string(r.Scope)+"/providers/Microsoft.CostManagement/generateCostDetailsReport?api-version=2025-03-01",
		map[string]any{
			"metric": metric, "timePeriod": map[string]bill.Day{"start": r.Period.First, "end": r.Period.Last},
		}, &made)
	for link := ""; err == nil && got.status == http.StatusAccepted; {
		link = cmp.Or(got.header.Get("Location"), link)
		wait := cmp.Or(waitOf(got.header), 5*time.Second)
		if deadline, _ := ctx.Deadline(); time.Until(deadline) < wait {
			return made, fmt.Errorf("the report needs another %s, which is too long: pull again later", wait)
		}
		if err = sleep(ctx, wait); err == nil {
			got, err = c.management.call(ctx, link, nil, &made)
		}
	}
	if got.status == http.StatusNoContent {
		made.Status = "NoDataFound"
	}
	return made, err
}

// download sends no token: the link is signed, and is on another host.
func (c *Client) download(ctx context.Context, link, to string, size int64) error {
	request, err := runtime.NewRequest(ctx, http.MethodGet, link)
	if err != nil {
		return errors.New("its link is no URL: pull again")
	}
	runtime.SkipBodyDownload(request)
	response, err := runtime.NewPipeline("spend", "v1", runtime.PipelineOptions{},
		&policy.ClientOptions{Retry: retries, Transport: &http.Client{Transport: c.transport}}).Do(request)
	if err != nil {
		return unreachable(ctx, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("its link answered %d, and may have expired: pull again", response.StatusCode)
	}
	file, err := create(to)
	if err != nil {
		return err
	}
	written, err := io.Copy(file, response.Body)
	if err = cmp.Or(context.Cause(ctx), err, file.Close()); err != nil {
		return fmt.Errorf("it could not be saved: %w", err)
	}
	if written < size {
		return fmt.Errorf("it is cut off at %d of %d bytes: pull again", written, size)
	}
	return nil
}

func create(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.Create(path)
}

// writeManifest describes the parts as an export would, so that the same rules decide which lines count.
func (r Report) writeManifest(dir, dataset string, parts []string) error {
	var blobs []map[string]string
	for _, name := range parts {
		blobs = append(blobs, map[string]string{"blobName": name})
	}
	text, err := json.Marshal(map[string]any{
		"manifestVersion": "2024-04-01", "blobs": blobs,
		"exportConfig": map[string]string{
			"resourceId": string(r.Scope) + "/providers/Microsoft.CostManagement/exports/pull", "type": dataset,
		},
		"runInfo": map[string]any{"submittedTime": r.Asked, "startDate": r.Period.First, "endDate": r.Period.Last},
	})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "manifest.json"), text, 0o600)
}
