package settings

import (
	"errors"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"spend/internal/bill"
)

// Known is one [[clients.ID.known]] table: the user's note on an event, which then raises no alarm.
type Known struct {
	About string         `toml:"about"`
	Date  toml.LocalDate `toml:"date"`
	Note  string         `toml:"note"`
}

func (k Known) event() bill.KnownEvent {
	e := bill.KnownEvent{About: strings.TrimSpace(k.About), Note: strings.TrimSpace(k.Note)}
	if k.Date != (toml.LocalDate{}) {
		e.Date = bill.DayOf(k.Date.AsTime(time.UTC))
	}
	return e
}

func (k Known) check() error {
	switch e := k.event(); {
	case e.About == "" && e.Date == 0:
		return errors.New(
			`each known event needs about, date or both, such as about = "vm-erp-*" and date = 2026-08-12`)
	case e.Note == "":
		return errors.New("each known event needs a note, which reports print")
	}
	return nil
}
