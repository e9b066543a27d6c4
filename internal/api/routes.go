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
	"strconv"
	"strings"
	"unicode/utf8"

	"ensue/internal/api/console"
	"ensue/internal/engine"
	"ensue/schemas"
)

// errForeignEvent is the failure of a request that resumes a stream from another stream's event.
var errForeignEvent error = failf(http.StatusBadRequest, "that event id is not one of this stream's")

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
	} else if errors.Is(err, engine.ErrNotRunning) {
		f.Status = http.StatusServiceUnavailable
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
	serve                func(a *Server, w http.ResponseWriter, r *http.Request) error
}

func declare[P, R any](method, path string, status int, summary string, f func(*Server, *http.Request, P) (R, error)) route {
	return route{method, path, summary, status, reflect.TypeFor[P](), reflect.TypeFor[R](), func(a *Server, w http.ResponseWriter, r *http.Request) error {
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

func get[P, R any](path, summary string, f func(*Server, *http.Request, P) (R, error)) route {
	return declare(http.MethodGet, path, http.StatusOK, summary, f)
}

var routes = []route{
	declare(http.MethodPost, "/v1/predict", http.StatusOK, "Predict for one document, and store nothing.", (*Server).predict),
	declare(http.MethodPost, "/v1/documents", http.StatusAccepted, "Send documents into the pipeline. If any is bad, none is sent.", (*Server).send),
	declare(http.MethodPost, "/v1/stories/{id}/events", http.StatusAccepted, "Append events to a story, which need not exist yet.", (*Server).appendEvents),
	get("/v1/stories", "List stories, the last to have grown first.", (*Server).stories),
	get("/v1/stories/{id}", "Get a story with its documents.", (*Server).dossier),
	get("/v1/predictions", "List the latest predictions of each partition.", (*Server).predictions),
	get("/v1/predictions/{id}", "Get the prediction for a document.", (*Server).prediction),
	{http.MethodGet, "/v1/stream", "Follow predictions as server-sent events. The header Last-Event-ID resumes.", http.StatusOK, reflect.TypeFor[streamParameters](), nil, (*Server).stream},
	get("/v1/scores", "Get the scoreboard.", (*Server).scores),
	get("/v1/rules", "List the causes and the effects of an event, strongest first.", (*Server).rules),
	get("/v1/evidence", "List the sentences behind a rule.", (*Server).evidence),
	get("/v1/similar", "Find the stored events that are nearest to one. It reads every stored document.", (*Server).similar),
	get("/v1/lag", "Get the lag of each stage, now and over the last hour.", (*Server).lag),
	get("/v1/pipeline", "Get the stages, feeds, dead letters and models.", (*Server).overview),
}

//go:embed openapi.json
var openAPI []byte

// routes serves the API and the console.
func (a *Server) routes() *http.ServeMux {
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
func (a *Server) work(ctx context.Context, f func() error) error {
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
