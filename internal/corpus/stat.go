package corpus

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/parallel"
)

// fileKind is what lstat found at a path.
type fileKind uint8

const (
	// absent also covers pipes, sockets and devices, which could block a reader.
	absent fileKind = iota
	regular
	symlink
	folder
	forbidden
)

type fileState struct {
	kind  fileKind
	stamp cache.Stamp
}

func failedStat(err error) fileState {
	if errors.Is(err, fs.ErrPermission) {
		return fileState{kind: forbidden}
	}
	return fileState{}
}

// statAll looks at the files, which are sorted paths from root.
func statAll(ctx context.Context, root string, files []string) ([]fileState, error) {
	states := make([]fileState, len(files))
	statters := make([]statter, parallel.Workers())
	defer func() {
		for i := range statters {
			statters[i].close()
		}
	}()
	return states, parallel.For(ctx, len(files), func(worker, i int) { states[i] = statters[worker].stat(root, files[i]) })
}

// settled returns stamp if any later write must change it, and else the zero
// stamp. A write in the same tick of the file system's clock would not.
func settled(stamp cache.Stamp, start time.Time) cache.Stamp {
	tick := 20 * time.Millisecond
	if stamp.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	if stamp.Changed > start.Add(-tick).UnixNano() {
		return cache.Stamp{}
	}
	return stamp
}

func unchanged(then, now cache.Stamp) bool { return then == now && then != cache.Stamp{} }
