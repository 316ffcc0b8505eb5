package reportdir

import "testing"

const exampleFolder = "../../../examples/report"

// The tests of cmd/spend hold the example to what the demo gives.
func TestTheExampleAddsUp(t *testing.T) {
	addsUp(t, filesIn(t, exampleFolder)["2022-04.html"])
}
