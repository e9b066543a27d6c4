package infer

import (
	"math"
	"slices"

	"ensue/internal/lang/lexicon"
	"ensue/internal/lang/phrase"
	"ensue/internal/model/shem"
	"ensue/mine"
	"ensue/schemas"
)

const (
	mostReasons = 3
	// leastShare is the part of a probability that a rule must give to be a reason.
	leastShare = 0.05
)

// A wording puts guesses about one document into words.
type wording struct {
	*reading
	shem       *shem.Model
	book       phrase.Book
	cast       *phrase.Cast
	namePeople bool
}

func (p *Predictor) wording(r *reading, o Options) wording {
	w := wording{reading: r, shem: p.models.SHEM, cast: phrase.NewCast(r.Events), namePeople: o.NamePeople}
	if lm := p.models.KnowSemLM; lm != nil {
		w.book = lm.Phrases
	} else {
		w.book = w.shem.Phrases
	}
	return w
}

func (w wording) omission(guess guess) schemas.Omission {
	events, after := w.Events.Events, w.firstEvent(guess.Sentence)
	out := schemas.Omission{After: after - 1, Offset: w.Sentences[guess.Sentence].Start}
	out.Expectation, _ = w.expectation(guess)
	// "Said" is everywhere, so another event of its sentence marks the place better.
	for _, e := range events[after:] {
		if out.Before == "" || e.Sentence == events[after].Sentence && !lexicon.Stop(e.Lemma) {
			out.Before = e.Text
		}
		if !lexicon.Stop(e.Lemma) {
			break
		}
	}
	return out
}

func (w wording) expectations(guesses []guess) []schemas.Expectation {
	out := make([]schemas.Expectation, len(guesses))
	for i, guess := range guesses {
		out[i], _ = w.expectation(guess)
	}
	return out
}

// expectation describes a guess, and returns its event too.
func (w wording) expectation(guess guess) (schemas.Expectation, schemas.Event) {
	event, words := w.book.Say(guess.Predicate, w.cast, w.bound(guess), w.namePeople), likelyWords(guess.arguments)
	e := schemas.Expectation{
		FES: event.FES, Predicate: event.Predicate, Frame: event.Frame, Lemma: guess.Lemma, Text: event.Text, Subject: referent(event.Subject), Object: referent(event.Object),
		SubjectWords: words[0], ObjectWords: words[1], Probability: round(guess.Chance), Because: []schemas.Reason{},
	}
	for _, b := range guess.Backing[:min(len(guess.Backing), mostReasons)] {
		if b.Share >= leastShare {
			e.Because = append(e.Because, schemas.Reason{
				Text: mine.Gloss(b.Rule), Cause: b.Rule.Cause.String(), Effect: b.Rule.Effect.String(),
				Source: b.Rule.Source, Support: b.Rule.Support, Via: b.Rule.Via, Event: b.Event,
			})
		}
	}
	e.Because = append(e.Because, w.inScenario(&event)...)
	return e, event
}

// bound returns the entities that the rules of a guess carry into its subject and object.
func (w wording) bound(guess guess) (entities [2]int) {
	for _, b := range guess.Backing {
		for _, share := range b.Rule.Shared {
			known, open := share.Cause, share.Effect
			if b.Rule.Cause.Predicate == guess.Predicate {
				known, open = open, known
			}
			role, entity := slices.Index([]string{"subject", "object"}, open), w.Events.Events[b.Event].Slot(known).Entity
			if role >= 0 && entities[role] == 0 && entities[1-role] != entity && b.Share >= leastShare {
				entities[role] = entity
			}
		}
	}
	return entities
}

func referent(s schemas.Slot) *schemas.Referent {
	if s.Name == "" {
		return nil
	}
	return &schemas.Referent{Entity: s.Entity, Name: s.Name, Type: s.Type, Word: s.Word}
}

func round(p float64) float64 { return math.Round(p*1e6) / 1e6 }

// names lists those in the slots of a document's events, each once.
func names(d *schemas.Events) (list []string) {
	seen := map[string]bool{"": true}
	for _, e := range d.Events {
		for _, s := range []schemas.Slot{e.Subject, e.Object, e.Modifier} {
			if s.Type != "ARG" && !seen[s.Name] {
				list, seen[s.Name] = append(list, s.Name), true
			}
		}
	}
	return list
}
