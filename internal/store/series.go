package store

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"spend/internal/bill"
)

// Amount is money or a quantity as a whole number of 10^-18, which is how Parquet holds DECIMAL(38,18).
type Amount = decimal128.Num

// Series is all that a line says apart from its day and amounts. A million lines have only some 30,000.
type Series struct {
	Currency, Service, Subcategory, Meter, MeterID, Unit, Product     string
	ResourceID, ResourceGroup, Subscription, SubscriptionName, Region string
	ChargeType, PricingModel, Commitment, Customer, CostCenter        string
	Account, Profile, Layout                                          string
	// Tags holds keys and values in turn, each followed by a NUL, so that a Series can be a map key.
	Tags string
	// ExchangeRate is zero when the line gives none.
	ExchangeRate Amount
	// Details holds the text of each bill.Detail column in turn, followed by a NUL. None is "".
	Details string
}

func (s *Series) owner() Owner {
	return Owner{s.Account, s.Profile, s.Subscription, s.ResourceGroup, s.ChargeType == "Usage"}
}

// Line is one exported row.
type Line struct {
	Series int32
	Day    bill.Day
	// Cost has an amount for each basis that the row gives.
	Cost     [2]Amount
	Quantity Amount
	// ListCost counts only if Listed is set.
	ListCost Amount
	Listed   bool
	// Info is what Loader.Info gave for the line's additional_info; zero for none.
	Info int32
}

const (
	linesPerChunk = 1 << 14
	// Files are this small so that several threads write a month, and rewriting one takes little memory.
	linesPerFile = 1 << 18
	// seriesWeight is how many lines the writing of a series' own texts is worth.
	seriesWeight = 3
	// What a held line, series and kind of series cost in memory, with the reader's caches and the work of writing
	// them.
	lineBytes, seriesBytes, kindBytes, textBytes = 88, 280, 1200, 64
)

// held is a Series as a loader keeps it. Where resources come and go, nearly every line is a series of its own, and
// they differ in nothing but these two texts.
type held struct {
	kind             *kind
	resourceID, tags string
}

// kind is a Series with no ResourceID and no Tags.
type kind struct {
	Series
	number uint64
	// rank is its meter's place in a file.
	rank int
}

// Loader collects one run's lines and writes them grouped by month and series.
type Loader struct {
	w      *Writer
	series []held
	// index finds a series by a hash, which the collector need not look into. A collision only splits a series.
	index  map[uint64]int32
	kinds  map[Series]*kind
	chunks [][]Line
	lines  int
	// infos holds the lines' additional_info, the first being none, and textSize is the cost in memory of
	// those and of the series' own texts.
	infos    []string
	textSize int
	// magnitude bounds every sum of the run, so that none can overflow.
	magnitude uint64
	segments  [2]map[bill.Month]*segmentBuilder
}

type segmentBuilder struct {
	files []string
	days  map[Owner]bill.Days
}

// ErrTooLarge is returned when a run's amounts could overflow DECIMAL(38,18).
var ErrTooLarge = errors.New("its amounts add up to more than 10^18, which is the limit for one run")

// NewLoader starts a run.
func (w *Writer) NewLoader() *Loader {
	l := &Loader{w: w, segments: [2]map[bill.Month]*segmentBuilder{{}, {}}, index: map[uint64]int32{}}
	l.empty()
	return l
}

// empty keeps the memory that the next lines will need again.
func (l *Loader) empty() {
	clear(l.series)
	clear(l.index)
	l.series, l.kinds, l.lines = l.series[:0], map[Series]*kind{}, 0
	l.infos, l.textSize = []string{""}, 0
}

// Series returns the number that lines of s go by until the next Flush.
func (l *Loader) Series(s Series) int32 {
	resourceID, tags := s.ResourceID, s.Tags
	s.ResourceID, s.Tags = "", ""
	if l.kinds[s] == nil {
		l.kinds[s] = &kind{Series: s, number: uint64(len(l.kinds))}
	}
	return l.number(held{l.kinds[s], resourceID, tags})
}

