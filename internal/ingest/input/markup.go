package input

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"ensue/internal/lang/text"
)

var (
	tag = regexp.MustCompile(`(?i)</[a-z]\w*>|<(?:br|p|hr|img|a|div|li)(?:\s[^<>]*)?/?>`)

	// unread elements are not the story. Captions and credits would be taken for its events.
	unread = text.Set(`aside audio button canvas dialog figcaption figure footer head iframe label map math menu nav
		noscript object script select style svg template textarea title video`)
	blocks = text.Set(`address article blockquote body caption center dd details div dl dt fieldset form h1 h2 h3 h4 h5 h6
		header hr li main ol p pre section summary table td th tr ul`)

	// pointer is a link that only leads on, and furniture a line that a site adds to every story.
	pointer   = regexp.MustCompile(`(?i)^\W*((continue|keep) reading\b.{0,120}|read (more|on|the (full|rest|whole))\b.{0,60}|(see|view) (more|full)\b.{0,20}|more|permalink|\[(link|\d* ?comments?)\]|)\W*$`)
	furniture = regexp.MustCompile(`(?i)^(the post .* (appeared first|first appeared) on .*|to read this article in full\b.*|(story continues (below|after)( this)? )?(advertisement|ad)|` +
		`continue reading( below| the main story)?|share( this( \w+)?| on \w+)?|(related|read more|read also|see also|recommended)( \w+)?(:.*)?|\[[^\]]*\]|\PL*)\PL*$`)
	// sidePiece is in the class of what stands beside a story.
	sidePiece = regexp.MustCompile(`(?i)caption|(\b|_)(credit|byline|newsletter|subscribe|promo|gallery|advert(isement)?|sponsor(ed)?|social|shar(e|ing)|related|breadcrumb|timestamp|pagination)s?(\b|_)`)
)

func hasTags(s string) bool { return tag.MatchString(s) }

// fromHTML returns the prose of a fragment.
func fromHTML(fragment string) (string, error) {
	n, err := parseHTML(fragment)
	if err != nil {
		return "", err
	}
	return prose(n), nil
}

func parseHTML(source string) (*html.Node, error) {
	n, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, fmt.Errorf("the markup is past the nesting limit: %w", err)
	}
	return n, nil
}

// unmark returns the prose of what a feed gives, which may be text, HTML, or HTML that was escaped twice.
func unmark(s string) (string, error) {
	// Only an article about HTML has reason to show its tags.
	if !hasTags(s) || strings.Contains(s, "&lt;/p&gt;") && !strings.Contains(s, "<code") && !strings.Contains(s, "<pre") {
		s = html.UnescapeString(s)
	}
	if hasTags(s) {
		return fromHTML(s)
	}
	return strings.TrimSpace(strings.ReplaceAll(lineEnds.Replace(s), "\u00a0", " ")), nil
}

// oneLine returns a title without its markup.
func oneLine(s string) string {
	if hasTags(s) {
		s = anyTag.ReplaceAllString(s, "")
	}
	return squeeze(html.UnescapeString(s))
}

var anyTag = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)

// squeeze leaves single spaces, and no character that cannot be seen.
func squeeze(s string) string {
	// strings.Map would hide bytes that are not UTF-8.
	for _, unseen := range []string{"\u00ad", "\u200b", "\ufeff"} {
		s = strings.ReplaceAll(s, unseen, "")
	}
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// prose returns the paragraphs under a node, with an empty line between two.
func prose(n *html.Node) string {
	var w proseWriter
	w.node(n, false)
	w.endParagraph()
	return strings.Join(w.paragraphs, "\n\n")
}

type proseWriter struct {
	paragraphs []string
	// links has the part of the paragraph in hand that is inside links.
	current, links strings.Builder
}

func (w *proseWriter) node(n *html.Node, linked bool) {
	switch {
	case n.Type == html.TextNode:
		if w.current.WriteString(n.Data); linked {
			w.links.WriteString(n.Data)
		}
		return
	case n.Type == html.ElementNode && !readable(n):
		return
	case n.Data == "br":
		// Mail and old pages break lines inside a sentence too.
		if line := strings.TrimRight(w.current.String(), " \t"); n.PrevSibling != nil && n.PrevSibling.Data == "br" || !unfinished(line) {
			w.endParagraph()
		}
		w.current.WriteByte(' ')
	case blocks[n.Data]:
		w.endParagraph()
		defer w.endParagraph()
	}
	for child := range n.ChildNodes() {
		w.node(child, linked || n.Data == "a" && attribute(n, "href") != "")
	}
}

// unfinished reports whether a line looks as if it was wrapped.
func unfinished(line string) bool {
	const leastWrapped = 50
	line = strings.TrimRight(line, spaces)
	return len(line) > leastWrapped && (unicode.IsLower(rune(line[len(line)-1])) || strings.HasSuffix(line, ","))
}

func readable(n *html.Node) bool {
	const mostAside = 600
	first := n.FirstChild
	switch {
	case unread[n.Data] || strings.Contains(strings.ReplaceAll(attribute(n, "style"), " ", ""), "display:none"):
		return false
	case n.Data == "pre" && (first != nil && first.Data == "code" || strings.ContainsAny(content(n), "<{")), n.Data == "sup" && first != nil && first.Data == "a":
		return false
	case n.Data != "a" && sidePiece.MatchString(attribute(n, "class")+" "+attribute(n, "itemprop")):
		// Sites put such words on the whole story too.
		return len(content(n)) > mostAside || n.Data == "article" || n.Data == "body"
	case n.Data == "a":
		label := content(n)
		return len(label) > 200 || strings.EqualFold(label, "more") && n.NextSibling != nil || !pointer.MatchString(label)
	}
	return true
}

func (w *proseWriter) endParagraph() {
	p, links := squeeze(w.current.String()), squeeze(w.links.String())
	w.current.Reset()
	w.links.Reset()
	// A line that is nearly all links is a menu or another story's headline, unless it is a sentence.
	menu := 10*len(links) >= 7*len(p) && !strings.HasSuffix(strings.TrimRight(p, `"”’)`), ".")
	if !menu && (len(p) > 300 || !furniture.MatchString(p)) {
		w.paragraphs = append(w.paragraphs, p)
	}
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// content returns all the text under a node, on one line.
func content(n *html.Node) string {
	var b strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			b.WriteString(d.Data)
		}
	}
	return squeeze(b.String())
}
