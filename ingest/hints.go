package ingest

import (
	"fmt"
	"strings"

	"spend/internal/bill"
)

// Hints supply what a file does not say. They stay with its location until others are given.
type Hints struct {
	Basis    bill.Basis    `json:"basis,omitempty"`
	Currency bill.Currency `json:"currency,omitempty"`
	// DateOrder is "dmy" or "mdy".
	DateOrder string `json:"date_order,omitempty"`
	// DecimalMark is '.' or ','.
	DecimalMark byte   `json:"decimal_mark,omitempty"`
	Encoding    string `json:"encoding,omitempty"`
}

// ParseDateOrder reads dmy or mdy.
func ParseDateOrder(text string) (string, error) {
	if order := strings.ToLower(text); order == "dmy" || order == "mdy" {
		return order, nil
	}
	return "", fmt.Errorf("%q is not a date order: use dmy for day first, or mdy for month first", text)
}

// ParseDecimalMark reads point or comma.
func ParseDecimalMark(text string) (byte, error) {
	switch strings.ToLower(text) {
	case "point", ".":
		return '.', nil
	case "comma", ",":
		return ',', nil
	}
	return 0, fmt.Errorf("%q is not a decimal mark: use point or comma", text)
}
