package export

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"spend/internal/bill"
)

// This file makes do with the little that a download or a cut-down export says of a line.

// namedResource stands in for the ID of a resource known only by name. Its owners keep namesakes apart.
func namedResource(v *[fieldCount]string) string {
	if v[resourceName] == "" {
		return ""
	}
	owners := []string{v[subscription], v[resourceGroup], v[resourceName]}
	return strings.Join(slices.DeleteFunc(owners, func(name string) bool { return name == "" }), "/")
}

// groupedTag returns the tag of a line in a query that was grouped by one. Grouped by several, a query lists each cost
// under every key.
func (r *reader) groupedTag(key, value string) (string, error) {
	key = bill.TagKey(key)
	if r.tagKey != "" && key != r.tagKey {
		return "", fmt.Errorf("it is grouped by the tags %.40q and %.40q, so it lists a cost once under each: "+
			"query one tag at a time, or load an export, which holds them all", r.tagKey, key)
	}
	r.tagKey = key
	if value == "" {
		return "", nil
	}
	return key + "\x00" + value + "\x00", nil
}

const (
	// longestName is the most characters that Azure allows in any name.
	longestName = 260
	keptOfName  = 60
)

// cutNames shortens the names between separators that no table could show. A hash keeps those that start alike apart.
func cutNames(text, separator string) string {
	if len(text) <= longestName {
		return text
	}
	names := strings.Split(text, separator)
	for i, name := range names {
		if utf8.RuneCountInString(name) > longestName {
			names[i] = fmt.Sprintf("%.*s…%08x", keptOfName, name, uint32(xxh3.HashString(name)))
		}
	}
	return strings.Join(names, separator)
}

// cutAll shortens a series' overlong names, and reports whether it had any.
func cutAll(v *[fieldCount]string) (cut bool) {
	for f := ignored + 1; f < fieldCount; f++ {
		separator := "\x00" // between tags, and in no other text
		if f == resourceID || f == commitment {
			separator = "/"
		}
		short := cutNames(v[f], separator)
		v[f], cut = short, cut || short != v[f]
	}
	return cut
}
