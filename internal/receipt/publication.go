package receipt

import "spend/internal/bill"

// Publication says what publishing one client changed in a lake.
type Publication struct {
	Client string `json:"client"`
	// Target is the lake's address with no secret in it.
	Target    string      `json:"target"`
	Written   []Partition `json:"written"`
	Removed   []Partition `json:"removed"`
	Unchanged int         `json:"unchanged"`
	// Registered names the schema in which a cluster now has the tables, if one was asked to.
	Registered string `json:"registered,omitempty"`
}

// Partition is one month of one of a lake's tables, which is one file.
type Partition struct {
	Table string `json:"table"`
	// Basis is empty for run history.
	Basis bill.Basis `json:"basis,omitempty"`
	Month bill.Month `json:"month"`
	Path  string     `json:"path"`
	// Rows and Bytes are known only for a file that was just written.
	Rows  int   `json:"rows,omitempty"`
	Bytes int64 `json:"bytes,omitempty"`
}
