//go:build unix

package corpus

import (
	"path"

	"golang.org/x/sys/unix"

	"wikitool/internal/corpus/cache"
	"wikitool/internal/text/relpath"
)

// openFlags keep a file that has just become a pipe from blocking its reader.
const openFlags = unix.O_RDONLY | unix.O_NONBLOCK

// folderStatter keeps the last folder open, which halves the cost of a stat.
type folderStatter struct {
	folder string
	fd     int
	open   bool
}

func (s *folderStatter) stat(root string, file relpath.Wiki) fileState {
	dir, name := path.Split(string(file))
	if !s.open || dir != s.folder {
		s.close()
		fd, err := unix.Open(root+"/"+dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return lstat(root + "/" + string(file))
		}
		s.folder = dir
		s.fd = fd
		s.open = true
	}
	return statAt(s.fd, name, unix.AT_SYMLINK_NOFOLLOW)
}

func (s *folderStatter) close() {
	if s.open {
		_ = unix.Close(s.fd) // it was only read
		s.open = false
	}
}

func lstat(name string) fileState { return statAt(unix.AT_FDCWD, name, unix.AT_SYMLINK_NOFOLLOW) }

func stat(name string) fileState { return statAt(unix.AT_FDCWD, name, 0) }

func statAt(dir int, name string, flags int) fileState {
	var st unix.Stat_t
	err := unix.Fstatat(dir, name, &st, flags)
	for err == unix.EINTR {
		err = unix.Fstatat(dir, name, &st, flags)
	}
	if err != nil {
		return failedStat(err)
	}
	state := fileState{stat: cache.FileStat{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: int64(st.Ino)}}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		state.kind = regular
	case unix.S_IFLNK:
		state.kind = symlink
	case unix.S_IFDIR:
		state.kind = folder
	}
	return state
}
