package input

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"

	"ensue/schemas"
)

const (
	mostPageBytes = 8 << 20
	mostElements  = 50_000
)

var errNoArticle = errors.New("the page has no article in it; if a script writes the text, " +
	"save the page from a browser")

// Page returns the article of a web page, whose body may be compressed. The id of the article is its address.
func (o Options) Page(address, contentType string, body io.Reader) (*schemas.Document, error) {
	s := stream{
		parser: &parser{Options: o},
		Origin: Origin{Name: address, ContentType: contentType},
		in:     bufio.NewReaderSize(body, headSize),
	}
	unpacked, err := decompress(s.in)
	if err != nil {
		return nil, err
	}
	if unpacked != nil {
		defer unpacked.Close()
		s.in = bufio.NewReaderSize(unpacked, headSize)
	}
	s.in = bufio.NewReader(decode(s.in, s.encoding()))
	d, err := s.page()
	if err != nil {
		return nil, err
	}
	d.URL = cmp.Or(address, d.URL)
	return d, finish(d)
}

// page reads a stream of HTML as one article.
func (s stream) page() (*schemas.Document, error) {
	data, err := s.readAll("the page", mostPageBytes)
	if err != nil {
		return nil, err
	}
	if startsBinary(data) {
		return nil, errBinary
	}
	root, err := parseHTML(string(data))
	if err != nil {
		return nil, err
	}
	// The survey comes first, since findArticle changes the tree.
	facts := survey(root)
	if facts.elements > mostElements {
		return nil, fmt.Errorf("the page is past the limit of %d elements; save the article alone", mostElements)
	}
	article, err := findArticle(root)
	if err != nil {
		return nil, err
	}

	d := &schemas.Document{Header: schemas.Header{ID: s.Name}, URL: facts.address}
	// A page that gives its own address as the canonical one has made that address public.
	switch {
	case s.secrets.publicLink(d.URL) != d.URL:
		d.URL = ""
	case s.Address != nil && s.Address.String() == d.URL:
		d.ID = d.URL
	}
	d.Title = chooseTitle(squeeze(article.Title()), facts.heading)
	d.Text = trimEdges(prose(article.Node), d.Title)
	if d.Text == "" {
		return nil, errNoArticle
	}
	date := facts.date
	if published, err := recovering(article.PublishedTime); date == "" && err == nil {
		date = published.Format(time.RFC3339)
	}
	d.Published, _ = parseDate(date, s.DateOrder)
	nameIfPiped(d)
	return d, nil
}

// pageFacts holds what a page says of itself. Where it says a thing twice, the first counts.
type pageFacts struct {
	// address is the canonical address.
	address string
	// heading is the text of an h1 element.
	heading string
	// date is the date of publication, as a meta element writes it.
	date     string
	elements int
}

func survey(root *html.Node) pageFacts {
	var facts pageFacts
	for e := range root.Descendants() {
		if e.Type != html.ElementNode {
			continue
		}
		facts.elements++
		switch {
		case givesAddress(e):
			if address := attribute(e, "href") + attribute(e, "content"); strings.HasPrefix(address, "http") {
				facts.address = cmp.Or(facts.address, address)
			}
		case givesDate(e):
			facts.date = cmp.Or(facts.date, attribute(e, "content"))
		case e.Data == "h1" && facts.heading == "":
			facts.heading = textUnder(e)
		}
	}
	return facts
}

func givesAddress(e *html.Node) bool {
	switch e.Data {
	case "link":
		return attribute(e, "rel") == "canonical"
	case "meta":
		return attribute(e, "property") == "og:url"
	}
	return false
}

// givesDate reports whether an element is a meta element with a name such as date or article:published_time.
func givesDate(e *html.Node) bool {
	if e.Data != "meta" {
		return false
	}
	name := attribute(e, "property") + attribute(e, "name")
	name = strings.TrimPrefix(name, "article:")
	name = strings.TrimSuffix(name, "_time")
	return meanings[nameKey(name)].role == dateRole
}

// findArticle picks out the part of a page that is its article. It changes the tree.
func findArticle(root *html.Node) (readability.Article, error) {
	finder := readability.NewParser()
	// prose needs the classes to tell captions and the like.
	finder.KeepClasses = true
	article, err := recovering(func() (readability.Article, error) { return finder.ParseAndMutate(root, &url.URL{}) })
	if err == nil && article.Node == nil {
		return article, errNoArticle
	}
	return article, err
}

// chooseTitle prefers the heading if it makes up most of the title, since a title often adds the name of the site.
func chooseTitle(title, heading string) string {
	mostOfTitle := len(heading) > len(title)/2 && strings.Contains(title, heading)
	if title == "" || mostOfTitle {
		return heading
	}
	return title
}

// trimEdges cuts the headline, the labels and the dates that stand before the first sentence and after the last.
func trimEdges(text, title string) string {
	const longestLabel = 100
	isProse := func(paragraph string) bool {
		if paragraph == title {
			return false
		}
		ending := paragraph[max(0, len(paragraph)-4):]
		return len(paragraph) > longestLabel || strings.ContainsAny(ending, `.?!:。"”’`)
	}
	paragraphs := strings.Split(text, "\n\n")
	first := slices.IndexFunc(paragraphs, isProse)
	if first < 0 {
		return text
	}
	last := len(paragraphs) - 1
	for !isProse(paragraphs[last]) {
		last--
	}
	return strings.Join(paragraphs[first:last+1], "\n\n")
}
