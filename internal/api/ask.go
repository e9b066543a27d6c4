package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"

	"ensue/internal/config"
	"ensue/internal/scoreboard/analyst"
	"ensue/internal/scoreboard/prose"
	"ensue/schemas"
	"ensue/stages"
)

// boards returns the stories and the forecasts of one lane, and whether both have caught up with their topics.
func (s *Server) boards(ctx context.Context, backfill bool) (b analyst.Boards, current bool, err error) {
	b.Stories, current, err = s.board(ctx, backfill)
	if err != nil {
		return b, false, err
	}
	forecasts, forecastsCurrent, err := s.scoreboard(ctx, backfill)
	if errors.Is(err, stages.ErrNoForecasts) {
		return b, current, nil
	}
	b.Forecasts = forecasts
	return b, current && forecastsCurrent, err
}

// An AnswerPage is the answer to a question.
type AnswerPage struct {
	schemas.Answer
	// CatchingUp says that older records are still being read, so the answer is of an earlier day.
	CatchingUp bool `json:"catching_up,omitempty"`
}

type askParameters struct {
	Question string `query:"q" doc:"The question, in plain English."`
	Within   string `query:"within" doc:"The horizon, from 1d to 90d, in place of the question's or 7d."`
	AsOf     string `query:"as_of" doc:"Answer as at the end of this day, as YYYY-MM-DD, with no later news."`
	Story    string `query:"story" doc:"The id of the story that the question is about."`
	Backfill bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

func (s *Server) ask(r *http.Request, p askParameters) (AnswerPage, error) {
	days, err := config.ParseHorizon(p.Within)
	if err != nil {
		return AnswerPage{}, badRequest("%s", err)
	}
	boards, current, err := s.boards(r.Context(), p.Backfill)
	if err != nil {
		return AnswerPage{}, err
	}
	inquiry := analyst.Inquiry{Question: p.Question, Days: days, AsOf: p.AsOf, Story: p.Story}
	answer, err := s.analyst.Ask(boards, inquiry)
	if err != nil {
		return AnswerPage{}, err
	}
	return AnswerPage{Answer: *answer, CatchingUp: !current}, nil
}

// A BriefPage is a brief.
type BriefPage struct {
	schemas.Brief
	// CatchingUp says that older records are still being read, so the brief is not whole.
	CatchingUp bool `json:"catching_up,omitempty"`

	// file is the brief in another format than JSON, or is empty.
	file, fileType string
}

// replyAsFile implements filer.
func (p BriefPage) replyAsFile(w http.ResponseWriter) bool {
	if p.file == "" {
		return false
	}
	startReply(w, http.StatusOK, p.fileType)
	_, _ = io.WriteString(w, p.file)
	return true
}

type briefParameters struct {
	About    string `query:"about" doc:"The name or the id of a place, an actor, a story or a situation, or words of a story."`
	Since    string `query:"since" doc:"The start of the period: a day, or a span before its end. The default is 7d."`
	AsOf     string `query:"as_of" doc:"End the period on this day, as YYYY-MM-DD, and read no later news."`
	Within   string `query:"within" doc:"The horizon of the forecasts, from 1d to 90d. The default is 7d."`
	Format   string `query:"format" doc:"The format: json, which is the default, text or markdown."`
	Top      int    `query:"top" max:"500" doc:"How many incidents to list. The default is 100 in JSON, and otherwise 8."`
	Backfill bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

func (s *Server) brief(r *http.Request, p briefParameters) (page BriefPage, err error) {
	const usualTopInJSON = 100
	order := analyst.Order{About: p.About, Since: p.Since, AsOf: p.AsOf}
	order.Days, err = config.ParseHorizon(p.Within)
	if err != nil {
		return page, badRequest("%s", err)
	}
	var write func(*schemas.Brief, int) string
	switch p.Format {
	case "", "json":
		order.Top = cmp.Or(p.Top, usualTopInJSON)
	case "text":
		write, page.fileType = prose.Brief, "text/plain; charset=utf-8"
	case "markdown":
		write, page.fileType = prose.BriefInMarkdown, "text/markdown; charset=utf-8"
	default:
		return page, badRequest("there is no format %.40q; choose json, text or markdown", p.Format)
	}
	boards, current, err := s.boards(r.Context(), p.Backfill)
	if err != nil {
		return page, err
	}
	// A file has no way to say that it is not whole.
	if write != nil && !current {
		return page, errCatchingUp
	}
	brief, err := s.analyst.Brief(boards, order)
	if err != nil {
		return page, err
	}
	page.Brief, page.CatchingUp = *brief, !current
	if write != nil {
		page.file = write(brief, cmp.Or(p.Top, prose.UsualTop))
	}
	return page, nil
}
