package disguise

import "testing"

func TestRevealSpellsOutWhatIsDisguised(t *testing.T) {
	for text, want := range map[string]string{
		"pass\u200bword":                  "pass⟨U+200B⟩word",
		"a\u200db":                        "a⟨U+200D⟩b",
		"ok\U000e0068\U000e0069.":         "ok⟨invisible tags: hi⟩.",
		"😀\ufe0f\ufe01\ufe02":             "😀⟨U+FE0F⟩⟨U+FE01⟩⟨U+FE02⟩",
		"a\u3164":                         "a⟨U+3164⟩",
		"a\u202eb\x1b":                    `a\u202eb\x1b`,
		"https://ex\u0430mple.org":        "https://ex⟨U+0430⟩mple.org",
		"https://\u0430\u0441\u0435.org/": "https://⟨U+0430⟩⟨U+0441⟩⟨U+0435⟩.org/",
		"g\u03bf":                         "g⟨U+03BF⟩",
		"p\uff41y":                        "p⟨U+FF41⟩y",
		"\u00a0":                          "⟨U+00A0⟩",
	} {
		if got := Reveal(text); got != want {
			t.Errorf("%+q: got %+q", text, got)
		}
	}
}

func TestWhatScriptsAndEmojiNeedIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"сорок лет, and οδός", "5 μs, TNFα, café", "10\u00a0kg", "PDF-файл", "https://ru.example.org/сорок", "Go语言とＡＩ",
		"👩\u200d🌾 ❤\ufe0f\u200d🔥 ⚠\ufe0f ↔\ufe0f 1\ufe0f\u20e3 👍🏽", "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
		"می\u200cروم", "क्\u200dष", "葛\U000e0100", "שלום\u200f!",
	} {
		if got := Reveal(text); got != text {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func TestDescribe(t *testing.T) {
	for text, want := range map[string]string{
		"a\u200b":               "an invisible character, U+200B",
		"\u200b\u200c":          "2 invisible characters (U+200B and on)",
		"\U000e0068\U000e0069":  `2 invisible tag characters (U+E0068 and on) spell "hi"`,
		"https://ex\u0430mple/": `U+0430 (Cyrillic) looks like "a"`,
	} {
		if found := Find(text); len(found) != 1 || found[0].Describe(text) != want {
			t.Errorf("%+q: found %v, want %s", text, found, want)
		}
	}
}
