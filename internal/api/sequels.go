package api

import (
	"net/http"

	"ensue/internal/scoreboard"
)

type afterParameters struct {
	Kind     string `query:"kind" required:"true" doc:"A kind of incident, such as coup."`
	In       string `query:"in" doc:"Only what followed by one link: country, story, pair or swapped."`
	Top      int    `query:"top" default:"10" min:"1" max:"100" doc:"How many kinds to list."`
	Backfill bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

func (s *Server) after(r *http.Request, p afterParameters) (sequels scoreboard.Sequels, err error) {
	b, _, err := s.scoreboard(r.Context(), p.Backfill)
	if err != nil {
		return sequels, err
	}
	stories, _, err := s.board(r.Context(), p.Backfill)
	if err != nil {
		return sequels, err
	}
	sequels, err = b.Sequels(scoreboard.SequelQuery{Kind: p.Kind, In: p.In, Top: p.Top})
	if err != nil {
		return sequels, err
	}
	return sequels, sequels.Cite(stories)
}
