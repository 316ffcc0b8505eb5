package ingest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"spend/ingest/internal/export"
	"spend/ingest/internal/source"
	"spend/internal/store"
)

// delivery is the files that make one run, with what is known of the run so far.
type delivery struct {
	source   source.Source
	manifest *source.Object
	parts    []part
	run      store.Run
	// named is set for a file that the user gave by name, and so expects to load.
	named bool
	// partitioned is set when the run is a folder.
	partitioned bool
	// listedSiblings is set when other runs of the same export and month came with manifests.
	listedSiblings bool
	// rows is the manifest's count for the whole run; nil when unknown.
	rows *int
	// fault is a reason to refuse the run, held back because a run that is superseded does not matter.
	fault   error
	hints   Hints
	content *export.Content
}

type part struct {
	source.Object
	rows *int
}

const partPattern = `(?i)^(?:part_(\d{1,6})_(\d{1,6})|(0\d{5}))`

var (
	partName = regexp.MustCompile(partPattern + `(?:\.[a-z]+)*$`)
	// partLike also matches a copy, such as "part_0_0001 (1).csv".
	partLike = regexp.MustCompile(partPattern + `(?:\D|$)`)
)

func isManifest(location string) bool {
	name := strings.ToLower(path.Base(location))
	return name == "manifest.json" || name == "_manifest.json"
}

func isPart(location string) bool { return partName.MatchString(path.Base(location)) }

// folderOf is path.Dir without its cleaning, which would spoil a URL.
func folderOf(location string) string {
	folder, _ := path.Split(location)
	return strings.TrimSuffix(folder, "/")
}

// namesRun reports whether a file stands for the whole run that it is in.
func namesRun(location string) bool {
	return isPart(location) || isManifest(location) || hubRun(location) != ""
}

// discover groups a source's files into deliveries.
func (j *job) discover(ctx context.Context, src source.Source) ([]*delivery, error) {
	objects, err := src.List(ctx)
	named := len(objects) == 1 && objects[0].Location == src.Location()
	// One part alone would replace its whole run, so naming a part or a manifest names the run.
	wholeRun := named && namesRun(src.Location())
	if wholeRun {
		objects, err = src.Siblings(ctx)
	}
	if err != nil {
		return nil, err
	}
	folders := map[string][]source.Object{}
	for _, o := range objects {
		if o.Unlisted == nil {
			folders[folderOf(o.Location)] = append(folders[folderOf(o.Location)], o)
		} else {
			j.receipt.Warnings = append(j.receipt.Warnings, fmt.Sprintf(
				"the folder %s cannot be read (%v), so any exports in it are left out: allow reading it, or move it",
				o.Location, o.Unlisted))
		}
	}
	if len(folders) == 0 {
		return nil, errors.New("it holds no files: check the path, and that the export has run")
	}
	var deliveries []*delivery
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		for _, d := range groupFolder(src, folder, folders[folder]) {
			d.named = named
			// A folder's marker has the location of the run in it, and would be taken in its place.
			if !d.partitioned && d.parts[0].Size == 0 && folders[d.run.Location] != nil {
				j.skip(d.run.Location, folderMarker)
			} else if d.partitioned || !wholeRun {
				deliveries = append(deliveries, d)
			}
		}
	}
	noteListedSiblings(deliveries)
	return deliveries, nil
}

func noteListedSiblings(deliveries []*delivery) {
	if !slices.ContainsFunc(deliveries, func(d *delivery) bool { return d.partitioned && d.manifest == nil }) {
		return
	}
	withManifests := map[string]bool{}
	for _, d := range deliveries {
		if d.manifest != nil {
			withManifests[rangeFolder(d.run.Location)] = true
		}
	}
	for _, d := range deliveries {
		d.listedSiblings = withManifests[rangeFolder(d.run.Location)]
	}
}

