package infer

import (
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model"
	"ensue/mine"
	"ensue/schemas"
)

// addForecasts adds the forecast for a whole story to the prediction of each document that has a thread.
func (p *Predictor) addForecasts(
	docs []*schemas.Events, predictions []*schemas.Prediction, k *mine.Knowledge, o Options,
) error {
	var questions []*model.Question
	// asked has the index of the document that each question is for.
	var asked []int
	for i, d := range docs {
		if !movesStory(d) {
			continue
		}
		stale := lexicon.Stale(d)
		for _, lemma := range d.Thread.Told {
			stale[lemma] = true
		}
		wholeStory := len(d.Thread.Events) == 0 && len(d.Thread.Told) == 0
		if wholeStory && !o.All {
			// The document's own list already answers the question.
			predictions[i].Forecast = p.newForecast(d.Thread, slices.Clone(predictions[i].Next), stale)
			continue
		}
		q, err := nextQuestion(storySoFar(d), k, stale, o.top())
		if err != nil {
			return err
		}
		questions = append(questions, q)
		asked = append(asked, i)
	}
	for n, answer := range p.runner.Answer(questions) {
		q, i := questions[n], asked[n]
		next := p.newWording(q.Document, answer, o).next()
		predictions[i].Forecast = p.newForecast(docs[i].Thread, next, q.Stale)
	}
	return nil
}

// movesStory reports whether a document brings events to a story.
func movesStory(d *schemas.Events) bool {
	return d.Thread != nil && !d.Deleted && d.DuplicateOf == "" && len(d.Events) > 0
}

// storySoFar returns the events that a document's thread carries, as a document. If the thread carries none, it
// returns the document itself.
func storySoFar(d *schemas.Events) *schemas.Events {
	if len(d.Thread.Events) == 0 {
		return d
	}
	return &schemas.Events{Header: d.Header, Title: d.Title, Events: d.Thread.Events, Sentences: d.Thread.Sentences}
}

// newForecast returns a forecast of the next events. Its baseline is as many of the commonest lemmas that are not
// stale.
func (p *Predictor) newForecast(
	thread *schemas.Thread, next []schemas.Expectation, stale map[string]bool,
) *schemas.Forecast {
	// That something does not happen is never asserted, so it could not come true.
	next = slices.DeleteFunc(next, func(e schemas.Expectation) bool {
		return strings.HasSuffix(e.Predicate, lexicon.Not)
	})
	f := &schemas.Forecast{Joined: thread.Joined, Next: next, Baseline: []string{}}
	for _, lemma := range p.baseline.Counts.Lemmas {
		if len(f.Baseline) == len(next) {
			break
		}
		if !stale[lemma.Name] {
			f.Baseline = append(f.Baseline, lemma.Name)
		}
	}
	return f
}
