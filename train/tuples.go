package train

import (
	"strings"
	"unique"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/phrase"
	"ensue/internal/model/shem"
	"ensue/schemas"
)

// A tupleCorpus is what SHEM reads of some documents. Of the background it keeps only tuples, to save memory.
type tupleCorpus struct {
	// stories has the tuples of each document: first the news, and then the background.
	stories [][]shem.Tuple
	// news has the title, the events and the words of each document of the news.
	news []*schemas.Events

	words, frames counts
	// nounVotes is positive for a word that is mostly used as a common noun.
	nounVotes counts
}

// readTuples reads the news and then the background. Either may be nil.
func readTuples(news, background Corpus) (*tupleCorpus, error) {
	c := &tupleCorpus{words: counts{}, frames: counts{}, nounVotes: counts{}}
	filter := boilerplate{}
	read := func(docs Corpus, add func(*schemas.Events)) error {
		if docs == nil {
			return nil
		}
		for d, err := range filter.clean(docs) {
			if err != nil {
				return err
			}
			add(d)
		}
		return nil
	}
	if err := read(news, c.addNews); err != nil {
		return nil, err
	}
	if err := read(background, c.add); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *tupleCorpus) addNews(d *schemas.Events) {
	kept := &schemas.Events{Title: d.Title, Events: d.Events}
	for _, s := range d.Sentences {
		kept.Sentences = append(kept.Sentences, schemas.Gist{Words: s.Words})
	}
	c.news = append(c.news, kept)
	c.add(d)
}

// add counts and keeps the tuples of a document. Their strings are interned, since most recur many times.
func (c *tupleCorpus) add(d *schemas.Events) {
	story := shem.Tuples(d)
	for i := range story {
		t := &story[i]
		t.Frame = unique.Make(t.Frame).Value()
		c.frames[t.Frame]++
		for slot, w := range t.Words {
			t.Words[slot] = unique.Make(w).Value()
			c.words[t.Words[slot]]++
		}
		e := &d.Events[t.Event]
		c.voteOnNoun(e.Subject)
		c.voteOnNoun(e.Object)
		c.voteOnNoun(e.Modifier)
	}
	c.stories = append(c.stories, story)
}

// voteOnNoun notes whether a slot uses its head word as a common noun. A vote against counts double,
// so a word is a noun only if more than two thirds of its slots say so.
func (c *tupleCorpus) voteOnNoun(s schemas.Slot) {
	switch {
	case s.Kind == "clause":
	case s.Type == "ARG" && phrase.Telling(s.Word) && strings.Contains(s.Name, s.Word):
		c.nounVotes[s.Word]++
	default:
		c.nounVotes[s.Word] -= 2
	}
}

// lemmaUses counts the predicates and the frames of the events that have one lemma.
type lemmaUses struct{ predicates, frames counts }

// vocabulary returns up to most words that were each seen least times or more.
// It also counts the filled slots whose word is not among them.
func (c *tupleCorpus) vocabulary(most, least int) (words []shem.Word, rare int) {
	// What is to be predicted must come before the names of the background, so an event of the news counts extra.
	const newsBonus = 4
	rank := counts{}
	for w, n := range c.words {
		if n >= least {
			rank[w] = n
		}
	}
	uses := map[string]lemmaUses{}
	for _, d := range c.news {
		for _, e := range d.Events {
			if rank[e.Lemma] == 0 || lexicon.Stop(e.Lemma) {
				continue
			}
			u, ok := uses[e.Lemma]
			if !ok {
				u = lemmaUses{predicates: counts{}, frames: counts{}}
				uses[e.Lemma] = u
			}
			u.predicates[strings.TrimSuffix(e.Predicate, lexicon.Not)]++
			u.frames[e.Frame]++
			rank[e.Lemma] += newsBonus
		}
	}
	rare = c.words.total() - c.words[""]
	for _, text := range upTo(most, rank.atLeast(least)) {
		u := uses[text]
		events := u.predicates.total()
		words = append(words, shem.Word{
			Text:      text,
			Count:     c.words[text],
			Noun:      c.nounVotes[text] > 0,
			Events:    events,
			Predicate: u.predicates.commonest(1),
			// A word has a frame only if more than a third of its events do.
			Frame: u.frames.commonest(1 + events/3),
		})
		rare -= c.words[text]
	}
	return words, rare
}
