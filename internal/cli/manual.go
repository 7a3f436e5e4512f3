package cli

import (
	"fmt"
	"strings"
)

// Reference returns every command's help, as Markdown.
func Reference() string {
	var b strings.Builder
	b.WriteString("# Command reference\n\nThis page is generated from the program by `make docs`.\n\n```text\n" + helpFor(nil) + "```\n")
	walk(func(l *commandLine) {
		fmt.Fprintf(&b, "\n%s %s\n\n```text\n%s```\n", strings.Repeat("#", len(l.path)+1), l.name(), helpFor(l.path))
	})
	return b.String()
}

// ManPage returns the same, as a manual page.
func ManPage(version, date string) string {
	var b strings.Builder
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "^", `\(ha`, "\n", "\n.br\n\\&").Replace
	// write takes a format of requests, and text for it that is never read as one.
	write := func(format string, texts ...string) {
		args := make([]any, len(texts))
		for i, text := range texts {
			args[i] = `\&` + escape(text)
		}
		fmt.Fprintf(&b, format+"\n", args...)
	}
	flags := func(flags []flag) {
		for _, f := range flags {
			write(".TP\n\\fB%s\\fR\n%s", f.spelling(), f.usage)
		}
	}
	fmt.Fprintf(&b, ".TH WIKITOOL 1 %q %q\n.nh\n.ad l\n", date, "wikitool "+version)
	write(".SH NAME\nwikitool \\- search, check and publish a wiki that lives in git\n.SH SYNOPSIS\n\\fBwikitool\\fR COMMAND [ARGUMENT...] [FLAG...]")
	write(".SH OPTIONS\nFlags work before and after arguments. Most commands take these:")
	flags(commonFlags())
	write(".SH COMMANDS")
	walk(func(l *commandLine) {
		if c := l.command(); len(c.subs) == 0 {
			write(".SS %s\n%s", strings.TrimSpace(l.name()+" "+c.args), strings.TrimSpace(c.summary+".\n"+c.about))
			flags(c.flags)
			write(".PP\nExample: %s", c.example)
		}
	})
	write(".SH EXIT STATUS")
	for _, code := range [...]int{exitOK, exitFindings, exitUsage, exitFailed, exitRefused} {
		write(".TP\n%s\n%s", fmt.Sprint(code), exitMeaning(code))
	}
	write(".SH SEE ALSO\n\\fBgit\\fR(1), and the folder docs in the archive that this page came in.")
	return b.String()
}
