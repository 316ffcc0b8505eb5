package reportdir

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"spend/analyze/review"
	"spend/internal/bill"
)

const finalFolder = "final"

var finalName = regexp.MustCompile(`^\d{4}-\d\d(-[0-9a-f]{8})?\.json$`)

// Finals returns the folder that holds the figures of final reports, in a folder of reports or in a store.
func Finals(dir string) string { return filepath.Join(dir, finalFolder) }

// FinalPath returns the file that holds a final report's figures. The report is frozen for as long as it is there.
func FinalPath(dir string, month bill.Month) string {
	return filepath.Join(Finals(dir), month.String()+".json")
}

// finalFiles lists the folder's own record last, so that a report which failed to freeze can be made again.
func finalFiles(f review.Final, o Options) ([]version, error) {
	record, err := json.MarshalIndent(f, "", "  ")
	record = append(record, '\n')
	var files []version
	if o.Store != "" {
		// One store can have several series of reports: one for each currency or filter.
		series := sha256.Sum256([]byte(f.Audience()))
		name := fmt.Sprintf("%s-%x.json", f.Month, series[:4])
		files = append(files, version{filepath.Join(Finals(o.Store), name), record})
	}
	return append(files, version{FinalPath(o.Out, f.Month), record}), err
}

// readFinals lists the store's records and then the folder's, which have the last word.
func readFinals(o Options) ([]review.Final, error) {
	var finals []review.Final
	for _, dir := range []string{o.Store, o.Out} {
		if dir == "" {
			continue
		}
		entries, err := os.ReadDir(Finals(dir))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("list the final reports: %w", err)
		}
		for _, entry := range entries {
			if !finalName.MatchString(entry.Name()) {
				continue
			}
			f, err := readFinal(filepath.Join(Finals(dir), entry.Name()))
			if err != nil {
				return nil, err
			}
			finals = append(finals, f)
		}
	}
	return finals, nil
}

func readFinal(path string) (f review.Final, err error) {
	record, err := os.ReadFile(path)
	if err != nil {
		return f, fmt.Errorf("read the figures of a final report: %w", err)
	}
	if err = json.Unmarshal(record, &f); err == nil && (f.Month == 0 || f.Currency == "") {
		err = errors.New("it names no month or currency")
	}
	if err != nil {
		return f,
			fmt.Errorf(
				"the figures of a final report in %s are damaged (%w): restore the file, or delete it to do without its corrections",
				path, err)
	}
	return f, nil
}
