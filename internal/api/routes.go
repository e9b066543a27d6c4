package api

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"unicode/utf8"

	"ensue/internal/api/console"
	"ensue/internal/ingest"
	"ensue/internal/story/board"
	"ensue/mine"
	"ensue/schemas"
)

// A Backend is a running pipeline. It is safe for concurrent use.
type Backend interface {
	// Read and Predict change nothing.
	Read(context.Context, *schemas.Document) (*schemas.Events, error)
	Predict(context.Context, *schemas.Events) (*schemas.Prediction, error)
	// Send returns once the records are durable.
	Send(context.Context, []schemas.Record) error
	// Board also reports whether it has caught up with its topics.
	Board(ctx context.Context, backfill bool) (b *board.Board, current bool, err error)
	Rules() (*mine.Knowledge, Evidence, error)
	// Tail gives f the last few records of each partition. Zero is all.
	Tail(ctx context.Context, topic string, last int, f func(schemas.Record) error) error
	// Follow gives f the predictions from some offsets on, or else the new ones, each with the offsets
	// after it. The first call has only the offsets.
	Follow(ctx context.Context, at []int64, f func(*schemas.Prediction, []int64) error) error

	Stages() []Stage
	Lag(context.Context) ([]schemas.Lag, []Sample, error)
	Feeds() ([]ingest.Status, error)
	Letters(context.Context) ([]Letter, error)
	Models(context.Context) (published []*schemas.Model, inUse []string, err error)
}

// Evidence returns up to so many sentences for each rule.
type Evidence func(rules []*schemas.Rule, most int) ([][]mine.Evidence, error)

// The errors of a Backend that are no fault of its own.
var (
	ErrNotRunning   error = failf(http.StatusServiceUnavailable, "the stages are starting or stopping; try again")
	ErrForeignPlace error = failf(http.StatusBadRequest, "that event id is not one of this stream's")
)

// A Failure is the body of every error.
type Failure struct {
	// Message says what is wrong, and what to do.
	Message string `json:"error"`
	Status  int    `json:"status"`
}

func (f *Failure) Error() string { return f.Message }

func failf(status int, format string, args ...any) *Failure {
	return &Failure{fmt.Sprintf(format, args...), status}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, err error) {
	f := &Failure{err.Error(), http.StatusInternalServerError}
	if known, ok := errors.AsType[*Failure](err); ok {
		f.Status = known.Status
	} else if !errors.Is(err, context.Canceled) {
		slog.Error("a request failed", "error", err)
	}
	if f.Status == http.StatusTooManyRequests || f.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	reply(w, f.Status, f)
}

// A route is declared once, for the server and for its OpenAPI file.
type route struct {
	method, path, summary string
	status                int
	// parameters is a struct, whose fields have a query or a path tag, a doc tag, and perhaps a default and a max.
	parameters, response reflect.Type
	serve                func(a *api, w http.ResponseWriter, r *http.Request) error
}

func declare[P, R any](method, path string, status int, summary string, f func(*api, *http.Request, P) (R, error)) route {
	return route{method, path, summary, status, reflect.TypeFor[P](), reflect.TypeFor[R](), func(a *api, w http.ResponseWriter, r *http.Request) error {
		var p P
		if err := bind(r, &p); err != nil {
			return err
		} else if err := takeBody(w, r); err != nil {
			return err
		}
		response, err := f(a, r, p)
		if err == nil {
			reply(w, status, response)
		}
		return err
	}}
}

func get[P, R any](path, summary string, f func(*api, *http.Request, P) (R, error)) route {
	return declare(http.MethodGet, path, http.StatusOK, summary, f)
}

var routes = []route{
	declare(http.MethodPost, "/v1/predict", http.StatusOK, "Predict for one document, and store nothing.", (*api).predict),
	declare(http.MethodPost, "/v1/documents", http.StatusAccepted, "Send documents into the pipeline. If any is bad, none is sent.", (*api).send),
	declare(http.MethodPost, "/v1/stories/{id}/events", http.StatusAccepted, "Append events to a story, which need not exist yet.", (*api).appendEvents),
	get("/v1/stories", "List stories, the last to have grown first.", (*api).stories),
	get("/v1/stories/{id}", "Get a story with its documents.", (*api).dossier),
	get("/v1/predictions", "List the latest predictions of each partition.", (*api).predictions),
	get("/v1/predictions/{id}", "Get the prediction for a document.", (*api).prediction),
	{http.MethodGet, "/v1/stream", "Follow predictions as server-sent events. The header Last-Event-ID resumes.", http.StatusOK, reflect.TypeFor[streamParameters](), nil, (*api).stream},
	get("/v1/scores", "Get the scoreboard.", (*api).scores),
	get("/v1/rules", "List the causes and the effects of an event, strongest first.", (*api).rules),
	get("/v1/evidence", "List the sentences behind a rule.", (*api).evidence),
	get("/v1/similar", "Find the stored events that are nearest to one. It reads every stored document.", (*api).similar),
	get("/v1/lag", "Get the lag of each stage, now and over the last hour.", (*api).lag),
	get("/v1/pipeline", "Get the stages, feeds, dead letters and models.", (*api).pipeline),
}

