package sample

type point struct{ x, y int }

func conditions(n int) {
	if m := n + 1; m > 0 {
		return
	}
	if n = n + 1; n > 0 { // want "side effect"
		return
	}
	switch n++; n { // want "side effect"
	}
}

func assignments(a, b int) {
	a, b = b, a
	for i, j := 0, b; i < j; i, j = i+1, j-1 {
	}
	if got, want := a, b; got != want {
		a, b = 1, 2 // want "several assignments"
	}
}

var (
	_ = point{x: 1}
	_ = []int{1, 2}
	_ = point{1, 2}      // want "without field names"
	_ = []*point{{1, 2}} // want "without field names"
)
