package azure

import (
	"context"
	"fmt"
	"strings"
)

// Subscription is one that the identity can see.
type Subscription struct {
	ID    string `json:"subscriptionId"`
	Name  string `json:"displayName"`
	State string `json:"state"`
}

// Running is also true of one that is past due, which is still billed.
func (s Subscription) Running() bool {
	return strings.EqualFold(s.State, "Enabled") || strings.EqualFold(s.State, "PastDue")
}

// Subscriptions lists those of the signed-in tenant.
func (c *Client) Subscriptions(ctx context.Context) (all []Subscription, err error) {
	err = eachItem(ctx, c.management, "/subscriptions?api-version=2022-12-01", func(s Subscription) error {
		all = append(all, s)
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list the subscriptions: %w", err)
	}
	return all, nil
}
