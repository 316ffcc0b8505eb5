package lake

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"spend/internal/bill"
	"spend/internal/receipt"
	"spend/internal/store"
	"spend/queries"
)

// file is a partition as the store would write it now. Its exported fields are the data of its query.
type file struct {
	receipt.Partition
	query string
	// stored has the store's names for Files.
	stored []string

	Files           []string
	About           string
	Covered         bill.Days
	Closed, Thinned bool
	Stamp           stamp
	To              string
}

// plan lists the files that a client should have in the lake, oldest month of each basis first.
func plan(ctx context.Context, s *store.Store, client, publisher string) ([]file, error) {
	restatements, err := s.Restatements(ctx)
	if err != nil {
		return nil, err
	}
	var files []file
	for _, m := range s.Months() {
		own := slices.DeleteFunc(slices.Clone(restatements), func(r bill.Restatement) bool {
			return r.Basis != m.Basis || r.Month != m.Month
		})
		about, err := json.Marshal(About{Format, m.Coverage, append([]bill.Restatement{}, own...)})
		if err != nil {
			return nil, err
		}
		files = append(files, file{
			Partition: partition(Lines, client, m.Basis, m.Month), query: "lake/write_lines.sql",
			Files: m.Files, About: string(about), Covered: m.Covered, Closed: m.Closed(), Thinned: m.Thinned,
		})
	}
	for _, m := range s.History() {
		if m.Runs == 0 {
			continue
		}
		files = append(files, file{
			Partition: partition(Runs, client, "", m.Month), query: "lake/write_runs.sql", Files: []string{m.File},
		})
	}
	for i := range files {
		// Stored files never change, so the query that names them says all that the result depends on, the meter
		// catalogue included. It is taken before names become paths, so that a store can move.
		recipe, err := queries.Render(files[i].query, files[i], nil)
		if err != nil {
			return nil, err
		}
		files[i].Stamp = stamp{publisher, fmt.Sprintf("%.16x", sha256.Sum256([]byte(recipe)))}
		files[i].stored, files[i].Files = files[i].Files, s.Paths(files[i].Files...)
	}
	return files, nil
}
