package corpus

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/parallel"
	"wikitool/internal/text/relpath"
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
	kind fileKind
	stat cache.FileStat
}

func failedStat(err error) fileState {
	if errors.Is(err, fs.ErrPermission) {
		return fileState{kind: forbidden}
	}
	return fileState{}
}

// statAll looks at the files, which are sorted paths from root.
func statAll(ctx context.Context, root string, files []relpath.Wiki) ([]fileState, error) {
	states := make([]fileState, len(files))
	byWorker := make([]folderStatter, parallel.Workers())
	defer func() {
		for i := range byWorker {
			byWorker[i].close()
		}
	}()
	return states, parallel.For(ctx, len(files), func(worker, i int) { states[i] = byWorker[worker].stat(root, files[i]) })
}

// trustedStat returns a file's stat data if any later write must change it, and else the zero value. A
// file that was written just before start may be written again in the same tick of the file system's
// clock, which would not show.
func trustedStat(fileStat cache.FileStat, start time.Time) cache.FileStat {
	tick := 20 * time.Millisecond
	if fileStat.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	if fileStat.Changed > start.Add(-tick).UnixNano() {
		return cache.FileStat{}
	}
	return fileStat
}

func unchanged(then, now cache.FileStat) bool { return then == now && then != cache.FileStat{} }
