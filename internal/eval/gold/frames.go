package gold

import (
	"encoding/xml"
	"regexp"
	"slices"

	"ensue/internal/lang/parse"
)

// A Roleset is one sense of a predicate in PropBank.
type Roleset struct {
	ID string `xml:"id,attr"`
	// Aliases are the lemmas that have this sense, such as "take_off".
	Aliases []struct {
		Lemma string `xml:",chardata"`
		// POS is v, n, j or another letter.
		POS string `xml:"pos,attr"`
	} `xml:"aliases>alias"`
	Links []struct {
		Class    string `xml:"class,attr"`
		Resource string `xml:"resource,attr"`
	} `xml:"lexlinks>lexlink"`
	Roles []struct {
		Number string `xml:"n,attr"`
		// Function is such as PAG, for an agent.
		Function string `xml:"f,attr"`
		// Links are the role's names in VerbNet and FrameNet.
		Links []string `xml:"rolelinks>rolelink"`
	} `xml:"roles>role"`
	Examples []example `xml:"example"`
}

// Rolesets returns PropBank's lexicon.
func (d *Dir) Rolesets() []Roleset {
	var out []Roleset
	for _, f := range d.files("propbank-frames", "frames/*.xml") {
		var set struct {
			Rolesets []Roleset `xml:"predicate>roleset"`
		}
		d.fail(f, xml.Unmarshal([]byte(f.text), &set))
		out = append(out, set.Rolesets...)
	}
	return out
}

// A Unit is a lemma, such as "crash.v", and a FrameNet frame that it evokes.
type Unit struct {
	Name  string `xml:"name,attr"`
	Frame string `xml:"frameName,attr"`
}

// Units returns FrameNet's lexicon.
func (d *Dir) Units() []Unit {
	var index struct {
		Units []Unit `xml:"lu"`
	}
	for _, f := range d.files("framenet17-lexicon", "luIndex.xml") {
		d.fail(f, xml.Unmarshal([]byte(f.text), &index))
	}
	return index.Units
}

type fullText struct {
	Sentences []struct {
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
	} `xml:"sentence"`
}

var verbOrNoun = regexp.MustCompile(`^[a-z]+\.[vn]$`)

// FrameNet returns a split of FrameNet's full text, with the frames of its
// one-word verbs and nouns.
func (d *Dir) FrameNet(split string) []parse.Document {
	var docs []parse.Document
	for _, f := range d.files("framenet17-fulltext", split+"/*.xml") {
		var full fullText
		d.fail(f, xml.Unmarshal([]byte(f.text), &full))
		doc := parse.Document{ID: f.name}
		for _, in := range full.Sentences {
			r := splitRaw(in.Text)
			for _, t := range in.Targets {
				for _, l := range t.Layers {
					if l.Name != "Target" || len(l.Labels) == 0 || !verbOrNoun.MatchString(t.Unit) {
						continue
					}
					s, span := r.find(l.Labels[0].Start, l.Labels[0].Start+1)
					if s != nil && !slices.ContainsFunc(s.Predicates, func(p parse.Predicate) bool { return p.Word == span.Start }) {
						s.Predicates = append(s.Predicates, parse.Predicate{Word: span.Start, Unit: t.Unit, Frame: t.Frame})
					}
				}
			}
			if len(r.Sentences[0].Predicates) > 0 {
				doc.Sentences = append(doc.Sentences, r.Sentences[0])
			}
		}
		docs = append(docs, doc)
	}
	return docs
}
