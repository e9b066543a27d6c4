package train

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"

	"ensue/internal/lang/phrase"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/counting"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
	"ensue/mine"
	"ensue/schemas"
)

// KnowSemLMOptions say how to train a model of events.
type KnowSemLMOptions struct {
	Options
	// News is the kind of text to predict. Background is more text, which is
	// read once, before the last part of the run.
	News, Background []*schemas.Events
	// Knowledge supplies the rules. Without it the model is the FES-RNNLM.
	Knowledge *mine.Knowledge
	// Paper trains the paper's network: 200 by 64, and reading only events.
	Paper bool
	// Bilinear trains the log-bilinear FES-LM, which is like Paper but has no LSTM.
	Bilinear bool
	// Init names a model to go on from. Its sizes stand, and its vocabulary grows.
	Init string
	// Width is that of an event's vector, and State that of the LSTM. Zero is the default.
	Width, State int
	// Epochs is the number of passes over the news.
	Epochs float64
	// MinCount is how often a predicate must occur to be in the vocabulary. Zero is 20.
	MinCount int
}

const (
	// storySentences is the longest piece of a document that is read as one story.
	storySentences = 48
	// shardTokens is the size of one shard of a step.
	shardTokens = 800
	mostWords   = 16000
)

// KnowSemLM trains a model of events, and returns the bundle.
func KnowSemLM(ctx context.Context, o KnowSemLMOptions) ([]byte, error) {
	all := slices.Concat(o.News, o.Background)
	filter := boilerplate{}
	for i, d := range all {
		if err := d.Validate(); err != nil {
			return nil, err
		}
		all[i] = filter.strip(d)
	}
	o.News, o.Background = all[:len(o.News)], nil
	parent, tensors, err := o.parent()
	if err != nil {
		return nil, err
	}
	meta := eventVocabulary(all, cmp.Or(o.MinCount, 20), parent)
	if !slices.ContainsFunc(meta.Units, func(u knowsemlm.Unit) bool { return u.Lemma != "" }) || len(o.News) == 0 {
		return nil, errors.New("no event is common enough to learn; give more news, or lower the minimum count")
	}
	meta.Config.NoKnowledge = o.Knowledge == nil
	meta.PerSentence, meta.Phrases, meta.Counts = perSentence(o.News), wording(o.News, all).Over(parent.Phrases), counting.Learn(o.News)
	m, err := knowsemlm.New(meta)
	if err != nil {
		return nil, err
	}
	stories, err := readStories(m, all, len(o.News), o.Knowledge)
	if err != nil {
		return nil, err
	}
	m.Init(o.Seed, stories)
	m.Inherit(tensors)
	shards := dealStories(stories, o.Epochs, rand.New(rand.NewPCG(o.Seed, 1)))
	o.Rate = cmp.Or(o.Rate, 3e-3)
	err = fit(ctx, o.Options, &m.Params, len(shards)/nn.Shards, func(g *nn.Graph, step, shard int) []nn.Value {
		return m.Losses(g, shards[step*nn.Shards+shard])
	})
	if err != nil {
		return nil, err
	}
	return o.encode(knowsemlm.Kind, nil, meta, m.Params.Quantize())
}

// parent returns the model that a run goes on from, or only the sizes of a new one.
func (o *KnowSemLMOptions) parent() (meta knowsemlm.Meta, tensors []nn.Tensor, err error) {
	if o.Init == "" {
		meta.Config = knowsemlm.Config{Width: cmp.Or(o.Width, 128), State: cmp.Or(o.State, 128)}
		if o.Paper || o.Bilinear {
			meta.Config = knowsemlm.Config{Width: cmp.Or(o.Width, 200), State: cmp.Or(o.State, 64), Paper: true, Bilinear: o.Bilinear}
		} else if i := slices.IndexFunc(o.News, func(d *schemas.Events) bool { return len(d.Sentences) > 0 && d.Sentences[0].Vector != nil }); i >= 0 {
			meta.Config.Annotator, meta.Config.Vector = o.News[i].Annotator, len(o.News[i].Sentences[0].Vector)
		}
		meta.Units = []knowsemlm.Unit{knowsemlm.Unknown: {Name: "<unknown>"}, knowsemlm.End: {Name: "<end>"}}
		return meta, nil, nil
	}
	if o.Paper || o.Bilinear || o.Width != 0 || o.State != 0 {
		return meta, nil, errors.New("a model that goes on from another keeps its network; leave out the sizes and the kind")
	}
	m, err := bundled.Open(knowsemlm.Kind, o.Init, func(b *bundle.Bundle) (*knowsemlm.Model, error) {
		tensors, o.Credits = b.Tensors, slices.Concat(b.Card.Data, o.Credits)
		return knowsemlm.Open(b)
	})
	if err != nil {
		return meta, nil, err
	}
	return m.Meta, tensors, nil
}

