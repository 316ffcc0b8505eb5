package bill

// Dismissal is the user's decision not to follow some advice.
type Dismissal struct {
	// Rule is the rule's name, or empty for any.
	Rule string
	// About names a resource, group or subscription ID; * stands for any text. Empty stands for all.
	About  string
	Reason string
}

// Change is something that the user did to save money.
type Change struct {
	Name string
	// Date is its first day.
	Date Day
	// Where keeps what it concerns, and what replaced that.
	Where []Filter
	// Expected is the saving in a month, if the user gave one. Currency is the client's, if that is set.
	Expected *Money
	Currency Currency
}
