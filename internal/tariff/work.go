package tariff

import (
	"regexp"
	"strings"
	"time"
)

// SparkIdle is how long a Spark instance stays up, billed, after its last work, on a pool with the default settings.
const SparkIdle = 15 * time.Minute

var sparkNodes = map[string]int{"small": 4, "medium": 8, "large": 16, "xlarge": 32, "xxlarge": 64, "xxxlarge": 80}

// SparkNodeCores gives the vCores of a node size, or 0 for anything else.
func SparkNodeCores(size string) int {
	return sparkNodes[strings.NewReplacer(" ", "", "-", "").Replace(strings.ToLower(size))]
}

// sqlName may have spaces within brackets or quotes.
const sqlName = `((?:\[[^\]]*\]|"[^"]*"|[^\s;,()])+)`

var (
	emptying = regexp.MustCompile(`(?i)\btruncate\s+table\s+` + sqlName + `|\bdelete\s+from\s+` + sqlName + `\s*(?:;|$)`)
	reading  = regexp.MustCompile(`(?i)\bfrom\s+` + sqlName + `(?:[\s;,)]|$)`)
	// comments and texts can hold anything.
	comments  = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?(\*/|$)`)
	aside     = regexp.MustCompile(`(?s)'[^']*('|$)|` + comments.String())
	fileStore = regexp.MustCompile(
		`(?i)^(delimitedtext|json|parquet|avro|orc|xml|blob|azureblobfs|azuredatalakestore|filesystem)(source|sink)?$`)
	database = regexp.MustCompile(`(?i)sql|oracle|snowflake`)
	api      = regexp.MustCompile(`(?i)^(rest|http|odata|web)`)
)

// EmptiedTable gives the table from which a copy's script first removes every row, as it is written; else "".
func EmptiedTable(script string) string {
	if m := emptying.FindStringSubmatch(comments.ReplaceAllString(script, " ")); m != nil {
		return m[1] + m[2]
	}
	return ""
}

// QueriedTable gives the first table that a query reads, as it is written; else "".
func QueriedTable(query string) string {
	if m := reading.FindStringSubmatch(aside.ReplaceAllString(query, " ")); m != nil {
		return m[1]
	}
	return ""
}

// IsFile reports whether a copy's source or sink, such as DelimitedTextSink, is a file.
func IsFile(store string) bool { return fileStore.MatchString(store) }

// IsDatabase reports whether a copy's source or sink is a database that can swap tables.
func IsDatabase(store string) bool { return database.MatchString(store) }

// IsAPI reports whether a copy's source is a web API.
func IsAPI(store string) bool { return api.MatchString(store) }
