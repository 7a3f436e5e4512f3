// Command dist builds the release archives. The same commit and the same Go give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wikitool/internal/cli"
)

type release struct {
	version, ldflags string
	time             time.Time
}

func main() {
	version := flag.String("version", "dev", "the version in the archives' names")
	ldflags := flag.String("ldflags", "", "flags for the linker")
	seconds := flag.Int64("time", 0, "the time of every file, in seconds since 1970")
	flag.Parse()
	// A zip file knows no time before 1980.
	r := release{version: *version, ldflags: *ldflags, time: time.Unix(max(*seconds, 315532800), 0).UTC()}
	if err := r.write("dist"); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func (r release) write(dir string) error {
	common, err := r.documents()
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return err
	}
	var sums []byte
	for _, system := range []string{"darwin", "linux", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name, data, err := r.archive(platform{system: system, arch: arch}, common)
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, name), data, 0o666)
			}
			if err != nil {
				return err
			}
			fmt.Println(filepath.Join(dir, name))
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
		}
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o666)
}

// documents returns the files that every archive has.
func (r release) documents() ([]file, error) {
	files := []file{{name: "man/wikitool.1", data: []byte(cli.ManPage(r.version, r.time.Format(time.DateOnly)))}}
	for shell, name := range map[string]string{"bash": "wikitool.bash", "zsh": "_wikitool", "fish": "wikitool.fish"} {
		script, _ := cli.Completion(shell)
		files = append(files, file{name: "completions/" + name, data: []byte(script)})
	}
	docs, err := fs.Glob(os.DirFS("."), "docs/*.*")
	if err != nil {
		return nil, err
	}
	for _, name := range append(docs, "README.md", "INSTALL-MCP.md", "AGENTS.md") {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: name, data: data})
	}
	return files, nil
}

type platform struct{ system, arch string }

// goCommand runs the go command for a platform, without the settings that would change what it builds.
func (p platform) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+p.system, "GOARCH="+p.arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly", "GOWORK=off")
	var out bytes.Buffer
	cmd.Stdout = &out
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("go %s for %s/%s: %w", args[0], p.system, p.arch, err)
	}
	return strings.TrimSpace(out.String()), nil
}

func (r release) archive(p platform, common []file) (name string, data []byte, err error) {
	program := file{name: "wikitool", executable: true}
	extension := ".tar.gz"
	pack := packTar
	if p.system == "windows" {
		program.name = "wikitool.exe"
		extension = ".zip"
		pack = packZip
	}
	dir, err := os.MkdirTemp("", "wikitool-dist-")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // it is in the system's temporary folder
	built := filepath.Join(dir, program.name)
	if _, err := p.goCommand("build", "-trimpath", "-buildvcs=false", "-ldflags", r.ldflags, "-o", built, "./cmd/wikitool"); err != nil {
		return "", nil, err
	}
	program.data, err = os.ReadFile(built)
	if err != nil {
		return "", nil, err
	}
	licences, err := notices(p)
	if err != nil {
		return "", nil, err
	}
	files := append(slices.Clone(common), program, file{name: "THIRD-PARTY-NOTICES.txt", data: licences})
	slices.SortFunc(files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	folder := fmt.Sprintf("wikitool-%s-%s-%s", r.version, p.system, p.arch)
	data, err = pack(folder, files, r.time)
	return folder + extension, data, err
}
