package train

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"

	"ensue/internal/lang/phrase"
	"ensue/internal/model"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/counting"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/nn"
	"ensue/internal/nn/kernel"
	"ensue/mine"
	"ensue/schemas"
)

// KnowSemLMOptions say how to train a language model of events.
type KnowSemLMOptions struct {
	Options
	// News is the kind of text to predict. Background is more text, which is
	// read once, before the last part of the run.
	News, Background []*schemas.Events
	// Knowledge supplies the rules. Without it the model is the FES-RNNLM.
	Knowledge *mine.Knowledge
	// Paper trains the paper's network, which has a width of 200 and a state of 64, and reads only events.
	Paper bool
	// Bilinear trains the log-bilinear FES-LM, which is like Paper but has no LSTM.
	Bilinear bool
	// Init names a model to go on from. That model's sizes stand, and its vocabulary grows.
	Init string
	// Width is the size of an event's vector, and State is the size of the LSTM. Zero is the default.
	Width, State int
	// Epochs is the number of passes over the news.
	Epochs float64
	// MinCount is how often a predicate must occur to be in the vocabulary. Zero is the default.
	MinCount int
}

const (
	// storySentences is the longest piece of a document that is read as one story.
	storySentences = 48
	// shardTokens is the size of one shard of a step.
	shardTokens = 800
)

// KnowSemLM trains a language model of events, and returns the bundle.
func KnowSemLM(ctx context.Context, o KnowSemLMOptions) ([]byte, error) {
	all := slices.Concat(o.News, o.Background)
	filter := boilerplate{}
	for i, d := range all {
		if err := d.Validate(); err != nil {
			return nil, err
		}
		all[i] = filter.strip(d)
	}
	// Only the stripped documents are kept, so that the others can be freed.
	o.News = all[:len(o.News)]
	o.Background = nil
	o.Rate = cmp.Or(o.Rate, 3e-3)

	parent, err := o.parent()
	if err != nil {
		return nil, err
	}
	o.Credits = slices.Concat(parent.credits, o.Credits)
	meta, err := o.meta(all, parent.meta)
	if err != nil {
		return nil, err
	}
	m, err := knowsemlm.New(meta)
	if err != nil {
		return nil, err
	}
	stories, err := readStories(m, all, len(o.News), o.Knowledge)
	if err != nil {
		return nil, err
	}
	m.Init(o.Seed, stories)
	m.Inherit(parent.tensors)

	shards := dealStories(stories, o.Epochs, o.random())
	losses := func(g *nn.Graph, step, shard int) []nn.Value { return m.Losses(g, shards[step*nn.Shards+shard]) }
	if err := fit(ctx, o.Options, &m.Params, len(shards)/nn.Shards, losses); err != nil {
		return nil, err
	}
	return o.encode(knowsemlm.Kind, nil, meta, m.Params.Quantize())
}

// A parentModel is the model that a run of KnowSemLM goes on from.
type parentModel struct {
	meta    knowsemlm.Meta
	tensors []nn.Tensor
	credits []string
}

// parent returns the model that Init names. With no Init, it returns a model that has sizes but knows nothing.
func (o KnowSemLMOptions) parent() (parentModel, error) {
	if o.Init == "" {
		units := []knowsemlm.Unit{knowsemlm.Unknown: {Name: "<unknown>"}, knowsemlm.End: {Name: "<end>"}}
		return parentModel{meta: knowsemlm.Meta{Config: o.config(), Units: units}}, nil
	}
	if o.Paper || o.Bilinear || o.Width != 0 || o.State != 0 {
		return parentModel{}, errors.New("a model that goes on from another keeps its network; " +
			"leave out the sizes and the kind")
	}
	return bundled.Open(knowsemlm.Kind, o.Init, func(b *bundle.Bundle) (parentModel, error) {
		m, err := knowsemlm.Open(b)
		if err != nil {
			return parentModel{}, err
		}
		return parentModel{meta: m.Meta, tensors: b.Tensors, credits: b.Card.Data}, nil
	})
}

