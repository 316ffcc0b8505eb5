package report

// Command is a line to copy into a shell, and so is never wrapped.
type Command string

func (c Command) terminal(Style) string { return "  " + Plain(string(c)) }
func (c Command) markdown() string      { return "    " + Plain(string(c)) }
