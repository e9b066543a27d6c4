package input

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
)

// mostDepth is how deeply the elements of XML may nest.
const mostDepth = 256

var errTooDeep = fmt.Errorf("the XML is past the nesting limit of %d elements", mostDepth)

// eachToken calls f with each token of some XML, and with the elements that are open at that token.
// An element counts as open at its own start and end. The XML must be in UTF-8, whatever it declares.
func eachToken(in io.Reader, f func(t xml.Token, open []xml.StartElement) error) error {
	d := xml.NewDecoder(in)
	d.Strict = false
	d.Entity = xml.HTMLEntity
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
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
			open = append(open, start)
		}
		if len(open) > mostDepth {
			return errTooDeep
		}
		if err := f(t, open); err != nil {
			return err
		}
		if _, ok := t.(xml.EndElement); ok {
			open = open[:len(open)-1]
		}
	}
}

// checkDepth guards the parser of feeds, which has no nesting limit. It leaves every other fault to that parser.
func checkDepth(source string) error {
	if isJSON := strings.HasPrefix(strings.TrimSpace(source), "{"); isJSON {
		return nil
	}
	err := eachToken(strings.NewReader(source), func(xml.Token, []xml.StartElement) error { return nil })
	if errors.Is(err, errTooDeep) {
		return errTooDeep
	}
	return nil
}

// xmlAttribute returns the trimmed value of an attribute, whose name may be in any case.
func xmlAttribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if strings.EqualFold(a.Name.Local, name) {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

// opml reads a list of feeds.
func (s stream) opml() error {
	in := &rationedReader{source: s.in, what: "the list", most: MostFeed}
	found := false
	err := eachToken(in, func(t xml.Token, _ []xml.StartElement) error {
		start, ok := t.(xml.StartElement)
		if !ok {
			return nil
		}
		address := xmlAttribute(start, "xmlUrl")
		if address == "" {
			return nil
		}
		found = true
		title := cmp.Or(xmlAttribute(start, "title"), xmlAttribute(start, "text"))
		if u, err := url.Parse(address); err == nil {
			title = secretsOf(u).quote(title)
		}
		return s.emit(Record{Place: s.Name, Feed: address, FeedTitle: feedTitle(title)})
	})
	if err != nil {
		return err
	}
	if !found {
		return errors.New("the list has no outline with an xmlUrl")
	}
	return nil
}
