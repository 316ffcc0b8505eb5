// Package explore sets a month out as a tree to look around in: services, their groups, resources and meters.
package explore

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"spend/analyze"
	"spend/internal/bill"
	"spend/queries"
)

// Limits says how many of each level keep their names. A tree has at most one leaf more than their sum.
type Limits struct{ Services, Groups, Resources, Meters int }

// PageLimits keeps a page under 2 MB.
func PageLimits() Limits { return Limits{Services: 100, Groups: 300, Resources: 700, Meters: 1300} }

// Node is a part of the bill. Its amounts are rounded, and those of its parts add up to them.
type Node struct {
	Name string
	// Where tells it from a namesake. Folded is set when it stands for all the items too small to name.
	Where          string
	Folded         bool
	Cost, Previous bill.Money
	// Parts has the largest first. Only a node without any has Days: those of the earlier period, then of the later.
	Parts []*Node
	Days  []bill.Money

	byKey map[string]*Node
}

// leaf is a row of explore.sql.
type leaf struct {
	service, subscription, owner, group, resource, subcategory, meter sql.NullString
	amounts                                                           string
}

// Read asks one question, whose answer does not grow with the bill.
func Read(ctx context.Context, e queries.Runner, c analyze.Comparison, most Limits) (*Node, error) {
	window, earlier := c.Period, 0
	if c.Compared {
		window.First, earlier = c.Before.First, c.Before.Len()
	}
	leaves, err := queries.Collect(ctx, e, "explore.sql", struct {
		Limits
		Scope queries.Scope
	}{most, c.Scope.During(window)}, func(rows *sql.Rows, l *leaf) error {
		return rows.Scan(&l.service, &l.subscription, &l.owner, &l.group, &l.resource, &l.subcategory, &l.meter,
			&l.amounts)
	})
	if err != nil {
		return nil, err
	}
	root := &Node{Name: "All services"}
	for _, l := range leaves {
		n := root.place(l)
		if n.Days == nil {
			n.Days = make([]bill.Money, earlier+c.Period.Len())
		}
		for amount := range strings.FieldsSeq(l.amounts) {
			t, cost, err := parse(amount)
			if err != nil {
				return nil, fmt.Errorf("read the result of explore.sql: %w", err)
			}
			if day := window.First + bill.Day(t); c.Period.Has(day) {
				t, n.Cost = earlier+int(day-c.Period.First), n.Cost.Add(cost)
			} else if t < earlier {
				n.Previous = n.Previous.Add(cost)
			} else {
				continue // beside an open month, only the same days of the month before count
			}
			n.Days[t] = n.Days[t].Add(cost)
		}
	}
	places := c.Currency.Places()
	root.sum()
	root.Cost, root.Previous = root.Cost.Round(places), root.Previous.Round(places)
	root.round(places)
	return root, nil
}

func parse(amount string) (day int, cost bill.Money, err error) {
	number, text, _ := strings.Cut(amount, ":")
	if day, err = strconv.Atoi(number); err == nil {
		err = cost.Scan(text)
	}
	return day, cost, err
}

// place finds a leaf's node. Folded resources keep their larger meters, which say what short-lived ones were.
func (n *Node) place(l leaf) *Node {
	if !l.service.Valid {
		return n.rest("Smaller services")
	}
	n = n.part(l.service.String, cmp.Or(l.service.String, bill.Service.Blank()), "")
	if !l.group.Valid {
		return n.rest("Smaller groups")
	}
	n = n.part(l.subscription.String+"/"+l.group.String, cmp.Or(l.group.String, bill.ResourceGroup.Blank()),
		cmp.Or(l.owner.String, l.subscription.String))
	if id := l.resource.String; l.resource.Valid {
		n = n.part(id, cmp.Or(bill.ResourceName(id), bill.Resource.Blank()), analyze.Whereabouts(id))
	} else {
		n = n.rest("Smaller resources")
	}
	if !l.meter.Valid {
		return n.rest("Smaller meters")
	}
	return n.part(strings.ToLower(l.subcategory.String+"/"+l.meter.String),
		cmp.Or(l.meter.String, bill.Meter.Blank()), l.subcategory.String)
}

func (n *Node) part(key, name, where string) *Node {
	if n.byKey == nil {
		n.byKey = map[string]*Node{}
	}
	if n.byKey[key] == nil {
		n.byKey[key] = &Node{Name: name, Where: where}
		n.Parts = append(n.Parts, n.byKey[key])
	}
	return n.byKey[key]
}

func (n *Node) rest(name string) *Node {
	rest := n.part("\x00", name, "") // no stored name holds NUL
	rest.Folded = true
	return rest
}

// sum works out the totals, and drops the parts that have no cost on any of the days.
func (n *Node) sum() {
	uses := map[string]int{}
	n.Parts = slices.DeleteFunc(n.Parts, func(p *Node) bool {
		p.sum()
		return len(p.Parts) == 0 && !slices.ContainsFunc(p.Days, func(m bill.Money) bool { return !m.IsZero() })
	})
	for _, p := range n.Parts {
		n.Cost, n.Previous = n.Cost.Add(p.Cost), n.Previous.Add(p.Previous)
		uses[p.Name]++
	}
	for _, p := range n.Parts {
		if uses[p.Name] == 1 {
			p.Where = ""
		}
	}
	slices.SortStableFunc(n.Parts, func(a, b *Node) int {
		return cmp.Or(b.Cost.Cmp(a.Cost), b.Previous.Cmp(a.Previous))
	})
}

func (n *Node) round(places int32) {
	if len(n.Parts) == 0 {
		return
	}
	var costs, previous []*bill.Money
	for _, p := range n.Parts {
		costs, previous = append(costs, &p.Cost), append(previous, &p.Previous)
	}
	bill.Apportion(n.Cost, places, costs...)
	bill.Apportion(n.Previous, places, previous...)
	for _, p := range n.Parts {
		p.round(places)
	}
}
