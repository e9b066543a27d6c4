package input

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

var (
	// certainTag matches a tag that plain text is unlikely to have by chance.
	certainTag = regexp.MustCompile(`(?i)</[a-z]\w*>|<(?:br|p|hr|img|a|div|li)(?:\s[^<>]*)?/?>`)
	anyTag     = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)
)

func hasTags(s string) bool { return certainTag.MatchString(s) }

// stripMarkup returns the prose of what a feed gives, which may be text, HTML, or HTML that was escaped twice.
func stripMarkup(s string) (string, error) {
	if !hasTags(s) || isEscapedTwice(s) {
		s = html.UnescapeString(s)
	}
	if hasTags(s) {
		return fromHTML(s)
	}
	s = strings.ReplaceAll(lineEnds.Replace(s), "\u00a0", " ")
	return strings.TrimSpace(s), nil
}

// isEscapedTwice reports whether HTML has escaped tags by mistake. Only an article about HTML
// has reason to show tags, and it shows them as code.
func isEscapedTwice(s string) bool {
	return strings.Contains(s, "&lt;/p&gt;") && !strings.Contains(s, "<code") && !strings.Contains(s, "<pre")
}

// fromHTML returns the prose of a fragment of HTML.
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

// oneLine returns a title without its markup and its line breaks.
func oneLine(s string) string {
	if hasTags(s) {
		s = anyTag.ReplaceAllString(s, "")
	}
	return squeeze(html.UnescapeString(s))
}

// squeeze leaves single spaces between words, and no character that cannot be seen.
func squeeze(s string) string {
	const softHyphen, zeroWidthSpace = "\u00ad", "\u200b"
	// strings.Map would replace the bytes that are not UTF-8, and so hide them from the check.
	for _, unseen := range []string{softHyphen, zeroWidthSpace, byteOrderMark} {
		s = strings.ReplaceAll(s, unseen, "")
	}
	words := strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.Join(words, " ")
}

// attribute returns the value of an element's attribute, or "" if the element lacks it.
func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// textUnder returns all the text under a node, on one line.
func textUnder(n *html.Node) string {
	var b strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			b.WriteString(d.Data)
		}
	}
	return squeeze(b.String())
}