//go:embed openapi.json
var openAPI []byte

type api struct {
	Backend
	// working and streams hold a token for each request that runs a model, and for each open stream.
	working, waiting, streams chan struct{}
}

const mostWaiting, mostStreams = 64, 64

// Routes serves the API and the console.
func Routes(b Backend) *http.ServeMux {
	a := &api{b, make(chan struct{}, runtime.GOMAXPROCS(0)), make(chan struct{}, mostWaiting), make(chan struct{}, mostStreams)}
	mux := http.NewServeMux()
	for _, rt := range routes {
		mux.HandleFunc(rt.method+" "+rt.path, func(w http.ResponseWriter, r *http.Request) {
			if err := rt.serve(a, w, r); err != nil {
				refuse(w, err)
			}
		})
		mux.HandleFunc(rt.path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", rt.method)
			refuse(w, failf(http.StatusMethodNotAllowed, "%s takes %s", rt.path, rt.method))
		})
	}
	mux.HandleFunc("GET /v1/openapi.json", func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, json.RawMessage(openAPI)) })
	mux.Handle("/", console.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		refuse(w, failf(http.StatusNotFound, "there is no %s %.200s; /v1/openapi.json lists the routes", r.Method, r.URL.Path))
	})))
	return mux
}

// bind fills a struct from the path and the query of a request.
func bind(r *http.Request, into any) error {
	query, known := r.URL.Query(), []string{}
	for f, v := range reflect.ValueOf(into).Elem().Fields() {
		name, text := f.Tag.Get("query"), r.PathValue(f.Tag.Get("path"))
		if name != "" {
			if text, known = query.Get(name), append(known, name); text == "" {
				text = f.Tag.Get("default")
			}
			query.Del(name)
		}
		switch kind := v.Kind(); {
		case len(text) > schemas.MaxField || !utf8.ValidString(text):
			return failf(http.StatusBadRequest, "a parameter is not UTF-8, or is past the limit of %d bytes", schemas.MaxField)
		case f.Tag.Get("required") != "" && strings.TrimSpace(text) == "":
			return failf(http.StatusBadRequest, "the parameter %s is needed. %s", name, f.Tag.Get("doc"))
		case kind == reflect.String:
			v.SetString(text)
		case text == "":
		case kind == reflect.Bool:
			yes, err := strconv.ParseBool(text)
			if v.SetBool(yes); err != nil {
				return failf(http.StatusBadRequest, "%s must be true or false", name)
			}
		default:
			least, most := bounds(f)
			n, err := strconv.ParseInt(text, 10, 64)
			if v.SetInt(n); err != nil || n < least || n > most {
				return failf(http.StatusBadRequest, "%s must be a whole number from %d to %d", name, least, most)
			}
		}
	}
	for name := range query {
		return failf(http.StatusBadRequest, "there is no parameter %.40q here; it takes: %s", name, strings.Join(known, ", "))
	}
	return nil
}

func bounds(f reflect.StructField) (least, most int64) {
	least, _ = strconv.ParseInt(f.Tag.Get("min"), 10, 64)
	most, err := strconv.ParseInt(f.Tag.Get("max"), 10, 64)
	if err != nil {
		most = 1<<53 - 1
	}
	return least, most
}

// work runs f when a core is free, so that requests cannot crowd out the stages.
func (a *api) work(ctx context.Context, f func() error) error {
	select {
	case a.waiting <- struct{}{}:
		defer func() { <-a.waiting }()
	default:
		return failf(http.StatusTooManyRequests, "%d requests are waiting for the models; try again, or use /v1/documents", mostWaiting)
	}
	select {
	case a.working <- struct{}{}:
		defer func() { <-a.working }()
		return f()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// list keeps an empty one from being null.
func list[T any](items []T) []T { return append([]T{}, items...) }
