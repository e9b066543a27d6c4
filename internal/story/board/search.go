package board

import (
	"bytes"
	"slices"

	"ensue/internal/entity"
	"ensue/internal/lang/text"
)

// A Query chooses stories. A story must fit each field that is set. Case and punctuation are ignored,
// and only the documents that are shown are searched, which are the last 50 of a story.
type Query struct {
	// Words must each start a word of the story's titles, names, events or scenarios.
	Words string
	// Entity must be whole words of one of the story's proper names.
	Entity string
	// Predicate must be whole words of the lemma of an event that the story asserts.
	Predicate string
	// Scenario must be whole words of the name of one of the story's scenarios.
	Scenario string
	// Least is the fewest documents that the story may have.
	Least int
	// Before lists only the stories with a lower Joined, which gives the next page. Zero is no limit.
	Before int64
	// Top is the most stories to list. Zero is no limit.
	Top int
}

// The search terms of a story are a text with these lines. Each term is in the form of entity.Searchable,
// and is followed by a bar, so that no match runs from one term into the next.
const (
	entityLine = iota
	predicateLine
	scenarioLine
	titleLine
	lines
)

// searchTerms returns the search terms of a story, from its shown entries and their names.
func searchTerms(shown []*entry, names []string) []byte {
	terms := [lines][]string{entityLine: names}
	for _, e := range shown {
		terms[predicateLine] = append(terms[predicateLine], e.Lemmas...)
		terms[titleLine] = append(terms[titleLine], e.Title)
		for _, scenario := range e.Scenarios {
			terms[scenarioLine] = append(terms[scenarioLine], scenario.Frame)
		}
	}
	var out []byte
	for _, line := range terms {
		for _, term := range slices.Compact(slices.Sorted(slices.Values(line))) {
			out = append(out, entity.Searchable(term)...)
			out = append(out, '|')
		}
		out = append(out, '\n')
	}
	return out
}

// A search is the text fields of a query, as the bytes that search terms must contain.
type search struct {
	anywhere [][]byte
	// inLine has what each line must contain. It is nil for a line that may have anything.
	inLine [lines][]byte
}

func newSearch(q Query) search {
	var s search
	for _, word := range text.Terms(q.Words) {
		s.anywhere = append(s.anywhere, []byte(" "+word))
	}
	wanted := [lines]string{entityLine: q.Entity, predicateLine: q.Predicate, scenarioLine: q.Scenario}
	for line, words := range wanted {
		if words != "" {
			s.inLine[line] = []byte(entity.Searchable(words))
		}
	}
	return s
}

func (s *search) matches(terms []byte) bool {
	for _, start := range s.anywhere {
		if !bytes.Contains(terms, start) {
			return false
		}
	}
	for _, wanted := range s.inLine {
		line, rest, _ := bytes.Cut(terms, []byte("\n"))
		if !bytes.Contains(line, wanted) {
			return false
		}
		terms = rest
	}
	return true
}
