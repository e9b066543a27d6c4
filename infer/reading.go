package infer

import (
	"cmp"
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/model/shem"
	"ensue/mine"
	"ensue/schemas"
)

// SHEM proposes so many of its likeliest lemmas for a list, and as many again of the story's scenarios.
const proposals = 6

// A reading is the questions that the models are asked about one document, and their answers.
type reading struct {
	*schemas.Events
	top int
	// requests cut the document into KnowSemLM's stories. The last gives the lists, and any before it only surprise.
	requests []*knowsemlm.Request
	// forecast is nil if SHEM is absent, or reads none of the events.
	forecast *shem.Forecast
	lists    [2][]guess
}

type guess struct {
	knowsemlm.Guess
	arguments *shem.Arguments
}

func (r *reading) last() *knowsemlm.Request { return r.requests[len(r.requests)-1] }

// ask returns the questions about a document that has events.
func (p *Predictor) ask(d *schemas.Events, advice mine.Advice, o Options) *reading {
	return p.askAbout(d, advice, lexicon.Stale(d), o)
}

func (p *Predictor) askAbout(d *schemas.Events, advice mine.Advice, stale map[string]bool, o Options) *reading {
	r := &reading{Events: d, top: cmp.Or(max(o.Top, 0), DefaultTop)}
	if m := p.models.SHEM; m != nil {
		r.forecast = m.Forecast(d, stale, o.All)
	}
	if p.models.KnowSemLM == nil {
		return r
	}
	for hi := len(d.Sentences); hi > 0; hi -= knowsemlm.MostSentences {
		story := p.models.KnowSemLM.Read(d, max(0, hi-knowsemlm.MostSentences), hi, advice.Effects, advice.Causes)
		r.requests = slices.Insert(r.requests, 0, &knowsemlm.Request{Story: story, Surprise: true})
	}
	last := r.last()
	if last.Top, last.Gaps = r.top, true; !o.All {
		last.Barred = stale
	}
	if len(o.Candidates) > 0 {
		last.Outlooks = []knowsemlm.Outlook{{Token: last.Story.Len() - 1, Sentence: true}}
	}
	return r
}

// onlyNext drops KnowSemLM's other questions.
func (r *reading) onlyNext() {
	if r.requests != nil {
		r.last().Gaps, r.last().Surprise, r.requests = false, false, r.requests[len(r.requests)-1:]
	}
}

// answer runs the models. SHEM goes first, so that its opinion shapes KnowSemLM's
// lists, and last, to find the words of what they list.
func (p *Predictor) answer(readings ...*reading) {
	var forecasts, arguments []*shem.Request
	var stories []*knowsemlm.Request
	for _, r := range readings {
		if r.forecast != nil {
			forecasts = append(forecasts, &shem.Request{Forecast: r.forecast})
		}
	}
	p.queues.Windows.Do(forecasts...)
	for _, r := range readings {
		if stories = append(stories, r.requests...); r.forecast != nil && r.requests != nil {
			r.last().Opinions = [2]*knowsemlm.Opinion{p.opinion(r.forecast, shem.Next), p.opinion(r.forecast, shem.Missing)}
		}
	}
	p.queues.Stories.Do(stories...)
	for _, r := range readings {
		for list := range r.lists {
			for _, g := range p.guesses(r, list) {
				r.lists[list] = append(r.lists[list], guess{Guess: g})
			}
		}
		if r.forecast != nil {
			arguments = append(arguments, r.askArguments())
		}
	}
	p.queues.Windows.Do(arguments...)
}

func (p *Predictor) opinion(f *shem.Forecast, list int) *knowsemlm.Opinion {
	return &knowsemlm.Opinion{
		Proposed: append(f.Best(list, proposals, 0), f.Best(list, proposals, leastScenario)...),
		Rate:     func(lemma string, rate float64) float64 { return f.Rate(p.models.SHEM.Blend.Paired, list, lemma, rate) },
	}
}

// guesses returns KnowSemLM's list if there is one, and otherwise SHEM's own.
func (p *Predictor) guesses(r *reading, list int) (guesses []knowsemlm.Guess) {
	if r.requests != nil {
		return [2][]knowsemlm.Guess{shem.Next: r.last().Next, shem.Missing: r.last().Missing}[list]
	} else if r.forecast == nil {
		return nil
	}
	m, f := p.models.SHEM, r.forecast
	for _, lemma := range f.Best(list, max(r.top, shem.Shortlist), 0) {
		g := knowsemlm.Guess{Lemma: lemma, Predicate: m.Word(lemma).Predicate, Chance: knowsemlm.InSentence(f.Rate(m.Blend.Alone, list, lemma, f.Chance(list, lemma)))}
		if list == shem.Missing {
			g.Sentence = r.Events.Events[f.Place(lemma)].Sentence
		}
		guesses = append(guesses, g)
	}
	slices.SortStableFunc(guesses, func(a, b knowsemlm.Guess) int { return cmp.Compare(b.Chance, a.Chance) })
	return guesses[:min(r.top, len(guesses))]
}

func (r *reading) askArguments() *shem.Request {
	request := new(shem.Request)
	for list, guesses := range r.lists {
		for i, g := range guesses {
			event := len(r.Events.Events)
			if list == shem.Missing {
				event = r.firstEvent(g.Sentence)
			}
			if guesses[i].arguments = r.forecast.Arguments(g.Lemma, event); guesses[i].arguments != nil {
				request.Arguments = append(request.Arguments, guesses[i].arguments)
			}
		}
	}
	return request
}

// firstEvent returns the index of the first that is in a sentence or after it.
func (r *reading) firstEvent(sentence int) int {
	i, _ := slices.BinarySearchFunc(r.Events.Events, sentence, func(e schemas.Event, n int) int { return e.Sentence - n })
	return i
}
