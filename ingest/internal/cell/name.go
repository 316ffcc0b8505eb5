package cell

import (
	"strings"
	"unicode"
)

// Names returns the folded names that a column heading may stand for: lower case, letters and digits only.
// A heading that ends in brackets has two, as in "Ressourcengruppe (ResourceGroup)" and "Date (UTC)".
func Names(heading string) []string {
	heading = strings.TrimSpace(heading)
	if open := strings.LastIndexAny(heading, "(["); open > 0 && strings.ContainsAny(heading[len(heading)-1:], ")]") {
		return []string{Fold(heading[open:]), Fold(heading[:open])}
	}
	return []string{Fold(heading)}
}

// Fold keeps only the letters and digits of a name or keyword, in lower case.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
