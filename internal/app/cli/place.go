package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"spend/internal/app/settings"
	"spend/internal/store"
)

// place is the flags that say whose store a command works on, and within which limits.
type place struct {
	app                   *app
	cmd                   *cobra.Command
	dir, clientID, config string
	limits                store.Limits
}

func (a *app) placeFlags(cmd *cobra.Command) *place {
	p := &place{app: a, cmd: cmd}
	flag(cmd.Flags(), &p.dir, "store", "the store's `DIR` (default $SPEND_STORE, else .spend)", notEmpty)
	flag(cmd.Flags(), &p.clientID, "client", "use the store and settings of the client with this `ID`", notEmpty)
	configFlag(cmd, &p.config)
	limitsFlags(cmd, &p.limits)
	completeWith(cmd, "client", func(context.Context, string) []string {
		s, _ := p.app.settings(p.config)
		return s.IDs()
	})
	return p
}

func configFlag(cmd *cobra.Command, into *string) {
	flag(cmd.Flags(), into, "config", "the settings `FILE` (default $SPEND_CONFIG, else spend.toml)", notEmpty)
}

func (a *app) settings(path string) (settings.Settings, error) {
	return settings.Read(a.settingsPath(path))
}

func (a *app) settingsPath(given string) string {
	return cmp.Or(given, a.Getenv("SPEND_CONFIG"), settings.FileName)
}

func limitsFlags(cmd *cobra.Command, limits *store.Limits) {
	flag(cmd.Flags(), &limits.Threads, "threads", "use `N` threads (default one for each core)", atLeast(1))
	flag(cmd.Flags(), &limits.Memory, "memory-limit", "stay within `SIZE` of memory, spilling to disk (default 768MiB)",
		func(text string) (int64, error) {
			const least, most = 128_000_000, 1 << 50
			size, err := humanize.ParseBytes(text)
			if err != nil || size < least || size > most {
				return 0, fmt.Errorf("%q is not a size of 128MB or more: write it as 512MB or 2GB", text)
			}
			return int64(size), nil
		})
}

// hold keeps Go's part of the process within the limits. The store does the same for DuckDB's.
func hold(limits store.Limits) {
	runtime.GOMAXPROCS(limits.Workers())
	debug.SetMemoryLimit(limits.Bytes() / 2)
}

// client returns the settings in force. Without --client, they hold only the store.
func (p *place) client() (settings.Client, error) {
	hold(p.limits)
	if err := cmp.Or(exclusive(p.cmd, "store", "client"), needs(p.cmd, "config", "client")); err != nil {
		return settings.Client{}, err
	}
	if p.clientID == "" {
		return settings.Client{Store: cmp.Or(p.dir, p.app.Getenv("SPEND_STORE"), ".spend")}, nil
	}
	s, err := p.app.settings(p.config)
	if err != nil {
		return settings.Client{}, err
	}
	return s.Client(p.clientID)
}

// read opens the store, which may be empty, for one action.
func (p *place) read(ctx context.Context, action func(*store.Store, settings.Client) error) error {
	c, err := p.client()
	if err != nil {
		return err
	}
	s, err := c.Open(ctx, p.limits)
	if err != nil {
		return err
	}
	defer s.Close()
	return action(s, c)
}

// write holds the store's lock for one action.
func (p *place) write(ctx context.Context, action func(*store.Writer, settings.Client) error) error {
	c, err := p.client()
	if err != nil {
		return err
	}
	if c.Whole != nil {
		return fmt.Errorf("client %s is a part of client %s, and has no store of its own: use --client %[2]s", c.ID,
			c.Whole.ID)
	}
	w, err := store.OpenWriter(ctx, c.Store, p.limits, p.app.waiting)
	if err != nil {
		return err
	}
	return errors.Join(action(w, c), w.Close())
}

func (a *app) waiting(holder string) {
	a.log.Info().Msgf("waiting for the store, which is held by %s", holder)
}

// errEmpty says what to do about a store with no cost in it.
func (a *app) errEmpty(c settings.Client) error {
	if c.ID != "" {
		command := "ingest"
		if len(c.Loader().Exports()) == 0 {
			command = "pull"
		}
		return fmt.Errorf("nothing is loaded for client %s yet: run spend %s --client %s", c.ID, command, c.Loader().ID)
	}
	if s, err := a.settings(""); err == nil {
		return fmt.Errorf("nothing is loaded in %s: choose a client, as in --client %s, or run spend ingest SOURCE",
			c.Store, s.IDs()[0])
	}
	return fmt.Errorf(
		"nothing is loaded in %s yet: run spend ingest SOURCE or spend pull, name another store with --store, or try spend demo",
		c.Store)
}
