package render

import (
	"regexp"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
)

// The elements that a page may have, with spaces between.
const (
	inlineTags = "a b code del em i ins kbd mark q s small span strong sub sup u"
	blockTags  = "blockquote details div dl figcaption figure h1 h2 h3 h4 h5 h6 ol pre summary table ul"
	// selfEndingTags need no end tag.
	selfEndingTags = "br caption col colgroup dd dt hr li p tbody td tfoot th thead tr"
	// mediaTags are written anew from their sources, as a player, a picture or a link.
	mediaTags = "audio embed iframe img source video"
	// droppedTags leave only their content. A tag that is in none of these lists, such as the <T> of List<T>, is shown as text.
	droppedTags = "abbr article aside big center cite font footer header nav nobr picture samp section time tt var wbr"
)

// classes are those that the style sheet has for an article, and for nothing around it.
const classes = "attribution big broken byline callout callout-title conum embed example footnotes inert lead line-through marked math overline " +
	"remote sidebar small source tag task title underline verse"

// ownIDPrefix starts the ids of the elements around an article, and so none of a page's.
const ownIDPrefix = "wikitool-"

// policy is the last word on what is served. Whatever the steps before it let through, nothing else is.
var policy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowNoAttrs().OnElements(strings.Fields(inlineTags + " " + blockTags + " " + selfEndingTags)...)
	p.AllowAttrs("id", "title", "lang").Globally()
	p.AllowAttrs("dir").Matching(bluemonday.Direction).Globally()
	p.AllowAttrs("class").Matching(regexp.MustCompile(`^(?:(?:` + strings.ReplaceAll(classes, " ", "|") + `)(?: |$))+$`)).Globally()

	p.AllowRelativeURLs(true)
	p.AllowURLSchemes("http", "https", "mailto")
	p.AllowAttrs("href").OnElements("a")
	p.AllowAttrs("src").Matching(regexp.MustCompile(`^/file/`)).OnElements("img", "audio", "video")
	p.AllowAttrs("alt", "loading").OnElements("img")
	p.AllowAttrs("controls", "preload").OnElements("audio", "video")
	p.AllowAttrs("width", "height").Matching(bluemonday.NumberOrPercent).OnElements("img", "video", "col")

	p.AllowAttrs("colspan", "rowspan").Matching(bluemonday.Integer).OnElements("td", "th")
	p.AllowAttrs("valign").Matching(bluemonday.CellVerticalAlign).OnElements("td", "th")
	p.AllowAttrs("align").Matching(bluemonday.CellAlign).OnElements("td", "th", "p", "div", "h1", "h2", "h3", "h4", "h5", "h6")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("type").Matching(bluemonday.ListType).OnElements("ol")
	p.AllowAttrs("reversed").OnElements("ol")
	p.AllowAttrs("open").OnElements("details")
	p.AllowAttrs("data-callout").OnElements("div", "details")
	p.AllowAttrs("data-language").OnElements("pre")
	return p
})
