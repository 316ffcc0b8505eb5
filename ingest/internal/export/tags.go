package export

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"spend/internal/bill"
)

// badTags stands for tags that could not be read. No readable tags are spelt so: they end in a NUL.
const badTags = "?"

// readTags returns tags in the store's form. Of keys that differ only in case or outer spaces,
// the last in byte order that has a value wins, so "env" beats "Env" and "ENV".
func readTags(text string) string {
	switch {
	case strings.HasPrefix(text, "["):
		text = "{" + portalTags(text) + "}"
	case !strings.HasPrefix(text, "{"):
		text = "{" + text + "}" // EA exports leave the braces out
	}
	var raw map[string]tagValue
	if json.Unmarshal([]byte(text), &raw) != nil {
		return badTags
	}
	folded := make(map[string]string, len(raw))
	for _, key := range slices.Sorted(maps.Keys(raw)) {
		if name := bill.TagKey(key); raw[key] != "" || folded[name] == "" {
			folded[name] = string(raw[key])
		}
	}
	var joined strings.Builder
	for _, key := range slices.Sorted(maps.Keys(folded)) {
		if strings.ContainsRune(key, 0) || strings.ContainsRune(folded[key], 0) {
			return badTags
		}
		joined.WriteString(key + "\x00" + folded[key] + "\x00")
	}
	return joined.String()
}

// portalTags unwraps the portal's form: a list of texts that are each one member.
func portalTags(text string) string {
	var members []string
	if json.Unmarshal([]byte(text), &members) != nil {
		return text
	}
	return strings.Join(members, ",")
}

// tagValue is a JSON string, or the text of any other JSON value.
type tagValue string

func (v *tagValue) UnmarshalJSON(text []byte) error {
	switch {
	case text[0] != '"':
		*v = tagValue(unless(string(text), "null"))
	case slices.Contains(text, '\\'):
		return json.Unmarshal(text, (*string)(v))
	default:
		*v = tagValue(text[1 : len(text)-1])
	}
	return nil
}
