// Package settings reads spend.toml, which describes each client.
package settings

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"spend/internal/azure"
	"spend/internal/blob"
	"spend/internal/words"
)

// FileName is the file that is read when none is named.
const FileName = "spend.toml"

// An ID names folders, so it must be one plain name on every system.
var validID = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]*$`)

// Settings is a file's clients, in order of ID.
type Settings struct {
	Path    string
	Clients []Client
	Notify  Notify
}

// Read checks a file whole. Paths in the result start from its folder.
func Read(path string) (Settings, error) {
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Settings{}, fmt.Errorf("there is no %s: write one with spend init, or name it with --config", path)
	}
	if err != nil {
		return Settings{}, err
	}
	return parse(path, text)
}

func readText(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err == nil {
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	return text, err
}

func parse(path string, text []byte) (Settings, error) {
	var file struct {
		Clients map[string]Client `toml:"clients"`
		Notify  Notify            `toml:"notify"`
		Firm    Firm              `toml:"firm"`
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file); err != nil {
		return Settings{}, explain(path, err)
	}
	if key, err := file.Notify.check(); err != nil {
		return Settings{}, fmt.Errorf("%s:%d: %w", path, lineOfNotify(text, key), err)
	}
	s := Settings{Path: path, Notify: file.Notify}
	for _, id := range slices.Sorted(maps.Keys(file.Clients)) {
		c := file.Clients[id]
		c.ID, c.Firm = id, file.Firm.from(filepath.Dir(path))
		c.Revision = fmt.Sprintf("%x %s", sha256.Sum256(bytes.ReplaceAll(text, []byte("\r"), nil)), path)
		key, err := c.checkRebilling()
		if err == nil {
			key, err = c.readRules()
		}
		if c.settle(filepath.Dir(path)); err == nil {
			key, err = c.check(s.Clients)
		}
		if err != nil {
			return Settings{}, fault(path, text, id, key, err)
		}
		s.Clients = append(s.Clients, c)
	}
	for i, c := range s.Clients {
		if c.PartOf == "" {
			continue
		}
		if err := s.Clients[i].join(s); err != nil {
			return Settings{}, fault(path, text, c.ID, "part_of", err)
		}
	}
	if len(s.Clients) == 0 {
		return s, fmt.Errorf("%s has no clients: add a [clients.ID] table with name and sources", path)
	}
	return s, nil
}

// IDs lists the clients.
func (s Settings) IDs() (ids []string) {
	for _, c := range s.Clients {
		ids = append(ids, c.ID)
	}
	return ids
}

// Client finds a client by its ID in any letter case.
func (s Settings) Client(id string) (Client, error) {
	for _, c := range s.Clients {
		if strings.EqualFold(c.ID, id) {
			return c, nil
		}
	}
	if near := words.Nearest(id, s.IDs()); near != "" {
		return Client{}, fmt.Errorf("%s has no client %q: did you mean %s?", s.Path, id, near)
	}
	return Client{}, fmt.Errorf("%s has no client %q: it has %s", s.Path, id, words.And(s.IDs()))
}

// settle fills in defaults, and makes paths start from dir.
func (c *Client) settle(dir string) {
	within := func(path string) string {
		if path == "" || filepath.IsAbs(path) || blob.IsAddress(path) || azure.IsScope(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	c.Name = cmp.Or(c.Name, c.ID)
	c.Store, c.Reports = within(cmp.Or(c.Store, "stores/"+c.ID)), within(cmp.Or(c.Reports, "reports/"+c.ID))
	c.Template, c.Publish = within(c.Template), within(c.Publish)
	for i, source := range c.Sources {
		c.Sources[i] = within(source)
	}
}

// check returns what is wrong with a client, and the setting at fault.
func (c Client) check(others []Client) (key string, err error) {
	switch {
	case !validID.MatchString(c.ID):
		return "", errBadID
	case len(c.Sources) == 0 && c.PartOf == "" || slices.Contains(c.Sources, ""):
		return "sources", errors.New(`it needs sources, such as sources = ["exports"]`)
	case slices.ContainsFunc(c.Sources, holdsSecret):
		return "sources", errSecret
	case holdsSecret(c.Publish):
		return "publish", errSecret
	case blob.IsAddress(c.Store), blob.IsAddress(c.Reports):
		return "", errors.New("its store and reports must be local folders")
	case c.Budget != nil && c.Budget.Sign() <= 0:
		return "budget", errors.New("budget must be above zero")
	case c.YearlyBudget != nil && c.YearlyBudget.Sign() <= 0:
		return "yearly_budget", errors.New("yearly_budget must be above zero")
	case c.FiscalYearStart != nil && (*c.FiscalYearStart < 1 || *c.FiscalYearStart > 12):
		return "fiscal_year_start", errors.New("fiscal_year_start is the number of a month, from 1 to 12")
	case c.Floor != nil && c.Floor.Sign() < 0:
		return "floor", errors.New("floor cannot be below zero")
	case c.StaleAfter < 0:
		return "stale_after_days", errors.New("stale_after_days cannot be below zero")
	}
	if _, err := azure.ParseEndpoint(c.ARMEndpoint); err != nil && c.ARMEndpoint != "" {
		return "arm_endpoint", err
	}
	for _, b := range c.Budgets {
		if b.Amount.Sign() <= 0 {
			return "budgets", errors.New("each budget needs an amount above zero")
		}
	}
	for _, k := range c.Known {
		if err := k.check(); err != nil {
			return "known", err
		}
	}
	if key, err := c.checkDecisions(); err != nil {
		return key, err
	}
	for _, other := range others {
		for _, folder := range []string{other.Store, other.Reports} {
			if overlap(c.Store, folder) || overlap(c.Reports, folder) {
				return "", fmt.Errorf("it would share %s with client %s: give each client folders of its own",
					folder, other.ID)
			}
		}
	}
	return c.Credential.check()
}

var errBadID = errors.New("an ID names folders, so use only letters, digits, - and _")

var errSecret = errors.New(
	"settings never hold secrets: take the SAS out of the URL, put it in an environment variable, and name that with sas_env")

func holdsSecret(address string) bool { return blob.Redact(address) != address }

// overlap ignores letter case, as macOS and Windows do.
func overlap(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	a, b = strings.ToLower(a)+string(filepath.Separator), strings.ToLower(b)+string(filepath.Separator)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