// config returns the sizes of a new network.
func (o KnowSemLMOptions) config() knowsemlm.Config {
	if o.Paper || o.Bilinear {
		return knowsemlm.Config{
			Width:    cmp.Or(o.Width, 200),
			State:    cmp.Or(o.State, 64),
			Paper:    true,
			Bilinear: o.Bilinear,
		}
	}
	config := knowsemlm.Config{Width: cmp.Or(o.Width, 128), State: cmp.Or(o.State, 128)}
	// The network reads the sentence vectors of the first annotator that gave any.
	for _, d := range o.News {
		if len(d.Sentences) > 0 && d.Sentences[0].Vector != nil {
			config.Annotator = d.Space()
			config.Vector = len(d.Sentences[0].Vector)
			break
		}
	}
	return config
}

// meta returns everything about the new model but its weights. All has the news and then the background.
func (o KnowSemLMOptions) meta(all []*schemas.Events, parent knowsemlm.Meta) (knowsemlm.Meta, error) {
	least := cmp.Or(o.MinCount, model.DefaultMinCount)
	units := listUnits(all, least, parent.Units)
	hasEvent := slices.ContainsFunc(units, func(u knowsemlm.Unit) bool { return u.Lemma != "" })
	if !hasEvent || len(o.News) == 0 {
		return knowsemlm.Meta{}, errors.New("no event is common enough to learn; " +
			"give more news, or lower the minimum count")
	}
	meta := knowsemlm.Meta{
		Config:      parent.Config,
		Units:       units,
		Words:       listWords(all, least, parent),
		PerSentence: perSentence(o.News),
		Phrases:     wording(o.News, all).Over(parent.Phrases),
		Counts:      counting.Learn(o.News),
	}
	meta.Config.NoKnowledge = o.Knowledge == nil
	return meta, nil
}

// A predicate needs leastPhraseUses before a wording is learnt for it. The wording
// of the news alone is preferred once the news has leastNewsPhraseUses.
const (
	leastPhraseUses     = 8
	leastNewsPhraseUses = 40
)

// wording puts a predicate as the news does, if the news has it often enough, and else as all the documents do.
func wording(news, all []*schemas.Events) phrase.Book {
	return phrase.Learn(news, leastNewsPhraseUses).Over(phrase.Learn(all, leastPhraseUses))
}

// perSentence returns the mean number of distinct events in a sentence other than the first.
func perSentence(docs []*schemas.Events) float64 {
	type key struct {
		sentence int
		unit     string
	}
	// Both start at one, so that the mean is never zero or undefined.
	events, sentences := 1, 1
	for _, d := range docs {
		distinct := map[key]bool{}
		for _, e := range d.Events {
			if e.Sentence > 0 {
				distinct[key{e.Sentence, e.Unit}] = true
			}
		}
		events += len(distinct)
		sentences += max(len(d.Sentences)-1, 0)
	}
	return float64(events) / float64(sentences)
}

// readStories cuts documents into stories. The documents with an index of news or more are background.
func readStories(m *knowsemlm.Model, docs []*schemas.Events, news int, k *mine.Knowledge) ([]*knowsemlm.Story, error) {
	stories := make([][]*knowsemlm.Story, len(docs))
	errs := make([]error, len(docs))
	kernel.Parallel(runtime.GOMAXPROCS(0), len(docs), func(i int) {
		d := docs[i]
		// The advice leaves out the document's own sentences, as it does when the model is in use.
		var advice mine.Advice
		if k != nil {
			advice, errs[i] = k.Consult(d)
			if errs[i] != nil {
				return
			}
		}
		for start := 0; start < len(d.Sentences); start += storySentences {
			end := min(start+storySentences, len(d.Sentences))
			s := m.Read(d, start, end, advice.Effects, advice.Causes)
			s.Background = i >= news
			s.Shed()
			stories[i] = append(stories[i], s)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.Concat(stories...), nil
}

// dealStories returns the stories of each shard of the whole run.
func dealStories(stories []*knowsemlm.Story, epochs float64, r *rand.Rand) (shards [][]*knowsemlm.Story) {
	news := slices.IndexFunc(stories, func(s *knowsemlm.Story) bool { return s.Background })
	if news < 0 {
		news = len(stories)
	}
	tokens := 0
	for _, i := range turns(len(stories), news, epochs, r) {
		// A story starts a new shard unless more than half of it would fit in the last shard.
		story := stories[i]
		if len(shards) == 0 || tokens+story.Len()/2 >= shardTokens {
			shards = append(shards, nil)
			tokens = 0
		}
		last := len(shards) - 1
		shards[last] = append(shards[last], story)
		tokens += story.Len()
	}
	return shards
}
