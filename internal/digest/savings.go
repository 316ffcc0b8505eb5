package digest

import (
	"spend/internal/analysis/commitments"
	"spend/internal/analysis/savings"
	"spend/internal/bill"
)

// Commitment is one that is soon to end, or whose use has fallen. No earlier digest said so.
type Commitment struct {
	// Ending tells the first from the second.
	Ending bool `json:"ending"`
	commitments.Commitment
	Currency bill.Currency `json:"currency"`
}

// Slip is a saving that has slipped since the last digest.
type Slip struct {
	savings.Saving
	Currency bill.Currency `json:"currency"`
}
