package train

import (
	"iter"
	"strings"
	"unique"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/phrase"
	"ensue/internal/model/shem"
	"ensue/schemas"
)

// A Corpus yields documents, and then any error.
type Corpus = iter.Seq2[*schemas.Events, error]

// A tupleCorpus is what SHEM reads of some documents. Of the background it keeps only tuples.
type tupleCorpus struct {
	// stories has the news, and then the background.
	stories [][]shem.Tuple
	news    []*schemas.Events

	words, nouns, frames counts
}

func readTuples(news, background Corpus) (*tupleCorpus, error) {
	c, filter := &tupleCorpus{words: counts{}, nouns: counts{}, frames: counts{}}, boilerplate{}
	for i, docs := range []Corpus{news, background} {
		if docs == nil {
			continue
		}
		for d, err := range docs {
			if err == nil {
				err = d.Validate()
			}
			if err != nil {
				return nil, err
			}
			if d = filter.strip(d); i == 0 {
				kept := &schemas.Events{Title: d.Title, Events: d.Events}
				for _, s := range d.Sentences {
					kept.Sentences = append(kept.Sentences, schemas.Gist{Words: s.Words})
				}
				c.news = append(c.news, kept)
			}
			c.add(d)
		}
	}
	return c, nil
}

func (c *tupleCorpus) add(d *schemas.Events) {
	story := shem.Tuples(d)
	for i := range story {
		t, e := &story[i], &d.Events[story[i].Event]
		t.Frame = unique.Make(t.Frame).Value()
		c.frames[t.Frame]++
		for slot, w := range t.Words {
			t.Words[slot] = unique.Make(w).Value()
			c.words[t.Words[slot]]++
		}
		for _, s := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
			if s.Type == "ARG" && s.Kind != "clause" && phrase.Telling(s.Word) && strings.Contains(s.Name, s.Word) {
				c.nouns[s.Word]++
			} else if s.Kind != "clause" {
				c.nouns[s.Word] -= 2
			}
		}
	}
	c.stories = append(c.stories, story)
}

// vocabulary returns the commonest words, and counts the slots that have none of them.
func (c *tupleCorpus) vocabulary(most, least int) (words []shem.Word, rare int) {
	predicates, frames, rank := map[string]counts{}, map[string]counts{}, counts{}
	for w, n := range c.words {
		if n >= least {
			rank[w] = n
		}
	}
	for _, d := range c.news {
		for _, e := range d.Events {
			if rank[e.Lemma] == 0 || lexicon.Stop(e.Lemma) {
				continue
			} else if predicates[e.Lemma] == nil {
				predicates[e.Lemma], frames[e.Lemma] = counts{}, counts{}
			}
			predicates[e.Lemma][strings.TrimSuffix(e.Predicate, lexicon.Not)]++
			frames[e.Lemma][e.Frame]++
			// What is to be predicted comes before the names of the background.
			rank[e.Lemma] += 4
		}
	}
	for i, text := range rank.atLeast(least) {
		if i >= most {
			break
		}
		w := shem.Word{Text: text, Count: c.words[text], Noun: c.nouns[text] > 0}
		for _, n := range predicates[text] {
			w.Events += n
		}
		w.Predicate, w.Frame = append(predicates[text].atLeast(1), "")[0], append(frames[text].atLeast(1+w.Events/3), "")[0]
		words, rare = append(words, w), rare-w.Count
	}
	for _, n := range c.words {
		rare += n
	}
	return words, rare - c.words[""]
}
