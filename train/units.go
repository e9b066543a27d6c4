package train

import (
	"slices"

	"ensue/internal/model/knowsemlm"
	"ensue/schemas"
)

// mostWords is how many words one run may add to the vocabulary of KnowSemLM.
const mostWords = 16000

// listUnits returns the events and discourse markers that KnowSemLM is to know. The parent's units keep their
// places and are counted anew. After them come the new units that were seen least times or more.
func listUnits(docs []*schemas.Events, least int, parent []knowsemlm.Unit) []knowsemlm.Unit {
	seen, examples := countUnits(docs, least, parent)
	units := slices.Clone(parent)
	for i, u := range units {
		units[i].Count = seen[u.Name]
		delete(seen, u.Name)
	}
	units[knowsemlm.End].Count = 0
	for _, d := range docs {
		units[knowsemlm.End].Count += len(d.Sentences)
	}
	for _, n := range seen {
		if n < least {
			units[knowsemlm.Unknown].Count += n
		}
	}
	for _, name := range seen.atLeast(least) {
		u := knowsemlm.Unit{Name: name, Count: seen[name]}
		if e := examples[name]; e != nil {
			u.Predicate, u.Lemma = e.Predicate, e.Lemma
		}
		units = append(units, u)
	}
	return units
}

// countUnits counts the events and the discourse markers of some documents, and keeps an example of each event.
// A compound that is rare, and that the parent does not know, counts as its last predicate.
func countUnits(docs []*schemas.Events, least int, parent []knowsemlm.Unit) (counts, map[string]*schemas.Event) {
	whole := counts{}
	for _, u := range parent {
		whole[u.Name] = least
	}
	for _, d := range docs {
		for _, e := range d.Events {
			whole[e.Unit]++
		}
	}
	seen := counts{}
	examples := map[string]*schemas.Event{}
	for _, d := range docs {
		for i := range d.Events {
			e := &d.Events[i]
			name := e.Unit
			if whole[name] < least {
				name = e.Predicate
			}
			seen[name]++
			examples[name] = e
		}
		for _, s := range d.Sentences {
			for _, marker := range s.Markers {
				seen[marker.Word]++
			}
		}
	}
	return seen, examples
}

// listWords returns the parent's words, and then the new words that are in least documents or more.
func listWords(docs []*schemas.Events, least int, parent knowsemlm.Meta) []string {
	documents := counts{}
	// The paper's network reads no words.
	if !parent.Config.Paper {
		documents = countDocuments(docs)
	}
	for _, w := range parent.Words {
		delete(documents, w)
	}
	return slices.Concat(parent.Words, upTo(mostWords, documents.atLeast(least)))
}

// countDocuments counts the documents that each word is in.
func countDocuments(docs []*schemas.Events) counts {
	documents := counts{}
	for _, d := range docs {
		seen := map[string]bool{}
		for _, s := range d.Sentences {
			for _, w := range s.Words {
				if !seen[w] {
					seen[w] = true
					documents[w]++
				}
			}
		}
	}
	return documents
}
