package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"spend/ingest/internal/cell"
	"spend/ingest/internal/export"
	"spend/ingest/internal/source"
	"spend/ingest/internal/unpack"
	"spend/ingest/internal/winner"
	"spend/internal/bill"
)

const (
	// maxManifest leaves room for some 20,000 parts.
	maxManifest = 4 << 20
	// maxRunDays is longer than the seven years that Azure keeps.
	maxRunDays = 3660
)

// manifest has the fields of both kinds that spend uses. The legacy kind has only the counts and blobs.
type manifest struct {
	ManifestVersion string
	BlobCount       *int
	DataRowCount    *int
	ExportConfig    struct{ ResourceID, Type, TimeFrame, Granularity string }
	RunInfo         struct{ ExecutionType, SubmittedTime, RunID, StartDate, EndDate string }
	Blobs           []struct {
		BlobName     string
		ByteCount    *int64
		DataRowCount *int
	}
}

// datasets gives the bases of each cost dataset. Any other type is not cost data.
var datasets = map[string][]bill.Basis{
	"actualcost": {bill.Actual}, "usage": {bill.Actual}, "amortizedcost": {bill.Amortized},
	"focuscost": {bill.Actual, bill.Amortized},
}

// prepare drops the deliveries that need no look, and reads the manifests of the rest.
func (j *job) prepare(ctx context.Context, found []*delivery) []*delivery {
	found = slices.DeleteFunc(found, func(d *delivery) bool { return !j.isNew(d) })
	beside := make([][]source.Object, len(found))
	var fetching errgroup.Group
	fetching.SetLimit(8)
	for i, d := range found {
		if d.manifest != nil && ctx.Err() == nil {
			if i%100 == 0 {
				j.announce(fmt.Sprintf("Reading manifests (%d of %d)", i+1, len(found)))
			}
			fetching.Go(func() error {
				var m manifest
				d.fault = fetchManifest(ctx, d, &m)
				beside[i] = d.follow(&m)
				return nil
			})
		}
	}
	_ = fetching.Wait() // each fault stays with its delivery
	var deliveries []*delivery
	for i, d := range found {
		unlisted := beside[i]
		for _, o := range unlisted {
			if len(d.parts) > 0 && partLike.MatchString(path.Base(o.Location)) || isPart(o.Location) {
				j.skip(o.Location, "a part that its manifest does not list")
			} else if loose := single(d.source, o); !d.named && j.isNew(loose) {
				deliveries = append(deliveries, loose)
			}
		}
		if len(unlisted) == 0 || j.isNew(d) {
			deliveries = append(deliveries, d)
		}
	}
	for _, d := range deliveries {
		d.identify()
	}
	return deliveries
}

func fetchManifest(ctx context.Context, d *delivery, m *manifest) error {
	if d.manifest.Size > maxManifest {
		return errors.New("it is larger than the limit of 4 MiB for a manifest")
	}
	file, err := d.source.Open(ctx, *d.manifest)
	if err != nil {
		return err
	}
	defer file.Close()
	decoded, err := unpack.Text(io.LimitReader(file, maxManifest+1), "")
	if err != nil {
		return err
	}
	text, err := io.ReadAll(decoded)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, m); err != nil {
		return fmt.Errorf("it is not a readable manifest (%w): fetch it again or re-run the export", err)
	}
	return nil
}

// follow narrows the delivery to what its manifest lists, and returns the other files of its folder.
func (d *delivery) follow(m *manifest) (unlisted []source.Object) {
	if d.fault != nil {
		d.fault = fmt.Errorf("%s: %w", d.manifest.Location, d.fault)
		return nil
	}
	beside := d.parts
	d.parts = nil
	kind := strings.ToLower(m.ExportConfig.Type)
	switch {
	case m.ManifestVersion == "" && m.Blobs == nil && !slices.ContainsFunc(beside, func(p part) bool {
		return isPart(p.Location)
	}):
		d.fault = &export.NotCostsError{What: "not an export's manifest", Known: true}
	case kind != "" && datasets[kind] == nil:
		d.parts, d.fault = beside, &export.NotCostsError{What: "a " + m.ExportConfig.Type + " export", Known: true}
		return nil
	default:
		if err := cmp.Or(d.readRunInfo(m), d.listParts(m, beside)); err != nil {
			d.parts, d.fault = beside, fmt.Errorf("%s: %w", d.manifest.Location, err)
			return nil
		}
	}
	for _, p := range beside {
		if _, listed := slices.BinarySearchFunc(d.parts, p, byLocation); !listed {
			unlisted = append(unlisted, p.Object)
		}
	}
	return unlisted
}

