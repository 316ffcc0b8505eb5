package export

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"spend/ingest/internal/delimited"
	"spend/ingest/internal/unpack"
)

// maxStaged bounds the download of a file that cannot be read as a stream. Azure's parts stay under 1 GB.
const maxStaged = 8 << 30

// readFile tells formats apart by their first bytes, since names are not to be trusted.
func (r *reader) readFile(ctx context.Context, file File) error {
	raw, err := file.Open()
	if err != nil {
		return err
	}
	defer raw.Close()
	data, err := unpack.Bytes(raw)
	if err != nil {
		return err
	}
	magic, _ := data.Peek(4) // a failure here comes again on the next read
	extension := strings.ToLower(path.Ext(file.Name))
	switch {
	case bytes.Equal(magic, []byte("PAR1")):
		// Its numbers are typed, so no decimal comma in the run's other files applies to them.
		return r.readTable(ctx, place{file.Name, "row", 0}, data, convention{r.style.dayFirst, '.'}, parquetAsText)
	case bytes.Equal(magic, []byte("PK\x03\x04")) && (extension == ".xlsx" || extension == ".xlsm"):
		return r.readTable(ctx, place{file.Name, "row", 1}, data, r.style, workbookAsText)
	case extension == ".zip" || extension == ".xls":
		return &NotCostsError{What: "an archive or an old workbook: unpack it, or save it as CSV or .xlsx"}
	}
	text, err := unpack.Text(data, r.options.Encoding)
	if err != nil {
		return err
	}
	if isAnswer(text) {
		return r.readAnswer(ctx, file.Name, text)
	}
	err = r.readText(ctx, place{file.Name, "line", 1}, text, r.style)
	if _, stray := errors.AsType[*NotCostsError](err); stray && (extension == ".parquet" || extension == ".xlsx") {
		return fmt.Errorf("it does not start like a %s file, so it is damaged or encrypted: fetch or save it again",
			extension)
	}
	return err
}

// converter writes a table of the given size as CSV.
type converter func(staged *os.File, size int64, out io.Writer) error

// readTable stages a file that needs random access, and reads it through the one text path.
func (r *reader) readTable(ctx context.Context, at place, data io.Reader, style convention, asText converter) error {
	staged, err := os.CreateTemp(r.writer.Staging(), "part-*")
	if err != nil {
		return err
	}
	defer os.Remove(staged.Name())
	defer staged.Close()
	size, err := io.Copy(staged, io.LimitReader(data, maxStaged+1))
	if err != nil {
		return err
	}
	if size > maxStaged {
		return errors.New(
			"it is larger than the limit of 8 GiB for Parquet and Excel files: turn on file partitioning in the export")
	}
	text, sink := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The decoders index by what the file claims, and panic on some damaged ones.
		defer func() {
			if cause := recover(); cause != nil {
				sink.CloseWithError(fmt.Errorf("it is damaged (%v): fetch it again", cause))
			}
		}()
		sink.CloseWithError(asText(staged, size, sink))
	}()
	defer func() { _ = text.Close(); <-done }()
	defer context.AfterFunc(ctx, func() { sink.CloseWithError(ctx.Err()) })()
	return r.readText(ctx, at, bufio.NewReaderSize(text, delimited.HeaderWindow), style)
}
