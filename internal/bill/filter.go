package bill

import (
	"fmt"
	"slices"
	"strings"
)

// Filter chooses lines by their value of a dimension, in any letter case. Filters that keep values of one dimension are
// alternatives. All others must hold together.
type Filter struct {
	Dimension Dimension `json:"dimension"`
	Value     string    `json:"value"`
	// Exclude leaves the matching lines out, and keeps the rest.
	Exclude bool `json:"exclude,omitempty"`
	// Pattern makes each * in Value stand for any text, or none.
	Pattern bool `json:"pattern,omitempty"`
}

// ParseFilter reads DIM=VALUE, DIM!=VALUE, DIM~PATTERN or DIM!~PATTERN.
func ParseFilter(text string) (Filter, error) {
	at := strings.IndexAny(text, "=~")
	if at < 0 {
		return Filter{}, fmt.Errorf(
			"%q is not a filter: write DIM=VALUE, DIM!=VALUE or DIM~PATTERN, such as family=cloud-data-movement", text)
	}
	// A tag's key may hold a tilde, as in tag:a~b=c.
	if equals := strings.IndexByte(text, '='); equals > at && !strings.Contains(text, "*") {
		if d, _ := ParseDimension(text[:equals]); strings.HasPrefix(string(d), tagPrefix) {
			at = equals
		}
	}
	name, exclude := strings.CutSuffix(text[:at], "!")
	dimension, err := ParseDimension(name)
	return Filter{dimension, strings.TrimSpace(text[at+1:]), exclude, text[at] == '~'}, err
}

func (f Filter) String() string {
	operator := "="
	if f.Pattern {
		operator = "~"
	}
	if f.Exclude {
		operator = "!" + operator
	}
	return string(f.Dimension) + operator + f.Value
}

// Pieces returns the texts between a pattern's wildcards. A plain value is one piece.
func (f Filter) Pieces() []string {
	if f.Pattern {
		return strings.Split(f.Value, "*")
	}
	return []string{f.Value}
}

// Exact reports whether the filter keeps one value.
func (f Filter) Exact() bool { return !f.Exclude && len(f.Pieces()) == 1 }

// NamesBlank reports whether the filter is about the lines that have no value.
func (f Filter) NamesBlank() bool {
	return f.Value == "" || strings.EqualFold(f.Value, f.Dimension.Blank())
}

// Names reports whether the filter's value or pattern fits one of a thing's names, be it to keep or to exclude it.
func (f Filter) Names(names ...string) bool {
	f.Value = strings.ToLower(f.Value)
	return slices.ContainsFunc(names, func(name string) bool {
		return name == "" && f.NamesBlank() || fits(strings.ToLower(name), f.Pieces())
	})
}

func fits(name string, pieces []string) bool {
	rest, found := strings.CutPrefix(name, pieces[0])
	if !found || len(pieces) == 1 {
		return found && rest == ""
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		if _, rest, found = strings.Cut(rest, piece); !found {
			return false
		}
	}
	return strings.HasSuffix(rest, pieces[len(pieces)-1])
}

// Keep reports whether filters on one dimension keep the thing that has these names.
func Keep(filters []Filter, names ...string) bool {
	choosy, chosen := false, false
	for _, f := range filters {
		switch named := f.Names(names...); {
		case !f.Exclude:
			choosy, chosen = true, chosen || named
		case named:
			return false
		}
	}
	return chosen || !choosy
}

// Blank is the label of the lines that have no value of the dimension.
func (d Dimension) Blank() string {
	if _, isTag := d.TagKey(); isTag {
		return "(untagged)"
	}
	if d == Team {
		return "(unallocated)"
	}
	return "(no " + strings.ReplaceAll(string(d), "_", " ") + ")"
}
