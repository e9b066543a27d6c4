package api

import (
	"context"
	"net/http"
	"sync"

	"ensue/internal/api/query"
	"ensue/internal/engine"
	"ensue/internal/lang/lexicon"
	"ensue/internal/model/annotator"
	"ensue/internal/model/bundle"
	"ensue/internal/model/bundled"
	"ensue/internal/model/similar"
	"ensue/mine"
	"ensue/schemas"
)

// A Rule is a rule of the knowledge base, with its wording in plain English.
type Rule struct {
	*schemas.Rule
	Text       string `json:"text"`
	CauseText  string `json:"cause_text"`
	EffectText string `json:"effect_text"`
}

// A RuleList has the rules that lead to an event, and the rules that lead from it.
type RuleList struct {
	Causes  []Rule `json:"causes"`
	Effects []Rule `json:"effects"`
}

// reader reads the words of a query with the pipeline's annotator, when a core is free.
func (s *Server) reader(ctx context.Context) query.Reader {
	return func(d *schemas.Document) (*schemas.Events, error) {
		release, err := s.takeCore(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
		return s.readEvents(ctx, d)
	}
}

type rulesParameters struct {
	Word string `query:"word" required:"true" doc:"An event, such as crash or lay off."`
	Top  int    `query:"top" default:"20" min:"1" max:"500" doc:"How many causes, and how many effects, to list."`
}

func (s *Server) rules(r *http.Request, p rulesParameters) (RuleList, error) {
	k, _, err := s.pipeline.RunningKnowledge()
	if err != nil {
		return RuleList{}, err
	}
	sides, err := s.reader(r.Context()).Rules(k, p.Word)
	if err != nil {
		return RuleList{}, err
	}
	return RuleList{Causes: worded(sides[query.Causes], p.Top), Effects: worded(sides[query.Effects], p.Top)}, nil
}

// worded returns up to top rules, with their wording.
func worded(rules []*schemas.Rule, top int) []Rule {
	out := []Rule{}
	for _, rule := range rules[:min(top, len(rules))] {
		out = append(out, Rule{
			Rule:       rule,
			Text:       mine.Gloss(rule),
			CauseText:  lexicon.Gloss(rule.Cause.Predicate),
			EffectText: lexicon.Gloss(rule.Effect.Predicate),
		})
	}
	return out
}

// An EvidenceList has sentences of the pipeline's own documents.
// The knowledge base that the pipeline starts from keeps no sentences.
type EvidenceList struct {
	Sentences []mine.Evidence `json:"sentences"`
}

type evidenceParameters struct {
	Cause  string `query:"cause" required:"true" doc:"The predicate of a rule's cause, such as crash.01."`
	Effect string `query:"effect" required:"true" doc:"The predicate of the rule's effect."`
	Top    int    `query:"top" default:"5" min:"1" max:"100" doc:"How many sentences to give."`
}

func (s *Server) evidence(_ *http.Request, p evidenceParameters) (EvidenceList, error) {
	_, store, err := s.pipeline.RunningKnowledge()
	if err != nil {
		return EvidenceList{}, err
	}
	rule := &schemas.Rule{Cause: schemas.Pattern{Predicate: p.Cause}, Effect: schemas.Pattern{Predicate: p.Effect}}
	found, err := store.Evidence([]*schemas.Rule{rule}, p.Top)
	if err != nil {
		return EvidenceList{}, err
	}
	return EvidenceList{Sentences: list(found[0])}, nil
}

// A MatchList has the nearest events first.
type MatchList struct {
	// Query is the subject, the predicate and the object that were searched for.
	Query [3]string `json:"query"`
	// Documents counts the documents that were searched.
	Documents int             `json:"documents"`
	Matches   []similar.Match `json:"matches"`
}

// similarity opens the bundled model of similar events, when the first request needs it.
var similarity = sync.OnceValues(func() (*similar.Model, error) {
	openAnnotator := func() (*annotator.Model, error) { return bundled.Open(annotator.Kind, "", annotator.Open) }
	return bundled.Open(similar.Kind, "", func(b *bundle.Bundle) (*similar.Model, error) {
		return similar.Open(b, openAnnotator)
	})
})

type similarParameters struct {
	Event string `query:"event" required:"true" doc:"A few words, such as troops seize city, or subject | predicate | object."`
	Top   int    `query:"top" default:"10" min:"1" max:"200" doc:"How many events to list."`
}

func (s *Server) similar(r *http.Request, p similarParameters) (MatchList, error) {
	ctx := r.Context()
	event, err := s.eventOfPhrase(ctx, p.Event)
	if err != nil {
		return MatchList{}, err
	}
	indexes, err := query.Indexes(ctx, keep, s.pipeline, s.pipeline.Backfill())
	if err != nil {
		return MatchList{}, err
	}
	release, err := s.takeCore(ctx)
	if err != nil {
		return MatchList{}, err
	}
	defer release()

	model, err := similarity()
	if err != nil {
		return MatchList{}, err
	}
	matches, documents, err := model.Lookup(event, p.Top, indexes...)
	return MatchList{Query: event, Documents: documents, Matches: list(matches)}, err
}

// keep has a view follow its topics from now on, and waits until it has caught up.
func keep(ctx context.Context, view *engine.View) error {
	select {
	case <-view.Keep():
		return view.Err()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// eventOfPhrase reads the event of a query. Any error but a failure to run the annotator is the request's fault.
func (s *Server) eventOfPhrase(ctx context.Context, phrase string) (similar.Event, error) {
	var annotatorErr error
	read := query.Reader(func(d *schemas.Document) (*schemas.Events, error) {
		events, err := s.reader(ctx)(d)
		annotatorErr = err
		return events, err
	})
	event, err := read.Event(phrase)
	if annotatorErr != nil {
		return event, annotatorErr
	}
	if err != nil {
		return event, badRequest("%v", err)
	}
	return event, nil
}
