package program

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"sync"
)

// BuildID tells this build of the program from every other, development builds included.
func BuildID() string { return buildID() }

// The answer is kept, since an upgrade may replace the file under a running server.
var buildID = sync.OnceValue(func() string {
	hash := sha256.New()
	fmt.Fprintln(hash, version, commit)
	if self, err := openSelf(); err == nil {
		defer self.Close()
		describeExecutable(hash, self)
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
})

// openSelf prefers Linux's link to the running file, which outlasts that file's replacement.
func openSelf() (*os.File, error) {
	if self, err := os.Open("/proc/self/exe"); err == nil {
		return self, nil
	}
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// describeExecutable writes what differs between two builds, without reading the whole file.
// Go's linker puts a hash of the content near the start, and the time covers a build that has none.
func describeExecutable(w io.Writer, executable *os.File) {
	const headSize = 32 << 10
	_, _ = io.CopyN(w, executable, headSize) // the other facts still count
	if info, err := executable.Stat(); err == nil {
		fmt.Fprintln(w, info.Size(), info.ModTime().UnixNano())
	}
}
