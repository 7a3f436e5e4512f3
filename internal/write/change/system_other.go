//go:build !linux && !darwin

package change

import "errors"

func systemExchange(string, string) error { return errors.ErrUnsupported }

func systemRenameIfFree(string, string) error { return errors.ErrUnsupported }

// isOpenForWriting is always false. On Windows, the rename of such a file usually fails instead.
func isOpenForWriting(string) bool { return false }