// eventVocabulary counts the parent's units anew, and adds the units and words that are common enough.
func eventVocabulary(docs []*schemas.Events, least int, parent knowsemlm.Meta) knowsemlm.Meta {
	whole, words := counts{}, counts{}
	for _, u := range parent.Units {
		whole[u.Name] = least
	}
	for _, d := range docs {
		for _, e := range d.Events {
			whole[e.Unit]++
		}
	}
	// A rare compound counts as its last predicate.
	units, about, sentences := counts{}, map[string]*schemas.Event{}, 0
	for _, d := range docs {
		for i, e := range d.Events {
			if whole[e.Unit] < least {
				e.Unit = e.Predicate
			}
			units[e.Unit]++
			about[e.Unit] = &d.Events[i]
		}
		inDocument := map[string]bool{}
		for _, s := range d.Sentences {
			sentences++
			for _, marker := range s.Markers {
				units[marker.Word]++
			}
			for _, w := range s.Words {
				if !inDocument[w] && !parent.Config.Paper {
					words[w]++
				}
				inDocument[w] = true
			}
		}
	}
	meta := knowsemlm.Meta{Config: parent.Config, Units: slices.Clone(parent.Units)}
	for i, u := range meta.Units {
		meta.Units[i].Count = units[u.Name]
		delete(units, u.Name)
	}
	meta.Units[knowsemlm.End].Count = sentences
	for _, n := range units {
		if n < least {
			meta.Units[knowsemlm.Unknown].Count += n
		}
	}
	for _, name := range units.atLeast(least) {
		u := knowsemlm.Unit{Name: name, Count: units[name]}
		if e := about[name]; e != nil {
			u.Predicate, u.Lemma = e.Predicate, e.Lemma
		}
		meta.Units = append(meta.Units, u)
	}
	for _, w := range parent.Words {
		delete(words, w)
	}
	added := words.atLeast(least)
	meta.Words = slices.Concat(parent.Words, added[:min(len(added), mostWords)])
	return meta
}

// wording puts a predicate as the news does, if that has it often enough.
func wording(news, all []*schemas.Events) phrase.Book {
	return phrase.Learn(news, 40).Over(phrase.Learn(all, 8))
}

// perSentence returns the mean number of distinct events in a sentence other than the first.
func perSentence(docs []*schemas.Events) float64 {
	type key struct {
		sentence int
		unit     string
	}
	events, sentences := 1, 1
	for _, d := range docs {
		distinct := map[key]bool{}
		for _, e := range d.Events {
			if e.Sentence > 0 {
				distinct[key{e.Sentence, e.Unit}] = true
			}
		}
		events, sentences = events+len(distinct), sentences+max(len(d.Sentences)-1, 0)
	}
	return float64(events) / float64(sentences)
}

// readStories cuts documents into stories. Those after the first news are background.
func readStories(m *knowsemlm.Model, docs []*schemas.Events, news int, k *mine.Knowledge) ([]*knowsemlm.Story, error) {
	stories, errs := make([][]*knowsemlm.Story, len(docs)), make([]error, len(docs))
	kernel.Parallel(runtime.GOMAXPROCS(0), len(docs), func(i int) {
		// The advice leaves out the document's own sentences, as it does in use.
		var advice mine.Advice
		if k != nil {
			advice, errs[i] = k.Consult(docs[i])
		}
		for lo, n := 0, len(docs[i].Sentences); lo < n; lo += storySentences {
			s := m.Read(docs[i], lo, min(lo+storySentences, n), advice.Effects, advice.Causes)
			s.Background = i >= news
			s.Shed()
			stories[i] = append(stories[i], s)
		}
	})
	return slices.Concat(stories...), cmp.Or(errs...)
}

// dealStories returns the stories of each shard of the whole run.
func dealStories(stories []*knowsemlm.Story, epochs float64, r *rand.Rand) (shards [][]*knowsemlm.Story) {
	news := len(stories)
	if i := slices.IndexFunc(stories, func(s *knowsemlm.Story) bool { return s.Background }); i >= 0 {
		news = i
	}
	size := shardTokens
	for _, i := range turns(len(stories), news, epochs, r) {
		if size+stories[i].Len()/2 >= shardTokens {
			shards, size = append(shards, nil), 0
		}
		shards[len(shards)-1], size = append(shards[len(shards)-1], stories[i]), size+stories[i].Len()
	}
	return shards
}
