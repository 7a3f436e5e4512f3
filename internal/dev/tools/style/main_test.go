package main

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"
)

// The "want" comments in testdata say which lines must be reported. No other may be.
func TestPackedStatementsAreReportedAndPlainOnesAreNot(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), analyzer(), "sample")
}