// SeriesLike is Series for one that differs from an earlier one only in its resource and its tags.
func (l *Loader) SeriesLike(earlier int32, resourceID, tags string) int32 {
	return l.number(held{l.series[earlier].kind, resourceID, tags})
}

func (l *Loader) number(s held) int32 {
	hash := xxh3.HashStringSeed(s.tags, xxh3.HashStringSeed(s.resourceID, s.kind.number))
	id, ok := l.index[hash]
	if !ok || l.series[id] != s {
		id = int32(len(l.series))
		l.textSize += len(s.resourceID)
		if id == 0 || l.series[id-1].tags != s.tags { // neighbours most often share them
			l.textSize += len(s.tags) + textBytes
		}
		l.series, l.index[hash] = append(l.series, s), id
	}
	return id
}

// Info returns the number that a line's additional_info goes by until the next Flush.
func (l *Loader) Info(text string) int32 {
	l.infos, l.textSize = append(l.infos, text), l.textSize+len(text)+textBytes
	return int32(len(l.infos) - 1)
}

// Add holds a line.
func (l *Loader) Add(line Line) error {
	if l.lines == len(l.chunks)*linesPerChunk {
		l.chunks = append(l.chunks, make([]Line, linesPerChunk))
	}
	*l.line(int32(l.lines)) = line
	l.lines++
	const limit = 1e36 / (1 << 64) // 10^18 in an Amount's high bits, rounded down below
	for _, amount := range [...]Amount{line.Cost[0], line.Cost[1], line.Quantity, line.ListCost} {
		l.magnitude += uint64(max(amount.HighBits(), -amount.HighBits()))
	}
	if float64(l.magnitude) > limit {
		return ErrTooLarge
	}
	return nil
}

func (l *Loader) line(i int32) *Line { return &l.chunks[i/linesPerChunk][i%linesPerChunk] }

// Full reports whether the held lines have used their share of the memory limit.
func (l *Loader) Full() bool {
	return int64(l.lines*lineBytes+len(l.series)*seriesBytes+len(l.kinds)*kindBytes+l.textSize) > l.w.limits.Bytes()/4
}

// group is the held lines of one series in one month.
type group struct {
	series *held
	month  bill.Month
	lines  []int32
	days   bill.Days
	// order is its month, its meter's rank and its first line.
	order [3]int32
	// info is the additional_info of the last line, and varied is set when the others may have another.
	info   int32
	varied bool
}

// Flush writes the held lines, once for each of the first costs amounts, and starts numbering series again.
func (l *Loader) Flush(ctx context.Context, costs int) error {
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(l.w.limits.Workers())
	for groups := l.groups(); len(groups) > 0; {
		month, n, lines := groups[0].month, 0, 0
		for ; n < len(groups) && groups[n].month == month && lines < linesPerFile; n++ {
			lines += len(groups[n].lines) + seriesWeight
		}
		file := groups[:n]
		groups = groups[n:]
		for cost := range costs {
			path := l.newFile(cost, month, file)
			work.Go(func() error { return cmp.Or(ctx.Err(), l.writeFile(path, file, cost)) })
		}
	}
	err := work.Wait()
	l.empty()
	return err
}

func (l *Loader) newFile(cost int, month bill.Month, groups []*group) (path string) {
	segment := l.segments[cost][month]
	if segment == nil {
		segment = &segmentBuilder{days: map[Owner]bill.Days{}}
		l.segments[cost][month] = segment
	}
	for _, g := range groups {
		segment.days[g.series.kind.owner()] |= g.days
	}
	name := l.w.newName(month.String())
	segment.files = append(segment.files, name)
	return l.w.paths([]string{name})[0]
}

