package export

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"spend/ingest/internal/delimited"
)

// Where machines get new names every day, nearly every line is a new series. Most differ from an earlier one only in
// their resource and their tags, so only those two are read. Whatever is unusual in them takes the long way.

// kinReader remembers the kinds of series that a file has had.
type kinReader struct {
	// own marks the columns that are no part of a kind.
	own   []bool
	key   []byte
	kinds map[xxh3.Uint128]description
	// tags holds tidied tags by the hash of their field.
	tags map[xxh3.Uint128]string
}

func (k *kinReader) reset() {
	k.kinds, k.tags = map[xxh3.Uint128]description{}, map[xxh3.Uint128]string{}
}

// kindKey hashes the fields of the record at hand that describe its series, but for its resource and its tags.
func (d *describer) kindKey() xxh3.Uint128 {
	k, l := &d.kin, d.layout
	if k.own == nil {
		k.own = slices.Repeat([]bool{true}, len(l.headings))
		for f := ignored + 1; f < fieldCount; f++ {
			for i, column := range l.columns[f] {
				k.own[column] = k.own[column] && (f == resourceName || i == 0 && (f == resourceID || f == tags))
			}
		}
		for _, column := range slices.Concat(l.details...) {
			k.own[column] = false
		}
	}
	k.key = k.key[:0]
	for column, field := range d.fields {
		if !k.own[column] {
			k.key = append(append(k.key, field...), 0)
		}
	}
	return xxh3.Hash128(k.key)
}

// remember keeps the record at hand as a kind, unless more of its series than the ID was taken from its resource.
func (d *describer) remember(kind xxh3.Uint128, known description) {
	v := &d.values
	if v[subscription] != "" && v[resourceGroup] != "" && v[tagKey] == "" && d.layout.has(resourceID) &&
		len(d.layout.columns[tags]) <= 1 && known.remarks&(1<<unreadableTags|1<<longName) == 0 {
		d.kin.kinds[kind] = known
	}
}

// likeEarlier describes the record at hand from an earlier one of its kind.
func (d *describer) likeEarlier(kind xxh3.Uint128) (description, bool) {
	known, found := d.kin.kinds[kind]
	if !found {
		return known, false
	}
	for _, column := range d.layout.columns[resourceName] {
		if name := d.fields[column]; len(name) > longestName || !utf8.Valid(name) {
			return known, false
		}
	}
	field := delimited.Unquote(d.fields[d.layout.columns[resourceID][0]])
	if !plainID(field) {
		return known, false
	}
	labels, usual := d.usualTags()
	if usual {
		known.series = d.loader.SeriesLike(known.series, string(bytes.ToLower(field)), labels)
	}
	return known, usual
}

// plainID reports whether a resource ID needs no more than its letter case changed.
func plainID(id []byte) bool {
	if len(id) == 0 || id[0] != '/' {
		return false
	}
	for _, b := range id {
		if b <= ' ' || b >= utf8.RuneSelf {
			return false
		}
	}
	if len(id) > longestName {
		for name := range bytes.SplitSeq(id, []byte("/")) {
			if len(name) > longestName {
				return false
			}
		}
	}
	return true
}

// usualTags returns the tags of the record at hand, if they can be read and none is too long.
func (d *describer) usualTags() (string, bool) {
	if !d.layout.has(tags) {
		return "", true
	}
	field := d.fields[d.layout.columns[tags][0]]
	key := xxh3.Hash128(field)
	text, found := d.kin.tags[key]
	if !found {
		var err error
		text, err = d.tidy(tags, delimited.Unquote(field))
		if err != nil || text == badTags || cutNames(text, "\x00") != text {
			return "", false
		}
		d.kin.tags[key] = text
	}
	return text, true
}
