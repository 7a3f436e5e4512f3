// Package parallel spreads a loop over the machine's cores.
//
// [For] is the loop. A caller that needs scratch space makes one for each of [Workers].
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers is the bound on the worker numbers that For hands out.
func Workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// For calls fn for every i below n. Calls with the same worker number never
// overlap. It stops early only when ctx ends, and returns the reason.
func For(ctx context.Context, n int, fn func(worker, i int)) error {
	workers := min(Workers(), n)
	step := min(n/(8*Workers())+1, 64)
	var next atomic.Int64
	var wg sync.WaitGroup
	for worker := range workers {
		wg.Go(func() {
			for ctx.Err() == nil {
				end := int(next.Add(int64(step)))
				for i := end - step; i < min(end, n); i++ {
					fn(worker, i)
				}
				if end >= n {
					return
				}
			}
		})
	}
	wg.Wait()
	return ctx.Err()
}
