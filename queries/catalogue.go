package queries

import (
	"encoding/csv"
	"fmt"
)

// service is the catalogue's rules for one meter category, in order.
type service struct {
	Pattern string
	Rules   []rule
}

type rule struct{ Subcategory, Meter, Family string }

func catalogue() ([]service, error) {
	file, err := files.Open("meters.csv")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("meter catalogue: %w", err)
	}
	var services []service
	for _, row := range rows[1:] {
		if len(services) == 0 || services[len(services)-1].Pattern != row[0] {
			services = append(services, service{Pattern: row[0]})
		}
		last := &services[len(services)-1]
		last.Rules = append(last.Rules, rule{row[1], row[2], row[3]})
	}
	return services, nil
}
