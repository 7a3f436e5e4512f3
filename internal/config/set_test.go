package config

import "testing"

func TestSetKeepsTheRestOfTheFile(t *testing.T) {
	files := Assignment{Keys: []string{"publish", "confirm_at", "files"}, Value: "20", Comment: "why"}
	const why = "# Tuned files: why\n"
	for name, c := range map[string]struct{ text, want string }{
		"an empty file":   {"", "publish:\n  confirm_at:\n    " + why + "    files: 20\n"},
		"only a comment":  {"# Ours", "# Ours\n\npublish:\n  confirm_at:\n    " + why + "    files: 20\n"},
		"other keys":      {"types: t # ours\n", "types: t # ours\n\npublish:\n  confirm_at:\n    " + why + "    files: 20\n"},
		"an empty key":    {"publish:\ntypes: t\n", "publish:\n  confirm_at:\n    " + why + "    files: 20\ntypes: t\n"},
		"an empty value":  {"publish:\n confirm_at:\n  files:\n", "publish:\n confirm_at:\n  " + why + "  files: 20\n"},
		"a null":          {"publish: ~\n", why + "publish: {confirm_at: {files: 20}}\n"},
		"a value":         {"publish:\n  confirm_at:\n    files: '5' # few\n", "publish:\n  confirm_at:\n    " + why + "    files: 20 # few\n"},
		"in braces":       {"publish:\n  confirm_at: {lines: 10, files: 10}\n", "publish:\n  " + why + "  confirm_at: {lines: 10, files: 20}\n"},
		"new in braces":   {"publish: {remote: é, confirm_at: {}}\n", why + "publish: {remote: é, confirm_at: {files: 20}}\n"},
		"a second time":   {"# Tuned files: old\npublish: {confirm_at: {files: 15}}\n", why + "publish: {confirm_at: {files: 20}}\n"},
		"Windows' ends":   {"publish:\r\n  confirm_at: {files: 10}\r\n", "publish:\r\n  # Tuned files: why\r\n  confirm_at: {files: 20}\r\n"},
		"a key's comment": {"publish:\n    # Ours\n    remote: up\n", "publish:\n    confirm_at:\n      " + why + "      files: 20\n    # Ours\n    remote: up\n"},
	} {
		if got, err := Set(c.text, files); err != nil || got != c.want {
			t.Errorf("%s: %v\ngot  %q\nwant %q", name, err, got, c.want)
		}
	}
	if got, err := Set("types: t\n...\n", files); err == nil {
		t.Errorf("a setting was put after the end of the document: %q", got)
	}
}
