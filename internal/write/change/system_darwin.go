package change

import "golang.org/x/sys/unix"

func systemExchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

func systemRenameIfFree(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// isOpenForWriting is always false, since macOS cannot be asked.
func isOpenForWriting(string) bool { return false }
