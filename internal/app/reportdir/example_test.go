package reportdir

import "testing"

// The tests of cmd/spend hold the example to what the demo gives.
func TestTheExampleAddsUp(t *testing.T) {
	addsUp(t, filesIn(t, "../../../examples/report")["2022-04.html"])
}
