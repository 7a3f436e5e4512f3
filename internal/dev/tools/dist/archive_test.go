package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"testing"
	"time"
)

func TestAnArchiveKeepsTheProgramExecutableAndHasNothingOfThisMachine(t *testing.T) {
	at := time.Date(2026, 1, 2, 3, 4, 6, 0, time.UTC)
	files := []file{{name: "wikitool", data: []byte("program"), executable: true}}
	check := func(name string, info fs.FileInfo, content io.Reader) {
		t.Helper()
		data, err := io.ReadAll(content)
		if err != nil || name != "folder/wikitool" || info.Mode() != 0o755 || !info.ModTime().Equal(at) || string(data) != "program" {
			t.Errorf("%s: mode %v, time %v, content %q, error %v", name, info.Mode(), info.ModTime(), data, err)
		}
	}

	unzipped := must(gzip.NewReader(bytes.NewReader(must(packTar("folder", files, at)))))
	entries := tar.NewReader(unzipped)
	header := must(entries.Next())
	check(header.Name, header.FileInfo(), entries)
	if header.Uid != 0 || header.Uname != "" || !unzipped.ModTime.IsZero() {
		t.Errorf("the archive records its maker: %+v, %v", header, unzipped.ModTime)
	}

	data := must(packZip("folder", files, at))
	entry := must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File[0]
	check(entry.Name, entry.FileInfo(), must(entry.Open()))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
