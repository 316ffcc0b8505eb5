// Package export turns cost files of every layout and format into the store's one line format.
package export

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"spend/ingest/internal/cell"
	"spend/internal/bill"
	"spend/internal/store"
	"spend/internal/words"
)

// DateOrder says how to read 04/05/2022. The zero value lets the file decide.
type DateOrder string

// The date orders.
const (
	MonthFirst DateOrder = "mdy"
	DayFirst   DateOrder = "dmy"
)

// Options supply what a file does not say.
type Options struct {
	Currency  bill.Currency
	DateOrder DateOrder
	// DecimalMark is '.' or ','; zero lets the file decide.
	DecimalMark byte
	// Encoding names the character set of text that has no byte order mark; empty means UTF-8.
	Encoding string
	// Horizon, when not zero, is the last day that a line may be dated.
	Horizon bill.Day
	// Otherwise, when not nil, is given the unread text of a file that has no cost header.
	Otherwise func(text *bufio.Reader)
}

// File is one part of a run.
type File struct {
	Name string
	// Open is called again if the file turns out to put days first or to use a decimal comma.
	Open func() (io.ReadCloser, error)
	// Rows is the number of data rows that a manifest promises; nil when none does.
	Rows *int
}

// Content is what a run's files held.
type Content struct {
	Loader *store.Loader
	Rows   int
	// Days lists the days that have lines, in order.
	Days []bill.Day
	// Lines counts the lines of each day.
	Lines map[bill.Day]int
	// BilledFrom is the start of the earliest billing period; zero unless every line names one.
	BilledFrom bill.Day
	// BothBases is set when each line gives actual and amortized cost.
	BothBases bool
	// Basis is what the lines show of their basis; empty when they hold no commitment.
	Basis     bill.Basis
	Summary   bool
	UsageOnly bool
	// Download is set for the portal's and other reports that are not exports.
	Download bool
	// ByMonth is set when the dates are headed as months, and Quantities when there is a column for those.
	ByMonth, Quantities bool
	// Partner is set for Partner Center's files.
	Partner bool
	// About is what store.Run has under that name.
	About []string
	// Prepaid is set when some usage costs nothing because of a commitment that the run does not price.
	Prepaid  bool
	Warnings []string
}

// NotCostsError says that a file is something other than cost data.
type NotCostsError struct {
	What string
	// Known is set for Azure's other datasets, and not for stray files.
	Known bool
}

func (e *NotCostsError) Error() string { return e.What }

// Read writes a run's lines into the store's folder, uncommitted. On an error it leaves nothing.
func Read(ctx context.Context, w *store.Writer, files []File, options Options) (*Content, error) {
	style := convention{dayFirst: options.DateOrder == DayFirst, mark: '.'}
	if options.DecimalMark != 0 {
		style.mark = options.DecimalMark
	}
	var underAzures [2]error // how the dates and the numbers failed before the other convention was tried
	for {
		r := &reader{
			writer: w, options: options, style: style, loader: w.NewLoader(), days: map[bill.Day]cell.Evidence{},
			content: Content{Lines: map[bill.Day]int{}}, about: map[string]bool{},
		}
		content, err := r.readAll(ctx, files)
		if err == nil {
			return content, nil
		}
		r.loader.Discard()
		order, mark := errors.Is(err, cell.ErrOtherOrder), errors.Is(err, cell.ErrOtherMark)
		switch {
		case order && options.DateOrder != "":
			return nil, misfit(err, "--date-order "+string(options.DateOrder))
		case mark && options.DecimalMark != 0:
			return nil, misfit(err, "--decimal "+map[byte]string{'.': "point", ',': "comma"}[options.DecimalMark])
		case order && style.dayFirst:
			return nil, conflict(underAzures[0], err)
		case mark && style.mark == ',':
			return nil, conflict(underAzures[1], err)
		case order:
			style.dayFirst, underAzures[0] = true, err
		case mark:
			style.mark, underAzures[1] = ',', err
		default:
			return nil, err
		}
	}
}

// convention is how a run's dates and numbers are taken.
type convention struct {
	dayFirst bool
	mark     byte
}

// reader reads one run under one convention.
type reader struct {
	writer  *store.Writer
	options Options
	style   convention
	loader  *store.Loader
	content Content
	costs   int
	// days holds what the spellings of each day showed.
	days map[bill.Day]cell.Evidence
	// foreign is set by punctuation that Azure never writes.
	foreign        bool
	dates, numbers findings
	notes          notes
	// showsAmortized counts lines that only amortized cost has, and purchases those that buy a commitment.
	showsAmortized, purchases int
	// about holds what each series is about, or "" if it does not say. asked is the subscription of a query's answer.
	about map[string]bool
	asked string
	// tagKey is the tag that a query was grouped by. morePages says of each JSON answer whether it points to a next.
	tagKey    string
	morePages []bool
}

func (r *reader) readAll(ctx context.Context, files []File) (*Content, error) {
	if len(files) == 0 {
		return &Content{Loader: r.loader}, nil
	}
	for _, file := range files {
		before := r.content.Rows
		err := r.readFile(ctx, file)
		if rows := r.content.Rows - before; err == nil && file.Rows != nil && rows != *file.Rows {
			err = fmt.Errorf(
				"it has %s but its manifest lists %d: it is cut off or was edited; fetch it again or re-run the export",
				words.Count(rows, "row"), *file.Rows)
		}
		if err != nil {
			return nil, locate(file.Name, err)
		}
	}
	if err := r.checkPages(); err != nil {
		return nil, locate(files[len(files)-1].Name, err)
	}
	r.content.Days = slices.Sorted(maps.Keys(r.days))
	if err := r.doubt(files[0].Name); err != nil {
		return nil, err
	}
	if err := r.loader.Flush(ctx, r.costs); err != nil {
		return nil, err
	}
	c := &r.content
	if !r.about[""] {
		c.About = slices.Sorted(maps.Keys(r.about))
	}
	switch {
	case r.showsAmortized > 0:
		c.Basis = bill.Amortized
	case r.purchases > 0, r.notes[coveredForFree].lines > 0:
		c.Basis = bill.Actual
	}
	c.Prepaid = r.notes[coveredForFree].lines > 0 && r.purchases+r.showsAmortized == 0 && r.costs == 1
	c.Loader, c.BothBases, c.Warnings = r.loader, r.costs == 2, r.notes.sentences()
	return c, nil
}

// place is a line of a file, or a row of a table that has no lines.
type place struct {
	file   string
	unit   string
	number int
}

func (p place) String() string { return fmt.Sprintf("%s, %s %d", p.file, p.unit, p.number) }

// lineError is a fault at a known place.
type lineError struct {
	at  place
	err error
}

func (e *lineError) Error() string { return e.at.String() + ": " + e.err.Error() }
func (e *lineError) Unwrap() error { return e.err }

func locate(file string, err error) error {
	if _, located := errors.AsType[*lineError](err); located {
		return err
	}
	return fmt.Errorf("%s: %w", file, err)
}
