package analyze

import (
	"errors"
	"slices"

	"spend/internal/bill"
	"spend/internal/engine"
)

// checkDimensions refuses a dimension that the engine lacks.
func checkDimensions(e Engine, dimensions ...bill.Dimension) error {
	if _, ok := e.(engine.ManyClients); !ok && slices.Contains(dimensions, bill.Client) {
		return errors.New(
			"a store holds one client, so client is a dimension only on a cluster: add --engine, or choose a store with --client")
	}
	return nil
}

// checkClients refuses a filter that the engine cannot apply, and takes on its caveats.
func (f *Frame) checkClients(e Engine, period bill.Period) error {
	for _, filter := range f.Where {
		if err := checkDimensions(e, filter.Dimension); err != nil {
			return err
		}
	}
	if many, ok := e.(engine.ManyClients); ok {
		for _, caveat := range many.Caveats(f.Basis, period) {
			f.Warn("%s", caveat)
		}
	}
	return nil
}
