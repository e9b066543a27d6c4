package input

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"ensue/internal/lang/text"
)

var (
	// skippedElements are never the story. Captions and credits would be taken for its events.
	skippedElements = text.Set(`aside audio button canvas dialog figcaption figure footer head iframe label map math
		menu nav noscript object script select style svg template textarea title video`)
	// blockElements start and end a paragraph.
	blockElements = text.Set(`address article blockquote body caption center dd details div dl dt fieldset form
		h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul`)

	// onwardLabel matches the label of a link that only leads on, such as "Read more", or that has no words.
	onwardLabel = regexp.MustCompile(`(?i)^\W*(` +
		`(continue|keep) reading\b.{0,120}|` +
		`read (more|on|the (full|rest|whole))\b.{0,60}|` +
		`(see|view) (more|full)\b.{0,20}|` +
		`more|permalink|\[(link|\d* ?comments?)\]|` +
		`)\W*$`)
	// boilerplate matches a line that a site adds to every story.
	boilerplate = regexp.MustCompile(`(?i)^(` +
		`the post .* (appeared first|first appeared) on .*|` +
		`to read this article in full\b.*|` +
		`(story continues (below|after)( this)? )?(advertisement|ad)|` +
		`continue reading( below| the main story)?|` +
		`share( this( \w+)?| on \w+)?|` +
		`(related|read more|read also|see also|recommended)( \w+)?(:.*)?|` +
		`\[[^\]]*\]|` +
		`\PL*` +
		`)\PL*$`)
	// sideClass matches the class of an element that stands beside a story.
	sideClass = regexp.MustCompile(`(?i)caption|(\b|_)(` +
		`credit|byline|newsletter|subscribe|promo|gallery|advert(isement)?|sponsor(ed)?|` +
		`social|shar(e|ing)|related|breadcrumb|timestamp|pagination` +
		`)s?(\b|_)`)
)

// Text that is longer than these numbers of bytes is kept, whatever the patterns say of it.
const (
	longestOnwardLabel = 200
	longestBoilerplate = 300
	longestSidePiece   = 600
)

// prose returns the paragraphs of the story under a node, with an empty line between each two.
func prose(n *html.Node) string {
	var w proseWriter
	w.node(n, false)
	w.endParagraph()
	return strings.Join(w.paragraphs, "\n\n")
}

// A proseWriter collects paragraphs as it walks a tree.
type proseWriter struct {
	paragraphs []string
	// current has the text so far of the paragraph that is open.
	current strings.Builder
	// links has the part of current that is inside links.
	links strings.Builder
}

func (w *proseWriter) node(n *html.Node, inLink bool) {
	switch {
	case n.Type == html.TextNode:
		w.current.WriteString(n.Data)
		if inLink {
			w.links.WriteString(n.Data)
		}
		return
	case n.Type == html.ElementNode && !belongsToStory(n):
		return
	case n.Data == "br":
		w.lineBreak(n)
	case blockElements[n.Data]:
		w.endParagraph()
		defer w.endParagraph()
	}
	isLink := n.Data == "a" && attribute(n, "href") != ""
	for child := range n.ChildNodes() {
		w.node(child, inLink || isLink)
	}
}

// lineBreak ends the paragraph, unless the break only wraps a line. Mail and old pages break lines
// inside a sentence too.
func (w *proseWriter) lineBreak(br *html.Node) {
	doubled := br.PrevSibling != nil && br.PrevSibling.Data == "br"
	if doubled || !looksWrapped(w.current.String()) {
		w.endParagraph()
	}
	w.current.WriteByte(' ')
}

// looksWrapped reports whether a line is long, and stops in the middle of a sentence.
func looksWrapped(line string) bool {
	const longestUnwrapped = 50
	line = strings.TrimRight(line, spaces)
	if len(line) <= longestUnwrapped {
		return false
	}
	last := rune(line[len(line)-1])
	return unicode.IsLower(last) || last == ','
}

// endParagraph keeps the open paragraph, unless it is a menu or boilerplate.
func (w *proseWriter) endParagraph() {
	paragraph := squeeze(w.current.String())
	links := squeeze(w.links.String())
	w.current.Reset()
	w.links.Reset()
	// A line that is 70% links or more is a menu or another story's headline, unless it is a sentence.
	mostlyLinks := 10*len(links) >= 7*len(paragraph)
	isSentence := strings.HasSuffix(strings.TrimRight(paragraph, `"”’)`), ".")
	if mostlyLinks && !isSentence {
		return
	}
	if len(paragraph) <= longestBoilerplate && boilerplate.MatchString(paragraph) {
		return
	}
	w.paragraphs = append(w.paragraphs, paragraph)
}

// belongsToStory reports whether the text of an element is to be read.
func belongsToStory(n *html.Node) bool {
	if skippedElements[n.Data] || isUndisplayed(n) || isCode(n) || isFootnoteMark(n) {
		return false
	}
	if n.Data == "a" {
		return !onlyLeadsOn(n)
	}
	return !isSidePiece(n)
}

func isUndisplayed(n *html.Node) bool {
	return strings.Contains(strings.ReplaceAll(attribute(n, "style"), " ", ""), "display:none")
}

func isCode(n *html.Node) bool {
	return n.Data == "pre" && (firstChildIs(n, "code") || strings.ContainsAny(textUnder(n), "<{"))
}

func isFootnoteMark(n *html.Node) bool { return n.Data == "sup" && firstChildIs(n, "a") }

func firstChildIs(n *html.Node, name string) bool {
	return n.FirstChild != nil && n.FirstChild.Data == name
}

// onlyLeadsOn reports whether a link is no part of a sentence, and only leads the reader to another page.
func onlyLeadsOn(link *html.Node) bool {
	label := textUnder(link)
	// If something follows it, "more" is taken for a word of the sentence.
	if strings.EqualFold(label, "more") && link.NextSibling != nil {
		return false
	}
	return len(label) <= longestOnwardLabel && onwardLabel.MatchString(label)
}

// isSidePiece reports whether an element is a caption, a byline, an advertisement or the like.
func isSidePiece(n *html.Node) bool {
	if !sideClass.MatchString(attribute(n, "class") + " " + attribute(n, "itemprop")) {
		return false
	}
	// Sites put such classes on the whole story too.
	return n.Data != "article" && n.Data != "body" && len(textUnder(n)) <= longestSidePiece
}
