package infer

import (
	"reflect"
	"slices"
	"strings"

	"ensue/internal/lang/lexicon"
	"ensue/internal/model"
	"ensue/mine"
	"ensue/schemas"
)

// forecastQuestion asks for the next events of a document's story. It returns nil if the document moves no story.
// Own is the document's own question.
//
// Only forecasts are scored, so a forecast must be the same in any run, and must know nothing of later news. The
// rules that have been mined from the stream depend on timing, and on a backlog they come from later dates too.
// So a forecast uses only the base and the declared rules.
func forecastQuestion(own *model.Question, k *mine.Knowledge) (*model.Question, error) {
	d := own.Document
	if !movesStory(d) {
		return nil, nil
	}
	story := storySoFar(d)
	advice, err := k.ConsultBase(story)
	if err != nil {
		return nil, err
	}
	stale := lexicon.Stale(d)
	for _, lemma := range d.Thread.Told {
		stale[lemma] = true
	}
	q := nextQuestion(story, advice, stale, own.Top)
	if story != d || len(d.Thread.Told) > 0 || own.All {
		return q, nil
	}
	// The document is its whole story, so its own question differs in the rules at most.
	if reflect.DeepEqual(own.Effects, q.Effects) && reflect.DeepEqual(own.Causes, q.Causes) {
		return own, nil
	}
	q.Twin = own
	return q, nil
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
