package estimate

import (
	"fmt"
	"slices"
	"strings"

	"spend/internal/words"
)

// Assumption is something that an estimate takes to be so.
type Assumption struct {
	// Text is a sentence without its full stop.
	Text string
	// About names the activities, triggers or meters that it concerns, if only some.
	About []string
}

// Sentence spells the assumption with no more than so many names.
func (a Assumption) Sentence(most int) string {
	if len(a.About) == 0 {
		return a.Text + "."
	}
	return a.Text + ": " + words.Some(a.About, most) + "."
}

// MarshalText writes the sentence with all its names.
func (a Assumption) MarshalText() ([]byte, error) { return []byte(a.Sentence(len(a.About))), nil }

// notes gathers assumptions in the order in which they are first made.
type notes struct {
	list   []Assumption
	places map[string]int
	seen   map[[2]string]bool
}

// assume notes that a sentence holds for one thing, or in general if about is empty.
func (n *notes) assume(about, format string, args ...any) {
	if n.places == nil {
		n.places, n.seen = map[string]int{}, map[[2]string]bool{}
	}
	text := fmt.Sprintf(format, args...)
	at, known := n.places[text]
	if !known {
		at = len(n.list)
		n.places[text], n.list = at, append(n.list, Assumption{Text: text})
	}
	if key := [2]string{text, about}; about != "" && !n.seen[key] {
		n.seen[key], n.list[at].About = true, append(n.list[at].About, about)
	}
}

// merge lists what holds for both designs once, and then the rest under each one's name.
func merge(first, second []Assumption, firstName, secondName string) []Assumption {
	var all notes
	count := map[[2]string]int{}
	each := func(list []Assumption, visit func(text, about string)) {
		for _, a := range list {
			if len(a.About) == 0 {
				visit(a.Text, "")
			}
			for _, about := range a.About {
				visit(a.Text, about)
			}
		}
	}
	each(slices.Concat(first, second), func(text, about string) {
		count[[2]string{text, about}]++
		if count[[2]string{text, about}] == 2 {
			all.assume(about, "%s", text)
		}
	})
	for i, list := range [][]Assumption{first, second} {
		each(list, func(text, about string) {
			if count[[2]string{text, about}] == 1 {
				all.assume(about, "In %s, %s", []string{firstName, secondName}[i], strings.ToLower(text[:1])+text[1:])
			}
		})
	}
	return all.list
}
