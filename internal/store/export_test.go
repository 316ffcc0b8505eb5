package store

import "time"

// FormatVersion is the format that this program writes.
const FormatVersion = formatVersion

// Age makes it as if the writer's files had been replaced that much earlier.
func (w *Writer) Age(by time.Duration) {
	for i, f := range w.files {
		if !f.Retired.IsZero() {
			w.files[i].Retired = f.Retired.Add(-by)
		}
	}
}
