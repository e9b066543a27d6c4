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
// of nouns. Each has one predicate, and says nothing of the other words.
func (d *Dir) RolesetExamples() []parse.Document {
	doc := parse.Document{ID: "propbank-frames", Layers: parse.Roles | parse.Exemplar}
	for _, r := range d.Rolesets() {
		for _, e := range r.Examples {
			s := parse.NewSentence(strings.Fields(e.Text))
			whole := true
			word := func(number string) int {
				i, err := strconv.Atoi(number)
				whole = whole && err == nil && i >= 0 && i < len(s.Words)
				return i
			}
			p := parse.Predicate{Word: word(e.Predicate.Words), Roleset: r.ID}
			for _, a := range e.Arguments {
				p.Arguments = append(p.Arguments, parse.Argument{Role: a.Role, Span: parse.Span{Start: word(a.Start), End: word(a.End) + 1}})
			}
			if whole && len(p.Arguments) > 0 {
				s.Predicates, s.Words[p.Word].Tags[parse.IsPredicate] = []parse.Predicate{p}, "P"
				doc.Sentences = append(doc.Sentences, s)
			}
		}
	}
	return []parse.Document{doc}
}

// Exemplars returns up to so many of FrameNet's shortest examples for each
// frame of each verb or noun that has several.
func (d *Dir) Exemplars(most int) []parse.Document {
	const fewestWords = 7
	frames := map[string]int{}
	for _, u := range d.Units() {
		frames[u.Name]++
	}
	found := map[string][]*parse.Sentence{}
	f, number := d.gunzip("framenet17-exemplars.jsonl.gz"), 0
	for line := range strings.Lines(f.text) {
		var e struct {
			LU, Frame, Text string
			Target          [][2]int
		}
		number++
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			d.fail(f, fmt.Errorf("line %d: %w", number, err))
			return nil
		}
		if frames[e.LU] < 2 || len(e.Target) != 1 || !verbOrNoun.MatchString(e.LU) {
			continue
		}
		if s, span := splitRaw(e.Text).find(e.Target[0][0], e.Target[0][0]+1); s != nil && len(s.Words) >= fewestWords {
			s.Predicates = []parse.Predicate{{Word: span.Start, Unit: e.LU, Frame: e.Frame}}
			found[e.LU+e.Frame] = append(found[e.LU+e.Frame], s)
		}
	}
	doc := parse.Document{ID: f.name, Layers: parse.Exemplar}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		list := found[key]
		slices.SortStableFunc(list, func(a, b *parse.Sentence) int { return cmp.Compare(len(a.Words), len(b.Words)) })
		doc.Sentences = append(doc.Sentences, list[:min(most, len(list))]...)
	}
	return []parse.Document{doc}
}
