package azure

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
)

// workspace finds the host of a Synapse workspace, which is not on Resource Manager and takes a token of its own.
func (c *Client) workspace(ctx context.Context, s Scope) (*api, error) {
	var found struct {
		Properties struct{ ConnectivityEndpoints struct{ Dev string } }
	}
	if _, err := c.management.call(ctx, string(s)+"?api-version=2021-06-01", nil, &found); err != nil {
		return nil, err
	}
	endpoint, err := ParseEndpoint(found.Properties.ConnectivityEndpoints.Dev)
	if err != nil {
		return nil, errors.New("it has no development endpoint: check that it has finished deploying")
	}
	return c.newAPI(endpoint, c.realm.synapse)
}

// applications fetches all Spark applications, since their lists take no dates. Only Livy's give the cores.
func (h *History) applications(ctx context.Context) error {
	var list struct{ SparkJobs []json.RawMessage }
	if _, err := h.api.call(ctx, "/monitoring/workloadTypes/spark/Applications"+h.version, nil, &list); err != nil {
		return fmt.Errorf("its Spark applications: %w", err)
	}
	var pools []string
	for _, record := range list.SparkJobs {
		var job struct{ Compute string }
		if json.Unmarshal(record, &job) == nil && job.Compute != "" && !slices.Contains(pools, job.Compute) {
			pools = append(pools, job.Compute)
		}
		if err := h.save("sparkJobs", record); err != nil {
			return err
		}
	}
	for _, pool := range pools {
		for _, kind := range []string{"batches", "sessions"} {
			err := h.livy(ctx, pool, kind)
			// The pool may have been deleted since.
			if _, refused := errors.AsType[*refusalError](err); refused {
				h.Warnings = append(h.Warnings,
					fmt.Sprintf("the %s of pool %s are loaded without their cores: %v", kind, pool, err))
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *History) livy(ctx context.Context, pool, kind string) error {
	for from := 0; ; {
		var page struct {
			Total    int
			Sessions []json.RawMessage
		}
		if _, err := h.api.call(ctx, fmt.Sprintf(
			"/livyApi/versions/2020-12-01/sparkPools/%s/%s?from=%d&size=20&detailed=true", url.PathEscape(pool), kind,
			from), nil, &page); err != nil {
			return err
		}
		for _, record := range page.Sessions {
			if err := h.save("sessions", record); err != nil {
				return err
			}
		}
		if from += len(page.Sessions); len(page.Sessions) == 0 || from >= page.Total {
			return nil
		}
	}
}
