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

const mostPage, mostElements = 8 << 20, 50_000

var errNoArticle = errors.New("the page has no article in it; if a script writes the text, save the page from a browser")

// Page returns the article of a web page, with its address for an id.
func (o Options) Page(address, contentType string, body io.Reader) (*schemas.Document, error) {
	s := stream{reading: &reading{Options: o}, Origin: Origin{Name: address, ContentType: contentType, Remote: true}, in: bufio.NewReaderSize(body, headSize)}
	if z, err := decompress(s.in); err != nil {
		return nil, err
	} else if z != nil {
		defer z.Close()
		s.in = bufio.NewReaderSize(z, headSize)
	}
	s.in = bufio.NewReader(decode(s.in, s.encoding()))
	d, err := s.page()
	if err != nil {
		return nil, err
	}
	return d, check(d)
}

func (s stream) page() (*schemas.Document, error) {
	data, err := s.all("the page", mostPage)
	if err != nil {
		return nil, err
	} else if strings.Contains(string(data[:min(len(data), 4)]), "\x00") {
		return nil, errBinary
	}
	n, err := parseHTML(string(data))
	if err != nil {
		return nil, err
	}
	d := &schemas.Document{Header: schemas.Header{ID: s.Name}}
	if s.Remote {
		d.URL = s.Name
	}
	var heading, dated string
	elements := 0
	for e := range n.Descendants() {
		switch {
		case e.Type != html.ElementNode:
			continue
		case e.Data == "link" && attribute(e, "rel") == "canonical" || e.Data == "meta" && attribute(e, "property") == "og:url":
			if address := attribute(e, "href") + attribute(e, "content"); strings.HasPrefix(address, "http") {
				d.URL = cmp.Or(d.URL, address)
			}
		case e.Data == "h1" && heading == "":
			heading = content(e)
		case e.Data == "meta" && meanings[key(strings.TrimSuffix(strings.TrimPrefix(attribute(e, "property")+attribute(e, "name"), "article:"), "_time"))].role == dateRole:
			dated = cmp.Or(dated, attribute(e, "content"))
		}
		elements++
	}
	if elements > mostElements {
		return nil, fmt.Errorf("the page is past the limit of %d elements; save the article alone", mostElements)
	}
	parser := readability.NewParser()
	parser.KeepClasses = true
	article, err := contain(func() (readability.Article, error) { return parser.ParseAndMutate(n, &url.URL{}) })
	if err != nil || article.Node == nil {
		return nil, cmp.Or(err, errNoArticle)
	}
	if d.Title = squeeze(article.Title()); d.Title == "" || len(heading) > len(d.Title)/2 && strings.Contains(d.Title, heading) {
		d.Title = heading
	}
	if d.Text = trimEdges(prose(article.Node), d.Title); d.Text == "" {
		return nil, errNoArticle
	}
	if t, err := contain(article.PublishedTime); dated == "" && err == nil {
		dated = t.Format(time.RFC3339)
	}
	d.Published, _ = parseDate(dated, s.DateOrder)
	s.nameIfPiped(d)
	return d, nil
}

// trimEdges cuts the headline, the labels and the dates that stand before the first sentence and after the last.
func trimEdges(text, title string) string {
	paragraphs := strings.Split(text, "\n\n")
	isProse := func(p string) bool {
		return p != title && (len(p) > 100 || strings.ContainsAny(p[max(0, len(p)-4):], `.?!:。"”’`))
	}
	first := slices.IndexFunc(paragraphs, isProse)
	if first < 0 {
		return text
	}
	for !isProse(paragraphs[len(paragraphs)-1]) {
		paragraphs = paragraphs[:len(paragraphs)-1]
	}
	return strings.Join(paragraphs[first:], "\n\n")
}
