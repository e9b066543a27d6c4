package api

import (
	"net/http"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/story/board"
	"ensue/schemas"
)

// A StoryList is one page of stories.
type StoryList struct {
	Stories []schemas.Story `json:"stories"`
	// Total counts all the stories that are kept, whether or not they fit the query.
	Total int `json:"total"`
	// Before is the parameter that asks for the next page. It is absent if no page can follow.
	Before int64 `json:"before,omitempty"`
	// CatchingUp says that older records are still being read, so the list is not whole.
	CatchingUp bool `json:"catching_up,omitempty"`
}

type storiesParameters struct {
	Words     string `query:"q" doc:"Words that must each start a word of a title, a name, an event or a scenario."`
	Entity    string `query:"entity" doc:"Whole words of a name."`
	Predicate string `query:"predicate" doc:"The lemma of an event that the story asserts."`
	Scenario  string `query:"scenario" doc:"Whole words of a scenario."`
	Least     int    `query:"least" doc:"The fewest documents that a story may have."`
	Before    int64  `query:"before" doc:"The field before of the previous page."`
	Top       int    `query:"top" default:"30" min:"1" max:"500" doc:"How many to list."`
	Backfill  bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

func (s *Server) stories(r *http.Request, p storiesParameters) (StoryList, error) {
	b, current, err := s.board(r.Context(), p.Backfill)
	if err != nil {
		return StoryList{}, err
	}
	total, err := b.Count()
	if err != nil {
		return StoryList{}, err
	}
	page, err := b.Stories(board.Query{
		Words:     p.Words,
		Entity:    p.Entity,
		Predicate: p.Predicate,
		Scenario:  p.Scenario,
		Least:     p.Least,
		Before:    p.Before,
		Top:       p.Top,
	})
	if err != nil {
		return StoryList{}, err
	}
	out := StoryList{Stories: page, Total: total, CatchingUp: !current}
	if len(page) == p.Top {
		out.Before = page[len(page)-1].Joined
	}
	return out, nil
}

type byID struct {
	ID       string `path:"id" doc:"Its id, escaped."`
	Backfill bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

// A lookup returns what a board has under an id, or nil.
type lookup[T any] func(b *board.Board, id string) (*T, error)

// find looks an id up on a board. It says that the id is absent only if the board has caught up with its topics.
func find[T any](s *Server, r *http.Request, p byID, what string, look lookup[T]) (*T, error) {
	b, current, err := s.board(r.Context(), p.Backfill)
	if err != nil {
		return nil, err
	}
	found, err := look(b, p.ID)
	switch {
	case found != nil || err != nil:
		return found, err
	case !current:
		return nil, failf(http.StatusServiceUnavailable, "the stored records are still being read; try again")
	}
	return nil, failf(http.StatusNotFound,
		"there is no %s %.200q; it may still be on its way, or have expired", what, p.ID)
}

func (s *Server) dossier(r *http.Request, p byID) (*schemas.Dossier, error) {
	return find(s, r, p, "story", (*board.Board).Dossier)
}

func (s *Server) prediction(r *http.Request, p byID) (*schemas.Prediction, error) {
	return find(s, r, p, "prediction for", (*board.Board).Prediction)
}

// A PredictionList has the latest predictions. The predictions of one partition are in their order.
type PredictionList struct {
	Predictions []*schemas.Prediction `json:"predictions"`
}

type predictionsParameters struct {
	Last int `query:"last" default:"10" min:"1" max:"200" doc:"How many to list from each partition."`
}

func (s *Server) predictions(r *http.Request, p predictionsParameters) (PredictionList, error) {
	out := PredictionList{Predictions: []*schemas.Prediction{}}
	latest := engine.TailOptions{Last: p.Last}
	err := s.pipeline.Tail(r.Context(), config.PredictionsTopic, latest, func(record schemas.Record) error {
		out.Predictions = append(out.Predictions, record.(*schemas.Prediction))
		return nil
	})
	return out, err
}
