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
	// Total counts all that are kept, whether or not they fit.
	Total int `json:"total"`
	// Before gives the next page, if there may be one.
	Before int64 `json:"before,omitempty"`
	// CatchingUp says that older records are still being read, so the list is not whole.
	CatchingUp bool `json:"catching_up,omitempty"`
}

func (a *Server) stories(r *http.Request, p struct {
	Words     string `query:"q" doc:"Words that must each start a word of a title, a name, an event or a scenario."`
	Entity    string `query:"entity" doc:"Whole words of a name."`
	Predicate string `query:"predicate" doc:"The lemma of an event that the story asserts or is expected to."`
	Scenario  string `query:"scenario" doc:"Whole words of a scenario."`
	Least     int    `query:"least" doc:"The fewest documents that a story may have."`
	Before    int64  `query:"before" doc:"That of the last page."`
	Top       int    `query:"top" default:"30" min:"1" max:"500" doc:"How many to list."`
	Backfill  bool   `query:"backfill" doc:"Look at replays in place of live news."`
}) (out StoryList, err error) {
	b, current, err := a.board(r.Context(), p.Backfill)
	if err == nil {
		out.Total, err = b.Count()
	}
	if err != nil {
		return out, err
	}
	out.Stories, err = b.Stories(board.Query{Words: p.Words, Entity: p.Entity, Predicate: p.Predicate, Scenario: p.Scenario, Least: p.Least, Before: p.Before, Top: p.Top})
	if out.CatchingUp = !current; len(out.Stories) == p.Top {
		out.Before = out.Stories[p.Top-1].Joined
	}
	return out, err
}

type byID struct {
	ID       string `path:"id" doc:"Its id, escaped."`
	Backfill bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

// find looks something up on a board, and tells one that is absent from one that may yet be read.
func find[T any](a *Server, r *http.Request, p byID, what string, look func(*board.Board, string) (*T, error)) (*T, error) {
	b, current, err := a.board(r.Context(), p.Backfill)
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
	return nil, failf(http.StatusNotFound, "there is no %s %.200q; it may still be on its way, or have expired", what, p.ID)
}

func (a *Server) dossier(r *http.Request, p byID) (*schemas.Dossier, error) {
	return find(a, r, p, "story", (*board.Board).Dossier)
}

func (a *Server) prediction(r *http.Request, p byID) (*schemas.Prediction, error) {
	return find(a, r, p, "prediction for", (*board.Board).Prediction)
}

// A PredictionList has those of each partition in their order.
type PredictionList struct {
	Predictions []*schemas.Prediction `json:"predictions"`
}

func (a *Server) predictions(r *http.Request, p struct {
	Last int `query:"last" default:"10" min:"1" max:"200" doc:"How many to list from each partition."`
}) (PredictionList, error) {
	out := PredictionList{[]*schemas.Prediction{}}
	err := a.pipeline.Tail(r.Context(), config.PredictionsTopic, engine.TailOptions{Last: p.Last}, func(record schemas.Record) error {
		out.Predictions = append(out.Predictions, record.(*schemas.Prediction))
		return nil
	})
	return out, err
}

// A Scoreboard has a score for each model.
type Scoreboard struct {
	Scores []schemas.Score `json:"scores"`
	// CatchingUp says that older records are still being read.
	CatchingUp bool `json:"catching_up,omitempty"`
}

func (a *Server) scores(r *http.Request, p struct {
	Backfill bool `query:"backfill" doc:"Look at replays in place of live news."`
}) (Scoreboard, error) {
	b, current, err := a.board(r.Context(), p.Backfill)
	if err != nil {
		return Scoreboard{}, err
	}
	scores, err := b.Scores()
	return Scoreboard{scores, !current}, err
}
