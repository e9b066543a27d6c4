package input

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"ensue/schemas"
)

const mostDepth = 256

var errDeep = fmt.Errorf("the XML is past the nesting limit of %d elements", mostDepth)

// eachToken gives f the tokens of some XML that has been decoded, with the elements that are open.
func eachToken(in io.Reader, f func(t xml.Token, open []xml.StartElement) error) error {
	d := xml.NewDecoder(in)
	d.Strict, d.Entity, d.CharsetReader = false, xml.HTMLEntity, func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var open []xml.StartElement
	for {
		t, err := d.Token()
		var syntax *xml.SyntaxError
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &syntax) && strings.Contains(syntax.Msg, "UTF-8"):
			return errNotUTF8
		case err != nil:
			return err
		}
		if start, ok := t.(xml.StartElement); ok {
			if open = append(open, start); len(open) > mostDepth {
				return errDeep
			}
		}
		if err := f(t, open); err != nil {
			return err
		}
		if _, ok := t.(xml.EndElement); ok {
			open = open[:len(open)-1]
		}
	}
}

// checkDepth guards a parser that has no limit of its own, and leaves other faults to it.
func checkDepth(source string) error {
	if !strings.HasPrefix(strings.TrimSpace(source), "{") && errors.Is(eachToken(strings.NewReader(source), func(xml.Token, []xml.StartElement) error { return nil }), errDeep) {
		return errDeep
	}
	return nil
}

func attr(e xml.StartElement, name string) string {
	if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return strings.EqualFold(a.Name.Local, name) }); i >= 0 {
		return strings.TrimSpace(e.Attr[i].Value)
	}
	return ""
}

// opml reads a list of feeds.
func (s stream) opml() error {
	in, _ := rationed(s.in, "the list", MostFeed)
	found := false
	err := eachToken(in, func(t xml.Token, _ []xml.StartElement) error {
		if e, ok := t.(xml.StartElement); ok && attr(e, "xmlUrl") != "" {
			found = true
			return s.emit(Record{Place: s.Name, Feed: attr(e, "xmlUrl")})
		}
		return nil
	})
	if err == nil && !found {
		return errors.New("the list has no outline with an xmlUrl")
	}
	return err
}

var lineElements = []string{"title", "hl1", "hl2", "p", "li", "pre"}

// An article is the NITF element in hand.
type article struct {
	id, title, headline, url, date string
	// paragraphs has those of the body, and leads those that the New York Times gives again apart.
	paragraphs, leads []string
	current           strings.Builder
}

// nitf reads each nitf element of a file, wherever it stands.
func (s stream) nitf() error {
	in, renew := rationed(s.in, "an article", MostFeed)
	var a *article
	count := 0
	err := eachToken(in, func(t xml.Token, open []xml.StartElement) error {
		if start, ok := t.(xml.StartElement); ok && start.Name.Local == nitfFormat {
			a = new(article)
		}
		if a == nil {
			return nil
		} else if end, ok := t.(xml.EndElement); !ok || end.Name.Local != nitfFormat {
			a.take(t, open)
			return nil
		}
		renew()
		if count++; len(open) > 1 || count > 1 {
			a.id = cmp.Or(a.id, fmt.Sprintf("%s#%d", s.Name, count))
		}
		d, err := a.document(s)
		a = nil
		return s.emitDocument(s.Name, d, err)
	})
	if err == nil && count == 0 {
		return errors.New("the XML is not a feed, an OPML list or NITF; turn it into JSON Lines")
	}
	return err
}

func (a *article) take(t xml.Token, open []xml.StartElement) {
	inside := func(names ...string) bool {
		return slices.ContainsFunc(open, func(e xml.StartElement) bool {
			return slices.Contains(names, e.Name.Local) || e.Name.Local == "block" && slices.Contains(names, attr(e, "class"))
		})
	}
	switch t := t.(type) {
	case xml.StartElement:
		switch t.Name.Local {
		case "doc-id":
			a.id = attr(t, "id-string")
		case "pubdata":
			a.date, a.url = cmp.Or(attr(t, "date.publication"), a.date), attr(t, "ex-ref")
		case "date.issue", "date.release", "story.date":
			a.date = cmp.Or(a.date, attr(t, "norm"))
		case "br":
			a.current.WriteByte(' ')
		}
	case xml.CharData:
		if inside(lineElements...) {
			a.current.Write(t)
		}
	case xml.EndElement:
		if !slices.Contains(lineElements, t.Name.Local) {
			return
		}
		line := squeeze(a.current.String())
		switch a.current.Reset(); {
		case t.Name.Local == "title":
			a.title = cmp.Or(a.title, line)
		case t.Name.Local == "hl1":
			a.headline = cmp.Or(a.headline, line)
		case line == "" || !inside("body.content") || inside("media", "correction_text", "online_lead_paragraph"):
		case inside("lead_paragraph"):
			a.leads = append(a.leads, line)
		default:
			a.paragraphs = append(a.paragraphs, line)
		}
	}
}

func (a *article) document(s stream) (d *schemas.Document, err error) {
	if a.paragraphs == nil {
		a.paragraphs = a.leads
	}
	// The first years of the Times repeat the opening under this word.
	if len(a.paragraphs) > 1 && strings.HasPrefix(a.paragraphs[0], "LEAD:") {
		a.paragraphs = a.paragraphs[1:]
	}
	d = &schemas.Document{Title: cmp.Or(a.headline, a.title), Text: strings.Join(a.paragraphs, "\n\n"), URL: a.url}
	d.ID = cmp.Or(a.id, s.Name)
	s.nameIfPiped(d)
	d.Published, err = s.date(s.Name, a.date)
	return d, err
}
