package change

import (
	"context"
	"errors"
	"maps"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"wikitool/internal/dev/sandbox"
	"wikitool/internal/fault"
	"wikitool/internal/write/failpoint"
)

func TestMain(m *testing.M) { sandbox.Main(m, nil) }

const (
	before = "one\ntwo\nthree\nfour\nfive\n"
	after  = "ONE\ntwo\nthree\nfour\nfive\n"
)

// fixture is a folder with a locked writer, and with what that has told the user.
type fixture struct {
	sandbox.Dir
	*Writer
	notes []string
}

// onEachSystem runs a test with the swap of this system, and with that of one that has none.
func onEachSystem(t *testing.T, files sandbox.Files, test func(t *testing.T, f *fixture)) {
	t.Helper()
	for name, swap := range map[string]func(temp, file string) error{"in one step": exchange, "in steps": exchangeInSteps} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := sandbox.New(t, files)
			w, err := Lock(t.Context(), Place{Dir: d.Path})
			d.Must(err)
			defer w.Unlock()
			w.exchange = swap
			test(t, &fixture{Dir: d, Writer: w})
		})
	}
}

// interruptions says what happens the first time that each point is reached.
type interruptions map[failpoint.Point]func() error

func (f *fixture) apply(c Change, at interruptions) error {
	ctx := WithListener(context.Background(), func(note string) { f.notes = append(f.notes, note) })
	return f.Apply(failpoint.With(ctx, func(point failpoint.Point) error {
		interrupt := at[point]
		if interrupt == nil {
			return nil
		}
		delete(at, point)
		return interrupt()
	}), c)
}

func (f *fixture) replace(name string) File {
	return File{Path: f.Join(name), Old: VersionOf([]byte(before)), New: Text([]byte(after))}
}

func (f *fixture) saves(files sandbox.Files) func() error {
	return func() error {
		f.Write(files)
		return nil
	}
}

func diskFull() error { return syscall.ENOSPC }

