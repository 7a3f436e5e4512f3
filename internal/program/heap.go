package program

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
)

// TuneHeap lets the heap grow to 64 MB before the collector first runs, since most commands end within milliseconds.
// A command that gets that far goes on at the usual pace, and under a cap on memory collects early enough to stay below it.
func TuneHeap() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	usual := debug.SetGCPercent(1600)
	runtime.AddCleanup(new([64]byte), func(percent int) {
		debug.SetGCPercent(percent)
		if limit := memoryCap(); limit < math.MaxInt64 {
			debug.SetMemoryLimit(limit / 2)
		}
	}, usual)
}

// memoryCap returns the smallest limit that Linux has set for the process or its container.
func memoryCap() int64 {
	limit := int64(math.MaxInt64)
	for _, file := range [...]string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes", "/proc/self/limits"} {
		data, _ := os.ReadFile(file) // another system has none of these
		text := string(data)
		if _, rest, ok := strings.Cut(text, "Max data size"); ok {
			text = rest
		}
		if words := strings.Fields(text); len(words) > 0 {
			if n, err := strconv.ParseInt(words[0], 10, 64); err == nil && n > 0 {
				limit = min(limit, n)
			}
		}
	}
	return limit
}
