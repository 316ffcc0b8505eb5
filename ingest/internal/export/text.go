package export

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"spend/ingest/internal/delimited"
	"spend/internal/store"
)

// block is a run of records on its way from the file, through a parser, to the loader.
type block struct {
	buffer, text []byte
	parsed       chan struct{}
	rows         []row
	// lines is how many the block takes up; with err, how many stand before the fault.
	lines          int
	err            error
	dates, numbers findings
}

// readText reads separated text. Parsers work on blocks side by side, and the loader takes them in file order.
// at numbers the text's first line.
func (r *reader) readText(ctx context.Context, at place, text *bufio.Reader, style convention) error {
	l, header, err := r.readHeader(text)
	if err != nil {
		return err
	}
	at.number += header.Line
	workers := min(r.writer.Limits().Workers(), 8) // more would only wait for the loader
	inFlight := 2*workers + 2
	free, toParse, inOrder := make(chan *block, inFlight), make(chan *block, inFlight), make(chan *block, inFlight)
	for range inFlight {
		free <- &block{}
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() { cut(ctx, header.Blocks(text), free, toParse, inOrder) })
	parsers := make([]*parser, workers)
	for i := range parsers {
		parsers[i] = newParser(l, header.Dialect, style, at.unit == "row")
		running.Go(func() {
			for b := range toParse {
				parsers[i].parseBlock(b)
				close(b.parsed)
			}
		})
	}
	series := newDescriber(r, l, header.Dialect, style)
	for b := range inOrder {
		<-b.parsed
		if err := r.load(ctx, b, series, at); err != nil {
			return err
		}
		at.number += b.lines
		free <- b
	}
	for _, p := range parsers {
		for day, evidence := range p.days {
			r.days[day] |= evidence
		}
	}
	return ctx.Err()
}

func (r *reader) readHeader(text *bufio.Reader) (*layout, delimited.Header, error) {
	header, err := delimited.FindHeader(text, func(names []string) bool { return bind(names).isHeader() })
	if errors.Is(err, delimited.ErrNoHeader) {
		what := "no early line is a header with a date and a cost column"
		if start, _ := text.Peek(64); len(start) == 0 {
			what = "the file is empty"
		} else if bytes.Count(start, []byte{0}) > 24 {
			what += " (for UTF-16 without a byte order mark, add --encoding utf-16le)"
		}
		err = (&NotCostsError{What: what})
		if r.options.Otherwise != nil {
			r.options.Otherwise(text)
		}
	}
	if err != nil {
		return nil, header, err
	}
	l := bind(header.Names)
	if err := l.check(); err != nil {
		return nil, header, err
	}
	if r.costs != 0 && r.costs != l.costs() {
		return nil, header,
			errors.New("its layout differs from that of the run's other parts: keep each run in a folder of its own")
	}
	c := &r.content
	c.Summary, c.UsageOnly, c.Download = c.Summary || l.summary(), c.UsageOnly || !l.has(chargeType), l.name == download
	c.ByMonth, c.Quantities, c.Partner = l.byMonth(), l.has(quantity), l.name == partnerCenter
	r.costs, r.foreign = l.costs(), r.foreign || header.Separator == ';' || l.translated()
	return l, header, nil
}

// cut sends each block both to the parsers and to the loader. A failure to read travels as a last, empty block.
func cut(ctx context.Context, blocks *delimited.Blocks, free <-chan *block, toParse, inOrder chan<- *block) {
	defer close(inOrder)
	defer close(toParse)
	for ctx.Err() == nil {
		var b *block
		select {
		case b = <-free:
		case <-ctx.Done():
			return
		}
		if b.buffer == nil {
			b.buffer = make([]byte, delimited.BlockSize)
		}
		text, err := blocks.Next(b.buffer)
		if err == io.EOF { //nolint:errorlint // only a clean end is no failure
			return
		}
		*b = block{buffer: b.buffer, text: text, rows: b.rows[:0], parsed: make(chan struct{}), err: err}
		toParse <- b
		inOrder <- b
		if err != nil {
			return
		}
	}
}

// load hands a parsed block's lines to the store. start is the place of its first line.
func (r *reader) load(ctx context.Context, b *block, series *describer, start place) error {
	at := start
	for i := range b.rows {
		row := &b.rows[i]
		at.number = start.number + int(row.line)
		if row.skipped {
			r.notes.add(row.why, at)
			continue
		}
		known, err := series.of(row.key, b.text[row.start:row.end])
		if horizon := r.options.Horizon; horizon != 0 && row.Day > horizon {
			err = fmt.Errorf("it is dated %s, more than a year in the future: correct the date", row.Day)
		}
		if err == nil {
			r.observe(known, &row.Line, at)
			row.Info = series.infoOf(row, b.text[row.start:row.end])
			err = r.loader.Add(row.Line)
		}
		if err != nil {
			return &lineError{at, err}
		}
	}
	if b.err != nil {
		at.number = start.number + b.lines
		return &lineError{at, b.err}
	}
	r.dates.merge(b.dates, start)
	r.numbers.merge(b.numbers, start)
	if !r.loader.Full() {
		return nil
	}
	series.reset()
	return r.loader.Flush(ctx, r.costs)
}

// observe counts a line and notes what it shows of the run.
func (r *reader) observe(known description, line *store.Line, at place) {
	line.Series = known.series
	r.content.Rows++
	r.content.Lines[line.Day]++
	if known.role == ordinary && known.remarks == 0 {
		return
	}
	for remark := range remarkCount {
		if known.remarks&(1<<remark) != 0 {
			r.notes.add(remark, at)
		}
	}
	free := line.Cost[0] == store.Amount{}
	switch {
	case known.role == unusedCommitment, known.role == coveredUsage && !free:
		r.showsAmortized++
	case known.role == commitmentPurchase:
		r.purchases++
	case known.role == coveredUsage && line.Quantity != store.Amount{}:
		r.notes.add(coveredForFree, at)
	}
	if known.role == commitmentPurchase && (line.Cost[1] != store.Amount{}) {
		line.Cost[1] = store.Amount{}
		r.notes.add(purchaseAmortized, at)
	}
}
