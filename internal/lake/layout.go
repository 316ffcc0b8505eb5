package lake

import (
	"fmt"
	"regexp"
	"strings"

	"spend/internal/bill"
	"spend/internal/receipt"
)

// The lake's tables. Each is a folder at its top.
const (
	Lines = "lines"
	Runs  = "activity_runs"
)

// About is what a file of lines says of its month, as JSON in the column month_coverage.
type About struct {
	Format       int                `json:"format"`
	Coverage     bill.Coverage      `json:"coverage"`
	Restatements []bill.Restatement `json:"restatements"`
}

// Format changes when an older spend could misread a lake.
const Format = 1

var (
	// Paths, URLs and Hive all take these characters as they are.
	clientID = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)
	fileName = regexp.MustCompile(
		`^(lines|activity_runs)/client=[^/]+/(?:basis=(actual|amortized)/)?month=(\d{4}-\d\d)/data\.parquet$`)
)

// ClientID returns the name that a client has in a lake. It is in lower case, because some disks would take
// two spellings for one folder and others would not.
func ClientID(name string) (string, error) {
	id := strings.ToLower(name)
	if !clientID.MatchString(id) || strings.HasSuffix(id, ".") {
		return "", fmt.Errorf(
			"%q cannot name a client in a lake: use up to 64 of a-z, 0-9, dot, dash and underscore, such as contoso-uk",
			name)
	}
	return id, nil
}

func clientFolder(table, client string) string { return table + "/client=" + client + "/" }

// clientOf takes the path of a published file.
func clientOf(path string) string { return strings.TrimPrefix(strings.Split(path, "/")[1], "client=") }

func partition(table, client string, basis bill.Basis, month bill.Month) receipt.Partition {
	path := clientFolder(table, client)
	if basis != "" {
		path += "basis=" + string(basis) + "/"
	}
	return receipt.Partition{
		Table: table, Basis: basis, Month: month, Path: path + "month=" + month.String() + "/data.parquet",
	}
}

// parsePath recognizes the files that spend publishes. Anything else in a lake is left alone.
func parsePath(path string) (receipt.Partition, bool) {
	parts := fileName.FindStringSubmatch(path)
	if parts == nil {
		return receipt.Partition{}, false
	}
	month, err := bill.ParseMonth(parts[3])
	return receipt.Partition{Table: parts[1], Basis: bill.Basis(parts[2]), Month: month, Path: path}, err == nil
}

// stampKey names a file's stamp, both in its Parquet footer and in its blob's metadata.
const stampKey = "spend"

// stamp says which store a file came from and what it was made of. It is part of the file, so a lake needs no
// index that could disagree with it.
type stamp struct{ publisher, version string }

func parseStamp(text string) stamp {
	publisher, version, _ := strings.Cut(text, "/")
	return stamp{publisher, version}
}

// Key and Value are for the SQL that writes the footer.
func (stamp) Key() string     { return stampKey }
func (s stamp) Value() string { return s.publisher + "/" + s.version }
