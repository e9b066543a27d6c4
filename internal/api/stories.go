package api

import (
	"net/http"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/scoreboard"
	"ensue/internal/story/board"
	"ensue/internal/story/export"
	"ensue/schemas"
)

// A StoryList is one page of stories.
type StoryList struct {
	Stories []schemas.Story `json:"stories"`
	Paging
	// Total counts all the stories that are kept, whether or not they fit the query.
	Total int `json:"total"`
	// Before is a parameter that asks for the next page in the order of dates, however many stories have grown since.
	// It is absent on the last page.
	Before int64 `json:"before,omitempty"`
}

type storiesParameters struct {
	searchParameters
	Entity    string `query:"entity" doc:"Whole words of a name."`
	Predicate string `query:"predicate" doc:"The lemma of an event that the story asserts."`
	Scenario  string `query:"scenario" doc:"Whole words of a scenario."`
	Before    int64  `query:"before" doc:"The field before of the previous page."`
}

func (s *Server) stories(r *http.Request, p storiesParameters) (out StoryList, err error) {
	find := func(b *board.Board, q board.Query) (page board.Page[schemas.Story], err error) {
		q.Entity, q.Predicate, q.Scenario, q.Before = p.Entity, p.Predicate, p.Scenario, p.Before
		out.Total, err = b.Count()
		if err != nil {
			return page, err
		}
		page, err = b.Stories(q)
		if page.More && q.Order == board.ByDate {
			out.Before = page.Items[len(page.Items)-1].Joined
		}
		return page, err
	}
	out.Stories, out.Paging, err = searchBoard(s, r, p.searchParameters, find, export.Stories)
	if err != nil {
		return out, err
	}
	fill := func(b *scoreboard.Board) error { return b.FillList(out.Stories) }
	return out, s.ifForecasting(r.Context(), p.Backfill, fill)
}

type byID struct {
	ID       string `path:"id" doc:"Its id, escaped."`
	Backfill bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

var errCatchingUp error = failf(http.StatusServiceUnavailable, "the stored records are still being read; try again")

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
		return nil, errCatchingUp
	}
	return nil, failf(http.StatusNotFound,
		"there is no %s %.200q; it may still be on its way, or have expired", what, p.ID)
}

func (s *Server) dossier(r *http.Request, p byID) (*schemas.Dossier, error) {
	d, err := find(s, r, p, "story", (*board.Board).Dossier)
	if err != nil {
		return nil, err
	}
	return d, s.ifForecasting(r.Context(), p.Backfill, func(b *scoreboard.Board) error { return b.Fill(&d.Story) })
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
