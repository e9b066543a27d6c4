package eval

import (
	"math"

	"ensue/internal/model"
	"ensue/internal/model/knowsemlm"
	"ensue/internal/model/shem"
	"ensue/internal/nn/device"
	"ensue/mine"
	"ensue/schemas"
)

// These are the kinds of model that the papers' tasks score. Give such a task a Judge that was opened with its kind.
const (
	KnowSemLM = knowsemlm.Kind
	SHEM      = shem.Kind
)

// papers holds the networks that the papers' tasks reach into. A network that is not being scored is nil.
type papers struct {
	lm      *knowsemlm.Model
	lmQueue *device.Queue[*knowsemlm.Request]

	shem      *shem.Model
	shemQueue *device.Queue[*shem.Request]
}

func startPapers(where string, models model.Set) (p papers, err error) {
	for _, m := range models {
		switch m := m.(type) {
		case *knowsemlm.Model:
			p.lm = m
			p.lmQueue, err = device.NewQueue(where, m.Network())
		case *shem.Model:
			p.shem = m
			p.shemQueue, err = device.NewQueue(where, m.Network())
		}
		if err != nil {
			return papers{}, err
		}
	}
	return p, nil
}

// Perplexity scores a document with whichever networks the judge has. KnowSemLM predicts each predicate, marker and
// sentence end from the tokens before it. SHEM predicts each word of each window.
func (j *Judge) Perplexity(d *schemas.Events) (Sheet, error) {
	var s Sheet
	if j.lm != nil {
		if err := j.tokenPerplexity(&s, d); err != nil {
			return Sheet{}, err
		}
	}
	if j.shem != nil {
		j.windowPerplexity(&s, d)
	}
	return s, nil
}

// storyBefore returns the sentences of a document that come before the sentence end, as a story with its rules.
func (p *papers) storyBefore(d *schemas.Events, end int, k *mine.Knowledge) (*knowsemlm.Story, error) {
	advice, err := k.Consult(d)
	if err != nil {
		return nil, err
	}
	return p.lm.Read(d, max(0, end-knowsemlm.MostSentences), end, advice.Effects, advice.Causes), nil
}

// look fills in some outlooks of a story, and returns them.
func (p *papers) look(s *knowsemlm.Story, outlooks ...knowsemlm.Outlook) []knowsemlm.Outlook {
	p.lmQueue.Do(&knowsemlm.Request{Story: s, Outlooks: outlooks})
	return outlooks
}

// lookAhead returns the outlook on the sentence after a story.
func (p *papers) lookAhead(s *knowsemlm.Story) *knowsemlm.Outlook {
	return &p.look(s, knowsemlm.Outlook{Token: s.Len() - 1, Sentence: true})[0]
}

// meanLift returns the mean log of how much likelier than usual an outlook finds the predicates of some events.
func (p *papers) meanLift(o *knowsemlm.Outlook, events []schemas.Event) float64 {
	return meanScore(events, func(e *schemas.Event) float64 {
		return math.Log(p.lm.Chance(o, e.Predicate) / p.lm.Chance(nil, e.Predicate))
	})
}

// scoreBaselines counts the choices that chance, frequency and counting make among some answers, given some events.
// The frequencies and the counts are KnowSemLM's.
func (p *papers) scoreBaselines(s *Sheet, given []schemas.Event, answers [][]schemas.Event, right int) {
	context := p.lm.Counts.Context()
	for _, e := range given {
		context.Add(e.Lemma)
	}
	frequency := make([]float64, len(answers))
	counting := make([]float64, len(answers))
	for i, events := range answers {
		frequency[i] = meanScore(events, func(e *schemas.Event) float64 { return p.lm.Chance(nil, e.Predicate) })
		counting[i] = meanScore(events, func(e *schemas.Event) float64 { return math.Log(context.Lift(e.Lemma)) })
	}
	s.put(Chance, accuracy, 1/float64(len(answers)), 1)
	s.choose(Frequency, accuracy, frequency, right)
	s.choose(Counting, accuracy, counting, right)
}

// try has SHEM score some trials, and returns them.
func (p *papers) try(trials ...shem.Trial) []shem.Trial {
	p.shemQueue.Do(&shem.Request{Trials: trials})
	return trials
}
