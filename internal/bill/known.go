package bill

// KnownEvent is the user's note on something that happened, and that needs no alarm.
type KnownEvent struct {
	// About names a resource, group, subscription, service, meter or commitment; * stands for any text.
	About string
	// Date is the event's first day, or 0 for any.
	Date Day
	Note string
}
