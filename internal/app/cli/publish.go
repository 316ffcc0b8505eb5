package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"spend/internal/app/settings"
	"spend/internal/lake"
	"spend/internal/receipt"
	"spend/internal/trino"
	"spend/report"
)

// unnamedClient does not follow the store's folder, which would publish a moved store a second time.
const unnamedClient = "default"

func (a *app) publishCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish [TARGET]",
		Short: "Write the store to a lake as Parquet, for BI tools and Trino",
		Long: `Write the lines that count as flat Parquet, one file for each client, basis and month. Only
changed months are written, and each is replaced in one step.

TARGET is a folder, a container URL or az://CONTAINER/PREFIX. With --client it defaults to the
client's publish setting, and --engine to its engine setting. A cluster's password or token
comes from TRINO_PASSWORD or TRINO_TOKEN.`,
		Example: `  spend publish ./lake --as contoso
  spend publish https://ACCOUNT.blob.core.windows.net/lake --client contoso
  spend publish az://lake --client contoso --engine trino://spend@trino.example.com:443/hive/spend`,
		Args: arguments(0, 1, "one folder or container"),
	}
	var job lake.Job
	var address string
	flag(cmd.Flags(), &job.Client, "as", "the client's `NAME` in the lake (default its ID, else \""+unnamedClient+"\")",
		lake.ClientID)
	cmd.Flags().BoolVar(&job.Replace, "replace", false,
		"take the name over from another store, or drop this store's earlier name")
	engineFlag(cmd, &address, "register the tables at `URL`, trino://USER@HOST:PORT/CATALOG/SCHEMA; local skips that")
	flag(cmd.Flags(), &job.Location, "location",
		"the `URI` at which the cluster finds TARGET, if not the usual one", notEmpty)
	out, p := a.outputFlags(cmd), a.placeFlags(cmd)
	cmd.RunE = a.run(func(ctx context.Context, args []string) error {
		if err := exclusive(cmd, "as", "client"); err != nil {
			return err
		}
		c, err := p.client()
		if err != nil {
			return err
		}
		c.Publish, c.Engine, job.Limits = append(args, c.Publish)[0], cmp.Or(address, c.Engine), p.limits
		switch {
		case c.Publish == "":
			return usage("spend publish needs a folder or a container's URL, or --client with a publish setting")
		case job.Location != "" && !isCluster(c.Engine):
			return usage("--location needs --engine")
		}
		done, err := a.publish(ctx, c, job)
		if err != nil && len(done.Written)+len(done.Removed) == 0 {
			return err
		}
		return cmp.Or(out.show(report.Publication(done)), err)
	})
	return cmd
}

// publish writes a client's store to its Publish target, and registers it with its Engine, if any. It reads the newest
// commit, so the caller may hold the store open or locked. job needs nothing but its Limits.
func (a *app) publish(ctx context.Context, c settings.Client, job lake.Job) (done receipt.Publication, err error) {
	if err := c.CheckCluster(); err != nil {
		return done, err
	}
	job.Store, job.Target, job.Client = c.Store, c.Publish, cmp.Or(job.Client, c.ID, unnamedClient)
	job.Progress = func(text string) { a.log.Info().Str("client", job.Client).Msg(text) }
	if job.Access, err = c.Access(a.Getenv); err != nil {
		return done, err
	}
	if isCluster(c.Engine) {
		cluster, err := trino.Connect(c.Engine, a.Getenv)
		if err != nil {
			return done, err
		}
		defer cluster.Close(ctx)
		job.Catalog = cluster
	}
	return lake.Publish(ctx, job)
}
