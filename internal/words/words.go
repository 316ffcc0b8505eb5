// Package words spells numbers and lists for a sentence, and finds the word that was meant.
package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Grouped puts thousands separators into a plain decimal number.
func Grouped(number string) string {
	end := strings.IndexByte(number+".", '.')
	for at := end - 3; at > 0 && number[at-1] != '-'; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}

// Count spells a number of things: "1 run", "1,200 runs".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Grouped(fmt.Sprint(n)) + " " + thing
}

// And spells a list for a sentence: "a, b and c".
func And(words []string) string {
	if n := len(words); n > 1 {
		return strings.Join(words[:n-1], ", ") + " and " + words[n-1]
	}
	return strings.Join(words, "")
}

// Some spells a list in no more than so many parts, the last of which counts the rest: "a, b and 3 more".
func Some(words []string, most int) string {
	if n := len(words); n > most {
		words = append(slices.Clone(words[:most-1]), Grouped(fmt.Sprint(n-most+1))+" more")
	}
	return And(words)
}

// Nearest returns the candidate most like text, or "" when none is close.
func Nearest(text string, candidates []string) string {
	text = strings.ToLower(text)
	best, bestDistance := "", len(text)/2+1
	for _, candidate := range candidates {
		folded := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(text, folded)
		if len(text) >= 3 && strings.Contains(folded, text) {
			distance = min(distance, 1)
		}
		if distance < bestDistance && candidate != "" {
			best, bestDistance = candidate, distance
		}
	}
	return best
}
