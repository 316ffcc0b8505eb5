package bill

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// regions are Azure's region IDs, cut into words. Bills also put the words the other way round, as in "US East 2", and
// shorten the geography, as in "EU West".
const regions = `east us, east us 2, east us 3, west us, west us 2, west us 3, central us, northcentral us,
	southcentral us, westcentral us, canada central, canada east, mexico central, brazil south, brazil southeast,
	chile central, north europe, west europe, uk south, uk west, france central, france south, germany north,
	germany westcentral, germany central, germany northeast, switzerland north, switzerland west, norway east,
	norway west, sweden central, sweden south, poland central, italy north, spain central, austria east,
	belgium central, denmark east, finland central, greece central, uae north, uae central, qatar central,
	israel central, saudiarabia east, southafrica north, southafrica west, east asia, southeast asia, australia east,
	australia southeast, australia central, australia central 2, newzealand north, japan east, japan west,
	korea central, korea south, central india, south india, west india, india southcentral, indonesia central,
	malaysia west, taiwan north, china east, china east 2, china east 3, china north, china north 2, china north 3`

// geographies gives the other names of each.
var geographies = map[string]string{
	"us": "", "uk": "unitedkingdom", "canada": "ca", "mexico": "mx", "brazil": "br", "chile": "cl", "europe": "eu",
	"france": "fr", "germany": "de", "switzerland": "ch", "norway": "no", "sweden": "se", "poland": "pl", "italy": "it",
	"spain": "es", "austria": "at", "belgium": "be", "denmark": "dk", "finland": "fi", "greece": "gr", "uae": "ae",
	"qatar": "qa", "israel": "il", "saudiarabia": "sa", "southafrica": "za sa", "asia": "ap", "australia": "au",
	"newzealand": "nz", "japan": "ja jp", "korea": "kr", "india": "in", "indonesia": "id", "malaysia": "my",
	"taiwan": "tw", "china": "cn",
}

// regionIDs maps the other spellings of regions, folded, to their IDs.
var regionIDs = sync.OnceValue(func() map[string]string {
	ids := map[string]string{
		"usgovaz": "usgovarizona", "usgovtx": "usgovtexas", "inwestjio": "jioindiawest",
		"incentraljio": "jioindiacentral",
	}
	for region := range strings.SplitSeq(regions, ",") {
		parts := strings.Fields(region)
		id, geography, direction, number := strings.Join(parts, ""), parts[0], parts[1], strings.Join(parts[2:], "")
		if _, first := geographies[geography]; !first {
			geography, direction = direction, geography
		}
		ids[direction+geography+number] = id
		for name := range strings.FieldsSeq(geography + " " + geographies[geography]) {
			ids[name+direction+number] = id
		}
		delete(ids, id)
	}
	return ids
})

// RegionID returns "eastus" for "US East", "East US" or "EastUS". An unknown region loses only its case and spaces.
func RegionID(name string) string {
	folded := strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), ""))
	return cmp.Or(regionIDs()[folded], folded)
}

// RegionAliases lists the folded spellings that are not themselves IDs, and at the same index each one's ID.
func RegionAliases() (aliases, ids []string) {
	aliases = slices.Sorted(maps.Keys(regionIDs()))
	for _, alias := range aliases {
		ids = append(ids, regionIDs()[alias])
	}
	return aliases, ids
}