// listParts looks for each part beside the manifest and nowhere else, so a manifest cannot point outside its source.
func (d *delivery) listParts(m *manifest, beside []part) error {
	if m.ManifestVersion == "" && m.Blobs == nil {
		return errors.New("it lists no parts, though some are beside it: fetch it again or re-run the export")
	}
	if m.BlobCount != nil && *m.BlobCount != len(m.Blobs) {
		return fmt.Errorf("it counts %d parts but lists %d: re-run the export", *m.BlobCount, len(m.Blobs))
	}
	byName, taken := map[string]part{}, map[string]bool{}
	for _, p := range beside {
		byName[path.Base(p.Location)] = p
	}
	for _, listed := range m.Blobs {
		blobPath := strings.ReplaceAll(listed.BlobName, `\`, "/")
		name := path.Base(blobPath)
		p, found := byName[name]
		if !found {
			p, found = byName[strings.TrimSuffix(name, ".gz")] // unpacked by hand; the row count still checks it
		}
		switch {
		case slices.Contains(strings.Split(blobPath, "/"), "..") || strings.Contains(blobPath, "://"):
			return fmt.Errorf("it lists %q, which is outside its folder", listed.BlobName)
		case !found:
			return fmt.Errorf(
				"it lists %s, which is missing: wait for the export to finish, or fetch the whole run again", name)
		case taken[p.Location]:
			return fmt.Errorf("it lists %s twice: re-run the export", name)
		// Whether a packed part's byte count is of the packed bytes is not documented, so only a plain one's is used.
		case listed.DataRowCount == nil && listed.ByteCount != nil && path.Ext(name) == ".csv" &&
			p.Size < *listed.ByteCount:
			return fmt.Errorf("it lists %s with %d bytes, but that has %d: it is cut off; fetch it again", name,
				*listed.ByteCount, p.Size)
		}
		p.rows, taken[p.Location] = listed.DataRowCount, true
		d.parts = append(d.parts, p)
	}
	slices.SortFunc(d.parts, byLocation)
	d.rows = m.DataRowCount
	return nil
}

func byLocation(a, b part) int { return strings.Compare(a.Location, b.Location) }

func (d *delivery) readRunInfo(m *manifest) error {
	config, info, run := m.ExportConfig, m.RunInfo, &d.run
	kind := strings.ToLower(config.Type)
	run.Bases, run.Monthly = datasets[kind], strings.EqualFold(config.Granularity, "monthly")
	if info.SubmittedTime == "" && info.StartDate == "" {
		return nil // the legacy kind
	}
	first, _, firstErr := cell.Date(info.StartDate, false)
	last, _, lastErr := cell.Date(info.EndDate, false)
	submitted, err := time.Parse(time.RFC3339Nano, info.SubmittedTime)
	if err != nil {
		submitted, err = time.Parse(time.RFC3339Nano, info.SubmittedTime+"Z")
	}
	if cmp.Or(firstErr, lastErr, err) != nil || last < first || last-first > maxRunDays {
		return fmt.Errorf("its run from %.40q to %.40q, submitted %.40q, makes no sense: re-run the export",
			info.StartDate, info.EndDate, info.SubmittedTime)
	}
	run.Period, run.Submitted, run.AsOf = bill.Period{First: first, Last: last}, submitted.UTC(), submitted.UTC()
	if scope, _, ok := strings.Cut(strings.ToLower(config.ResourceID),
		"/providers/microsoft.costmanagement/exports/"); ok {
		run.Scope = winner.Scope(scope)
	}
	// Management groups export usage only, whatever the type says.
	run.UsageOnly = kind == "usage" || strings.Contains(run.Scope, "/managementgroups/")
	if strings.EqualFold(info.ExecutionType, "scheduled") {
		run.Schedule = config.TimeFrame
	}
	// A copy of the run in another place is the same run.
	run.ID = digest(info.RunID, info.SubmittedTime, run.Scope, kind, run.Period.String())
	return nil
}

var timestampFolder = regexp.MustCompile(`/\d{8}-\d{8}/(\d{12})/`)

// identify fills in what only the files and their path can say.
func (d *delivery) identify() {
	run := &d.run
	for _, p := range d.parts {
		if p.Modified.After(run.Modified) {
			run.Modified = p.Modified
		}
	}
	m := timestampFolder.FindStringSubmatch(run.Location + "/")
	if m != nil && run.Submitted.IsZero() && d.manifest != nil {
		run.Submitted, _ = time.Parse("200601021504", m[1]) // stays zero if it is no time
		run.AsOf = run.Submitted
	}
	run.ID = cmp.Or(run.ID, digest(run.Location, d.version()))
}
