package change

import "golang.org/x/sys/unix"

func systemExchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

func systemRenameIfFree(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// isOpenForWriting reports whether some process is known to have a file open for writing.
// Linux refuses a read lease on just such a file. It grants leases only to a file's owner.
func isOpenForWriting(path string) bool {
	var info unix.Stat_t
	if unix.Lstat(path, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG {
		return false
	}
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(file) }() // nothing was written
	_, err = unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		// A child process that is being started may hold a copy of the descriptor, so closing it is not enough.
		_, _ = unix.FcntlInt(uintptr(file), unix.F_SETLEASE, unix.F_UNLCK)
	}
	return err == unix.EAGAIN && !isOnNetwork(file)
}

// isOnNetwork reports whether a file is on a file system that refuses leases for reasons of its own.
func isOnNetwork(file int) bool {
	var system unix.Statfs_t
	if unix.Fstatfs(file, &system) != nil {
		return true
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return true
	}
	return false
}
