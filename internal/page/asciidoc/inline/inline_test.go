package inline

import "testing"

type document map[string]string

func (d document) Attribute(name string) (string, bool) {
	value, isSet := d[name]
	return value, isSet
}

func (d document) Count(name, first string) string {
	d[name] = Next(d[name], first)
	return d[name]
}

func (document) Address(_, target string) string { return target }
func (document) Footnote(id, note string) string { return "{note " + id + ":" + note + "}" }

func (document) CrossReference(_, target, label string) string {
	return "{xref " + target + ":" + label + "}"
}

// The elements are those that Asciidoctor 2.0 makes.
func TestConvert(t *testing.T) {
	for text, want := range map[string]string{
		"*a **b** c*":                      "<strong>a <strong>b</strong> c</strong>",
		"*_a_* _*b*_":                      "<strong><em>a</em></strong> <em>*b*</em>",
		"`*a*` *`b`*":                      "<code><strong>a</strong></code> <strong><code>b</code></strong>",
		"a*b* *c*d * e* <*f*>":             "a*b* <strong>c*d * e</strong> &lt;*f*&gt;",
		"*a\nb*":                           "<strong>a\nb</strong>",
		`\*a* \\**b**`:                     "*a* **b**",
		"a^b c^ d^e^":                      "a^b c^ d<sup>e</sup>",
		"[.big]#a# [#b]#c#":                `<span class="big ">a</span> <span id="b" class="">c</span>`,
		"{marks} *{empty}a*{empty}b":       "*a* <strong>a</strong>b",
		"{url}/a[b]":                       `<a href="https://example.org/a">b</a>`,
		"{counter:n} {counter:n} {n}":      "1 2 2",
		"link:++a b_c_++[d \\] e]":         `<a href="a b_c_">d ] e</a>`,
		"link:a[image:b.png[]]":            `<a href="a"><img src="b.png" alt="b"></a>`,
		"link:a[see https://example.org]":  `<a href="a">see https://example.org</a>`,
		"*https://example.org*;":           `<strong><a href="https://example.org">https://example.org</a></strong>;`,
		`"https://example.org"`:            "&#34;https://example.org&#34;",
		"<<a,b, `c`>> \\<<d>> << e >>":     "{xref a:b, <code>c</code>} &lt;&lt;d&gt;&gt; &lt;&lt; e &gt;&gt;",
		"footnote:[a xref:b[c] d]":         "{note :a {xref b:c} d}",
		"footnoteref:[a,b]":                "{note a:b}",
		"((a)) (((b))) ((c (d)))":          "a  c (d)",
		"kbd:[a] unknown:b[*c*]":           "kbd:[a] unknown:b[<strong>c</strong>]",
		"a +\nb + c":                       "a<br>\nb + c",
		`\(C) a\'b \-> a\--b \a`:           `(C) a&#39;b -&gt; a--b \a`,
		"pass:[<u>]a+++</u>+++ \\pass:[b]": "<u>a</u> pass:[b]",
		"\x00\x01\x02 *a*":                 "\ufffd\ufffd\ufffd <strong>a</strong>",
	} {
		doc := document{"marks": "*a*", "empty": "", "url": "https://example.org"}
		if got := Convert(text, Normal, doc); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSubsAreReplacedOrChanged(t *testing.T) {
	for list, want := range map[string]Subs{
		"quotes,macros":          Quotes | Macros,
		"+quotes":                Verbatim | Quotes,
		"attributes+, -callouts": SpecialCharacters | Attributes,
		"none":                   None,
	} {
		if got := Verbatim.With(list); got != want {
			t.Errorf("%s: got %b, want %b", list, got, want)
		}
	}
}
