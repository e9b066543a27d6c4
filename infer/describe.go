package infer

import (
	"math"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/phrase"
	"ensue/internal/model"
	"ensue/mine"
	"ensue/schemas"
)

const (
	mostReasons = 3
	// leastShare is the part of a probability that a rule must give to be a reason.
	leastShare = 0.05
	// leastWord is the probability that a word needs to be listed. It keeps wild guesses out.
	leastWord = 0.02
)

// A wording puts the answer about one document into words.
type wording struct {
	document   *schemas.Events
	answer     *model.Answer
	phrases    phrase.Book
	cast       *phrase.Cast
	namePeople bool
}

func (p *Predictor) newWording(d *schemas.Events, answer *model.Answer, o Options) wording {
	return wording{document: d, answer: answer, phrases: p.phrases, cast: phrase.NewCast(d), namePeople: o.NamePeople}
}

func (w wording) next() []schemas.Expectation {
	guesses := w.answer.Guesses[model.Next]
	next := make([]schemas.Expectation, len(guesses))
	for i, guess := range guesses {
		next[i], _ = w.expectation(guess)
	}
	return next
}

func (w wording) missing() []schemas.Omission {
	var missing []schemas.Omission
	for _, guess := range w.answer.Guesses[model.Missing] {
		following := model.FirstEvent(w.document, guess.Sentence)
		expectation, _ := w.expectation(guess)
		missing = append(missing, schemas.Omission{
			Expectation: expectation,
			After:       following - 1,
			Before:      landmark(w.document.Events[following:]),
			Offset:      w.document.Sentences[guess.Sentence].Start,
		})
	}
	return missing
}

// landmark returns the text of the event that best marks the place where some events start. That is the first event,
// unless it is as common as "say" and its sentence has a rarer one.
func landmark(events []schemas.Event) string {
	text := ""
	for _, e := range events {
		rare := !lexicon.Stop(e.Lemma)
		if text == "" || rare && e.Sentence == events[0].Sentence {
			text = e.Text
		}
		if rare {
			break
		}
	}
	return text
}

func (w wording) observed() []schemas.Observation {
	var observed []schemas.Observation
	for i, bits := range w.answer.Surprise {
		e := &w.document.Events[i]
		observed = append(observed, schemas.Observation{
			Lemma:    e.Lemma,
			Span:     e.Span,
			Text:     e.Text,
			Surprise: math.Round(bits*100) / 100,
		})
	}
	return observed
}

// expectation describes a guess. It also returns the event that the guess stands for.
func (w wording) expectation(guess model.Guess) (schemas.Expectation, schemas.Event) {
	event := w.phrases.Say(guess.Predicate, w.cast, w.boundEntities(guess), w.namePeople)
	return schemas.Expectation{
		FES:          event.FES,
		Predicate:    event.Predicate,
		Frame:        event.Frame,
		Lemma:        guess.Lemma,
		Text:         event.Text,
		Subject:      referent(event.Subject),
		Object:       referent(event.Object),
		SubjectWords: likelyWords(guess.SubjectWords),
		ObjectWords:  likelyWords(guess.ObjectWords),
		Probability:  round(guess.Chance),
		Because:      append(ruleReasons(guess), w.scenarioReasons(&event)...),
	}, event
}

// ruleReasons returns the rules that speak most for a guess. It never returns nil, so that JSON has a list.
func ruleReasons(guess model.Guess) []schemas.Reason {
	reasons := []schemas.Reason{}
	for _, b := range guess.Backing[:min(len(guess.Backing), mostReasons)] {
		if b.Share >= leastShare {
			reasons = append(reasons, schemas.Reason{
				Text:    mine.Gloss(b.Rule),
				Cause:   b.Rule.Cause.String(),
				Effect:  b.Rule.Effect.String(),
				Source:  b.Rule.Source,
				Support: b.Rule.Support,
				Via:     b.Rule.Via,
				Event:   b.Event,
			})
		}
	}
	return reasons
}

// boundEntities returns the entities that the rules of a guess carry into its subject and its object, or zeros.
// The weightiest rule fills a slot, and no entity fills both.
func (w wording) boundEntities(guess model.Guess) [2]int {
	var subject, object int
	for _, b := range guess.Backing {
		if b.Share < leastShare {
			continue
		}
		for _, shared := range b.Rule.Shared {
			toldRole, guessedRole := shared.Cause, shared.Effect
			if b.Rule.Cause.Predicate == guess.Predicate {
				toldRole, guessedRole = guessedRole, toldRole
			}
			entity := w.document.Events[b.Event].Slot(toldRole).Entity
			switch {
			case guessedRole == "subject" && subject == 0 && entity != object:
				subject = entity
			case guessedRole == "object" && object == 0 && entity != subject:
				object = entity
			}
		}
	}
	return [2]int{subject, object}
}

func referent(s schemas.Slot) *schemas.Referent {
	if s.Name == "" {
		return nil
	}
	return &schemas.Referent{Entity: s.Entity, Name: s.Name, Type: s.Type, Word: s.Word}
}

func likelyWords(words []model.Word) []schemas.Word {
	var likely []schemas.Word
	for _, w := range words {
		if w.Chance >= leastWord {
			likely = append(likely, schemas.Word{Word: w.Word, Probability: round(float64(w.Chance))})
		}
	}
	return likely
}

func round(p float64) float64 { return math.Round(p*1e6) / 1e6 }
