//go:build !unix

package main

import "os"

func peakMB(*os.ProcessState) float64 { return 0 }
