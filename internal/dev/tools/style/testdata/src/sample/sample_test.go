package sample

var (
	_ = []point{{1, 2}}
	_ = point{1, 2} // want "without field names"
)
