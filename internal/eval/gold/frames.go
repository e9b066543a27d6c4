package gold

import (
	"encoding/xml"
	"regexp"
	"slices"

	"ensue/internal/lang/parse"
)

// A Unit is a lemma, such as "crash.v", and a FrameNet frame that the lemma evokes.
type Unit struct {
	Name  string `xml:"name,attr"`
	Frame string `xml:"frameName,attr"`
}

// verbOrNoun matches the name of a unit that is a verb or a noun of one word.
var verbOrNoun = regexp.MustCompile(`^[a-z]+\.[vn]$`)

// Units returns FrameNet's lexicon.
func (d *Dir) Units() []Unit {
	var index struct {
		Units []Unit `xml:"lu"`
	}
	for _, f := range d.files("framenet17-lexicon", "luIndex.xml") {
		d.fail(f.name, xml.Unmarshal([]byte(f.text), &index))
	}
	return index.Units
}

// A framedSentence is a sentence of FrameNet's full text.
type framedSentence struct {
	Text    string `xml:"text"`
	Targets []struct {
		Unit   string `xml:"luName,attr"`
		Frame  string `xml:"frameName,attr"`
		Layers []struct {
			Name   string `xml:"name,attr"`
			Labels []struct {
				Start int `xml:"start,attr"`
			} `xml:"label"`
		} `xml:"layer"`
	} `xml:"annotationSet"`
}

// FrameNet returns a split of FrameNet's full text, with the frames of its
// one-word verbs and nouns. It leaves out the sentences that have no such frame.
func (d *Dir) FrameNet(split string) []parse.Document {
	var docs []parse.Document
	for _, f := range d.files("framenet17-fulltext", split+"/*.xml") {
		var fullText struct {
			Sentences []framedSentence `xml:"sentence"`
		}
		d.fail(f.name, xml.Unmarshal([]byte(f.text), &fullText))
		doc := parse.Document{ID: f.name}
		for _, framed := range fullText.Sentences {
			if s := framed.sentence(); len(s.Predicates) > 0 {
				doc.Sentences = append(doc.Sentences, s)
			}
		}
		docs = append(docs, doc)
	}
	return docs
}

// sentence returns the sentence with a predicate for each target. A word with several frames keeps the first.
func (framed framedSentence) sentence() *parse.Sentence {
	r := splitRaw(framed.Text)
	for _, target := range framed.Targets {
		for _, layer := range target.Layers {
			if layer.Name != "Target" || len(layer.Labels) == 0 || !verbOrNoun.MatchString(target.Unit) {
				continue
			}
			start := layer.Labels[0].Start
			s, span := r.find(start, start+1)
			sameWord := func(p parse.Predicate) bool { return p.Word == span.Start }
			if s != nil && !slices.ContainsFunc(s.Predicates, sameWord) {
				p := parse.Predicate{Word: span.Start, Unit: target.Unit, Frame: target.Frame}
				s.Predicates = append(s.Predicates, p)
			}
		}
	}
	return r.Sentences[0]
}
