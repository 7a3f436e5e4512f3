package page

import (
	"net/url"
	"strings"
	"unicode/utf8"
)

// ParseWikilink reads a whole "[[...]]". The span of the result is relative to link.
func ParseWikilink(link string, opts Options) (Ref, bool) {
	ref := Ref{Kind: Wikilink, Start: 2, End: len(link) - 2}
	if pipe := strings.IndexByte(link, '|'); pipe >= 0 && opts.Wikilinks != NameOnly {
		ref.Flags |= Labelled
		switch {
		case opts.Wikilinks == LabelFirst:
			ref.Start = pipe + 1
		case link[pipe-1] == '\\':
			ref.End = pipe - 1
		default:
			ref.End = pipe
		}
	}
	written := link[ref.Start:ref.End]
	ref.Start += len(written) - len(strings.TrimLeft(written, " \t"))
	written = strings.Trim(written, " \t")
	ref.End = ref.Start + len(written)
	target, fragment, _ := strings.Cut(written, "#")
	if opts.Wikilinks == NameOnly {
		target = written
		fragment = ""
	}
	ref.Target = strings.TrimSpace(target)
	ref.Fragment = strings.TrimSpace(fragment)
	switch {
	case written == "", opts.Wikilinks == NoWikilinks, strings.ContainsAny(ref.Target, "[]"), strings.Contains(link, "://") && (IsExternal(written) || strings.Contains(link, "|http")):
		return ref, false
	case written == "_TOC_", written == "_TOSP_", strings.EqualFold(written, "toc"):
		return ref, false // a table of contents on GitLab, Azure DevOps and VitePress
	}
	return ref, true
}

// ParseURL reads the destination of a link. It reports false for one that leaves the wiki.
func ParseURL(dest string) (Ref, bool) {
	if dest == "" || IsExternal(dest) {
		return Ref{}, false
	}
	target, fragment, _ := strings.Cut(dest, "#")
	target, _, _ = strings.Cut(target, "?")
	return Ref{Kind: Link, Target: unescape(target), Fragment: unescape(fragment)}, true
}

func unescape(s string) string {
	if decoded, err := url.PathUnescape(s); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return strings.ReplaceAll(s, "%20", " ")
}

// IsExternal reports whether dest starts with a URL scheme or a host.
func IsExternal(dest string) bool {
	scheme, _, found := strings.Cut(dest, ":")
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	isScheme := scheme != "" && strings.Contains(letters, scheme[:1]) && strings.Trim(scheme, letters+"0123456789+.-") == ""
	return strings.HasPrefix(dest, "//") || found && isScheme
}
