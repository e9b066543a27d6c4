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

// A Rule is one of the knowledge base, in plain words too.
type Rule struct {
	*schemas.Rule
	Text       string `json:"text"`
	CauseText  string `json:"cause_text"`
	EffectText string `json:"effect_text"`
}

// A RuleList has the rules to an event, and those from it.
type RuleList struct {
	Causes  []Rule `json:"causes"`
	Effects []Rule `json:"effects"`
}

func (a *Server) reader(ctx context.Context) query.Reader {
	return func(d *schemas.Document) (out *schemas.Events, err error) {
		err = a.work(ctx, func() error { out, err = a.readEvents(ctx, d); return err })
		return out, err
	}
}

func (a *Server) rules(r *http.Request, p struct {
	Word string `query:"word" required:"true" doc:"An event, such as crash or lay off."`
	Top  int    `query:"top" default:"20" min:"1" max:"500" doc:"How many causes, and how many effects, to list."`
}) (out RuleList, err error) {
	k, _, err := a.pipeline.RunningKnowledge()
	if err != nil {
		return out, err
	}
	sides, err := a.reader(r.Context()).Rules(k, p.Word)
	if err != nil {
		return out, err
	}
	worded := [2][]Rule{{}, {}}
	for side, rules := range sides {
		for _, rule := range rules[:min(p.Top, len(rules))] {
			worded[side] = append(worded[side], Rule{rule, mine.Gloss(rule), lexicon.Gloss(rule.Cause.Predicate), lexicon.Gloss(rule.Effect.Predicate)})
		}
	}
	return RuleList{worded[0], worded[1]}, nil
}

// An EvidenceList has sentences of the pipeline's own documents. The base keeps none.
type EvidenceList struct {
	Sentences []mine.Evidence `json:"sentences"`
}

func (a *Server) evidence(_ *http.Request, p struct {
	Cause  string `query:"cause" required:"true" doc:"The predicate of a rule's cause, such as crash.01."`
	Effect string `query:"effect" required:"true" doc:"That of its effect."`
	Top    int    `query:"top" default:"5" min:"1" max:"100" doc:"How many sentences to give."`
}) (out EvidenceList, err error) {
	_, evidence, err := a.pipeline.RunningKnowledge()
	if err != nil {
		return out, err
	}
	found, err := evidence.Evidence([]*schemas.Rule{{Cause: schemas.Pattern{Predicate: p.Cause}, Effect: schemas.Pattern{Predicate: p.Effect}}}, p.Top)
	if err != nil {
		return out, err
	}
	return EvidenceList{list(found[0])}, nil
}

// A MatchList has the nearest events first.
type MatchList struct {
	// Query is the subject, the predicate and the object that were searched for, and Documents counts those that were searched.
	Query     [3]string       `json:"query"`
	Documents int             `json:"documents"`
	Matches   []similar.Match `json:"matches"`
}

var similarity = sync.OnceValues(func() (*similar.Model, error) {
	return bundled.Open(similar.Kind, "", func(b *bundle.Bundle) (*similar.Model, error) {
		return similar.Open(b, func() (*annotator.Model, error) { return bundled.Open(annotator.Kind, "", annotator.Open) })
	})
})

func (a *Server) similar(r *http.Request, p struct {
	Event string `query:"event" required:"true" doc:"A few words, such as troops seize city, or subject | predicate | object."`
	Top   int    `query:"top" default:"10" min:"1" max:"200" doc:"How many events to list."`
}) (out MatchList, err error) {
	var unread error
	event, err := query.Reader(func(d *schemas.Document) (events *schemas.Events, _ error) {
		events, unread = a.reader(r.Context())(d)
		return events, unread
	}).Event(p.Event)
	if unread != nil {
		return out, unread
	} else if err != nil {
		return out, failf(http.StatusBadRequest, "%v", err)
	}
	err = a.work(r.Context(), func() error {
		m, err := similarity()
		if err != nil {
			return err
		}
		search := m.Search(event, p.Top)
		for _, topic := range []string{"events", "events.backfill"} {
			if err := a.pipeline.Tail(r.Context(), topic, engine.TailOptions{FromStart: true}, func(record schemas.Record) error {
				if d, ok := record.(*schemas.Events); ok && d.Validate() == nil {
					search.Add(d)
				}
				return nil
			}); err != nil {
				return err
			}
		}
		out = MatchList{event, search.Documents(), list(search.Nearest())}
		return nil
	})
	return out, err
}
