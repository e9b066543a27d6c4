package gold

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ensue/internal/lang/parse"
)

// An example is a sentence in PropBank's lexicon. Its places are indexes of words, and End is inclusive.
type example struct {
	Text      string `xml:"text"`
	Predicate struct {
		Words string `xml:"relloc,attr"`
	} `xml:"propbank>rel"`
	Arguments []struct {
		Role  string `xml:"type,attr"`
		Start string `xml:"start,attr"`
		End   string `xml:"end,attr"`
	} `xml:"propbank>arg"`
}

// RolesetExamples returns the examples in PropBank's lexicon, most of which are
// of nouns. Each example has one predicate, and says nothing of the other words.
func (d *Dir) RolesetExamples() []parse.Document {
	doc := parse.Document{ID: "propbank-frames", Layers: parse.Roles | parse.Exemplar}
	for _, r := range d.Rolesets() {
		for _, e := range r.Examples {
			if s := e.sentence(r.ID); s != nil {
				doc.Sentences = append(doc.Sentences, s)
			}
		}
	}
	return []parse.Document{doc}
}

// sentence returns nil if the example has no arguments, or if any of its places is not the index of one word.
func (e example) sentence(roleset string) *parse.Sentence {
	s := parse.NewSentence(strings.Fields(e.Text))
	index := func(number string) (int, bool) {
		i, err := strconv.Atoi(number)
		return i, err == nil && i >= 0 && i < len(s.Words)
	}
	word, ok := index(e.Predicate.Words)
	if !ok || len(e.Arguments) == 0 {
		return nil
	}
	p := parse.Predicate{Word: word, Roleset: roleset}
	for _, a := range e.Arguments {
		first, firstOK := index(a.Start)
		last, lastOK := index(a.End)
		if !firstOK || !lastOK {
			return nil
		}
		p.Arguments = append(p.Arguments, parse.Argument{Role: a.Role, Span: parse.Span{Start: first, End: last + 1}})
	}
	s.Predicates = []parse.Predicate{p}
	s.Words[word].Tags[parse.IsPredicate] = "P"
	return s
}

// An exemplar is a sentence that FrameNet gives as an example of a lexical unit.
type exemplar struct {
	LU, Frame, Text string
	// Target has the first and the last character of each part of the unit.
	Target [][2]int
}

// Exemplars returns FrameNet's shortest examples of the verbs and nouns that have several frames.
// It gives up to most examples for each frame of each such word.
func (d *Dir) Exemplars(most int) []parse.Document {
	frames := map[string]int{}
	for _, u := range d.Units() {
		frames[u.Name]++
	}
	bySense := map[string][]*parse.Sentence{}
	f := d.gunzip("framenet17-exemplars.jsonl.gz")
	number := 0
	for line := range strings.Lines(f.text) {
		number++
		var e exemplar
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			d.fail(f.name, fmt.Errorf("line %d: %w", number, err))
			return nil
		}
		if frames[e.LU] < 2 || !verbOrNoun.MatchString(e.LU) {
			continue
		}
		if s := e.sentence(); s != nil {
			bySense[e.LU+e.Frame] = append(bySense[e.LU+e.Frame], s)
		}
	}
	doc := parse.Document{ID: f.name, Layers: parse.Exemplar}
	for _, sense := range slices.Sorted(maps.Keys(bySense)) {
		list := bySense[sense]
		slices.SortStableFunc(list, func(a, b *parse.Sentence) int { return cmp.Compare(len(a.Words), len(b.Words)) })
		doc.Sentences = append(doc.Sentences, list[:min(most, len(list))]...)
	}
	return []parse.Document{doc}
}

// sentence returns nil if the exemplar is very short, or if its target is not in one piece.
func (e exemplar) sentence() *parse.Sentence {
	const fewestWords = 7
	if len(e.Target) != 1 {
		return nil
	}
	start := e.Target[0][0]
	s, span := splitRaw(e.Text).find(start, start+1)
	if s == nil || len(s.Words) < fewestWords {
		return nil
	}
	s.Predicates = []parse.Predicate{{Word: span.Start, Unit: e.LU, Frame: e.Frame}}
	return s
}
