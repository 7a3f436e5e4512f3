package review

import (
	"wikitool/gates"
	"wikitool/internal/outgoing/digest"
	"wikitool/internal/outgoing/report"
)

// File is the change to one file, with its text.
type File struct {
	report.FileChange
	Diff digest.Diff
	// IsPage is true if it is a page, or was one until it was deleted.
	IsPage bool
}

// Folder is the files of one folder, or the deleted ones.
type Folder struct {
	Name           string
	Files          []File
	Added, Removed int
}

// Rest returns, by folder, the files of which the groups do not say everything.
func (r *Review) Rest() []Folder { return r.folders(false) }

// Grouped returns the other files.
func (r *Review) Grouped() []Folder { return r.folders(true) }

func (r *Review) folders(grouped bool) []Folder {
	// Two names may be masked alike, so a change can stand for several files.
	files := map[report.FileChange][]File{}
	var changes []report.FileChange
	for i, change := range r.Changes {
		if r.Diffs[i].Grouped == grouped {
			changes = append(changes, change)
			measured := r.Report.Change.Files[i]
			isPage := measured.New.Page || measured.Old.Page && measured.Status == gates.Deleted
			files[change] = append(files[change], File{FileChange: change, Diff: r.Diffs[i], IsPage: isPage})
		}
	}
	var folders []Folder
	for _, listed := range report.Folders(changes) {
		folder := Folder{Name: listed.Name, Added: listed.Added, Removed: listed.Removed}
		for _, change := range listed.Files {
			folder.Files = append(folder.Files, files[change][0])
			files[change] = files[change][1:]
		}
		folders = append(folders, folder)
	}
	return folders
}
