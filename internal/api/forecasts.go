package api

import (
	"net/http"

	"ensue/schemas"
)

// A Scoreboard has a score for each model.
type Scoreboard struct {
	Scores []schemas.Score `json:"scores"`
	// CatchingUp says that older records are still being read.
	CatchingUp bool `json:"catching_up,omitempty"`
}

type scoresParameters struct {
	Backfill bool `query:"backfill" doc:"Look at replays in place of live news."`
}

func (s *Server) scores(r *http.Request, p scoresParameters) (Scoreboard, error) {
	_, current, err := s.board(r.Context(), p.Backfill)
	return Scoreboard{Scores: []schemas.Score{}, CatchingUp: !current}, err
}
