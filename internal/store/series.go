package store

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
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
	// What a held line and series cost in memory, with the reader's caches and the work of writing them.
	lineBytes, seriesBytes, infoBytes = 88, 1200, 24
)

// Loader collects one run's lines and writes them grouped by month and series.
type Loader struct {
	w      *Writer
	series []*Series
	index  map[Series]int32
	chunks [][]Line
	lines  int
	// infos holds the lines' additional_info, the first being none, and infoSize their cost in memory.
	infos    []string
	infoSize int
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
	return &Loader{
		w: w, infos: []string{""}, index: map[Series]int32{}, segments: [2]map[bill.Month]*segmentBuilder{{}, {}},
	}
}

// Series returns the number that lines of s go by until the next Flush.
func (l *Loader) Series(s Series) int32 {
	id, ok := l.index[s]
	if !ok {
		id = int32(len(l.series))
		l.series, l.index[s] = append(l.series, &s), id
	}
	return id
}

// Info returns the number that a line's additional_info goes by until the next Flush.
func (l *Loader) Info(text string) int32 {
	l.infos, l.infoSize = append(l.infos, text), l.infoSize+len(text)+infoBytes
	return int32(len(l.infos) - 1)
}

// Add holds a line.
func (l *Loader) Add(line Line) error {
	if l.lines%linesPerChunk == 0 {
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
	return int64(l.lines*lineBytes+len(l.series)*seriesBytes+l.infoSize) > l.w.limits.Bytes()/4
}

// group is the held lines of one series in one month.
type group struct {
	series *Series
	month  bill.Month
	lines  []int32
	days   bill.Days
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
			lines += len(groups[n].lines)
		}
		file := groups[:n]
		groups = groups[n:]
		for cost := range costs {
			path := l.newFile(cost, month, file)
			work.Go(func() error { return cmp.Or(ctx.Err(), l.writeFile(path, file, cost)) })
		}
	}
	err := work.Wait()
	l.series, l.index, l.chunks, l.lines = nil, map[Series]int32{}, nil, 0
	l.infos, l.infoSize = []string{""}, 0
	return err
}

func (l *Loader) newFile(cost int, month bill.Month, groups []*group) (path string) {
	segment := l.segments[cost][month]
	if segment == nil {
		segment = &segmentBuilder{days: map[Owner]bill.Days{}}
		l.segments[cost][month] = segment
	}
	for _, g := range groups {
		segment.days[g.series.owner()] |= g.days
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
				series: l.series[line.Series], month: month, lines: make([]int32, 0, min(31, l.lines/len(l.series)+1)),
			}
			current[line.Series], groups = g, append(groups, g)
		}
		g.lines = append(g.lines, i)
		if line.Info != g.info {
			g.varied, g.info = len(g.lines) > 1, line.Info
		}
		g.days |= 1 << (line.Day - days.First)
	}
	slices.SortFunc(groups, func(a, b *group) int {
		order := cmp.Or(cmp.Compare(a.month, b.month), strings.Compare(a.series.MeterID, b.series.MeterID))
		if order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.series.ResourceID, b.series.ResourceID), cmp.Compare(a.lines[0], b.lines[0]))
	})
	var split []*group
	for _, g := range groups {
		split = append(split, l.splitByInfo(g)...)
	}
	return split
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