func (f *fixture) expect(t *testing.T, want sandbox.Files) {
	t.Helper()
	if got := f.All(false); !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestAChangeReplacesCreatesRemovesAndRenames(t *testing.T) {
	files := sandbox.Files{"a": before, "was-file": before, "was-folder/x": before, "old/name": before}
	onEachSystem(t, files, func(t *testing.T, f *fixture) {
		f.Must(os.Chmod(f.Join("a"), 0o640))
		old := VersionOf([]byte(before))
		f.Must(f.apply(Change{
			Files: []File{
				f.replace("a"),
				{Path: f.Join("was-file/x"), New: Text([]byte("in a folder"))},
				{Path: f.Join("was-file"), Old: old},
				{Path: f.Join("was-folder"), New: Text([]byte("a file"))},
				{Path: f.Join("was-folder/x"), Old: old},
			},
			Renames: []Rename{{From: f.Join("old/name"), To: f.Join("new/deep/name")}},
		}, nil))
		f.expect(t, sandbox.Files{"a": after, "was-file/x": "in a folder", "was-folder": "a file", "new/deep/name": before})
		if exists(f.Join("old")) {
			t.Error("the emptied folder is left")
		}
		info, err := os.Stat(f.Join("a"))
		f.Must(err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o640 {
			t.Errorf("the mode is now %v", info.Mode())
		}
	})
}

func TestWhatAnotherProgramDoesJustBeforeTheSwapWins(t *testing.T) {
	for name, c := range map[string]struct {
		act  func(f *fixture) error
		want sandbox.Files
	}{
		"it saves in place": {
			act:  func(f *fixture) error { return os.WriteFile(f.Join("b"), []byte("saved"), 0o666) },
			want: sandbox.Files{"a": before, "b": "saved", "c": before},
		},
		"it saves by a rename": {
			act: func(f *fixture) error {
				f.Write(sandbox.Files{"swap": "saved"})
				return os.Rename(f.Join("swap"), f.Join("b"))
			},
			want: sandbox.Files{"a": before, "b": "saved", "c": before},
		},
		"it deletes the file": {
			act:  func(f *fixture) error { return os.Remove(f.Join("b")) },
			want: sandbox.Files{"a": before, "c": before},
		},
		"it makes the new file": {
			act:  func(f *fixture) error { return os.WriteFile(f.Join("new"), []byte("saved"), 0o666) },
			want: sandbox.Files{"a": before, "b": before, "c": before, "new": "saved"},
		},
		"it takes the new name": {
			act:  func(f *fixture) error { return os.WriteFile(f.Join("renamed"), []byte("saved"), 0o666) },
			want: sandbox.Files{"a": before, "b": before, "c": before, "renamed": "saved"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEachSystem(t, sandbox.Files{"a": before, "b": before, "c": before}, func(t *testing.T, f *fixture) {
				err := f.apply(Change{
					Files:   []File{f.replace("a"), f.replace("b"), {Path: f.Join("new"), New: Text([]byte(after))}},
					Renames: []Rename{{From: f.Join("c"), To: f.Join("renamed")}},
				}, interruptions{failpoint.SwapFile: func() error { return c.act(f) }})
				if !errors.Is(err, ErrChanged) {
					t.Errorf("got %v, want ErrChanged", err)
				}
				f.expect(t, c.want)
			})
		})
	}
}

func TestAddedLinesAreMergedButAHalfSavedFileIsNot(t *testing.T) {
	for name, c := range map[string]struct {
		saved, want string
		err         error
	}{
		"a line more": {saved: before + "six\n", want: after + "six\n"},
		"cut short":   {saved: "one\ntwo\nthree\n", want: "one\ntwo\nthree\n", err: ErrChanged},
		"emptied":     {saved: "", want: "", err: ErrChanged},
	} {
		t.Run(name, func(t *testing.T) {
			onEachSystem(t, sandbox.Files{"a": before}, func(t *testing.T, f *fixture) {
				file := f.replace("a")
				file.MergeAdditions = true
				err := f.apply(Change{Files: []File{file}}, interruptions{failpoint.StageFile: f.saves(sandbox.Files{"a": c.saved})})
				if !errors.Is(err, c.err) {
					t.Errorf("got %v, want %v", err, c.err)
				}
				f.expect(t, sandbox.Files{"a": c.want})
			})
		})
	}
}

func TestAnEditOnTopOfAFailedChangeIsCarriedBackOrElseBothVersionsStay(t *testing.T) {
	for name, c := range map[string]struct{ saved, want, kept string }{
		"in another line":     {saved: after + "six\n", want: before + "six\n"},
		"in the changed line": {saved: "ONE and more\n", want: "ONE and more\n", kept: before},
	} {
		t.Run(name, func(t *testing.T) {
			onEachSystem(t, sandbox.Files{"a": before}, func(t *testing.T, f *fixture) {
				err := f.apply(Change{Files: []File{f.replace("a")}}, interruptions{
					failpoint.CheckDisplaced: f.saves(sandbox.Files{"a": c.saved}),
					failpoint.JournalDone:    diskFull,
				})
				if !errors.Is(err, syscall.ENOSPC) {
					t.Errorf("got %v", err)
				}
				f.expect(t, sandbox.Files{"a": c.want})
				if got := f.textNamedInNotes(); got != c.kept {
					t.Errorf("the notes %q lead to %q, want %q", f.notes, got, c.kept)
				}
			})
		})
	}
}

func (f *fixture) textNamedInNotes() string {
	var text strings.Builder
	for _, kept := range Kept(f.Place) {
		if strings.Contains(strings.Join(f.notes, "\n"), kept) {
			data, err := os.ReadFile(kept)
			f.Must(err)
			text.Write(data)
		}
	}
	return text.String()
}

func TestAFailedTakeBackIsReportedAndLeftToTheNextWriter(t *testing.T) {
	onEachSystem(t, sandbox.Files{"a": before}, func(t *testing.T, f *fixture) {
		err := f.apply(Change{Files: []File{f.replace("a")}}, interruptions{failpoint.JournalDone: diskFull, failpoint.PutBack: diskFull})
		failure, explained := errors.AsType[*fault.Error](err)
		if !explained || !strings.Contains(err.Error(), "could not be taken back") || strings.Contains(failure.Hint, "as it was") {
			t.Fatalf("got %#v", err)
		}
		f.Must(f.recover(WithListener(t.Context(), func(string) {})))
		f.expect(t, sandbox.Files{"a": before})
	})
}

func TestAFileThatIsOpenForWritingIsNotSwappedAwayFromItsWriter(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells whether a file is open")
	}
	for _, point := range []failpoint.Point{failpoint.StageFile, failpoint.SwapFile} {
		t.Run("opened at "+string(point), func(t *testing.T) {
			t.Parallel()
			onEachSystem(t, sandbox.Files{"a": before}, func(t *testing.T, f *fixture) {
				var log *os.File
				err := f.apply(Change{Files: []File{f.replace("a")}}, interruptions{point: func() (err error) {
					log, err = os.OpenFile(f.Join("a"), os.O_WRONLY|os.O_APPEND, 0)
					return err
				}})
				if !errors.Is(err, errOpenForWriting) {
					t.Errorf("got %v", err)
				}
				_, err = log.WriteString("six\n")
				f.Must(errors.Join(err, log.Close()))
				f.expect(t, sandbox.Files{"a": before + "six\n"})
			})
		})
	}
}

// Elsewhere a writer cannot be seen, so the displaced file is looked at once more.
func TestALateWriteToTheDisplacedFileIsMerged(t *testing.T) {
	onEachSystem(t, sandbox.Files{"a": before}, func(t *testing.T, f *fixture) {
		sameFile := f.Join("../link")
		f.Must(os.Link(f.Join("a"), sameFile))
		f.Must(f.apply(Change{Files: []File{f.replace("a")}}, interruptions{
			failpoint.DiscardDisplaced: func() error { return os.WriteFile(sameFile, []byte(before+"six\n"), 0o666) },
		}))
		f.expect(t, sandbox.Files{"a": after + "six\n"})
	})
}

func TestARenameByLinkNeverReplaces(t *testing.T) {
	d := sandbox.New(t, sandbox.Files{"a": "A", "b": "B"})
	if err := renameByLink(d.Join("a"), d.Join("b")); !errors.Is(err, os.ErrExist) {
		t.Errorf("got %v", err)
	}
	d.Must(renameByLink(d.Join("a"), d.Join("c")))
	if got, want := d.All(false), (sandbox.Files{"b": "B", "c": "A"}); !maps.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