// groupFolder makes one delivery of a manifest with all beside it, or of the parts; and one of each other file.
func groupFolder(src source.Source, folder string, objects []source.Object) []*delivery {
	slices.SortFunc(objects, func(a, b source.Object) int { return strings.Compare(a.Location, b.Location) })
	deliveries, objects := groupHub(src, folder, objects)
	run := &delivery{source: src, partitioned: true, run: store.Run{Location: folder}}
	for _, o := range objects {
		if isManifest(o.Location) {
			run.manifest = &o // of two, the current kind sorts last
		}
	}
	for _, o := range objects {
		switch {
		case isManifest(o.Location):
		case isPart(o.Location), run.manifest != nil && o.Size > 0:
			run.parts = append(run.parts, part{Object: o})
		default:
			deliveries = append(deliveries, single(src, o))
		}
	}
	if run.manifest == nil && run.parts == nil {
		return deliveries
	}
	if run.manifest == nil {
		run.fault = checkNumbering(folder, run.parts)
	}
	return append(deliveries, run)
}

func single(src source.Source, o source.Object) *delivery {
	return &delivery{source: src, parts: []part{{Object: o}}, run: store.Run{Location: o.Location}}
}

// checkNumbering finds a part that is missing or doubled where no manifest can say.
func checkNumbering(folder string, parts []part) error {
	type number struct{ group, index int }
	names := map[number]string{}
	for _, p := range parts {
		name := path.Base(p.Location)
		m := partName.FindStringSubmatch(strings.TrimPrefix(name, hubRun(p.Location)+"__"))
		if m == nil {
			continue // a hub's copy of an export that had no parts
		}
		group, _ := strconv.Atoi(m[1]) // 0 for legacy names, which have one counter
		index, _ := strconv.Atoi(m[2] + m[3])
		if twin, ok := names[number{group, index}]; ok {
			return fmt.Errorf("%s: %s and %s are the same part twice: remove one", folder, twin, name)
		}
		names[number{group, index}] = name
	}
	has := func(group, index int) bool { return names[number{group, index}] != "" }
	for _, n := range slices.SortedFunc(maps.Keys(names), func(a, b number) int {
		return strings.Compare(names[a], names[b])
	}) {
		if n.index > 1 && !has(n.group, n.index-1) || n.group > 1 && !has(n.group-1, 1) && !has(n.group-1, 0) {
			return fmt.Errorf("%s: the part before %s is missing: fetch the whole run, with its manifest",
				folder, names[n])
		}
	}
	return nil
}

var throughRange = regexp.MustCompile(`^.*/\d{8}-\d{8}/`)

// rangeFolder returns the folder that holds all of an export's runs for a month, or "" outside Azure's layout.
func rangeFolder(location string) string { return throughRange.FindString(location) }

// awaitsManifest reports whether the delivery looks like a run that Azure has not finished.
// Loading it would replace yesterday's whole run with some of today's parts.
func (d *delivery) awaitsManifest(runs []*store.Run) bool {
	folder := rangeFolder(d.run.Location)
	if !d.partitioned || d.manifest != nil || folder == "" {
		return false
	}
	return d.listedSiblings || slices.ContainsFunc(runs, func(r *store.Run) bool {
		return !r.Submitted.IsZero() && rangeFolder(r.Location) == folder &&
			(r.Location != d.run.Location || hasScope(r))
	})
}

func hasScope(r *store.Run) bool { return strings.HasPrefix(r.Scope, "/") }

// version changes when any of the delivery's files does.
func (d *delivery) version() string {
	var versions []string
	if d.manifest != nil {
		versions = append(versions, d.manifest.Version)
	}
	for _, p := range d.parts {
		versions = append(versions, path.Base(p.Location), p.Version)
	}
	return digest(versions...)
}

func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// options spells the hints, and is empty when there are none.
func (d *delivery) options() string {
	if d.hints == (Hints{}) {
		return ""
	}
	text, _ := json.Marshal(d.hints) // plain fields always encode
	return string(text)
}

func (d *delivery) checkRows() error {
	if d.rows != nil && *d.rows != d.content.Rows {
		return fmt.Errorf("%s: its parts hold %d rows but it lists %d: fetch the run again or re-run the export",
			d.manifest.Location, d.content.Rows, *d.rows)
	}
	return nil
}

func (d *delivery) discard() {
	if d.content != nil {
		d.content.Loader.Discard()
	}
	d.content = nil
}
