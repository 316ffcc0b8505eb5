package settings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/internal/store"
)

// Rebilling is the settings of a reseller's customer.
type Rebilling struct {
	// PartOf is the ID of the client whose bill holds this one's lines, which Where keeps.
	PartOf string   `toml:"part_of"`
	Where  []Filter `toml:"where"`
	// Markup is in percent. Price is "retail" or empty.
	Markup *Amount `toml:"markup"`
	Price  string  `toml:"price"`
	// Whole is the client that PartOf names.
	Whole *Client `toml:"-"`
}

// Resold reports whether the client has a selling price.
func (r Rebilling) Resold() bool { return r.Markup != nil || r.Price != "" }

// Loader returns the client whose sources and store hold this one's lines.
func (c Client) Loader() Client {
	if c.Whole != nil {
		return *c.Whole
	}
	return c
}

// AtCost returns the client as if it had no selling price.
func (c Client) AtCost() Client {
	c.Markup, c.Price = nil, ""
	return c
}

// Open gives the client's lines, and no others, at the price that it pays. Whatever answers for a client opens it here.
func (c Client) Open(ctx context.Context, limits store.Limits) (*store.Store, error) {
	s, err := store.Open(ctx, c.Loader().Store, limits)
	if err != nil || c.Whole == nil && !c.Resold() || len(s.Coverage()) == 0 && c.Whole == nil {
		return s, err
	}
	whole := c.Loader().Ask(analyze.Question{})
	whole.Teams.Tag = cmp.Or(whole.Teams.Tag, string(bill.Team))
	resale := bill.Resale{
		Where: plain(c.Where), TagAliases: whole.TagAliases, Teams: whole.Teams, Retail: c.Price != "",
	}
	if c.Markup != nil {
		resale.Markup = new(c.Markup.Decimal())
	}
	loaded := len(s.Coverage()) > 0
	if err = s.Resell(ctx, resale); err == nil && loaded && len(s.Coverage()) == 0 {
		err = fmt.Errorf("no line of client %s has %s: correct the where of client %s", c.PartOf,
			strings.Trim(fmt.Sprint(resale.Where), "[]"), c.ID)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// CheckCluster refuses a client whose lines or prices only its store can give.
func (c Client) CheckCluster() error {
	if c.PartOf == "" && !c.Resold() {
		return nil
	}
	return fmt.Errorf(
		"client %s is a reseller's customer, and a lake holds whole bills at the buying price: it cannot be published, or asked on a cluster",
		c.ID)
}

// checkRebilling looks at a client as it was written, before any default.
func (c Client) checkRebilling() (key string, err error) {
	const places = 4 // more would overflow the engine's decimals
	switch markup := c.Markup.Value(); {
	case markup != nil && c.Price != "":
		return "price", errors.New("it has both markup and price: keep one")
	case c.Price != "" && !strings.EqualFold(c.Price, "retail"):
		return "price", fmt.Errorf(`%q is not a price: write price = "retail", or markup = 15`, c.Price)
	case markup != nil && (markup.Float() <= -100 || markup.Float() > 1000 ||
		!markup.Round(places).Decimal().Equal(markup.Decimal())):
		return "markup", errors.New("markup is a percentage above -100 and up to 1000, with at most four decimals")
	case c.PartOf == "" && len(c.Where) > 0:
		return "where", errors.New("where chooses a part of another client's bill, so it needs part_of")
	case c.PartOf != "" && len(c.Where) == 0:
		return "part_of", errors.New(`part_of needs where, such as where = ["customer=Fabrikam"]`)
	case uses(plain(c.Where), bill.Client):
		return "where", errors.New("where cannot choose by client: part_of does that")
	case c.PartOf != "" && len(c.Sources) > 0:
		return "sources", fmt.Errorf("its lines come from client %s, so it has no sources of its own", c.PartOf)
	case c.PartOf != "" && c.Store != "":
		return "store", fmt.Errorf("its lines are in the store of client %s, so it has none of its own", c.PartOf)
	case c.Publish != "" && c.CheckCluster() != nil:
		return "publish", c.CheckCluster()
	case c.Engine != "" && !strings.EqualFold(c.Engine, "local"):
		return "engine", c.CheckCluster()
	}
	return "", nil
}

// join ties a part to its whole, from which it takes what describes the bill. Its own Store is a folder in the whole's
// that holds no lines, only what it has been told: so no record at the buying price can reach it.
func (c *Client) join(s Settings) error {
	whole, err := s.Client(c.PartOf)
	if err != nil {
		return err
	}
	if whole.PartOf != "" {
		return fmt.Errorf("client %s is itself a part: name the client that has the sources", whole.ID)
	}
	c.Whole, c.Store = &whole, filepath.Join(whole.Store, "parts", c.ID)
	c.Basis, c.StaleAfter = cmp.Or(c.Basis, whole.Basis), cmp.Or(c.StaleAfter, whole.StaleAfter)
	if c.Aliases == nil {
		c.Aliases = whole.Aliases
	}
	return nil
}