// groups sorts the held lines by month, meter and resource, so that a question about one meter skips most of a file.
func (l *Loader) groups() []*group {
	var groups []*group
	bySeries := map[bill.Month][]*group{}
	var current []*group
	var month bill.Month
	var days bill.Period
	for i := range int32(l.lines) {
		line := l.line(i)
		if current == nil || !days.Has(line.Day) {
			month = line.Day.Month()
			days, current = month.Period(), bySeries[month]
			if current == nil {
				current = make([]*group, len(l.series))
				bySeries[month] = current
			}
		}
		g := current[line.Series]
		if g == nil {
			g = &group{
				series: &l.series[line.Series], month: month, lines: make([]int32, 0, min(31, l.lines/len(l.series)+1)),
			}
			current[line.Series], groups = g, append(groups, g)
		}
		g.lines = append(g.lines, i)
		if line.Info != g.info {
			g.varied, g.info = len(g.lines) > 1, line.Info
		}
		g.days |= 1 << (line.Day - days.First)
	}
	l.sort(groups)
	var split []*group
	for _, g := range groups {
		split = append(split, l.splitByInfo(g)...)
	}
	return split
}

// sort keeps the order of arrival within a meter where most lines are series of their own: their resources' names are
// random, and their neighbours have their tags.
func (l *Loader) sort(groups []*group) {
	kinds := slices.SortedFunc(maps.Values(l.kinds), func(a, b *kind) int {
		return strings.Compare(a.MeterID, b.MeterID)
	})
	for i, k := range kinds {
		k.rank = i
		if i > 0 && k.MeterID == kinds[i-1].MeterID {
			k.rank = kinds[i-1].rank
		}
	}
	for _, g := range groups {
		g.order = [3]int32{int32(g.month), int32(g.series.kind.rank), g.lines[0]}
	}
	byResource := 2*len(groups) < l.lines
	slices.SortFunc(groups, func(a, b *group) int {
		if byResource && a.order[0] == b.order[0] && a.order[1] == b.order[1] &&
			a.series.resourceID != b.series.resourceID {
			return strings.Compare(a.series.resourceID, b.series.resourceID)
		}
		return slices.Compare(a.order[:], b.order[:])
	})
}

// splitByInfo makes a group of each additional_info, as for a machine that was resized or those of a scale set.
// Where nearly every line has its own, that would make a series of each, so the group stays whole.
func (l *Loader) splitByInfo(g *group) []*group {
	if !g.varied {
		return []*group{g}
	}
	var parts []*group
	most, byInfo, first := 3+len(g.lines)/8, map[string]*group{}, g.month.First()
	for _, at := range g.lines {
		line := l.line(at)
		part := byInfo[l.infos[line.Info]]
		if part == nil {
			if len(parts) == most {
				return []*group{g}
			}
			part = &group{series: g.series, month: g.month, info: line.Info}
			parts, byInfo[l.infos[line.Info]] = append(parts, part), part
		}
		part.lines, part.days = append(part.lines, at), part.days|1<<(line.Day-first)
	}
	return parts
}

// Segments returns what was flushed, given the basis of each of a line's costs.
func (l *Loader) Segments(bases []bill.Basis) []Segment {
	l.series, l.index, l.chunks = nil, map[uint64]int32{}, nil // the run is over, and others may follow
	var segments []Segment
	for cost, basis := range bases {
		for month, built := range l.segments[cost] {
			segment := Segment{Basis: basis, Month: month, Files: built.files}
			for owner, days := range built.days {
				segment.Holdings = append(segment.Holdings, Holding{Owner: owner, Days: days})
			}
			segments = append(segments, segment)
		}
	}
	slices.SortFunc(segments, func(a, b Segment) int {
		return cmp.Or(cmp.Compare(a.Month, b.Month), cmp.Compare(a.Basis, b.Basis))
	})
	return segments
}

// Discard removes what was flushed, to give a refused run's disk space back at once.
func (l *Loader) Discard() {
	for _, months := range l.segments {
		for _, built := range months {
			for _, path := range l.w.paths(built.files) {
				_ = os.Remove(path) // the writer's sweep gets whatever is left
			}
		}
	}
}
