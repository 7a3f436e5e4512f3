package tune

import (
	"fmt"
	"slices"
	"strconv"

	"wikitool/gates"
	"wikitool/internal/text/plain"
)

const (
	// fewestCommits is the least history from which limits are drawn.
	fewestCommits = 20
	// mostFiles bounds the file limit. However usual a larger change is, nobody has read it by accident.
	mostFiles = 50
)

// limitSettings raises the limits on files to just above what is usual. It never lowers one.
func limitSettings(commits []commit, now gates.Limits) []Setting {
	if len(commits) < fewestCommits {
		return nil
	}
	sizes := make([]int, len(commits))
	hours := make([]int, len(commits))
	for i, c := range commits {
		sizes[i] = len(c.files)
		hours[i] = len(filesWithinAnHour(commits[:i+1], c.time))
	}
	var settings []Setting
	files := now.Files
	if size := usual(sizes); size >= now.Files && now.Files < mostFiles {
		files = min(roundAbove(size), mostFiles)
		reason := fmt.Sprintf("19 in 20 of the last %d commits change at most %s", len(commits), plain.Count(size, "file"))
		if files <= size {
			reason += fmt.Sprintf(", but tuning goes no higher than %d", mostFiles)
		}
		settings = append(settings, newSetting(strconv.Itoa(files), reason, "publish", "confirm_at", "files"))
	}
	// As in the defaults, an hour has room for two changes of the largest size. A busy wiki gets up to four.
	hourly := now.FilesPerHour
	reason := "twice the file limit, as in the defaults"
	if files > now.Files {
		hourly = max(hourly, 2*files)
	}
	if busy := usual(hours); busy >= hourly && hourly < 4*files {
		hourly = min(roundAbove(busy), 4*files)
		reason = fmt.Sprintf("with the hour before it, 19 in 20 of the last %d commits change at most %s", len(commits), plain.Count(busy, "file"))
		if hourly <= busy {
			reason += ", but tuning goes no higher than four times the file limit"
		}
	}
	if hourly > now.FilesPerHour {
		settings = append(settings, newSetting(strconv.Itoa(hourly), reason, "publish", "confirm_at", "files_per_hour"))
	}
	return settings
}

// usual returns the figure that 19 in 20 do not exceed, so that an import or a reorganisation does not set the limit.
func usual(figures []int) int {
	sorted := slices.Sorted(slices.Values(figures))
	return sorted[(19*len(sorted)+19)/20-1]
}

// roundAbove returns the next multiple of five.
func roundAbove(n int) int { return n/5*5 + 5 }
