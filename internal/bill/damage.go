package bill

import "fmt"

// Damage is a month that cannot be answered for, because a stored file is not as it was written.
type Damage struct { //nolint:errname // status lists it as a finding too
	Month Month `json:"month"`
	// Basis is empty for run history.
	Basis Basis `json:"basis"`
	// Cause names the file and what is wrong with it.
	Cause string `json:"cause"`
}

func (d Damage) Error() string {
	if d.Basis == "" {
		return fmt.Sprintf("the run history of %s is damaged in the store (%s): "+
			"put the file back from a backup, or run spend ingest on its sources", d.Month, d.Cause)
	}
	return fmt.Sprintf("the %s cost of %s is damaged in the store (%s): run spend ingest on its exports; "+
		"if they are gone, put the file back from a backup, or run spend forget --month %[2]s",
		d.Basis, d.Month, d.Cause)
}
