package store

import "time"

// FormatVersion is the format that this program writes.
const FormatVersion = formatVersion

// Age makes it as if the writer's files had been replaced that much earlier.
func (w *Writer) Age(by time.Duration) {
	for name, f := range w.files {
		if !f.Retired.IsZero() {
			f.Retired = f.Retired.Add(-by)
			w.files[name] = f
		}
	}
}
