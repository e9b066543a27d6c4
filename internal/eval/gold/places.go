package gold

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"

	"ensue/schemas"
)

// A MappedText is an article, and the names of places that people marked in it.
type MappedText struct {
	Text  string
	Names []MappedName
}

// A MappedName is one marked name.
type MappedName struct {
	schemas.Span
	// Point has only a latitude and a longitude. It is nil if the place was not put on the map.
	Point *schemas.Place
}

// markedName has the fields of a name in both layouts: that of LGL and TR-News, and that of GeoVirus.
type markedName struct {
	Start  int      `xml:"start"`
	Phrase string   `xml:"phrase"`
	TagLat *float64 `xml:"gaztag>lat"`
	TagLon *float64 `xml:"gaztag>lon"`
	Name   string   `xml:"name"`
	Lat    *float64 `xml:"lat"`
	Lon    *float64 `xml:"lon"`
}

// MappedTexts reads the XML of LGL, TR-News or GeoVirus.
func MappedTexts(content string) ([]MappedText, error) {
	const cure = "give the XML file of LGL, TR-News or GeoVirus"
	var file struct {
		Articles []struct {
			Text      string       `xml:"text"`
			Toponyms  []markedName `xml:"toponyms>toponym"`
			Locations []markedName `xml:"locations>location"`
		} `xml:"article"`
	}
	if err := xml.Unmarshal([]byte(content), &file); err != nil {
		return nil, fmt.Errorf("it is not XML of articles (%w); %s", err, cure)
	}
	var texts []MappedText
	names := 0
	for _, article := range file.Articles {
		t := MappedText{Text: article.Text}
		for _, marked := range append(article.Toponyms, article.Locations...) {
			t.Names = append(t.Names, marked.in(t.Text))
		}
		names += len(t.Names)
		texts = append(texts, t)
	}
	if names == 0 {
		return nil, errors.New("it marks no places; " + cure)
	}
	return texts, nil
}

// in returns a marked name with its span in bytes. The files count characters, some from 0 and some from 1, and
// some of their offsets are wrong. So the span is that of the nearest occurrence of the name, and is empty if
// the text lacks the name.
func (m markedName) in(text string) MappedName {
	var name MappedName
	lat := cmp.Or(m.TagLat, m.Lat)
	lon := cmp.Or(m.TagLon, m.Lon)
	if lat != nil && lon != nil {
		name.Point = &schemas.Place{Lat: *lat, Lon: *lon}
	}
	phrase := strings.TrimSpace(cmp.Or(m.Phrase, m.Name))
	character, nearest := 0, -1
	for offset := range text {
		gap := max(character-m.Start, m.Start-character)
		if strings.HasPrefix(text[offset:], phrase) && (nearest < 0 || gap < nearest) {
			nearest = gap
			name.Span = schemas.Span{Start: offset, End: offset + len(phrase)}
		}
		character++
	}
	return name
}
