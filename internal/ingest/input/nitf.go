package input

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ensue/schemas"
)

// nitfLines has the elements whose text is a headline or a paragraph.
var nitfLines = []string{"title", "hl1", "hl2", "p", "li", "pre"}

// A nitfArticle collects the parts of one nitf element.
type nitfArticle struct {
	id, title, headline, url, date string
	// paragraphs has the paragraphs of the body.
	paragraphs []string
	// leads has the opening paragraphs, which the New York Times repeats in a block of their own.
	leads []string
	// line has the text so far of the headline or paragraph that is open.
	line strings.Builder
}

// nitf reads each nitf element of a file, at whatever depth it stands.
func (s stream) nitf() error {
	in := &rationedReader{source: s.in, what: "an article", most: MostFeed}
	var article *nitfArticle
	count := 0
	err := eachToken(in, func(t xml.Token, open []xml.StartElement) error {
		if start, ok := t.(xml.StartElement); ok && start.Name.Local == nitfFormat {
			article = new(nitfArticle)
		}
		if article == nil {
			return nil
		}
		if end, ok := t.(xml.EndElement); !ok || end.Name.Local != nitfFormat {
			article.take(t, open)
			return nil
		}
		in.renew()
		count++
		// The name of the file can serve as an id only for an article that is the whole file.
		sharesFile := len(open) > 1 || count > 1
		if article.id == "" && sharesFile {
			article.id = fmt.Sprintf("%s#%d", s.Name, count)
		}
		d, err := article.document(s)
		article = nil
		return s.emitDocument(s.Name, d, err)
	})
	if err != nil {
		return err
	}
	if count == 0 {
		return errors.New("the XML is not a feed, an OPML list or NITF; turn it into JSON Lines")
	}
	return nil
}

// inside reports whether any open element has one of the names, or is a block with one of them as its class.
func inside(open []xml.StartElement, names ...string) bool {
	for _, e := range open {
		if slices.Contains(names, e.Name.Local) {
			return true
		}
		if e.Name.Local == "block" && slices.Contains(names, xmlAttribute(e, "class")) {
			return true
		}
	}
	return false
}

func (a *nitfArticle) take(t xml.Token, open []xml.StartElement) {
	switch t := t.(type) {
	case xml.StartElement:
		a.startElement(t)
	case xml.CharData:
		if inside(open, nitfLines...) {
			a.line.Write(t)
		}
	case xml.EndElement:
		if slices.Contains(nitfLines, t.Name.Local) {
			a.endLine(t.Name.Local, open)
		}
	}
}

func (a *nitfArticle) startElement(e xml.StartElement) {
	switch e.Name.Local {
	case "doc-id":
		a.id = xmlAttribute(e, "id-string")
	case "pubdata":
		a.date = cmp.Or(xmlAttribute(e, "date.publication"), a.date)
		a.url = xmlAttribute(e, "ex-ref")
	case "date.issue", "date.release", "story.date":
		a.date = cmp.Or(a.date, xmlAttribute(e, "norm"))
	case "br":
		a.line.WriteByte(' ')
	}
}

// endLine files the text of an element that has ended as a title, a headline, a lead or a paragraph.
func (a *nitfArticle) endLine(element string, open []xml.StartElement) {
	line := squeeze(a.line.String())
	a.line.Reset()
	switch {
	case element == "title":
		a.title = cmp.Or(a.title, line)
	case element == "hl1":
		a.headline = cmp.Or(a.headline, line)
	case line == "" || !inside(open, "body.content"):
		// The line is no part of the body.
	case inside(open, "media", "correction_text", "online_lead_paragraph"):
		// The line is in the body, but is no part of the story.
	case inside(open, "lead_paragraph"):
		a.leads = append(a.leads, line)
	default:
		a.paragraphs = append(a.paragraphs, line)
	}
}

func (a *nitfArticle) document(s stream) (*schemas.Document, error) {
	paragraphs := a.paragraphs
	if paragraphs == nil {
		paragraphs = a.leads
	}
	// The first years of the New York Times corpus repeat the opening in a paragraph that starts with this word.
	if len(paragraphs) > 1 && strings.HasPrefix(paragraphs[0], "LEAD:") {
		paragraphs = paragraphs[1:]
	}
	d := &schemas.Document{
		Header: schemas.Header{ID: cmp.Or(a.id, s.Name)},
		Title:  cmp.Or(a.headline, a.title),
		Text:   strings.Join(paragraphs, "\n\n"),
		URL:    a.url,
	}
	nameIfPiped(d)
	var err error
	d.Published, err = s.date(s.Name, a.date)
	return d, err
}
