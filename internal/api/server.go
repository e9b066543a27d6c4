package api

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime"
	"sync"
	"time"

	"ensue/internal/config"
	"ensue/internal/engine"
	"ensue/internal/scoreboard/analyst"
	"ensue/internal/story/board"
	"ensue/internal/story/search"
	"ensue/schemas"
	"ensue/stages"
)

// At most so many requests may wait for a model, and so many streams may be open.
const mostWaiting, mostStreams = 64, 64

// A Server serves the console, the API, /metrics, /healthz and /readyz for the runs of a pipeline.
// It guards nothing: a Listener does that. It must be closed before its pipeline is.
type Server struct {
	http.Handler
	pipeline *engine.Pipeline
	// Each of these holds a token for a request that runs a model, a request that waits to, and an open stream.
	working, waiting, streams chan struct{}
	lags                      lagHistory
	filters                   *search.Reader
	analyst                   *analyst.Analyst

	// life ends when the server is closed, which waits for the tasks.
	life  context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup
}

// NewServer returns the server of a pipeline, which need not be running yet.
func NewServer(p *engine.Pipeline) *Server {
	s := &Server{
		pipeline: p,
		working:  make(chan struct{}, runtime.GOMAXPROCS(0)),
		waiting:  make(chan struct{}, mostWaiting),
		filters:  search.NewReader(p.Config().Glossary),
		streams:  make(chan struct{}, mostStreams),
	}
	s.analyst = analyst.New(s.filters, time.Now)
	s.life, s.end = context.WithCancel(context.Background())
	mux := s.routes()
	mux.Handle("GET /metrics", s.metricsHandler())
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", s.ready)
	s.Handler = mux
	return s
}

// Close stops what the server has started.
func (s *Server) Close() {
	s.end()
	s.tasks.Wait()
}

// WarmUp starts what the console needs if this process threads live news, so that
// the first page is quick and has a past. It is for engine.RunOptions.Started.
func (s *Server) WarmUp() {
	if !s.pipeline.RunsLive(stages.ThreadKind) {
		return
	}
	s.watchLag()
	view, err := s.pipeline.View(config.StoriesKind)
	if err != nil {
		slog.Error("cannot open the stories", "error", err)
		return
	}
	view.Keep()
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	if reason := s.pipeline.Unready(r.Context()); reason != "" {
		http.Error(w, reason, http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ready")
}

// takeCore waits until a core is free to run a model, so that requests cannot crowd out the stages.
// Unless it fails, the caller must call release.
func (s *Server) takeCore(ctx context.Context) (release func(), err error) {
	select {
	case s.waiting <- struct{}{}:
	default:
		return nil, failf(http.StatusTooManyRequests,
			"%d requests are waiting for the models; try again, or use /v1/documents", mostWaiting)
	}
	select {
	case s.working <- struct{}{}:
		return func() {
			<-s.working
			<-s.waiting
		}, nil
	case <-ctx.Done():
		<-s.waiting
		return nil, ctx.Err()
	}
}

// readEvents returns the events of a document, and stores nothing.
func (s *Server) readEvents(ctx context.Context, d *schemas.Document) (*schemas.Events, error) {
	d.Hash = d.Sum()
	annotation, err := engine.Ask[*schemas.Annotation](ctx, s.pipeline, stages.PreprocessKind, d)
	if err != nil {
		return nil, err
	}
	return s.abstract(ctx, annotation)
}

// abstract returns the events of an annotation, as the pipeline would find them.
func (s *Server) abstract(ctx context.Context, a *schemas.Annotation) (*schemas.Events, error) {
	return engine.Ask[*schemas.Events](ctx, s.pipeline, stages.AbstractKind, a)
}

// board returns the stories of live news or of replays, and whether they have caught up with their topics.
func (s *Server) board(ctx context.Context, backfill bool) (b *board.Board, current bool, err error) {
	view, current, err := s.view(ctx, config.StoriesKind, backfill)
	if err != nil {
		return nil, false, err
	}
	return view.Stage.(*stages.Stories).Board, current, nil
}

// view returns a view of live news or of replays, and whether it has caught up. It waits for that only a moment.
func (s *Server) view(ctx context.Context, kind string, backfill bool) (view *engine.View, current bool, err error) {
	p := s.pipeline
	if backfill {
		p = p.Backfill()
	}
	view, err = p.View(kind)
	if err != nil {
		return nil, false, err
	}
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	select {
	case <-view.Keep():
		current = true
	case <-ctx.Done():
	}
	return view, current, view.Err()
}
