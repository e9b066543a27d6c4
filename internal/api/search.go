package api

import (
	"net/http"
	"strconv"

	"ensue/internal/story/board"
	"ensue/internal/story/export"
	"ensue/internal/story/search"
	"ensue/schemas"
)

// searchParameters are those that incidents, stories and situations share.
type searchParameters struct {
	Words     string `query:"q" doc:"Words that must each be there in any form, or start a word."`
	Kind      string `query:"kind" doc:"A kind of news, or a list with commas."`
	Actor     string `query:"actor" doc:"The name or the id of an actor that takes part."`
	Place     string `query:"place" doc:"The name or the id of the place in which it happened."`
	Country   string `query:"country" doc:"The name or the code of the country in which it happened, or a list with commas."`
	Since     string `query:"since" doc:"The first day: a day, a month, a year, or a span such as 7d before the stream's clock."`
	Until     string `query:"until" doc:"The last day, in the same forms."`
	Story     string `query:"story" doc:"The id of a story."`
	Situation string `query:"situation" doc:"The id of a situation."`
	Least     int    `query:"least" doc:"The fewest documents of a story or a situation, or sources of an incident."`
	Sort      string `query:"sort" doc:"The order: date, which is the default, or importance."`
	Format    string `query:"format" doc:"The format: json, which is the default, csv or geojson. The last two give the number of matches in the header X-Total-Count."`
	Offset    int    `query:"offset" doc:"How many matches to pass over, as the field next_offset of the previous page gives it."`
	Top       int    `query:"top" default:"30" min:"1" max:"500" doc:"How many to list."`
	Backfill  bool   `query:"backfill" doc:"Look at replays in place of live news."`
}

// Paging says how a page stands among all that a search has found.
type Paging struct {
	// Matches counts all that fit the query, on any page.
	Matches int `json:"matches"`
	// NextOffset is the parameter offset that asks for the next page. It is absent on the last page.
	NextOffset int `json:"next_offset,omitempty"`
	// Notes says which of several places with one name was taken, or that an id leads nowhere.
	Notes []string `json:"notes,omitempty"`
	// CatchingUp says that older records are still being read, so the list is not whole.
	CatchingUp bool `json:"catching_up,omitempty"`

	// file is the page in another format than JSON, or is nil.
	file     []byte
	fileType string
}

// replyAsFile implements filer.
func (p Paging) replyAsFile(w http.ResponseWriter) bool {
	if p.file == nil {
		return false
	}
	w.Header().Set("X-Total-Count", strconv.Itoa(p.Matches))
	startReply(w, http.StatusOK, p.fileType)
	_, _ = w.Write(p.file)
	return true
}

// A finder returns a page of what a board has.
type finder[T any] func(*board.Board, board.Query) (board.Page[T], error)

// searchBoard returns the page that some parameters ask for.
func searchBoard[T any](
	s *Server, r *http.Request, p searchParameters, find finder[T], table func([]T) export.Table,
) (items []T, paging Paging, err error) {
	b, current, err := s.board(r.Context(), p.Backfill)
	if err != nil {
		return nil, paging, err
	}
	q, notes, err := s.filters.Query(b, search.Filters{
		Kind: p.Kind, Country: p.Country, Actor: p.Actor, Place: p.Place, Since: p.Since, Until: p.Until,
		Words: p.Words, Story: p.Story, Situation: p.Situation, Sort: p.Sort,
	})
	if err != nil {
		return nil, paging, err
	}
	q.Least, q.Offset, q.Top = p.Least, p.Offset, p.Top
	page, err := find(b, q)
	if err != nil {
		return nil, paging, err
	}
	paging = Paging{Matches: page.Matches, Notes: notes, CatchingUp: !current}
	if page.More {
		paging.NextOffset = p.Offset + len(page.Items)
	}
	switch p.Format {
	case "", "json":
		return page.Items, paging, nil
	case "csv":
		paging.fileType = "text/csv; charset=utf-8"
		paging.file = table(page.Items).CSV()
	case "geojson":
		paging.fileType = "application/geo+json"
		paging.file, _, err = table(page.Items).GeoJSON()
	default:
		return nil, paging, badRequest("there is no format %.40q; choose json, csv or geojson", p.Format)
	}
	// A file has no way to say that it is not whole.
	if !current {
		return nil, paging, errCatchingUp
	}
	return page.Items, paging, err
}

// An IncidentList is one page of incidents.
type IncidentList struct {
	Incidents []schemas.Incident `json:"incidents"`
	Paging
}

func (s *Server) incidents(r *http.Request, p searchParameters) (out IncidentList, err error) {
	out.Incidents, out.Paging, err = searchBoard(s, r, p, (*board.Board).Incidents, export.Incidents)
	return out, err
}

func (s *Server) incident(r *http.Request, p byID) (*schemas.Incident, error) {
	return find(s, r, p, "incident", (*board.Board).Incident)
}

// A SituationList is one page of situations.
type SituationList struct {
	Situations []schemas.Situation `json:"situations"`
	Paging
}

func (s *Server) situations(r *http.Request, p searchParameters) (out SituationList, err error) {
	out.Situations, out.Paging, err = searchBoard(s, r, p, (*board.Board).Situations, export.Situations)
	return out, err
}

func (s *Server) situation(r *http.Request, p byID) (*schemas.Situation, error) {
	return find(s, r, p, "situation", (*board.Board).Situation)
}
